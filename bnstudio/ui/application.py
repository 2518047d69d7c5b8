"""Starts and ends the application."""

import ctypes
import gc
import logging.handlers
import os
import platform
import signal
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bnengine import __version__
from bnstudio.control.jobs import explained
from bnstudio.control.workspace import LOG, Workspace
from bnstudio.ui.main_window import MainWindow
from bnstudio.ui.theme import theme

_COLLECT_EVERY_MS = 500
_FEW_MODULES = 30
_M_ARENA_MAX = -8


class GarbageCollector(QObject):
    """Collects only on the window's thread: freeing a QObject on a worker crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = 0
        self._timer = QTimer(self, interval=_COLLECT_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        if len(sys.modules) > self._modules + _FEW_MODULES:
            self._modules = len(sys.modules)
            gc.freeze()  # libraries live for good, and going through them would hold the window for 100 ms
        pairs = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, threshold) in enumerate(pairs) if count > threshold]
        if due:
            gc.collect(due[-1])


def _share_one_heap() -> None:
    """glibc gives threads heaps of their own, each of which would keep what a job had freed: 30 MB or more."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def prepare(application: QApplication) -> None:
    application.setApplicationName("BN Studio")
    application.setDesktopFileName("bnstudio")
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(theme.follow_system)
    GarbageCollector(application)
    _share_one_heap()
    sys.setswitchinterval(0.0005)  # a busy worker must hand the interpreter back within a frame


def home() -> Path:
    """The folder for settings and autosaved drafts."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("BNSTUDIO_HOME") or usual)


def catch_unexpected(workspace: Workspace) -> None:
    """Such errors are shown in the window, and go to a file beside the settings and to any terminal."""
    folder = workspace.home
    sys.excepthook = lambda kind, error, traceback: workspace.controller.report(explained(error))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    file = logging.handlers.RotatingFileHandler(
        folder / LOG, maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True
    )
    file.setFormatter(logging.Formatter(f"%(asctime)s BN Studio {__version__}: %(message)s"))
    logging.getLogger("bnstudio").handlers = [logging.StreamHandler(), *[file] * os.access(folder, os.W_OK)]


class _Application(QApplication):
    file_asked = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # macOS hands over a file that was double-clicked this way
            self.file_asked.emit(Path(event.file()))
        return super().event(event)


def run(path: Path | None) -> int:
    application = _Application(sys.argv[:1])
    prepare(application)
    workspace = Workspace(home())
    window = MainWindow(workspace)
    catch_unexpected(workspace)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    application.file_asked.connect(window.opening.open)
    window.show()
    if path:
        window.opening.open(path)
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    workspace.close()
    return status
