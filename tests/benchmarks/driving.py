"""The tests' user, outside pytest."""

import os
import time

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bnstudio.ui.application import prepare
from support.user import User


class _Waiting:
    def waitUntil(self, condition, timeout):
        deadline = time.monotonic() + 10 * timeout / 1000
        while not condition():
            assert time.monotonic() < deadline
            QApplication.processEvents()
            time.sleep(0.001)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def new_user(home):
    if not QApplication.instance():
        os.environ["QT_LOGGING_RULES"] = "default.warning=false"  # off screen, each dialog has a remark
        prepare(QApplication(["bnstudio", "-platform", "offscreen"]))
    return User(_Waiting(), home)
