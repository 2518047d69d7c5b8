"""A list of outcomes, each with a figure and a bar."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QItemSelectionModel, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bnstudio.project.rankings import Ranked, Row
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import paint_pair, tooltip

_FIGURE_WIDTH, _NARROWEST_COLUMN, _NOTE_WIDTH = 64, 36, 50
_MOST_ROWS = 1000


class Ranking(QListWidget):
    chosen = Signal(int)  # by a click or by Enter

    def __init__(self, name: str, when_empty: str = "", chart: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Bars(self))
        self.rows: Sequence[Row] = ()
        self.when_empty, self.is_chart, self.ranked = when_empty, chart, Ranked((), ())
        share(self, lambda: self.ranked.listing(), lambda: self.ranked.picture())
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def selected_keys(self) -> list[Hashable]:
        return [self.rows[index.row()].key for index in self.selectedIndexes()]

    def show_ranked(self, ranked: Ranked) -> None:
        selected, scrolled = set(self.selected_keys) - {None}, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.setCurrentRow(-1)  # or clearing would make each old row current in turn
            self.clear()
            self.ranked, self.rows = ranked, ranked.rows[:_MOST_ROWS]
            for row in self.rows:
                item = QListWidgetItem(row.text, self)
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{row.text}: {row.figure}")
                item.setToolTip(tooltip(row.tip or f"{row.text[:600]}: {row.figure}".replace("\t", " · ")))
                if row.key in selected:
                    self.setCurrentItem(item, QItemSelectionModel.SelectionFlag.Select)
        if selected:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
        ):  # the menu is for all rows, and a selection can change the answer
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours.muted)
                area = self.viewport().rect().adjusted(8, 0, -8, 0)
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.when_empty
                )


class _Bars(QStyledItemDelegate):
    def __init__(self, ranking: Ranking) -> None:
        super().__init__(ranking)
        self._ranking = ranking

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 38 if self._ranking.is_chart else 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect, row = theme.colours, QRectF(option.rect), self._ranking.rows[index.row()]
        enabled = bool(option.state & QStyle.StateFlag.State_Enabled)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint(colours.accent)))
        elif option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(rect, QColor(colours.tint(colours.accent, 0.06)))
        self._paint_bars(painter, rect.adjusted(6, 0, -6, 0), row, enabled)
        ink = colours.text if enabled else colours.muted
        area, cells = QRectF(rect.x() + 6, rect.y(), rect.width() - 12, 21), row.text.split("\t")
        if row.note:
            paint_pair(painter, area, "", ink, row.figure, ink)
            paint_pair(painter, area.adjusted(0, 0, -_NOTE_WIDTH, 0), row.text, ink, row.note, colours.muted)
            return
        if (area.width() - _FIGURE_WIDTH) / len(cells) < _NARROWEST_COLUMN:
            cells = [" · ".join(cells)]
        paint_pair(painter, area, cells[0] * (len(cells) == 1), ink, row.figure, ink)
        width = (area.width() - _FIGURE_WIDTH) / len(cells)
        for place, cell in enumerate(cells if len(cells) > 1 else ()):
            text = painter.fontMetrics().elidedText(cell, Qt.TextElideMode.ElideRight, int(width) - 4)
            painter.drawText(area.adjusted(place * width, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_bars(self, painter: QPainter, rect: QRectF, row: Row, enabled: bool) -> None:
        colours, axis = theme.colours, self._ranking.ranked.axis
        top, height = (rect.y() + 22, 11) if self._ranking.is_chart else (rect.bottom() - 4, 3)
        for end, colour in ((row.bar, colours.bar), (row.counter, colours.evidence)):
            if end is not None and end != axis:
                bar = QRectF(
                    rect.x() + rect.width() * min(axis, end),
                    top,
                    max(rect.width() * abs(end - axis), 1),
                    height,
                )
                painter.fillRect(bar, QColor(colour if enabled else colours.outline))
        if self._ranking.is_chart:
            painter.fillRect(
                QRectF(rect.x() + rect.width() * axis - 0.5, top - 2, 1, height + 4), QColor(colours.muted)
            )
