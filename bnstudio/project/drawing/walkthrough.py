"""The junction tree algorithm as a series of pictures, each with its explanation."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bnengine.errors import listing, quoted
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import card_rect
from bnstudio.project.drawing.colours import Colours, mix
from bnstudio.project.drawing.picture import bounding
from bnstudio.project.drawing.routing import Obstacles, Route, arrow, route, straight
from bnstudio.project.drawing.shapes import Box, Label, Picture, Rect, Shape, Stroke, elided, text_width
from bnstudio.project.numbers import decimal, from_log, percent

if TYPE_CHECKING:
    from bnengine.analysis.walkthrough import Message, Walkthrough

STAGES = ("Moral graph", "Elimination", "Junction tree", "Collect", "Distribute")
_SIZE, _LINE, _WIDEST, _MOST_SHARES = 14, 19, 190, 8
_Edge = tuple[int, int]


@dataclass(frozen=True)
class Frame:
    stage: str
    title: str
    text: str
    picture: Picture


class Storyboard:
    def __init__(self, document: Document, walk: "Walkthrough", colours: Colours) -> None:
        self._walk, self._colours, self._nodes = walk, colours, walk.network.by_id
        centres = {
            node.id: card_rect(node, document.diagram.placements[node.id]).centre
            for node in document.network
            if node.id in self._nodes
        }
        self._pills = {node: self._box([node], *centre) for node, centre in centres.items()}
        self._obstacles = Obstacles(self._pills.values())
        self._cliques = self._tree_layout()

    def _route(self, a: int, b: int) -> Route:
        return route(self._pills[a], self._pills[b], self._obstacles)

    def _names(self, nodes: Iterable[int]) -> str:
        return listing((self._nodes[node].label for node in nodes), 12)

    def _box(self, nodes: Collection[int], x: float, y: float) -> Rect:
        width = min(max(text_width(self._nodes[node].label[:60], _SIZE) for node in nodes), _WIDEST) + 24
        return Rect(x - width / 2, y - (height := _LINE * len(nodes) + 14) / 2, width, height)

    def _drawn(self, nodes: Iterable[int], rect: Rect, fill: str, stroke: str, ink: str) -> list[Shape]:
        texts = (elided(self._nodes[node].label, _WIDEST, _SIZE) for node in nodes)
        labels = (
            Label(rect.centre[0], rect.y + 7 + _LINE * (k + 0.5), text, _SIZE, ink, 0.5)
            for k, text in enumerate(texts)
        )
        return [Box(rect, 12, fill, stroke, 1.5), *labels]

    def _picture(self, shapes: list[Shape], rects: Iterable[Rect]) -> Picture:
        return Picture(bounding(rects).grown(40), [((0, 0), shapes)], self._colours.surface)

    def _graph(
        self,
        edges: Iterable[_Edge],
        fresh: Iterable[_Edge] = (),
        gone: Collection[int] = (),
        lit: Mapping[int, str] = {},
        directed: bool = False,
    ) -> Picture:
        colours, shapes = self._colours, list[Shape]()
        faint = mix(colours.surface, colours.arc, 0.3)
        for a, b in edges:
            colour = faint if a in gone or b in gone else colours.arc
            shapes += (
                arrow(self._route(a, b), colour, 1.6)
                if directed
                else [Stroke(self._route(a, b), colour, 1.6)]
            )
        shapes += [Stroke(self._route(a, b), colours.evidence, 3) for a, b in fresh]
        for node, rect in self._pills.items():
            fill = colours.tint(lit[node], 0.25) if node in lit else colours.surface
            look = (faint, faint) if node in gone else (lit.get(node, colours.outline), colours.text)
            shapes += self._drawn([node], rect, fill, *look)
        return self._picture(shapes, self._pills.values())

    def _tree_layout(self) -> dict[int, Rect]:
        """The root is on the left, and each clique stands midway beside its children."""
        cliques, children = (
            self._walk.cliques,
            {place: list[int]() for place in range(len(self._walk.cliques))},
        )
        for message in self._walk.distribute:
            children[message.source].append(message.target)
        pitch = max(self._box(clique, 0, 0).width for clique in cliques) + _WIDEST
        rects, rows = {}, itertools.count(0, _LINE * max(map(len, cliques)) + 50)

        def place(clique: int, depth: int) -> float:
            y = float(np.mean([place(child, depth + 1) for child in children[clique]] or [next(rows)]))
            rects[clique] = self._box(cliques[clique], depth * pitch, y)
            return y

        place(self._walk.distribute[0].source if self._walk.distribute else 0, 0)
        return rects

    def _tree(self, sent: "Collection[Message]" = (), now: "Message | None" = None) -> Picture:
        colours, rects, shapes = self._colours, self._cliques, list[Shape]()
        for edge in self._walk.collect:
            shapes.append(Stroke(straight(rects[edge.source], rects[edge.target]), colours.outline, 1.6))
        for message in sent:
            colour, width = (colours.evidence, 3) if message is now else (colours.bar, 1.8)
            shapes += arrow(straight(rects[message.source], rects[message.target]), colour, width, 1.4)
        for edge in self._walk.collect:
            x, y = np.mean(straight(rects[edge.source], rects[edge.target]), axis=0).tolist()
            texts = [elided(self._nodes[node].label, _WIDEST * 0.72, 11) for node in edge.separator] or [
                "nothing"
            ]
            width, top = max(text_width(text, 11) for text in texts) + 12, y - 7 * len(texts)
            shapes.append(
                Box(
                    Rect(x - width / 2, top - 3, width, 14 * len(texts) + 6),
                    0,
                    colours.header,
                    colours.outline,
                )
            )
            shapes += [
                Label(x, top + 14 * k + 7, text, 11, colours.muted, 0.5) for k, text in enumerate(texts)
            ]
        for place, rect in rects.items():
            is_lit = now is not None and place == now.target
            fill = colours.tint(colours.evidence if is_lit else colours.bar)
            shapes += self._drawn(
                self._walk.cliques[place],
                rect,
                fill,
                colours.evidence if is_lit else colours.bar,
                colours.text,
            )
        return self._picture(shapes, rects.values())

    def frames(self) -> Iterator[Frame]:
        yield from self._triangulation()
        yield from self._propagation()

    def _triangulation(self) -> Iterator[Frame]:
        walk, colours, edges = self._walk, self._colours, list(self._walk.network.arc_ids)
        start = (
            "Each table mentions a node and its parents. The aim is a tree of groups that hold whole tables."
        )
        yield Frame(STAGES[0], "The network", start, self._graph(edges, directed=True))
        joined = listing(
            (f"{self._nodes[a].label} with {self._nodes[b].label}" for a, b in walk.marriages), 6
        )
        married = (
            f"Parents of one child are joined: {joined}."
            if joined
            else "No two parents of a child need joining."
        )
        yield Frame(
            STAGES[0],
            "Marry the parents",
            f"{married} The arrows are dropped.",
            self._graph(edges, walk.marriages),
        )
        edges, gone = edges + walk.marriages, set[int]()
        for each in walk.removals:
            fill_in = listing(f"{self._nodes[a].label} with {self._nodes[b].label}" for a, b in each.fill_in)
            text = (
                f"Its neighbours that are left are {self._names(each.neighbours)}. "
                if each.neighbours
                else "It has no neighbour left. "
            )
            text += (
                f"They must all be joined, so fill-in joins {fill_in}."
                if fill_in
                else "No fill-in is needed."
            )
            lit = dict.fromkeys(each.neighbours, colours.bar) | {each.node: colours.evidence}
            yield Frame(
                STAGES[1],
                f"Eliminate {quoted(self._nodes[each.node].label)}",
                text,
                self._graph(edges, each.fill_in, gone, lit),
            )
            edges, gone = edges + list(each.fill_in), gone | {each.node}

    def _propagation(self) -> Iterator[Frame]:
        walk = self._walk
        tree = (
            "A node with its neighbours, when it was eliminated, is a clique unless a larger one holds it. "
            "The cliques are linked by their largest overlaps, the separators. "
            "Each table, with any finding on its node, goes to one clique that has its whole family."
        )
        yield Frame(STAGES[2], "Cliques and separators", tree, self._tree())
        for stage, messages, effect in (
            (STAGES[3], walk.collect, "multiplies it in"),
            (
                STAGES[4],
                walk.distribute,
                "multiplies it in and divides out what it sent up. It now holds its posterior",
            ),
        ):
            for count, message in enumerate(messages, 1):
                states = itertools.product(*(self._nodes[node].state_labels for node in message.separator))
                figures = zip(states, message.shares.ravel()[:_MOST_SHARES].tolist(), strict=False)
                shares = "; ".join(
                    f"{', '.join(labels)} {decimal(share, 3)}".strip() for labels, share in figures
                )
                text = (
                    f"The clique of {self._names(walk.cliques[message.source])} sums its table down to "
                    f"{self._names(message.separator) or 'one number'}. Scaled to one, that is "
                    f"{shares}{' and more' * (message.shares.size > _MOST_SHARES)}. The next clique {effect}."
                )
                yield Frame(
                    stage,
                    f"{stage}: message {count} of {len(messages)}",
                    text,
                    self._tree(messages[:count], message),
                )
        beliefs = listing(
            (
                f"{self._nodes[k].label} is {self._nodes[k].state_labels[0]} at {percent(each[0])}"
                for k, each in walk.posteriors.items()
            ),
            8,
        )
        done = (
            f"Every clique sums to P(evidence), {from_log(walk.log_evidence)}. Its beliefs follow: {beliefs}."
        )
        yield Frame(STAGES[4], "Read the beliefs", done, self._tree())
