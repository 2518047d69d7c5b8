"""A row of colours for the selected nodes."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QColorDialog, QToolButton, QWidget

from bnstudio.control.controller import Controller
from bnstudio.project import arrange
from bnstudio.project.drawing.colours import NODE_COLOURS
from bnstudio.ui.painting import pen
from bnstudio.ui.widgets import STRETCH, configured, row, tool_button

CHOICES = {"No colour": "", **NODE_COLOURS}


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(colour or NODE_COLOURS["Grey"], 5))
        painter.setBrush(QColor(colour) if colour else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(4, 4, 56, 56)
        if not colour:
            painter.drawLine(13, 51, 51, 13)
    return QIcon(pixmap)


def paint_selection(controller: Controller, colour: str) -> None:
    controller.apply(
        "Change colour", lambda document: arrange.set_colour(document, controller.selection.nodes, colour)
    )


class Swatches(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._buttons: dict[str, QToolButton] = {}
        for name, colour in CHOICES.items():
            made = configured(
                QToolButton(),
                icon=swatch(colour),
                iconSize=QSize(16, 16),
                toolTip=name,
                accessibleName=name,
                checkable=True,
            )
            made.clicked.connect(partial(self._choose, colour))
            self._buttons[colour] = made
        other = tool_button("palette-outline", "Another colour…", self._ask)
        for made in (*self._buttons.values(), other):
            made.setFixedSize(25, 25)
        self.setLayout(row(*self._buttons.values(), other, STRETCH, spacing=0))

    def refresh(self) -> None:
        used = {
            self._controller.document.diagram.placements[node].colour
            for node in self._controller.selection.nodes
        }
        for colour, made in self._buttons.items():
            made.setChecked(used == {colour})

    def _choose(self, colour: str, _checked: bool = False) -> None:
        paint_selection(self._controller, colour)
        self.refresh()

    def _ask(self) -> None:
        dialog = QColorDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._choose(colour.name()))
        dialog.open()
