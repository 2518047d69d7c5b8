"""One node's table as a grid, in either orientation, with a line of sums."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from bnengine.arrays import Flags
from bnengine.edits import cells
from bnengine.errors import BNError
from bnengine.model.decisions import Utility
from bnengine.model.definition import Grid
from bnengine.model.node import Node
from bnengine.model.table import Deterministic, ProbabilityTable
from bnstudio.project.entries import Sheet, Showing, condition, sheet_of, table_condition
from bnstudio.project.facts import cases_text
from bnstudio.project.numbers import decimal, parse_utility
from bnstudio.ui.cpt.subject import Subject

Index = QModelIndex | QPersistentModelIndex
TableEdit = Callable[[Any], Grid]  # utilities are only typed, pasted and cleared
NO_PARENT = QModelIndex()
_NOTHING = Sheet(Utility.blank((0, 1)), [])


class TableModel(QAbstractTableModel):
    """Cells are (row, state) as in the table itself; the state after the last is the row's sum."""

    refused = Signal(str)

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject.controller)
        self._subject = subject
        self.node: Node | None = None
        self.sheet, self.showing = _NOTHING, Showing.USUAL
        self.in_columns = True
        self.percent = False

    @property
    def grid(self) -> Grid:
        return self.sheet.grid

    @property
    def shape(self) -> tuple[int, ...]:
        return self.grid.rows.shape

    @property
    def has_sums(self) -> bool:
        return isinstance(self.grid, ProbabilityTable)

    @property
    def is_editable(self) -> bool:
        return self.sheet.is_editable

    @property
    def is_choice(self) -> bool:
        """Whether each row picks one state, rather than holding numbers."""
        return isinstance(self.grid, Deterministic)

    def refresh(self) -> None:
        """Follow the selection. The grid keeps its place unless it now shows other cells."""
        node, old = self._subject.node, self.node
        if not (node and old and (node.id, node.definition.KIND) == (old.id, old.definition.KIND)):
            self.showing = Showing.USUAL
        sheet = (node and sheet_of(self._subject.network, node, self.showing)) or _NOTHING
        node = None if sheet is _NOTHING else node
        same_cells = node and old and (node.id, sheet.grid.shape) == (old.id, self.grid.shape)
        if not same_cells:
            self.beginResetModel()
        self.node, self.sheet = node, sheet
        if not same_cells:
            self.endResetModel()

    def set_in_columns(self, in_columns: bool) -> None:
        self.beginResetModel()
        self.in_columns = in_columns
        self.endResetModel()

    def oriented(self, first: Any, second: Any) -> tuple[Any, Any]:
        """Turn a (row, state) pair into the grid's (row, column), or back."""
        return (second, first) if self.in_columns else (first, second)

    def cell(self, index: Index) -> tuple[int, int]:
        return self.oriented(index.row(), index.column())

    def index_of(self, row: int, state: int) -> QModelIndex:
        return self.index(*self.oriented(row, state))

    def is_sum(self, index: Index) -> bool:
        return self.cell(index)[1] == self.shape[1]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return int(self.oriented(self.shape[0], self.shape[1] + self.has_sums)[0]) if self.node else 0

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return int(self.oriented(self.shape[0], self.shape[1] + self.has_sums)[1]) if self.node else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if self.is_sum(index):
            return Qt.ItemFlag.NoItemFlags
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable and not self.is_choice else flags

    def value(self, index: Index) -> float:
        row, state = self.cell(index)
        values = self.grid.rows[row]
        if state < len(values):
            return float(values[state])
        return math.nan if np.isnan(values).all() else round(float(np.nansum(values)), 9)

    def cases(self, index: Index) -> float:
        """How many cases the cell's distribution was fitted to; NaN if it was not."""
        experience = self.grid.experience if isinstance(self.grid, ProbabilityTable) else None
        return math.nan if experience is None else float(experience.flat[self.cell(index)[0]])

    def is_unfinished(self, index: Index) -> bool:
        return isinstance(self.grid, ProbabilityTable) and bool(
            self.grid.unfinished_rows[self.cell(index)[0]]
        )

    def text(self, value: float, digits: int) -> str:
        if math.isnan(value):
            return ""
        if not self.has_sums:
            return f"{value:.{max(digits, 7)}g}"
        return f"{decimal(100 * value, digits, 100)}%" if self.percent else decimal(value, digits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(self.value(index), 6 if self.is_sum(index) else 4)
        if role == Qt.ItemDataRole.EditRole:
            return self.text(self.value(index), 15)
        return self.sentence(index) if role == Qt.ItemDataRole.AccessibleTextRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value == self.data(index, Qt.ItemDataRole.EditRole):
            return True
        chosen = np.zeros(self.shape, bool)
        chosen[self.cell(index)] = True
        return self.edit(
            "Change probability" if self.has_sums else "Change utility",
            lambda table: cells.set_cells(table, chosen, self.parse(value)),
        )

    def parse(self, text: str) -> float:
        return cells.parse_probability(text, self.percent) if self.has_sums else parse_utility(text)

    def edit(self, text: str, change: TableEdit) -> bool:
        node, sheet, grid = self.node, self.sheet, self.grid
        return bool(
            node
            and self.is_editable
            and self._subject.define(node, text, lambda: sheet.kept(node, change(grid)), self.refuse)
        )

    def pick(self, index: Index) -> None:
        """Make the cell's state the result of its row."""
        (row, state), chosen = self.cell(index), np.zeros(self.shape, bool)
        chosen[row] = True
        if state < self.shape[1]:
            self.edit(
                "Choose a result", lambda table: cells.set_cells(table, chosen, np.eye(self.shape[1])[state])
            )

    def refuse(self, error: BNError) -> None:
        self.refused.emit(str(error))

    def chosen(self, ranges: Iterable[QItemSelectionRange]) -> Flags:
        chosen = np.zeros(self.shape, bool)
        for block in ranges:
            chosen[
                self.oriented(slice(block.top(), block.bottom() + 1), slice(block.left(), block.right() + 1))
            ] = True
        return chosen

    def sentence(self, index: Index) -> str:
        if not self.node or not index.isValid() or self.is_sum(index):
            return ""
        row, state = self.cell(index)
        network, rows = self._subject.network, self.sheet.rows
        given = (
            table_condition(network, self.node, row)
            if rows is None
            else condition(network, self.node, int(rows[row]))
        )
        chance = f"chance that {self.node.label} is {self.node.state_labels[state]}"
        value = self.value(index)
        amount = decimal(value) if 0 < value < 1e-4 else f"{decimal(100 * value, 6, 100)}%"
        if not self.has_sums:
            chance, amount = "utility", self.text(value, 15)
        amount = "not yet entered" if math.isnan(value) else amount
        if not math.isnan(cases := self.cases(index)):
            amount += f", from {cases_text(cases)}" if cases else ", but no case bears on it"
        return f"If {given}, the {chance} is {amount}." if given else f"The {chance} is {amount}."
