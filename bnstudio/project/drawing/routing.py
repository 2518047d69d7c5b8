"""Arcs that meet their cards' edges and bend round the cards in between."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from bnstudio.project.drawing.shapes import Point, Rect, Stroke

Route = tuple[Point, ...]

_CLEARANCE, _DETOUR = 4, 14
_MOST_BENDS = 14
_HEAD_LENGTH, _HEAD_WIDTH = 10, 4.2


class Obstacles:
    """Rectangles, held so that a segment is tested against all of them at once."""

    def __init__(self, rects: Iterable[Rect]) -> None:
        self.rects: list[Rect] = []
        self._halves = self._centres = np.zeros((2, 0))
        self.add(*rects)

    def add(self, *rects: Rect) -> None:
        self.rects += rects
        boxes = np.fromiter(itertools.chain.from_iterable(rects), np.float64).reshape(-1, 4).T
        self._halves = np.hstack([self._halves, boxes[2:] / 2 + _CLEARANCE]).copy()
        self._centres = np.hstack([self._centres, boxes[:2] + boxes[2:] / 2]).copy()

    def first_hit(self, start: Point, end: Point) -> Rect | None:
        """The nearest rectangle that the segment crosses, not counting those that hold its ends."""
        dx, dy = (end[0] - start[0]) / 2, (end[1] - start[1]) / 2
        (half_width, half_height), (x, y) = self._halves, self._centres
        x, y = x - (start[0] + dx), y - (start[1] + dy)
        near = np.flatnonzero((np.abs(x) < half_width + abs(dx)) & (np.abs(y) < half_height + abs(dy)))
        x, y = x[near], y[near]
        crossed = np.abs(x * dy - y * dx) < half_width[near] * abs(dy) + half_height[near] * abs(dx)
        for _, index in sorted(zip((x * dx + y * dy)[crossed].tolist(), near[crossed].tolist(), strict=True)):
            rect: Rect = self.rects[index]
            reach = rect.grown(_CLEARANCE)
            if not reach.contains(*start) and not reach.contains(*end):
                return rect
        return None

    def overlapping(self, rect: Rect) -> int:
        (half_width, half_height), (x, y), (middle_x, middle_y) = self._halves, self._centres, rect.centre
        beside = np.abs(x - middle_x) < half_width + rect.width / 2
        return int(np.count_nonzero(beside & (np.abs(y - middle_y) < half_height + rect.height / 2)))


def straight(source: Rect, target: Rect) -> Route:
    return _trimmed([source.centre, target.centre], source, target)


def route(source: Rect, target: Rect, obstacles: Obstacles) -> Route:
    """Go round the nearer side of each card in the way, pull the path taut, and round its corners."""
    done, ahead = [source.centre], [target.centre]
    while ahead:
        hit = obstacles.first_hit(done[-1], ahead[-1])
        corner = hit and _corner_to_pass(hit, done[-1], ahead[-1], obstacles, done + ahead)
        if corner and len(done) + len(ahead) < _MOST_BENDS:
            ahead.append(corner)
        else:
            done.append(ahead.pop())
    place = 1
    while place < len(done) - 1:
        if obstacles.first_hit(done[place - 1], done[place + 1]):
            place += 1
        else:
            del done[place]
    return _rounded(_trimmed(done, source, target))


def bow(source: Rect, target: Rect) -> Route:
    """For a temporal arc: a curve that keeps clear of any straight arc, or a loop at a card's top right."""
    if source == target:
        turns = (math.pi * (1 + 1.46 * k / 24) for k in range(25))
        return tuple(
            (source.x + source.width + 20 * math.cos(turn), source.y + 20 * math.sin(turn)) for turn in turns
        )
    (x0, y0), (x1, y1) = source.centre, target.centre
    middle = (x0 + x1) / 2 + (y1 - y0) * 0.3, (y0 + y1) / 2 - (x1 - x0) * 0.3
    start, end = _edge_point(source, middle), _edge_point(target, middle)
    xs, ys = (
        [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for t in (k / 16 for k in range(17))]
        for a, b, c in zip(start, middle, end, strict=True)
    )
    return tuple(zip(xs, ys, strict=True))


def _corner_to_pass(
    rect: Rect, start: Point, end: Point, obstacles: Obstacles, used: list[Point]
) -> Point | None:
    x, y, width, height = rect.grown(_DETOUR)

    def offset(point: Point) -> float:
        return (point[0] - start[0]) * (end[1] - start[1]) - (point[1] - start[1]) * (end[0] - start[0])

    corners = [corner for corner in itertools.product((x, x + width), (y, y + height)) if corner not in used]
    left, right = [c for c in corners if offset(c) > 0], [c for c in corners if offset(c) < 0]
    sides = [max(side, key=lambda corner: abs(offset(corner))) for side in (left, right) if side]
    sides.sort(key=lambda corner: math.dist(start, corner) + math.dist(corner, end))
    return next((corner for corner in sides if not obstacles.overlapping(Rect(*corner, 0, 0))), None)


def towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _edge_point(rect: Rect, towards: Point) -> Point:
    x, y = rect.centre
    dx, dy = towards[0] - x, towards[1] - y
    share = 1 / max(abs(dx) / (rect.width / 2 or 1e-9), abs(dy) / (rect.height / 2 or 1e-9), 1)
    return x + dx * share, y + dy * share


def _trimmed(points: list[Point], source: Rect, target: Rect) -> Route:
    return (_edge_point(source, points[1]), *points[1:-1], _edge_point(target.grown(1), points[-2]))


def _rounded(points: Route) -> Route:
    """Replace each corner by a parabola that strays from it by less than the detour's margin."""
    result = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        back, on = towards(corner, before, 1), towards(corner, after, 1)
        sharpness = math.hypot(back[0] + on[0] - 2 * corner[0], back[1] + on[1] - 2 * corner[1])
        reach = min(math.dist(before, corner) / 2, math.dist(corner, after) / 2, 34 / (sharpness + 1e-9))
        (ax, ay), (bx, by) = towards(corner, before, reach), towards(corner, after, reach)
        for step in range(7):
            t = step / 6
            a, c, b = (1 - t) ** 2, 2 * t * (1 - t), t**2
            result.append((a * ax + c * corner[0] + b * bx, a * ay + c * corner[1] + b * by))
    return (*result, points[-1])


def arrow(points: Route, colour: str, width: float = 1.4, scale: float = 1) -> tuple[Stroke, Stroke]:
    """The shaft and the head."""
    tip = points[-1]
    base = towards(tip, points[-2], _HEAD_LENGTH * scale)
    across = _HEAD_WIDTH / _HEAD_LENGTH
    dx, dy = (base[1] - tip[1]) * across, (tip[0] - base[0]) * across
    head = (tip, (base[0] + dx, base[1] + dy), (base[0] - dx, base[1] - dy))
    return Stroke((*points[:-1], base), colour, width), Stroke(head, colour, 0, filled=True)
