<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bnstudio-project">
    <comment>BN Studio project</comment>
    <icon name="bnstudio"/>
    <glob pattern="*.bnproj" weight="80"/>
  </mime-type>
</mime-info>
