"""Headers with one level per parent, in which equal neighbours are merged."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from bnstudio.project.entries import Level
from bnstudio.ui.theme import theme

LEVEL_HEIGHT = 20
_PADDING = 8


def _paint_cell(painter: QPainter, rect: QRect, text: str, align: Qt.AlignmentFlag, fill: str) -> None:
    painter.fillRect(rect, QColor(theme.colours.border))
    painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(fill))
    area = rect.adjusted(_PADDING - 2, 0, 2 - _PADDING, 0)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, shown)


class StackedHeader(QHeaderView):
    """The first level changes slowest. A click picks all the sections under a label."""

    picked = Signal(int, int, bool)  # first section, last section, whether to extend the selection

    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.across = orientation == Qt.Orientation.Horizontal
        self.levels: Sequence[Level] = ()
        self.depths: list[int] = []
        self.current = -1
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(LEVEL_HEIGHT)

    def width_for(self, texts: Sequence[str]) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, sorted(texts, key=len)[-20:]), default=0)
        return min(widest + 2 * _PADDING + 4, 200)

    def set_levels(self, levels: Sequence[Level], least_depth: int) -> None:
        self.levels = levels
        self.depths = [
            LEVEL_HEIGHT if self.across else max(self.width_for([level.title, *level.labels]), least_depth)
            for level in levels
        ]
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(0, sum(self.depths)) if self.across else QSize(sum(self.depths), 0)

    def _span(self, level: int) -> int:
        return math.prod(len(later.labels) for later in self.levels[level + 1 :])

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, visible, size = theme.colours, self.viewport().rect(), self.defaultSectionSize()
        length = visible.width() if self.across else visible.height()
        first, last = self.offset() // size, min((self.offset() + length) // size, self.count() - 1)
        align = Qt.AlignmentFlag.AlignHCenter if self.across else Qt.AlignmentFlag.AlignLeft
        with QPainter(self.viewport()) as painter:
            painter.fillRect(visible, QColor(colours.surface))
            painter.setPen(QColor(colours.text))
            for number, (level, depth) in enumerate(zip(self.levels, self.depths, strict=True)):
                span, inset = self._span(number), sum(self.depths[:number])
                for group in range(first // span, last // span + 1):
                    # A long label is centred in the part that shows, but never squeezed below one section.
                    start, end = (
                        group * span * size - self.offset(),
                        (group + 1) * span * size - self.offset(),
                    )
                    start = min(max(start, -1), end - size)
                    extent = max(min(end, length + 1) - start, size)
                    rect = (
                        QRect(start, inset, extent, depth)
                        if self.across
                        else QRect(inset, start, depth, extent)
                    )
                    fill = colours.tint(colours.accent) if self.current // span == group else colours.header
                    _paint_cell(painter, rect, level.labels[group % len(level.labels)], align, fill)

    def _sections_at(self, point: QPoint) -> tuple[int, int] | None:
        section, inset = self.logicalIndexAt(point), point.y() if self.across else point.x()
        for number in range(len(self.levels) if section >= 0 else 0):
            if inset < sum(self.depths[: number + 1]):
                span = self._span(number)
                return section // span * span, section // span * span + span - 1
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if sections := self._sections_at(event.position().toPoint()):
            self.picked.emit(*sections, bool(event.modifiers()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and (sections := self._sections_at(event.position().toPoint())):
            self.picked.emit(*sections, True)


class Corner(QWidget):
    """Names the parents, each beside its level of the header. A click selects the whole table."""

    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, toolTip="Select the whole table")
        self.header: StackedHeader | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if (header := self.header) is None:
            return
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.colours.muted))
            for number, (level, depth) in enumerate(zip(header.levels, header.depths, strict=True)):
                inset = sum(header.depths[:number])
                rect = (
                    QRect(0, inset, self.width(), depth)
                    if header.across
                    else QRect(inset, 0, depth, self.height())
                )
                _paint_cell(painter, rect, level.title, Qt.AlignmentFlag.AlignLeft, theme.colours.header)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
