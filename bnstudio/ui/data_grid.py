"""A read-only grid over a table of cases."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView, QWidget

from bnengine.data.table import DataTable
from bnengine.model.intervals import number_text
from bnstudio.project.listing import Listing
from bnstudio.ui.cpt.model import NO_PARENT, Index
from bnstudio.ui.dialogs import Dialog
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column, configured

_MOST_ROWS = 50_000_000  # Qt counts the pixels in 32 bits


class _Cases(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = DataTable(())

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return min(len(self.table), _MOST_ROWS)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return (
            self.table.columns[section].name if orientation == Qt.Orientation.Horizontal else str(section + 1)
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole):
            return None
        shown = self.table.columns[index.column()]
        code = int(shown.codes[index.row()])
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(theme.colours.arc) if code < 0 else None
        if code < 0:
            return "missing"
        return shown.states[code] if shown.numbers is None else number_text(float(shown.numbers[index.row()]))


class DataGrid(QTableView):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Cases", wordWrap=False, tabKeyNavigation=False)
        self._cases = _Cases(self)
        self.setModel(self._cases)
        share(self, self._listing)
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setDefaultSectionSize(116)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)

    def _listing(self) -> Listing:
        table = self._cases.table
        columns = [
            (each.texts, each.codes) if each.numbers is None else each.numbers for each in table.columns
        ]
        weights = [] if table.weights is None else [table.weights]
        return Listing([*table.by_name, *["NumCases"] * len(weights)], [*columns, *weights])

    def show_table(self, table: DataTable) -> None:
        across, down = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        self._cases.beginResetModel()
        self._cases.table = table
        self._cases.endResetModel()
        self.horizontalScrollBar().setValue(across)
        self.verticalScrollBar().setValue(down)

    def reveal(self, name: str) -> None:
        if name in self._cases.table.by_name:
            self.scrollTo(
                self._cases.index(max(self.rowAt(1), 0), list(self._cases.table.by_name).index(name))
            )


def show_data(owner: QWidget, table: DataTable | None) -> None:
    if table is not None:
        dialog, grid = Dialog(owner, table.source or "Data"), DataGrid()
        grid.show_table(table)
        dialog.setLayout(column(grid, margin=10))
        dialog.resize(860, 520)
        dialog.show()
