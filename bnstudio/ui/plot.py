"""Shows a chart in the theme's colours."""

import html
import math
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QFrame

from bnengine.arrays import Floats
from bnengine.copula.distribution import Axis
from bnstudio.project.drawing.charts import Chart, Series, chart_picture, ticks
from bnstudio.project.listing import Listing
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column

_SMOOTH_UP_TO = 1000  # points in a line


def _spaced(axis: Axis, values: Any) -> Floats:
    spaced: Floats = np.log10(np.maximum(values, 1e-300)) if axis.logarithmic else np.asarray(values)
    return spaced


class Plot(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.chart: Chart | None = None
        self.view: Any = None
        self._holder = column(margin=3)
        self.setLayout(self._holder)
        theme.changed.connect(self._draw)
        share(
            self,
            lambda: Listing.of_chart(self.chart) if self.chart else None,
            lambda: chart_picture(self.chart) if self.chart else None,
        )

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_ticks()

    def _draw(self) -> None:
        if (chart := self.chart) is None:
            return
        if self.view is None:
            import pyqtgraph  # slow to load

            self.view = pyqtgraph.PlotWidget(enableMenu=False)
            self.view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.view.hideButtons()
            self.view.getPlotItem().layout.setContentsMargins(
                6, 7, 12, 0
            )  # for the figures at the axes' ends
            self._holder.addWidget(self.view)
        view, colours = self.view, theme.colours
        view.clear()
        view.setBackground(colours.surface)
        for side, title in (("bottom", chart.across), ("left", chart.up)):
            view.showAxis(side, bool(title))
            axis = view.getAxis(side)
            axis.setPen(colours.outline)
            axis.setTextPen(colours.muted)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(hideOverlappingLabels=False)
            axis.setLabel(html.escape(title[:60]), color=colours.muted)
        ranges = (_spaced(axis, [axis.low, axis.high]) for axis in (chart.x, chart.y))
        view.setRange(None, *ranges, padding=0)
        for series in chart.series:
            item = view.plot(_spaced(chart.x, series.xs), _spaced(chart.y, series.ys), **self._style(series))
            if len(series.xs) > _SMOOTH_UP_TO and series.style != "dots":
                item.setDownsampling(auto=True, method="peak")
        self._set_ticks()

    def _style(self, series: Series) -> dict[str, Any]:
        colour, style = series.ink(theme.colours), dict[str, Any](pen=None)
        if series.style == "area":
            style |= {"fillLevel": 0, "brush": theme.colours.tint(colour, 0.4), "pen": QColor(0, 0, 0, 0)}
        if series.style in ("line", "both"):
            style["pen"] = {"color": colour, "width": series.width}
        if series.style in ("dots", "both"):
            size = math.ceil(1.5 * series.width + 1.5)
            style |= {"symbol": "o", "symbolSize": size, "symbolBrush": colour, "symbolPen": None}
        return style | {"antialias": len(series.xs) <= _SMOOTH_UP_TO and series.style != "area"}

    def _set_ticks(self) -> None:
        if chart := self.chart:
            for side, axis, marks in (
                ("bottom", chart.x, ticks(chart.x, max(self.width() // 62, 4), chart.counts)),
                ("left", chart.y, ticks(chart.y, max(self.height() // 42, 4))),
            ):
                self.view.getAxis(side).setTicks(
                    [[(float(_spaced(axis, value)), text) for value, text in marks], []]
                )
