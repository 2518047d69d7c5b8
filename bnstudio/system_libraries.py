"""Which of the system libraries that Qt needs a Linux machine lacks. Uses the standard library alone."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

# Each library, with its package on Debian and Ubuntu.
_ALWAYS = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
}
_ON_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_command(window: bool) -> str:
    """The shell line that installs what is missing, or "" if nothing is. Only a `window` needs X11."""
    if sys.platform != "linux":
        return ""
    x11 = (
        window and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb" and not os.environ.get("WAYLAND_DISPLAY")
    )
    needed = _ALWAYS | _ON_X11 if x11 else _ALWAYS
    missing = {library: package for library, package in needed.items() if not _loads(library)}
    if not missing:
        return ""
    sudo = "sudo " if os.geteuid() else ""
    if shutil.which("dnf") and not Path("/etc/debian_version").exists():
        return f"{sudo}dnf install -y " + " ".join(f"'{library}()(64bit)'" for library in missing)
    return f"{sudo}apt-get update && {sudo}apt-get install -y {' '.join(missing.values())}"


def obstacle_to_window() -> str:
    """Why no window can open here and what to do, or "". Qt itself would abort without saying."""
    if command := install_command(window=True):
        return f"Qt needs system libraries that are missing here. Install them with:\n  {command}"
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        return (
            "There is no display to open the window on. “bnstudio --help” lists the commands that need none."
        )
    return ""
