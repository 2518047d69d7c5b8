"""A histogram on which cut points are lines that can be dragged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bnengine.arrays import Floats, Ints
from bnengine.copula.distribution import Axis
from bnengine.limits import MAX_BINS
from bnengine.model.intervals import number_text
from bnstudio.project.drawing.charts import Chart, Series, chart_picture
from bnstudio.project.listing import Listing
from bnstudio.ui.painting import pen
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme

_MOST_VALUES = 20_000  # an even sample of this many draws the same picture
_REACH = 7
_BARS = 48


@dataclass(frozen=True)
class Scale:
    """The stretch of an axis that holds nearly all values, logarithmic if they are very skewed."""

    values: Floats
    axis: Axis

    @classmethod
    def of(cls, numbers: Floats, cuts: Sequence[float]) -> "Scale":
        values = numbers[:: len(numbers) // _MOST_VALUES + 1]
        values = values[~np.isnan(values)]
        low, middle, high = np.quantile(values, [0.005, 0.5, 0.995]).tolist() if len(values) else (0, 0, 0)
        skewed = min([low, *cuts]) > 0 and high - middle > 8 * (middle - low) and high > 30 * low
        low, high = min([low, *cuts]), max([high, *cuts])
        margin = (high - low) * 0.03 or abs(low) * 0.03 or 1
        return cls(values, Axis(low / 1.2, high * 1.2, True) if skewed else Axis(low - margin, high + margin))

    def value(self, place: float) -> float:
        """With no more digits than a pointer can choose."""
        exact, near = self.axis.value(place), self.axis.value(place + 0.008)
        return round(exact, -math.floor(math.log10(near - exact))) if near > exact else exact

    def counts(self, bars: int) -> Ints:
        return np.histogram(self.axis.places(self.values), bars, (0, 1))[0]

    def chart(self, cuts: Sequence[float]) -> Chart:
        edges = self.axis.values(np.linspace(0, 1, _BARS + 1))
        shares = self.counts(_BARS) / max(len(self.values), 1)
        top = 1.1 * float(shares.max()) or 1
        bars = Series("Data", edges.repeat(2)[1:-1], shares.repeat(2), style="area")
        lines = (Series("", np.full(2, cut), np.array([0, top]), "evidence") for cut in cuts)
        return Chart("Value", "Share of rows", self.axis, Axis(0, top), (bars, *lines))


class CutsHistogram(QWidget):
    cuts_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            accessibleName="Histogram",
            toolTip="Drag a line to move it. Double-click to add one, or on a line to remove it.",
        )
        self.scale = Scale.of(np.zeros(0), ())
        self._cuts: list[float] = []
        self._held: int | None = None
        self._moved = False
        self.setMouseTracking(True)
        self.setMinimumHeight(110)
        share(
            self,
            lambda: Listing.of_chart(self.scale.chart(self._cuts)),
            lambda: chart_picture(self.scale.chart(self._cuts)),
        )

    def show_numbers(self, numbers: Floats, cuts: Sequence[float]) -> None:
        self.scale, self._cuts, self._held = Scale.of(numbers, cuts), list(cuts), None
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(10, 22, -10, -22)

    def x_of(self, value: float) -> float:
        return self._plot.x() + self._plot.width() * self.scale.axis.place(value)

    def _value_at(self, event: QMouseEvent) -> float:
        return self.scale.value(min(max((event.position().x() - self._plot.x()) / self._plot.width(), 0), 1))

    def _cut_at(self, event: QMouseEvent) -> int | None:
        distances = [abs(self.x_of(cut) - event.position().x()) for cut in self._cuts]
        return distances.index(min(distances)) if min(distances, default=math.inf) <= _REACH else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._cut_at(event) if event.button() == Qt.MouseButton.LeftButton else None
        self._moved = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            self.setCursor(
                Qt.CursorShape.ArrowCursor if self._cut_at(event) is None else Qt.CursorShape.SplitHCursor
            )
        else:
            self._cuts[self._held], self._moved = self._value_at(event), True
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held is not None and self._moved:
            self.cuts_chosen.emit(tuple(self._cuts))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        cut = self._cut_at(event)
        cuts = (
            [*self._cuts, self._value_at(event)] if cut is None else self._cuts[:cut] + self._cuts[cut + 1 :]
        )
        if 0 < len(cuts) < MAX_BINS:
            self.cuts_chosen.emit(tuple(cuts))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, plot, counts = theme.colours, self._plot, self.scale.counts(_BARS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours.border, 1))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            for bar, count in enumerate(counts.tolist()):
                width, height = plot.width() / _BARS, count and max(plot.height() * count / counts.max(), 1)
                painter.fillRect(
                    QRectF(plot.x() + bar * width, plot.bottom() - height, width - 1, height),
                    QColor(colours.bar),
                )
            painter.drawLine(plot.bottomLeft(), plot.bottomRight())
            cuts = sorted(self._cuts)
            for cut in cuts:
                painter.setPen(pen(colours.evidence, 2))
                painter.setBrush(QColor(colours.evidence))
                painter.drawLine(
                    QPointF(self.x_of(cut), plot.top() - 8), QPointF(self.x_of(cut), plot.bottom())
                )
                painter.drawEllipse(QPointF(self.x_of(cut), plot.top() - 10), 3, 3)
            self._label(painter, cuts)

    def _label(self, painter: QPainter, cuts: list[float]) -> None:
        """Each cut's value below, and each state's share of the rows above, where there is room."""
        plot, values, metrics = self._plot, self.scale.values, painter.fontMetrics()
        edges = [plot.left(), *map(self.x_of, cuts), plot.right()]
        shares = np.bincount(np.searchsorted(cuts, values), minlength=len(cuts) + 1) / max(len(values), 1)
        painter.setPen(QColor(theme.colours.muted))
        for left, right, part in zip(edges, edges[1:], shares.tolist(), strict=False):
            if right - left > metrics.horizontalAdvance(text := f"{part:.0%}") + 10:
                painter.drawText(QRectF(left, 2, right - left, 20), Qt.AlignmentFlag.AlignCenter, text)
        free = 0.0
        painter.setPen(QColor(theme.colours.text))
        for cut, x in zip(cuts, edges[1:], strict=False):
            width = metrics.horizontalAdvance(text := number_text(cut))
            if (start := min(max(x - width / 2, 4), self.width() - width - 4)) > free:
                painter.drawText(QPointF(start, plot.bottom() + 15), text)
                free = start + width + 6
        if self.scale.axis.logarithmic and free < plot.right() - metrics.horizontalAdvance("log scale") - 6:
            painter.setPen(QColor(theme.colours.muted))
            painter.drawText(
                QPointF(plot.right() - metrics.horizontalAdvance("log scale"), plot.bottom() + 15),
                "log scale",
            )
