"""Line plots in the theme's colours."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QFrame

from bnengine.arrays import Floats
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column


def series_colour(number: int) -> str:
    return (theme.colours.bar, theme.colours.evidence, "#14a37f", "#a866e8")[number % 4]


class Plot(QFrame):
    """The axes' titles are markup to pyqtgraph, so they must not be the user's. A plot is of shares, or of steps."""

    def __init__(self, across: str, up: str, unit: bool = False) -> None:
        import pyqtgraph  # slow to load

        super().__init__()
        self.setAccessibleName(f"{up} against {across.lower()}")
        self.setProperty("role", "card")
        self._pen, self._unit, colours = pyqtgraph.mkPen, unit, theme.colours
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
