"""Starts and ends the application."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from bnstudio.control.jobs import explained
from bnstudio.control.workspace import Workspace
from bnstudio.ui.main_window import MainWindow
from bnstudio.ui.theme import theme

_COLLECT_EVERY_MS = 1000


class GarbageCollector(QObject):
    """Collects only on the window's thread: freeing a QObject on a worker crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=_COLLECT_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        pairs = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, threshold) in enumerate(pairs) if count > threshold]
        if due:
            gc.collect(due[-1])


def prepare(application: QApplication) -> None:
    application.setApplicationName("BN Studio")
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(theme.follow_system)
    GarbageCollector(application)
    sys.setswitchinterval(0.0005)  # a busy worker must hand the interpreter back within a frame


def home() -> Path:
    """The folder for settings and autosaved drafts."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("BNSTUDIO_HOME") or usual)


def run(path: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    workspace = Workspace(home())

    def show_unexpected(
        kind: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        workspace.controller.report(explained(error))

    window = MainWindow(workspace)
    sys.excepthook = show_unexpected
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    if path:
        window.opening.open(path)
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    workspace.close()
    return status
