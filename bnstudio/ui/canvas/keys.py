"""Strips over the canvas that say how to read thick arcs and whiskers, while those are shown."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bnengine.errors import counted
from bnstudio.control.workspace import Workspace
from bnstudio.project.drawing.arcs import strength_width
from bnstudio.ui.messages import Banner
from bnstudio.ui.painting import pen
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column

_SAMPLES, _SAMPLE_WIDTH = (0.1, 0.5, 1.0), 68


def show_strengths(workspace: Workspace, shown: bool) -> None:
    """They are worked out, and so cached, on another thread first."""
    controller, network = workspace.controller, workspace.controller.document.network
    text = f"{'Show' if shown else 'Hide'} strengths of influence"
    workspace.jobs.run(
        lambda _: shown and network.influences,
        lambda _: controller.apply(text, lambda document: replace(document, shows_strengths=shown)),
    )


class _Scale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_SAMPLE_WIDTH * len(_SAMPLES), 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, strength in enumerate(_SAMPLES):
                x = _SAMPLE_WIDTH * place + 4
                painter.setPen(pen(theme.colours.arc, strength_width(strength)))
                painter.drawLine(QPointF(x, 10), QPointF(x + 18, 10))
                painter.setPen(theme.colours.text)
                painter.drawText(QPointF(x + 25, 14.5), f"{strength:.0%}")


class Keys(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._controller, self._intervals = workspace.controller, workspace.intervals
        self.strengths = Banner({"Hide": lambda: show_strengths(workspace, False)}, _Scale())
        self.intervals = Banner({"Hide": lambda: self._intervals.switch(False)})
        self.setLayout(column(self.strengths, self.intervals, spacing=0))
        self._controller.document_changed.connect(self._refresh)
        self._intervals.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.strengths.say("How far a parent can move its child." * self._controller.document.shows_strengths)
        found, text = (
            self._intervals.value,
            "Whiskers: 95% credible intervals. Hover over a card for the figures.",
        )
        if found and found.fixed:
            text += f" {counted(len(found.fixed), 'table')} with no counts or confidence taken as exact."
        self.intervals.say((self._intervals.error or text) * self._intervals.is_on)
