"""A chart as plain data, which the window plots, a report draws and a spreadsheet lists."""

import itertools
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bnengine.arrays import Floats
from bnengine.copula.distribution import Axis
from bnstudio.project.drawing.colours import LIGHT, Colours
from bnstudio.project.drawing.shapes import Box, Label, Picture, Rect, Shape, Stroke, elided, text_width
from bnstudio.project.numbers import measurement

_FURTHER_COLOURS = ("#14a37f", "#a866e8", "#d6567f", "#8a9a2b", "#2aa9c9", "#9a7b63")
_TEXT, _MOST_POINTS = 11, 4000


def series_colour(number: int, colours: Colours) -> str:
    return (colours.bar, colours.evidence, *_FURTHER_COLOURS)[number % 8]


@dataclass(frozen=True)
class Series:
    """`colour` is its place in the run of colours, or the name of one of the theme's. A guide has no `name`."""

    name: str
    xs: Floats
    ys: Floats
    colour: int | str = 0
    style: Literal["line", "dots", "both", "area"] = "line"
    width: float = 2

    def ink(self, colours: Colours) -> str:
        return (
            series_colour(self.colour, colours)
            if isinstance(self.colour, int)
            else getattr(colours, self.colour)
        )


@dataclass(frozen=True)
class Chart:
    """An axis with no title has no figures either. `counts` keeps those along the bottom whole."""

    across: str
    up: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    counts: bool = False


def axis_round(values: Floats, room: float = 0.04) -> Axis:
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
    spare = room * (high - low) or max(abs(low) / 10, 1e-300 if low else 1)
    return Axis(low - spare, high + spare)


def ticks(axis: Axis, most: int, whole: bool = False) -> list[tuple[float, str]]:
    """Round values along an axis, with their texts."""
    if axis.logarithmic and axis.high > 6 * axis.low:
        powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
        choices = itertools.chain(
            ([step * 10.0**power for power in powers for step in steps] for steps in ((1, 2, 5), (1, 3))),
            ([10.0**power for power in powers[::stride]] for stride in itertools.count(1)),
        )
    else:
        least = math.floor(math.log10((axis.high - axis.low) / most))
        spacings = (
            step * 10.0**power
            for power in itertools.count(max(least, 0) if whole else least)
            for step in (1, 2, 5)
        )
        choices = itertools.chain(
            [k * spacing for k in range(math.ceil(axis.low / spacing), math.floor(axis.high / spacing) + 1)]
            for spacing in spacings
        )
    inside = ([value for value in values if axis.low <= value <= axis.high] for values in choices)
    return [(value, measurement(value, 10)) for value in next(each for each in inside if len(each) <= most)]


def chart_picture(chart: Chart, width: float = 480, height: float = 300, keyed: bool = True) -> Picture:
    """The upright axis has its title above it, and the series are named below."""
    colours, named = LIGHT, [each for each in chart.series if each.name and keyed]
    keys, key_height = _keys(named if len(named) > 1 else [], width, colours)
    rising = ticks(chart.y, int(height / 55)) if chart.up else []
    left = 14 + max((text_width(text, _TEXT) for _, text in rising), default=0)
    area = Rect(left, 24 if chart.up else 8, width - left - 14, height - (64 if chart.up else 48))

    def at(xs: Floats, ys: Floats) -> tuple[tuple[float, float], ...]:
        across, down = (
            area.x + area.width * chart.x.places(xs),
            area.y + area.height * (1 - chart.y.places(ys)),
        )
        return tuple(zip(across.tolist(), down.tolist(), strict=True))

    floor, ink = area.y + area.height, colours.muted
    shapes: list[Shape] = [
        Label(4, 10, elided(chart.up, width - 8, _TEXT), _TEXT, ink),
        Label(area.centre[0], floor + 29, elided(chart.across, area.width, _TEXT), _TEXT, ink, 0.5),
    ]
    for value, text in rising:
        y = floor - area.height * chart.y.place(value)
        shapes += [
            Box(Rect(left, y - 0.4, area.width, 0.8), 0, colours.track),
            Label(left - 6, y, text, _TEXT, ink, 1),
        ]
    for value, text in ticks(chart.x, int(width / 60), chart.counts):
        x = left + area.width * chart.x.place(value)
        shapes += [
            Box(Rect(x - 0.5, floor, 1, 4), 0, colours.outline),
            Label(x, floor + 13, text, _TEXT, ink, 0.5),
        ]
    for series in chart.series:
        kept, colour = _telling(series.ys), series.ink(colours)
        points = at(series.xs[kept], series.ys[kept])
        if series.style == "area":
            shapes.append(
                Stroke(
                    ((points[0][0], floor), *points, (points[-1][0], floor)),
                    colours.tint(colour, 0.45),
                    0,
                    True,
                )
            )
        if series.style in ("line", "both"):
            shapes.append(Stroke(points, colour, 0.8 * series.width))
        if series.style in ("dots", "both"):
            size = 0.7 * series.width + 0.6
            shapes += [Box(Rect(*point, 0, 0).grown(size), size, colour) for point in points]
    shapes.append(Stroke(((left, area.y), (left, floor), (left + area.width, floor)), colours.outline, 1))
    return Picture(
        Rect(0, 0, width, height + key_height), [((0, 0), shapes), ((0, height), keys)], colours.surface
    )


def _telling(ys: Floats) -> np.ndarray:
    """The points to draw: of a very long series, the lowest and highest of each stretch."""
    if len(ys) <= _MOST_POINTS:
        return np.arange(len(ys))
    stretches = np.array_split(np.arange(len(ys)), _MOST_POINTS // 2)
    return np.unique([(each[ys[each].argmin()], each[ys[each].argmax()]) for each in stretches])


def _keys(series: list[Series], width: float, colours: Colours) -> tuple[list[Shape], float]:
    shapes: list[Shape] = []
    x, y = 8.0, 6.0
    for each in series:
        name = elided(each.name, width - 30, _TEXT)
        if x > 8 and x + 16 + text_width(name, _TEXT) > width:
            x, y = 8, y + 16
        fill = colours.tint(each.ink(colours), 0.45) if each.style == "area" else each.ink(colours)
        shapes += [Box(Rect(x, y - 4, 9, 9), 2, fill), Label(x + 13, y, name, _TEXT, colours.text)]
        x += 26 + text_width(name, _TEXT)
    return shapes, y + 10 if series else 0
