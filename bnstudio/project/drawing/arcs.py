"""Arcs with what learning found about them, and with their strength of influence."""

import itertools
import math
from collections.abc import Collection

from bnengine.graph.marks import Mark
from bnstudio.project.document import Look, Remark
from bnstudio.project.drawing.colours import Colours, mix
from bnstudio.project.drawing.routing import Route, arrow, towards
from bnstudio.project.drawing.shapes import Box, Label, Point, Rect, Shape, Stroke


def strength_width(strength: float) -> float:
    return 0.6 + 6.4 * strength


def marked_arc(
    points: Route, remark: Remark, colours: Colours, scale: float = 1, colour: str = ""
) -> list[Shape]:
    """An arc that the data would allow either way has a hollow head. `scale` enlarges all, for a small picture."""
    if remark.look:
        return _with_look(points, remark.look, colours, scale, colour)
    both_ways = remark.start == remark.end == Mark.ARROW
    colour, width = colour or (colours.danger if both_ways else colours.arc), 1.4 * scale
    if remark.confidence is not None:
        colour, width = (
            mix(colours.canvas, colour, 0.5 + remark.confidence / 2),
            (0.6 + 2 * remark.confidence) * scale,
        )
    head_size = 1.2 * scale if remark != Remark() else scale
    if remark.strength is not None:
        width, head_size = strength_width(remark.strength) * scale, (0.9 + 0.8 * remark.strength) * scale
    ends: list[Shape] = []
    for mark in (remark.end, remark.start):
        shaft, head = arrow(points, colour, width, head_size)
        if mark == Mark.ARROW:
            ends.append(head)
        elif mark == Mark.CIRCLE:
            circle = Rect(*towards(points[-1], points[-2], 6 * scale), 0, 0).grown(4.5 * scale)
            ends.append(Box(circle, 4.5 * scale, colours.surface, colour, 1.4 * scale))
        elif remark.start == remark.end and not ends:
            outline = Stroke((*head.points, *head.points[:2]), colour, 1.2 * scale)
            ends += [head._replace(colour=colours.surface), outline]
        points = (shaft.points if mark == Mark.ARROW else points)[::-1]
    if remark.confidence is not None and remark.confidence < 1:
        (x, y), size = _middle(points), round(10 * scale)
        tag = Rect(x - 1.8 * size, y - 0.75 * size, 3.6 * size, 1.5 * size)
        text = Label(
            x,
            y,
            f"{min(remark.confidence, 0.99):.0%}",
            size,
            colours.text if remark.confidence >= 0.5 else colours.danger,
            0.5,
        )
        ends += [Box(tag, 0.75 * size, colours.surface, colour), text]
    return [Stroke(points, colour, width), *ends]


def _with_look(points: Route, look: Look, colours: Colours, scale: float, colour: str) -> list[Shape]:
    own, width = {
        Look.TEMPORAL: (colours.time, 1.6),
        Look.FADED: (mix(colours.canvas, colours.arc, 0.35), 1.4),
        Look.IDLE: (mix(colours.canvas, colours.arc, 0.45), 1),
        Look.UNDIRECTED: (colours.text, 2),
        Look.LIT: (colours.accent, 3),
        Look.BLOCKED: (colours.danger, 2.2),
    }.get(look, (colours.arc, 1.4))
    shaft, head = arrow(points, colour or own, width * scale, scale * (1.3 if width > 2 else 1))
    if look is Look.UNDIRECTED:
        return [shaft._replace(points=points)]
    if look is Look.LIT:
        return [shaft, head]
    return [*(shaft._replace(points=dash) for dash in _dashes(shaft.points, 6 * scale)), head]


def _dashes(points: Route, length: float) -> list[Route]:
    """Every other piece of this length."""
    pieces, left = [[points[0]]], length
    for end in points[1:]:
        while (distance := math.dist(pieces[-1][-1], end)) > left:
            pieces[-1].append(towards(pieces[-1][-1], end, left))
            pieces.append([pieces[-1][-1]])
            left = length if len(pieces) % 2 else length * 0.7
        pieces[-1].append(end)
        left -= distance
    return [tuple(piece) for piece in pieces[::2]]


def _middle(points: Route) -> Point:
    left = sum(itertools.starmap(math.dist, itertools.pairwise(points))) / 2
    for start, end in itertools.pairwise(points):
        if left <= math.dist(start, end):
            return towards(start, end, left)
        left -= math.dist(start, end)
    return points[-1]


def legend(remarks: Collection[Remark]) -> str:
    """What the marks among these mean."""
    ends = {(remark.start, remark.end) for remark in remarks}
    looks = {remark.look for remark in remarks}
    meanings = (
        (Look.TEMPORAL in looks, "A dashed purple arc: from one time slice to the next."),
        (Look.INFORMS in looks, "A dashed arc into a decision: known when it is made."),
        (Look.FADED in looks, "A faded arc: cut by an intervention."),
        (Look.IDLE in looks, "A thin dashed arc: the copula makes no use of it."),
        ((Mark.TAIL, Mark.TAIL) in ends, "A hollow head: the data would allow either direction."),
        (
            any(Mark.CIRCLE in pair for pair in ends),
            "A circle: that end may or may not be a cause of the other.",
        ),
        (
            (Mark.ARROW, Mark.ARROW) in ends,
            "Two red heads: neither seems to cause the other, as if both had a hidden cause.",
        ),
        (
            any(remark.confidence is not None for remark in remarks),
            "A percentage: how many resamples had that edge. An arc without one was in every resample.",
        ),
        (
            any(remark.strength is not None for remark in remarks),
            "An arc's thickness: the most probability that a change in its parent alone can move.",
        ),
    )
    return " ".join(meaning for occurs, meaning in meanings if occurs)
