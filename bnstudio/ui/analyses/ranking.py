"""A list of outcomes, each with a bar for its probability."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bnstudio.ui.cpt.model import Index
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import paint_pair, tooltip

_FIGURE, _BAR = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_FIGURE_WIDTH, _NARROWEST_COLUMN = 64, 36

Row = tuple[str, str, float]
"""What the outcome is, its figure, and its bar's length from 0 to 1. Tabs set the first in columns."""


class Ranking(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Bars(self))
        self.rows: Sequence[Row] = ()

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.setCurrentRow(-1)  # or clearing would make each old row current in turn
        self.clear()
        for text, figure, bar in rows:
            item = QListWidgetItem(text, self)
            item.setData(_FIGURE, figure)
            item.setData(_BAR, bar)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{text}: {figure}")
            item.setToolTip(tooltip(f"{text[:600]}: {figure}".replace("\t", " · ")))


class _Bars(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect = theme.colours, QRectF(option.rect)
        enabled = bool(option.state & QStyle.StateFlag.State_Enabled)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint(colours.accent)))
        if bar := index.data(_BAR):
            line = QRectF(rect.x() + 6, rect.bottom() - 4, max((rect.width() - 12) * bar, 1), 3)
            painter.fillRect(line, QColor(colours.bar if enabled else colours.outline))
        ink = colours.text if enabled else colours.muted
        area, cells = rect.adjusted(6, -2, -6, -2), index.data().split("\t")
        if (area.width() - _FIGURE_WIDTH) / len(cells) < _NARROWEST_COLUMN:
            cells = [" · ".join(cells)]
        paint_pair(painter, area, cells[0] * (len(cells) == 1), ink, index.data(_FIGURE), ink)
        width = (area.width() - _FIGURE_WIDTH) / len(cells)
        for place, cell in enumerate(cells if len(cells) > 1 else ()):
            text = painter.fontMetrics().elidedText(cell, Qt.TextElideMode.ElideRight, int(width) - 4)
            painter.drawText(area.adjusted(place * width, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
