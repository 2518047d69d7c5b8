"""A column's states and gap markers: merge, split, rename, reorder, or match them to a node's."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from bnengine.data.matching import states_of_texts
from bnengine.errors import BNError, quoted
from bnengine.model.network import unused_name
from bnengine.model.node import Node
from bnstudio.control.importing import Import
from bnstudio.ui.dialogs import Form
from bnstudio.ui.sharing import as_shown, share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    STRETCH,
    add_action,
    button,
    column,
    configured,
    popup_menu,
    row,
    tool_button,
    tooltip,
)

if TYPE_CHECKING:
    from bnengine.data.coding import Coded

_MOST_ROWS = 500
Groups = dict[str, Sequence[str]]


class ValuesEditor(QWidget):
    def __init__(self, source: Import) -> None:
        super().__init__()
        self._source, self._heading = source, ""
        self._groups: Groups = {}
        self._node: Node | None = None
        self._wanted: set[str] = set()
        self.values = configured(
            QTreeWidget(), accessibleName="Values", rootIsDecorated=False, uniformRowHeights=True
        )
        self.values.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.values.setHeaderLabels(["Value", "Rows", "Read as" if source.network else "Remark"])
        share(self.values, lambda: as_shown(self.values))
        self.values.setColumnWidth(0, 150)
        self.values.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._merge, self._split = button("Merge", self._merge_chosen), button("Split", self._split_chosen)
        self._merge.setToolTip("Read the selected values as one state. Ctrl-click selects several.")
        self._split.setToolTip("Make each spelling a state of its own")
        self._name = button(
            "Read as…" if source.network else "Rename…",
            self._offer_states if source.network else self._rename,
        )
        self._missing = button("", self._toggle_missing)
        self._up = tool_button("arrow-up", "Move up", lambda: self._move(-1))
        self._down = tool_button("arrow-down", "Move down", lambda: self._move(1))
        for each in (self._merge, self._split, self._name, self._missing):
            each.setStyleSheet("padding: 4px 9px")
        for control in (self._merge, self._up, self._down) if source.network else ():
            control.hide()
        tools = row(
            self._name, self._merge, self._split, self._missing, STRETCH, self._up, self._down, spacing=4
        )
        self.setLayout(column(self.values, tools, grow=self.values))
        self.values.itemSelectionChanged.connect(self._enable)
        self.values.itemDoubleClicked.connect(self._name.click)

    def show_column(self, heading: str, part: "Coded") -> None:
        assert self._source.preview
        wanted = self._wanted or ({*self._chosen()} if heading == self._heading else set())
        self._heading, self._groups, self._wanted = heading, dict(part.spellings), set()
        self._node = node = self._source.preview.nodes.get(heading)
        states, markers = list(self._groups)[:_MOST_ROWS], part.column.markers if part.column else ()
        matches = dict(zip(states, states_of_texts(node, states), strict=True)) if node else {}
        colours = theme.colours
        self.values.clear()
        for value in (*states, *markers):
            texts = self._groups.get(value, [value])
            remark, colour = ", ".join(f"also {text}" for text in texts if text != value), colours.muted
            if node and (value in node.states or matches.get(value, -1) >= 0):
                remark, colour = (
                    node.state_labels[matches[value] if value in matches else node.state_index(value)],
                    colours.text,
                )
            elif value not in self._groups:
                remark, colour = "a gap", colours.caution
            elif node:
                remark, colour = "no such state", colours.danger
            shown = ", ".join(texts) if node and texts else value
            item = QTreeWidgetItem(
                self.values, [shown, f"{sum(part.uses.get(text, 0) for text in texts):,}", remark]
            )
            item.setData(0, Qt.ItemDataRole.UserRole, value)
            item.setToolTip(0, tooltip(shown))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(2, QColor(colour))
            if value in wanted:
                self.values.scrollToItem(item)
                item.setSelected(True)
        self._enable()

    def _chosen(self) -> list[str]:
        items = sorted(self.values.selectedItems(), key=self.values.indexOfTopLevelItem)
        return [item.data(0, Qt.ItemDataRole.UserRole) for item in items]

    def _enable(self) -> None:
        chosen, order = self._chosen(), list(self._groups)
        states = [value for value in chosen if value in self._groups]
        single = len(chosen) == len(states) == 1
        self._merge.setEnabled(len(states) > 1)
        self._split.setEnabled(any(len(self._groups[state]) > 1 for state in states))
        self._name.setEnabled(bool(chosen and self._node) if self._source.network else single)
        self._missing.setText("Is a state" if chosen and not states else "Is a gap")
        self._missing.setEnabled(bool(chosen))
        self._up.setEnabled(single and order[0] != states[0])
        self._down.setEnabled(single and order[-1] != states[0])

    def _use(self, groups: Groups, selected: Sequence[str], **more: object) -> None:
        self._wanted = set(selected)
        self._source.choose(self._heading, states=groups, **more)

    def _gathered(self, values: Sequence[str], name: str) -> Groups:
        """The groups with these values, and any state of that name, as one in the place of the first."""
        groups: dict[str, list[str]] = {}
        for state, texts in {
            **self._groups,
            **{value: [value] for value in values if value not in self._groups},
        }.items():
            groups.setdefault(name if state in values else state, []).extend(texts)
        return dict(groups)

    def _merge_chosen(self) -> None:
        states = [value for value in self._chosen() if value in self._groups]
        self._use(self._gathered(states, states[0]), states[:1])

    def _split_chosen(self) -> None:
        chosen, groups = self._chosen(), Groups()
        for state, texts in self._groups.items():
            if state not in chosen:
                groups[state] = texts
            for text in texts if state in chosen else ():
                groups[unused_name(text, {*groups, *self._groups} - set(chosen))] = [text]
        self._use(groups, chosen)

    def _move(self, by: int) -> None:
        (state,), order = self._chosen(), list(self._groups)
        place = order.index(state)
        order.insert(place + by, order.pop(place))
        self._use({state: self._groups[state] for state in order}, [state])

    def _toggle_missing(self) -> None:
        chosen, choice = self._chosen(), self._source.choice(self._heading)
        texts = {text for value in chosen for text in self._groups.get(value, [value])}
        others = {state: group for state, group in choice.states.items() if state not in chosen}
        if any(value in self._groups for value in chosen):
            self._use(others, list(texts), missing={*choice.missing, *texts}, kept={*choice.kept} - texts)
        else:
            self._use(others, chosen, missing={*choice.missing} - texts, kept={*choice.kept, *texts})

    def _read_as(self, values: Sequence[str], name: str) -> None:
        missing = {*self._source.choice(self._heading).missing} - set(values)
        self._use(self._gathered(values, name), [name], missing=missing)

    def _offer_states(self) -> None:
        assert self._node
        menu = popup_menu(self)
        for state, text in list(zip(self._node.states, self._node.state_labels, strict=True))[:_MOST_ROWS]:
            add_action(menu, text, partial(self._read_as, self._chosen(), state))
        menu.popup(self._name.mapToGlobal(self._name.rect().bottomLeft()))

    def _rename(self) -> None:
        (state,) = self._chosen()
        name = configured(QLineEdit(state), accessibleName="State name")
        name.selectAll()

        def rename() -> None:
            if not name.text().strip():
                raise BNError("A state needs a name.")
            self._read_as([state], name.text().strip())

        Form(self, f"Rename {quoted(state)}", column(name), rename).open()
