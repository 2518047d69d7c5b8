"""Every node's role and cost in one grid."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from bnengine.errors import BNError
from bnengine.model.meanings import fault_states
from bnengine.model.node import Node, Role
from bnstudio.control.controller import Controller, Edit
from bnstudio.project import roles
from bnstudio.project.document import Document
from bnstudio.project.numbers import amount, parse_amount
from bnstudio.ui.cpt.model import NO_PARENT, Index
from bnstudio.ui.dialogs import Form
from bnstudio.ui.sharing import as_shown, share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    STRETCH,
    add_action,
    button,
    column,
    configured,
    label,
    popup_menu,
    row,
    show_text,
)

_TITLES = ("Node", "Role", "Fault when it is", "Cost", "Required")
NODE, ROLE, FAULTS, COST, REQUIRED = range(len(_TITLES))
_MOST_STATES = 200
_GUESS = (
    "A guess from the arcs alone: nodes without parents became faults, and those without children observations. "
    "Check it, for a risk factor such as age is no fault."
)


class _Roles(QAbstractTableModel):
    """Edits a draft of the document. An edit to one of the selected rows is made to them all."""

    refused = Signal(str)

    def __init__(self, document: Document, fellows: Callable[[int], list[int]], parent: QWidget) -> None:
        super().__init__(parent)
        self.document, self._fellows = document, fellows
        self.ids = [node.id for node in document.network if node.is_chance]

    def node(self, place: int) -> Node:
        return self.document.network.by_id[self.ids[place]]

    def edit(self, change: Edit) -> None:
        try:
            self.document = change(self.document)
        except BNError as error:
            self.refused.emit(str(error))
        else:
            self.refused.emit("")
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.ids) - 1, REQUIRED))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(_TITLES)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        return (
            _TITLES[section]
            if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags, role = super().flags(index), self.node(index.row()).diagnosis.role
        if index.column() == COST and role:
            return flags | Qt.ItemFlag.ItemIsEditable
        return (
            flags | Qt.ItemFlag.ItemIsUserCheckable
            if (index.column(), role) == (REQUIRED, Role.OBSERVATION)
            else flags
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        node, roles_of = self.node(index.row()), Qt.ItemDataRole
        part = node.diagnosis.role
        if role == roles_of.CheckStateRole and (index.column(), part) == (REQUIRED, Role.OBSERVATION):
            return Qt.CheckState.Checked if node.diagnosis.required else Qt.CheckState.Unchecked
        if role == roles_of.ForegroundRole and not part and index.column() == ROLE:
            return QColor(theme.colours.muted)
        if role not in (roles_of.DisplayRole, roles_of.EditRole):
            return None
        costs, faults = roles.costs(node), ", ".join(node.state_labels[k] for k in fault_states(node))
        listed = "; ".join(amount(cost, 12) for cost in (costs if len(set(costs)) > 1 else costs[:1]))
        return (
            node.label,
            f"{roles.ROLE_NAMES[part]}  ▾",
            faults and f"{faults}  ▾",
            listed if part else "",
            "",
        )[index.column()]

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        nodes = self._fellows(index.row())
        if index.column() == REQUIRED:
            self.edit(
                partial(
                    roles.set_required, nodes=nodes, required=Qt.CheckState(value) == Qt.CheckState.Checked
                )
            )
        elif value != self.data(index):
            self.edit(
                lambda document: roles.set_costs(document, nodes, list(map(parse_amount, value.split(";"))))
            )
        return True


class RolesGrid(QTableView):
    def __init__(self, document: Document) -> None:
        super().__init__()
        configured(self, accessibleName="Roles and costs", wordWrap=False, tabKeyNavigation=False)
        self.roles = _Roles(document, self._fellows, self)
        self.setModel(self.roles)
        share(self, lambda: as_shown(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        for place, width in ((ROLE, 130), (FAULTS, 170), (COST, 100), (REQUIRED, 80)):
            self.setColumnWidth(place, width)
        self.horizontalHeader().setSectionResizeMode(NODE, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._offer)

    @property
    def _selected(self) -> list[int]:
        return [self.roles.ids[index.row()] for index in self.selectionModel().selectedRows()]

    def _fellows(self, place: int) -> list[int]:
        return self._selected if self.roles.ids[place] in self._selected else [self.roles.ids[place]]

    def mark(self, role: Role) -> None:
        self.roles.edit(partial(roles.set_role, nodes=self._selected, role=role))
        self.setFocus()

    def _offer(self, index: QModelIndex) -> None:
        node, menu = self.roles.node(index.row()), popup_menu(self)
        if index.column() == ROLE and len(self._selected) == 1:
            for role, name in roles.ROLE_NAMES.items():
                add_action(menu, name, partial(self.mark, role))
        elif index.column() == FAULTS and (faults := set(fault_states(node))):
            for state, text in enumerate(node.state_labels[:_MOST_STATES]):
                # Unticking the last fault state makes the others the faults.
                states = (faults ^ {state}) or set(range(len(node.states))) - faults
                states = {state} if len(states) == len(node.states) == 2 else states
                edit = partial(roles.set_fault_states, node_id=node.id, states=states)
                configured(
                    add_action(menu, text, partial(self.roles.edit, edit)),
                    checkable=True,
                    checked=state in faults,
                )
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().column() in (ROLE, FAULTS):
            self._offer(self.currentIndex())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # it ends a cell, and not the dialog
        else:
            super().keyPressEvent(event)


def ask_roles(owner: QWidget, controller: Controller) -> None:
    grid = RolesGrid(controller.document)
    guess = label(_GUESS, "caution", wrap=True)
    guess.hide()
    suggest = button("Suggest", lambda: grid.roles.edit(roles.suggest_roles))
    suggest.clicked.connect(guess.show)
    marks = (button(name, partial(grid.mark, role)) for role, name in roles.ROLE_NAMES.items())
    hint = (
        "The cost is of observing, or of repairing. Several fault states can each have their own: 60; 10; 20."
    )
    body = column(
        row(label("Mark the selected rows as", "muted"), *marks, STRETCH, suggest),
        guess,
        grid,
        label(hint, "muted", wrap=True),
        grow=grid,
    )

    def keep() -> None:
        grid.setFocus()  # keeps a cell that is being typed
        controller.apply("Change roles and costs", lambda _: grid.roles.document)

    form = Form(owner, "Roles and costs", body, keep)
    grid.roles.refused.connect(partial(show_text, form.problem))
    form.fill_screen(780, 600)
    grid.setFocus()
    form.open()
