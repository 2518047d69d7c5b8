"""Probabilities side by side, each over a bar."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from bnengine.arrays import Flags, Floats
from bnstudio.project.listing import Listing
from bnstudio.project.numbers import percent
from bnstudio.ui.cpt.model import NO_PARENT, Index
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured, tooltip

ROW_HEIGHT = 22


class _Figures(QAbstractTableModel):
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    values: Floats = np.zeros((0, 0))
    entered: Flags | None = None

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        text = (self.columns if orientation == Qt.Orientation.Horizontal else self.rows)[section]
        return (
            text
            if role == Qt.ItemDataRole.DisplayRole
            else tooltip(text)
            if role == Qt.ItemDataRole.ToolTipRole
            else None
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return "–" if math.isnan(value := self.values[index.row(), index.column()]) else percent(value)


class BarTable(QTableView):
    def __init__(self, name: str, widest_heading: int) -> None:
        super().__init__()
        configured(self, accessibleName=name, tabKeyNavigation=False, cornerButtonEnabled=False)
        self.figures = _Figures(self)
        self.setModel(self.figures)
        share(
            self,
            lambda: Listing(["", *self.figures.columns], [list(self.figures.rows), *self.figures.values.T]),
        )
        self.setItemDelegate(_Cells(self.figures))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        top, side = self.horizontalHeader(), self.verticalHeader()
        configured(
            side, minimumSectionSize=ROW_HEIGHT, defaultSectionSize=ROW_HEIGHT, maximumWidth=widest_heading
        )
        top.setMinimumSectionSize(84)
        for header, mode in ((top, QHeaderView.ResizeMode.Stretch), (side, QHeaderView.ResizeMode.Fixed)):
            header.setSectionResizeMode(mode)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_figures(
        self, rows: Sequence[str], columns: Sequence[str], values: Floats, entered: Flags | None = None
    ) -> None:
        """NaN is shown as a dash. Cells that were `entered` as evidence take its colour."""
        figures = self.figures
        figures.beginResetModel()
        figures.rows, figures.columns, figures.values, figures.entered = rows, columns, values, entered
        figures.endResetModel()

    def fit_height(self, most_rows: int) -> None:
        scrolling = 12 * (len(self.figures.columns) > 3)
        self.setFixedHeight(
            min(len(self.figures.rows), most_rows) * ROW_HEIGHT
            + self.horizontalHeader().sizeHint().height()
            + 2
            + scrolling
        )


class _Cells(QStyledItemDelegate):
    def __init__(self, figures: _Figures) -> None:
        super().__init__(figures)
        self._figures = figures

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        figures, place, colours = self._figures, (index.row(), index.column()), theme.colours
        rect = QRectF(option.rect).adjusted(2, 3, -2, -3)
        if (value := figures.values[place]) > 0:
            bar = QColor(
                colours.evidence if figures.entered is not None and figures.entered[place] else colours.bar
            )
            bar.setAlpha(90)
            painter.fillRect(QRectF(rect.x(), rect.y(), max(rect.width() * value, 1), rect.height()), bar)
        painter.setPen(QColor(colours.text))
        painter.drawText(
            rect.adjusted(0, -3, -4, 3),
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            index.data(),
        )
