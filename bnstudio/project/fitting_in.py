"""Keeps another program's layout, whose nodes are smaller than our cards and are placed by their centres."""

import itertools
from dataclasses import replace

import numpy as np

from bnengine.model.diagram import Diagram, Placement
from bnengine.progress import Progress
from bnstudio.project import layout
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import card_rect, card_size
from bnstudio.project.drawing.notes import note_rect
from bnstudio.project.drawing.picture import bounding
from bnstudio.project.drawing.routing import Obstacles
from bnstudio.project.drawing.shapes import Rect

_GAP = 22  # enough for an arrow
_SCALES = [1.12**step for step in range(14)]
_MOST_DISTORTION = 1.9
_NEIGHBOURS = 12
_TOLERATED = 0.08  # the share of cards that may be nudged aside, rather than spreading all for their sake


def by_corners(document: Document, across: float = 1, down: float = 1) -> Document:
    """A file's diagram with its centres turned into corners, after stretching it."""
    places, nodes = {}, document.network.by_id
    for node, place in document.diagram.placements.items():
        width, height = card_size(nodes[node], place.collapsed)
        places[node] = replace(
            place, x=round(place.x * across - width / 2), y=round(place.y * down - height / 2)
        )
    notes = {
        k: replace(note, x=round(note.x * across), y=round(note.y * down))
        for k, note in document.diagram.notes.items()
    }
    return replace(document, diagram=Diagram(places, notes))


def by_centres(document: Document) -> Diagram:
    nodes, places = document.network.by_id, document.diagram.placements
    centres = {node: card_rect(nodes[node], place).centre for node, place in places.items()}
    return document.diagram.with_placements(
        {k: replace(places[k], x=x, y=y) for k, (x, y) in centres.items()}
    )


def placed(document: Document, progress: Progress) -> Document:
    """A file's diagram stretched as little as lets the cards fit, or else a fresh layout."""
    places = document.diagram.placements
    if 2 * len(places) > len(document.network) and (stretch := _least_stretch(document)):
        return without_overlaps(by_corners(document, *stretch), progress)
    bare = replace(document, diagram=Diagram())
    fresh = {
        node: Placement(*corner, places[node].colour if node in places else "")
        for node, corner in layout.corners(bare, progress).items()
    }
    return without_overlaps(replace(document, diagram=Diagram(fresh, document.diagram.notes)), progress)


def _least_stretch(document: Document) -> tuple[float, float] | None:
    places = document.diagram.placements
    centres = np.array([(place.x, place.y) for place in places.values()])
    sizes = np.array([card_size(document.network.by_id[node], False) for node in places])
    pairs = []
    for one, centre in enumerate(centres):
        distances = np.abs(centres[:one] - centre).max(axis=1)
        near = np.argpartition(distances, _NEIGHBOURS)[:_NEIGHBOURS] if one > _NEIGHBOURS else range(one)
        pairs += [(one, other) for other in near]
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    apart, needed = np.abs(centres[first] - centres[second]), (sizes[first] + sizes[second]) / 2 + _GAP
    stretches = [
        pair for pair in itertools.product(_SCALES, _SCALES) if max(pair) <= _MOST_DISTORTION * min(pair)
    ]
    crowded = {
        pair: len(set(first[(apart * pair < needed).all(axis=1)].tolist())) / len(places)
        for pair in stretches
    }
    # Each card that has to be nudged counts like some more area.
    best = min(stretches, key=lambda pair: pair[0] * pair[1] * (1 + crowded[pair] / _TOLERATED))
    return best if crowded[best] < 0.4 else None


def without_overlaps(document: Document, progress: Progress) -> Document:
    """Cards and then notes stay where they are if that is free, and otherwise go to the nearest free spot."""
    diagram, nodes = document.diagram, document.network.by_id
    rects = {node: card_rect(nodes[node], place) for node, place in diagram.placements.items()}
    everything = Obstacles(rects.values())
    settled = {node: rect for node, rect in rects.items() if everything.overlapping(rect) == 1}
    area = bounding(rects.values())
    unplaced = {
        node.id: Rect(area.x, area.y + area.height + 40, *card_size(node, False))
        for node in nodes.values()
        if node.id not in rects
    }
    taken, places, notes = Obstacles(settled.values()), dict(diagram.placements), {}

    def settle(wanted: Rect) -> dict[str, float]:
        progress.check()
        x, y = layout.nearest_free(taken, wanted, 8)
        taken.add(wanted._replace(x=x, y=y))
        return {"x": x, "y": y}

    for node, rect in {**rects, **unplaced}.items():
        if node not in settled:
            places[node] = replace(places.get(node, Placement(0, 0)), **settle(rect))  # type: ignore[arg-type]
    for number, note in diagram.notes.items():
        notes[number] = replace(note, **settle(note_rect(note)))  # type: ignore[arg-type]
    return replace(document, diagram=Diagram(places, notes))
