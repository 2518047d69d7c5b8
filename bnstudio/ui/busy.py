"""The wait cursor, for the few things that only the window's thread can do and that may take it 100 ms."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication


def show_busy() -> None:
    """Until events are handled again."""
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    QTimer.singleShot(0, QGuiApplication.restoreOverrideCursor)
