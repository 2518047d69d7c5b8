"""Edges whose two ends each carry a mark, as in essential graphs and FCI's partial ancestral graphs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

# marks[a, b] is the mark at b's end of the edge between a and b, or 0 if there is no edge.
Marks = NDArray[np.int8]


class Mark(IntEnum):
    TAIL = 1
    ARROW = 2
    CIRCLE = 3


TAIL, ARROW, CIRCLE = (mark.value for mark in Mark)


@dataclass(frozen=True)
class Edge:
    """From `first` to `second`, with the marks at those ends."""

    first: str
    second: str
    start: Mark = Mark.TAIL
    end: Mark = Mark.ARROW

    @property
    def sign(self) -> str:
        return (
            f"{' -<o'[self.start]}-{' ->o'[self.end]}".replace("-->", "->")
            .replace("<--", "<-")
            .replace("---", "--")
        )

    def __str__(self) -> str:
        return f"{self.first} {self.sign} {self.second}"

    def turned(self) -> "Edge":
        return Edge(self.second, self.first, self.end, self.start)


def marks_of(graph: Sequence[Iterable[int]]) -> Marks:
    """A directed graph, given as each node's parents."""
    marks = np.zeros((len(graph), len(graph)), np.int8)
    for child, parents in enumerate(graph):
        for parent in parents:
            marks[parent, child], marks[child, parent] = ARROW, TAIL
    return marks


def edges_of(marks: Marks, names: Sequence[str]) -> list[Edge]:
    """Each edge once, with any single arrowhead at its end."""
    edges = [
        Edge(names[a], names[b], Mark(marks[b, a]), Mark(marks[a, b]))
        for a, b in np.argwhere(np.triu(marks)).tolist()
    ]
    return [edge.turned() if edge.start == ARROW != edge.end else edge for edge in edges]


def neighbours(marks: Marks) -> list[list[int]]:
    return [row.nonzero()[0].tolist() for row in marks]
