"""The list of gestures, and the About box."""

from PySide6.QtWidgets import QGridLayout, QWidget

from bnengine import __version__
from bnstudio.ui.dialogs import Dialog, default_button
from bnstudio.ui.widgets import STRETCH, column, label, row

_GESTURES = {
    "Add a node": "Double-click the canvas, or N",
    "Draw an arc": "Drag from a dot on a node's edge, or Shift+A",
    "Rename": "Double-click the title, or F2",
    "Observe a state, or take it back": "Click it, or 1 to 9",
    "Rule a state out": "Shift-click it",
    "Enter a likelihood": "Right-click the node, or L",
    "Set a state with do()": "Right-click it, or D",
    "Select several": "Drag across the canvas, or Ctrl-click",
    "Move the selection": "Drag it, or the arrow keys",
    "Go to the next node": "Alt and an arrow key",
    "Zoom": "The wheel, or Ctrl with + and −",
    "Pan": "Drag with the right or middle button, or with Space held",
    "Type the table": "Ctrl+T; F6 returns to the canvas",
    "Any command": "Ctrl+K",
}


def _show(owner: QWidget, title: str, lines: dict[str, str]) -> None:
    dialog, grid = Dialog(owner, title), QGridLayout()
    grid.setHorizontalSpacing(28)
    for place, (subject, text) in enumerate(lines.items()):
        grid.addWidget(label(subject), place, 0)
        grid.addWidget(label(text, "muted"), place, 1)
    dialog.setLayout(
        column(
            label(title, "heading"),
            grid,
            row(STRETCH, default_button("Close", dialog.accept)),
            margin=20,
            spacing=14,
        )
    )
    dialog.show()


def show_gestures(owner: QWidget) -> None:
    _show(owner, "Mouse and keyboard", _GESTURES)


def show_about(owner: QWidget) -> None:
    _show(
        owner,
        "BN Studio",
        {
            "Version": __version__,
            "Licence": "MIT",
            "Built with": "Qt for Python, NumPy, Numba, Graphviz and HDF5",
        },
    )
