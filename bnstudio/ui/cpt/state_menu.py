"""Changing a node's states from its table."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu

from bnengine.errors import quoted
from bnstudio.control.controller import Controller
from bnstudio.project import edits
from bnstudio.ui.cpt.view import TableView
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import add_action, column, configured


def add_state_actions(menu: QMenu, controller: Controller, view: TableView) -> None:
    assert view.table.node
    node, state = view.table.node, view.table.cell(view.currentIndex())[1]
    name = quoted(node.states[state])
    add_action(menu, f"Rename {name}…", partial(rename_state, controller, view))
    for text, step, edit, enabled in (
        ("Add a state", "Add state", partial(edits.add_state), True),
        (
            f"Move {name} earlier",
            "Move state",
            partial(edits.move_state, state=state, to=state - 1),
            state > 0,
        ),
        (
            f"Move {name} later",
            "Move state",
            partial(edits.move_state, state=state, to=state + 1),
            state + 1 < len(node.states),
        ),
        (
            f"Remove {name}",
            "Remove state",
            partial(edits.remove_state, state=state),
            len(node.states) > 2,
        ),
    ):
        add_action(
            menu,
            text,
            partial(controller.apply, step, partial(edit, node=node.id), view.table.refuse),
            enabled,
        )


def rename_state(controller: Controller, view: TableView) -> None:
    assert view.table.node
    node, state = view.table.node, view.table.cell(view.currentIndex())[1]
    name = configured(QLineEdit(node.states[state]), accessibleName="State name")
    name.selectAll()

    def rename() -> None:
        renamed = edits.rename_state(controller.document, node.id, state, name.text())
        controller.apply("Rename state", lambda _: renamed)

    Form(view, "Rename the state", column(name), rename).open()
