"""The columns of a file, each with its states, gaps and histogram, and a tick to use it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from bnengine.data.suitability import objection
from bnengine.data.table import DataTable
from bnengine.errors import counted
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured, tooltip

_COUNTS = Qt.ItemDataRole.UserRole
_MOST_BARS = 24


class ColumnList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Columns", rootIsDecorated=False, uniformRowHeights=True)
        self.setHeaderLabels(["Column", "Distribution", "Gaps", "States"])
        for place, width in enumerate((200, 120, 70)):
            self.setColumnWidth(place, width)
        self.setItemDelegateForColumn(1, _Histogram(self))
        self._items: list[QTreeWidgetItem] = []

    def show_table(self, table: DataTable) -> None:
        self._items = []
        self.clear()
        for column in table.columns:
            why = objection(column)
            states = f"{counted(len(column.states), 'state')}: {', '.join(column.states[:30])}"
            item = QTreeWidgetItem(
                [
                    column.name,
                    "",
                    f"{column.gaps:,}" if column.gaps else "none",
                    f"Left out by default: it {why}." if why else states,
                ]
            )
            item.setCheckState(0, Qt.CheckState.Unchecked if why else Qt.CheckState.Checked)
            item.setData(1, _COUNTS, column.counts[:_MOST_BARS].tolist())
            item.setToolTip(3, tooltip(states))
            item.setForeground(3, QColor(theme.colours.evidence if why else theme.colours.muted))
            item.setDisabled(not column.states)
            self._items.append(item)
        self.addTopLevelItems(self._items)

    @property
    def ticked(self) -> list[str]:
        return [item.text(0) for item in self._items if item.checkState(0) == Qt.CheckState.Checked]


class _Histogram(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts, area = index.data(_COUNTS) or [], QRectF(option.rect).adjusted(8, 4, -8, -4)
        for place, count in enumerate(counts):
            step, height = (
                min(area.width() // len(counts), 14),
                max(area.height() * count / max(*counts, 1), 1),
            )
            painter.fillRect(
                QRectF(area.x() + place * step, area.bottom() - height, step - 1, height),
                QColor(theme.colours.bar),
            )
