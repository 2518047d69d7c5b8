"""Automatic layout in layers, causes before effects, by Graphviz's dot."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence

from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.project import dot
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import card_rect, card_size
from bnstudio.project.drawing.notes import note_rect
from bnstudio.project.drawing.routing import Obstacles
from bnstudio.project.drawing.shapes import Point, Rect

_LARGEST_IN_PROCESS = 100  # nodes and arcs; dot holds the GIL and cannot be interrupted


def corners(document: Document, progress: Progress) -> dict[int, Point]:
    """Where each card's top left corner should go, below any notes."""
    progress.report("Laying out the network")
    nodes = list(document.network.by_id)
    sizes, arcs = _graph(document, nodes)
    small = len(sizes) + len(arcs) <= _LARGEST_IN_PROCESS
    found = dot.lay_out(sizes, arcs) if small else _in_child_process(sizes, arcs, progress)
    notes = [note_rect(note) for note in document.diagram.notes.values()]
    left = min((note.x for note in notes), default=0)
    top = max((note.y + note.height + 30 for note in notes), default=0)
    return {node: (x + left, y + top) for node, (x, y) in zip(nodes, found, strict=True)}


def gathered(document: Document, nodes: Sequence[int]) -> dict[int, Point]:
    """Corners for a few nodes laid out by themselves."""
    return dict(zip(nodes, dot.lay_out(*_graph(document, nodes)), strict=True))


def _graph(document: Document, nodes: Sequence[int]) -> tuple[list[Point], list[tuple[int, int]]]:
    network, places, box = (
        document.network,
        document.diagram.placements,
        {node: k for k, node in enumerate(nodes)},
    )
    sizes = [card_size(network.by_id[node], node in places and places[node].collapsed) for node in nodes]
    return sizes, [
        (box[parent], box[child]) for parent, child in network.arc_ids if parent in box and child in box
    ]


def _in_child_process(
    sizes: Sequence[Point], arcs: Sequence[tuple[int, int]], progress: Progress
) -> list[Point]:
    pipes, arguments = (
        subprocess.PIPE,
        ["--lay-out"] if getattr(sys, "frozen", False) else ["-P", dot.__file__],
    )
    with subprocess.Popen([sys.executable, *arguments], stdin=pipes, stdout=pipes, text=True) as child:
        request: str | None = json.dumps([sizes, arcs])
        try:
            while True:
                try:
                    answer, _ = child.communicate(request, timeout=0.05)
                    break
                except subprocess.TimeoutExpired:
                    request = None
                    progress.check()
        finally:
            child.kill()
    if child.returncode:
        raise BNError("The automatic layout failed on this network.")
    return [(x, y) for x, y in json.loads(answer)]


def free_spot(document: Document, wanted: Rect) -> Point:
    """The corner nearest to that of `wanted` where it covers no card or note."""
    obstacles = Obstacles(
        [
            *(card_rect(node, document.diagram.placements[node.id]) for node in document.network),
            *map(note_rect, document.diagram.notes.values()),
        ]
    )
    return nearest_free(obstacles, wanted, 16)


def nearest_free(obstacles: Obstacles, wanted: Rect, gap: float) -> Point:
    """Searches along a spiral."""
    for step in range(2000):
        radius = 10 * step**0.7
        spot = wanted._replace(
            x=round(wanted.x + radius * math.cos(step * 2.4)),
            y=round(wanted.y + radius * math.sin(step * 2.4)),
        )
        if not obstacles.overlapping(spot.grown(gap)):
            break
    return spot.x, spot.y
