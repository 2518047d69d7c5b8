"""A node's states as a list that can be typed into and rearranged."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.project import edits
from bnstudio.project.document import Document
from bnstudio.ui.widgets import STRETCH, column, configured, label, row, show_text, tool_button


class StatesEditor(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._node: Node | None = None
        self.states = configured(
            QListWidget(), accessibleName="States", toolTip="Double-click a state to rename it"
        )
        self.states.setEditTriggers(
            QListWidget.EditTrigger.DoubleClicked
            | QListWidget.EditTrigger.EditKeyPressed
            | QListWidget.EditTrigger.SelectedClicked
            | QListWidget.EditTrigger.AnyKeyPressed
        )
        self.problem = label(role="error", wrap=True)
        self._remove = tool_button(
            "minus",
            "Remove the state",
            lambda: self._apply("Remove state", partial(edits.remove_state, state=self.states.currentRow())),
        )
        self._up = tool_button("arrow-up", "Move the state up", lambda: self._move(-1))
        self._down = tool_button("arrow-down", "Move the state down", lambda: self._move(1))
        heading = row(
            label("States", "muted"),
            STRETCH,
            tool_button("plus", "Add a state", self._add),
            self._remove,
            self._up,
            self._down,
            spacing=0,
        )
        self.setLayout(column(heading, self.states, self.problem, spacing=2))
        self.states.itemChanged.connect(self._rename)
        self.states.currentRowChanged.connect(self._enable)

    def show_node(self, node: Node) -> None:
        old, self._node = self._node, node
        self.problem.hide()
        if old and (old.id, old.states) == (node.id, node.states):
            return
        place = self.states.currentRow() if old and old.id == node.id else -1
        self.states.blockSignals(True)
        # Items are reused, because one may be in the middle of reporting its own change.
        while self.states.count() > len(node.states):
            self.states.takeItem(self.states.count() - 1)
        for number, state in enumerate(node.states):
            item = self.states.item(number) or QListWidgetItem(self.states)
            item.setText(state)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.states.setCurrentRow(min(place, len(node.states) - 1))
        self.states.blockSignals(False)
        self.states.setFixedHeight(self.states.sizeHintForRow(0) * min(max(len(node.states), 3), 10) + 4)
        self._enable()

    def _enable(self) -> None:
        place, count = self.states.currentRow(), self.states.count()
        self._remove.setEnabled(place >= 0)
        self._up.setEnabled(place > 0)
        self._down.setEnabled(0 <= place < count - 1)

    def _apply(self, text: str, edit: Callable[..., Document]) -> bool:
        assert self._node
        return self._controller.apply(
            text, partial(edit, node=self._node.id), lambda error: show_text(self.problem, str(error))
        )

    def _add(self) -> None:
        self.states.setFocus()
        if self._apply("Add state", edits.add_state):
            self.states.setCurrentRow(self.states.count() - 1)
            self.states.editItem(self.states.currentItem())

    def _move(self, by: int) -> None:
        place = self.states.currentRow()
        if self._apply("Move state", partial(edits.move_state, state=place, to=place + by)):
            self.states.setCurrentRow(place + by)

    def _rename(self, item: QListWidgetItem) -> None:
        place = self.states.row(item)
        self._apply("Rename state", partial(edits.rename_state, state=place, name=item.text()))
        assert self._node
        self.states.blockSignals(True)
        item.setText(self._node.states[place])
        self.states.blockSignals(False)
