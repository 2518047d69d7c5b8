# Builds dist/bnstudio, and on macOS "dist/BN Studio.app" too. docs/installing.md has the steps.
import re
import shutil
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from bnengine import __version__

HERE = Path(SPECPATH)
ROOT, WORK = HERE.parent, Path(workpath)
sys.path.insert(0, SPECPATH)
from notices import write_notices

SVG = ROOT / "resources/bnstudio_resources/icon.svg"
# bnengine's front door imports by name. chardet is compiled, into a module whose name changes with each release.
COMPILED = [
    file.name.partition(".")[0]
    for file in metadata.files("chardet")
    if "__mypyc" in file.name and len(file.parts) == 1
]


def icon(suffix, size):
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(str(path := WORK / f"bnstudio{suffix}")):
        sys.exit(f"Qt could not write {path.name}.")
    return str(path)


analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT / folder) for folder in ("", "engine", "resources")],
    datas=[
        *collect_data_files("bnstudio_resources"),
        *collect_data_files("chardet"),
        (str(ROOT / "docs"), "bnstudio_resources/manual"),
    ],
    hiddenimports=[*collect_submodules("bnengine"), *collect_submodules("chardet"), *COMPILED],
    excludes=[
        "tkinter",
        "matplotlib",
        "pandas",
        "pyagrum",
        "pytest",
        "hypothesis",
        "mypy",
        "IPython",
        "PIL",
        "setuptools",
        "readline",
        "pydot",
        "pygments",
    ],
    module_collection_mode={"bnengine": "py"},  # numba keeps its machine code only for source files
)
# GTK's theme plugin would bring half a desktop with it, and the rest is for servers, devices and compilers.
UNUSED = re.compile(
    r"qgtk3|eglfs|qvnc|linuxfb|evdev|qtuio|[/\\_](flight|s3fs|gcsfs|azurefs)|pyarrow[/\\](include|src|tests)"
)
analysis.binaries, analysis.datas = (
    [each for each in part if not UNUSED.search(each[0])] for part in (analysis.binaries, analysis.datas)
)
if (
    sys.platform == "linux"
):  # system libraries lie at the top, and some came only for what has just been dropped
    own = [
        source
        for name, source, kind in analysis.binaries
        if "/" in name or kind == "EXTENSION" or name.startswith("libpython")
    ]
    needed = {Path(name).name for source in own for name, _ in get_imports(source)} | {
        Path(each).name for each in own
    }
    analysis.binaries = [each for each in analysis.binaries if Path(each[0]).name in needed]
# This hook loads Graphviz at the start. Its own copy of libxcb would then mix with Qt's, and crash the window.
analysis.scripts = [each for each in analysis.scripts if each[0] != "pyi_rth_pygraphviz"]
archive = PYZ(analysis.pure)
picture = {"win32": lambda: icon(".ico", 256), "darwin": lambda: icon(".icns", 512)}.get(
    sys.platform, lambda: None
)()


def program(name, console):
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=picture, upx=False
    )


# On Windows a program has either a console or none, so the window and the commands get one each.
programs = [program("bnstudio", sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("BN Studio", False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="bnstudio", upx=False)

built = Path(DISTPATH) / "bnstudio"
write_notices(built / "THIRD-PARTY-NOTICES.txt", [*analysis.pure, *analysis.binaries, *analysis.datas])
shutil.copy(ROOT / "LICENSE", built / "LICENSE.txt")
if sys.platform == "linux":
    shutil.copytree(HERE / "linux", built, dirs_exist_ok=True)
    shutil.copy(SVG, built / "bnstudio.svg")
elif sys.platform == "win32":
    shutil.copytree(HERE / "windows", built, dirs_exist_ok=True)
else:
    project = "org.bnstudio.project"
    BUNDLE(
        folder,
        [(name, str(built / name), "DATA") for name in ("THIRD-PARTY-NOTICES.txt", "LICENSE.txt")],
        name="BN Studio.app",
        icon=picture,
        bundle_identifier="org.bnstudio.BNStudio",
        version=__version__,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "BN Studio project",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [project],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["bnproj"]},
                }
            ],
        },
    )
