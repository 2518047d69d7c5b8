"""Where every card, note and arc lies, kept in step with a document by id."""

import itertools
import math
import time
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

import numpy as np

from bnstudio.project.document import Arc, Document, Look, Remark, Selection, drawn_arcs, ends
from bnstudio.project.drawing.cards import card_rect
from bnstudio.project.drawing.notes import note_rect
from bnstudio.project.drawing.picture import bounding
from bnstudio.project.drawing.routing import Obstacles, Route, bow, route, straight
from bnstudio.project.drawing.shapes import Point, Rect
from bnstudio.project.drawing.spotlight import Spotlight

_Key = TypeVar("_Key", bound=Hashable)

_MANY_MOVED = 30  # past this, finding the arcs affected costs more than routing them all


class Index(Generic[_Key]):
    """Finds the rectangles that touch an area."""

    def __init__(self, rects: Mapping[_Key, Rect]) -> None:
        self._keys = list(rects)
        self._boxes = np.fromiter(itertools.chain.from_iterable(rects.values()), np.float64).reshape(-1, 4).T

    def touching(self, area: Rect) -> list[_Key]:
        x, y, width, height = self._boxes
        across = (x <= area.x + area.width) & (x + width >= area.x)
        found = np.flatnonzero(across & (y <= area.y + area.height) & (y + height >= area.y))
        return [self._keys[place] for place in found.tolist()]


class Scene:
    """Arcs start straight and are routed round cards a few at a time, so that no edit waits for them."""

    def __init__(self) -> None:
        self.document = Document()
        self.only: frozenset[int] | None = None
        self.cards: dict[int, Rect] = {}
        self.notes: dict[int, Rect] = {}
        self.routes: dict[Arc, Route] = {}
        self.card_index = Index(self.cards)
        self.revision = 0
        self.looks: Mapping[Arc, Look] = {}
        self.remarks: Mapping[Arc, Remark] = {}
        self._extents: dict[Arc, Rect] = {}
        self._arc_index: Index[Arc] | None = None
        self._unrouted: dict[Arc, None] = {}
        self._obstacles = Obstacles([])

    def show(self, document: Document, only: frozenset[int] | None) -> None:
        """Mirror the document, or `only` these of its nodes."""
        old, old_only, self.document, self.only = self.document, self.only, document, only
        self.show_looks(self.looks)
        if document.network is old.network and document.diagram is old.diagram and only == old_only:
            return
        places, old_places, old_cards = document.diagram.placements, old.diagram.placements, self.cards
        same_nodes = document.network is old.network and only == old_only
        self.cards = {
            node.id: old_cards[node.id]
            if same_nodes and places[node.id] is old_places[node.id]
            else card_rect(node, places[node.id])
            for node in document.network
            if only is None or node.id in only
        }
        self.notes = {k: note_rect(note) for k, note in document.diagram.notes.items() if only is None}
        moved = {
            node
            for node in self.cards.keys() | old_cards.keys()
            if self.cards.get(node) != old_cards.get(node)
        }
        if moved:
            self.card_index, self._obstacles = Index(self.cards), Obstacles(self.cards.values())
        self._renew_arcs(
            moved, [cards[node] for cards in (old_cards, self.cards) for node in moved if node in cards]
        )
        self.revision += 1

    def show_looks(self, looks: Mapping[Arc, Look]) -> None:
        remarks = Spotlight(looks).over(self.document.shown_remarks)
        self.revision += remarks != self.remarks
        self.looks, self.remarks = looks, remarks

    def _renew_arcs(self, moved: set[int], disturbed: list[Rect]) -> None:
        arcs = {
            arc
            for arc in drawn_arcs(self.document.network)
            if (arc[0] in self.cards or ~arc[0] in self.cards) and arc[1] in self.cards
        }
        if len(moved) > _MANY_MOVED:
            self._unrouted = dict.fromkeys(arcs)
        else:
            self._unrouted.update(
                (arc, None) for rect in disturbed for arc in self.arcs_touching(rect.grown(20))
            )
        for arc in self.routes.keys() - arcs:
            del self.routes[arc], self._extents[arc]
            self._arc_index = None
        for arc in arcs:
            if arc[0] < 0:
                parent, child = ends(arc)
                self._set_route(arc, bow(self.cards[parent], self.cards[child]))
            elif arc not in self.routes or arc[0] in moved or arc[1] in moved:
                self._set_route(arc, straight(self.cards[arc[0]], self.cards[arc[1]]))
                self._unrouted.pop(arc, None)
                self._unrouted[arc] = None  # last in, so first to be routed

    def _set_route(self, arc: Arc, points: Route) -> None:
        if points != self.routes.get(arc):
            self.routes[arc], self._extents[arc], self._arc_index = points, spanning(*points).grown(6), None
            self.revision += 1

    @property
    def is_routed(self) -> bool:
        return not self._unrouted

    def route_for(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._unrouted and time.perf_counter() < deadline:
            arc, _ = self._unrouted.popitem()
            if arc in self.routes and arc[0] >= 0:
                self._set_route(arc, route(self.cards[arc[0]], self.cards[arc[1]], self._obstacles))

    @property
    def bounds(self) -> Rect:
        return bounding([*self.cards.values(), *self.notes.values()])

    def arcs_touching(self, area: Rect) -> list[Arc]:
        self._arc_index = self._arc_index or Index(self._extents)
        return self._arc_index.touching(area)

    def card_at(self, point: Point, reach: float = 0) -> int | None:
        found = self.card_index.touching(Rect(*point, 0, 0).grown(reach))
        return found[-1] if found else None

    def part_at(self, point: Point, reach: float) -> Selection:
        """The topmost card, arc or note at a point."""
        if (node := self.card_at(point)) is not None:
            return Selection.of_node(node)
        near = [
            (_distance(point, self.routes[arc]), arc)
            for arc in self.arcs_touching(Rect(*point, 0, 0).grown(reach))
        ]
        if near and min(near)[0] <= reach:
            return Selection(arcs=frozenset([min(near)[1]]))
        return Selection(notes=frozenset(Index(self.notes).touching(Rect(*point, 0, 0))[-1:]))

    def parts_in(self, area: Rect) -> Selection:
        return Selection(
            nodes=frozenset(self.card_index.touching(area)), notes=frozenset(Index(self.notes).touching(area))
        )

    def neighbour(self, node: int, direction: Point) -> int:
        """The nearest card that lies in a direction from this one, or else this one."""
        x, y = self.cards[node].centre

        def remoteness(other: int) -> float:
            dx, dy = self.cards[other].centre[0] - x, self.cards[other].centre[1] - y
            along, across = dx * direction[0] + dy * direction[1], abs(dx * direction[1] - dy * direction[0])
            return along + 2 * across if along > 10 else 1e18 if other == node else math.inf

        return min(self.cards, key=remoteness)


def spanning(*points: Point) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _distance(point: Point, points: Route) -> float:
    def to_segment(start: Point, end: Point) -> float:
        dx, dy = end[0] - start[0], end[1] - start[1]
        share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
        share = min(max(share, 0), 1)
        return math.dist(point, (start[0] + share * dx, start[1] + share * dy))

    return min(itertools.starmap(to_segment, itertools.pairwise(points)))
