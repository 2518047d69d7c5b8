"""Line plots in the theme's colours."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QFrame

from bnengine.arrays import Floats
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column


def series_colour(number: int) -> str:
    return (
        theme.colours.bar,
        theme.colours.evidence,
        "#14a37f",
        "#a866e8",
        "#d6567f",
        "#8a9a2b",
        "#2aa9c9",
        "#9a7b63",
    )[number % 8]


def _round_step(least: float) -> int:
    return int(
        next(step * 10**power for power in range(9) for step in (1, 2, 5) if step * 10**power >= least)
    )


class Plot(QFrame):
    """The axes' titles are markup to pyqtgraph, so they must not be the user's. A plot is of shares, or of steps."""

    def __init__(self, across: str, up: str, unit: bool = False) -> None:
        import pyqtgraph  # slow to load

        super().__init__()
        self.setAccessibleName(f"{up} against {across.lower()}")
        self.setProperty("role", "card")
        self._pen, self._unit, colours = pyqtgraph.mkPen, unit, theme.colours
        self.colours = colours
        self.view: Any = pyqtgraph.PlotWidget(background=colours.surface, enableMenu=False)
        self.view.setMouseEnabled(False, False)
        self.view.hideButtons()
        for side, title in (("bottom", across), ("left", up)):
            axis = self.view.getAxis(side)
            axis.setPen(colours.outline)
            axis.setTextPen(colours.muted)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
            axis.setLabel(title, color=colours.muted)
        if unit:
            self.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
        self.setLayout(column(self.view, margin=8))

    def show_function(self, curve: Floats, stretch: Floats, point: tuple[float, float]) -> None:
        """A curve of (x, y) rows, with one stretch of it in bold and one point marked."""
        colours = theme.colours
        self.view.clear()
        self.view.setXRange(curve[0, 0], curve[-1, 0], padding=0.03)
        self.view.setYRange(curve[:, 1].min(), curve[:, 1].max(), padding=0.08)
        self.view.plot(*curve.T, pen=self._pen(colours.muted, width=1.2), antialias=True)
        self.view.plot(*stretch.T, pen=self._pen(colours.bar, width=3), antialias=True)
        self.view.plot(
            [point[0]], [point[1]], symbol="o", symbolSize=8, symbolBrush=colours.text, symbolPen=None
        )

    def show_series(self, series: Floats, marked: int) -> None:
        """A curve for each column, against the row's number, with a line at one of them."""
        view, count = self.view, len(series)
        view.clear()
        view.setXRange(0, max(count - 1, 1), padding=0.03)
        least, most = (series.min(), series.max()) if np.ptp(series) and series.shape[1] == 1 else (0, 1)
        view.setYRange(least, most, padding=0.06)
        view.getAxis("bottom").setTickSpacing(levels=[(_round_step(count / 9), 0)])
        view.addLine(x=marked, pen=self._pen(theme.colours.outline, width=2))
        for number, values in enumerate(series.T):
            colour, is_short = series_colour(number), count <= 500
            dots = (
                {"symbol": "o", "symbolSize": 5, "symbolBrush": colour, "symbolPen": None}
                if count <= 60
                else {}
            )
            pen = self._pen(colour, width=2 if is_short else 1)
            view.plot(np.arange(count), values, pen=pen, antialias=is_short, **dots).setDownsampling(
                auto=True, method="peak"
            )

    def show_curves(self, curves: Iterable[Sequence[tuple[float, float]]], dots: bool = False) -> None:
        self.view.clear()
        curves = list(curves)
        if self._unit:
            self.view.plot([0, 1], [0, 1], pen=self._pen(theme.colours.outline), antialias=True)
        else:
            self.view.getAxis("bottom").setTickSpacing(
                levels=[(max(map(len, curves), default=0) // 8 + 1, 0)]
            )
        for number, points in enumerate(curves):
            colour = series_colour(number)
            style = {"symbol": "o", "symbolSize": 6, "symbolBrush": colour, "symbolPen": None} if dots else {}
            self.view.plot(
                *np.reshape(points, (-1, 2)).T, pen=self._pen(colour, width=2), antialias=True, **style
            )
