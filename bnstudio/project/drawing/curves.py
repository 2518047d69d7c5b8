"""The body of a continuous node's card: its density over an axis of values."""

from typing import NamedTuple

from bnengine.copula.distribution import Axis, Distribution
from bnengine.model.evidence import Finding
from bnstudio.project.drawing.charts import ticks
from bnstudio.project.drawing.colours import Colours, mix
from bnstudio.project.drawing.shapes import Box, Label, Point, Rect, Shape, Stroke, elided, text_width
from bnstudio.project.numbers import mean_text

HEIGHT, LEAST_WIDTH = 82, 160
_TOP, _PLOT, _SIDE, _STEPS = 7, 40, 10, 64


class Curve(NamedTuple):
    """`heights` are at equal steps along the axis, and the tallest is one."""

    axis: Axis
    heights: tuple[float, ...]
    summary: str

    @classmethod
    def of(cls, belief: Distribution, axis: Axis) -> "Curve":
        masses = belief.curve(axis, _STEPS)
        return cls(axis, tuple((masses / (masses.max() or 1)).tolist()), mean_text(belief))


def plot_rect(body: Rect) -> Rect:
    return Rect(body.x + _SIDE, body.y + _TOP, body.width - 2 * _SIDE, _PLOT)


def _outline(curve: Curve, plot: Rect) -> tuple[Point, ...]:
    floor, step = plot.y + plot.height, plot.width / len(curve.heights)
    return tuple(
        (plot.x + step * (k + 0.5), floor - (plot.height - 2) * h) for k, h in enumerate(curve.heights)
    )


def filled(curve: Curve, plot: Rect, fill: str) -> Stroke:
    points, floor = _outline(curve, plot), plot.y + plot.height
    return Stroke(((points[0][0], floor), *points, (points[-1][0], floor)), fill, 0, True)


def stretch_of(finding: Finding, axis: Axis, plot: Rect) -> Rect:
    """The part of the plot that a finding covers; a value's is a line."""
    low, high = (plot.x + plot.width * axis.place(bound) for bound in finding.bounds)
    return Rect(low - 1, plot.y, high - low + 2, plot.height)


def curve_shapes(
    body: Rect,
    curve: Curve | None,
    before: Curve | None,
    finding: Finding | None,
    text: str,
    ink: str,
    colours: Colours,
) -> list[Shape]:
    """`text` goes underneath. The curve from before the last finding stays as a faint line."""
    plot = plot_rect(body)
    floor, shapes = plot.y + plot.height, list[Shape]()
    if curve:
        if finding and finding.value is None:
            shapes.append(Box(stretch_of(finding, curve.axis, plot), 0, colours.tint(ink, 0.12)))
        if not (finding and finding.value is not None):
            shapes += [filled(curve, plot, colours.tint(ink, 0.35)), Stroke(_outline(curve, plot), ink, 1.4)]
        if (
            before
            and before.axis == curve.axis
            and max(map(abs, map(float.__sub__, before.heights, curve.heights))) > 0.08
        ):
            shapes.append(Stroke(_outline(before, plot), mix(colours.surface, colours.text, 0.4), 0.8))
        if finding and finding.value is not None:
            pin = stretch_of(finding, curve.axis, plot)
            shapes += [Box(pin, 0, ink), Box(Rect(pin.x + 1, pin.y + 2, 0, 0).grown(3.5), 3.5, ink)]
        shapes += [
            Label(plot.x + plot.width, plot.y + 3, "log", 9, colours.muted, 1)
        ] * curve.axis.logarithmic
        reached = body.x
        for value, figure in ticks(curve.axis, 4):
            x, half = plot.x + plot.width * curve.axis.place(value), text_width(figure, 10) / 2
            if reached <= x - half and x + half <= body.x + body.width:
                reached = x + half + 3
                shapes += [
                    Box(Rect(x - 0.5, floor, 1, 3), 0, colours.outline),
                    Label(x, floor + 9, figure, 10, colours.muted, 0.5),
                ]
    shapes.append(Box(Rect(plot.x, floor, plot.width, 1), 0, colours.outline))
    return [
        *shapes,
        Label(plot.centre[0], floor + 24, elided(text, body.width - 6, 12), 12, colours.text, 0.5),
    ]
