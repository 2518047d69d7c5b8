@echo off
rem Has this folder's BN Studio open .bnproj files, for you alone. The folder must stay where it is.
set "program=%~dp0BN Studio.exe"
set "classes=HKCU\Software\Classes"
reg add "%classes%\.bnproj" /ve /d "BNStudio.Project" /f
reg add "%classes%\BNStudio.Project" /ve /d "BN Studio project" /f
reg add "%classes%\BNStudio.Project\DefaultIcon" /ve /d "\"%program%\",0" /f
reg add "%classes%\BNStudio.Project\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f
