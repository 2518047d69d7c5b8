"""The Help menu."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from bnengine import __version__
from bnstudio.control.workspace import LOG, Workspace
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.dialogs import Dialog, default_button, show_list
from bnstudio.ui.manual import show_manual
from bnstudio.ui.widgets import STRETCH, column, label, row

_GESTURES = {
    "Add a node": "Double-click the canvas, or N",
    "Draw an arc": "Drag from a dot on a node's edge, or Shift+A",
    "Rename": "Double-click the title, or F2",
    "Observe a state, or take it back": "Click it, or 1 to 9",
    "Rule a state out": "Shift-click it",
    "Enter a value or a range": "Click a curve or drag along it, or just type",
    "Enter a likelihood": "Right-click the node, or L",
    "Set a state with do()": "Right-click it, or D",
    "Select several": "Drag across the canvas, or Ctrl-click",
    "Move the selection": "Drag it, or the arrow keys",
    "Go to the next node": "Alt and an arrow key",
    "Zoom": "The wheel, or Ctrl with + and −",
    "Pan": "Drag with the right or middle button, or with Space held",
    "Type the table": "Ctrl+T; F6 returns to the canvas",
    "Copy or save a table or plot": "Right-click it",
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


def _show_gestures(owner: QWidget) -> None:
    _show(owner, "Mouse and keyboard", _GESTURES)


def _show_about(owner: QWidget) -> None:
    _show(
        owner,
        "BN Studio",
        {
            "Version": __version__,
            "Licence": "MIT",
            "Built with": "Qt for Python, NumPy, Numba, Graphviz and HDF5",
        },
    )


def _show_log(owner: QWidget, workspace: Workspace) -> None:
    path, text = workspace.home / LOG, "Nothing unexpected has happened."
    with suppress(OSError):
        text = path.read_text("utf-8", "replace")[-50_000:]
    show_list(owner, "Error log", [f"This is {path}. It stays on this computer.", text])


def help_commands(owner: QWidget, workspace: Workspace) -> list[Command]:
    def manual() -> None:
        network = workspace.controller.document.network
        show_manual(
            owner,
            "continuous"
            if network.is_continuous
            else "time"
            if network.slices
            else "window"
            if len(network)
            else "first-model",
        )

    anytime = partial(Command, needs=Needs.NOTHING)
    return [
        anytime("manual", "Manual", manual, "book-open-outline", ("F1",)),
        anytime(
            "gestures",
            "Mouse and keyboard",
            partial(_show_gestures, owner),
            "keyboard-outline",
            ("Shift+F1",),
        ),
        anytime("log", "Error log", partial(_show_log, owner, workspace)),
        anytime("about", "About BN Studio", partial(_show_about, owner)),
    ]
