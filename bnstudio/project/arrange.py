"""Edits to a document's diagram. None of them changes a belief."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from bnengine.model.diagram import Note
from bnstudio.project.document import Document, Selection
from bnstudio.project.drawing.cards import card_size

_LEAST_GAP = 24


def move(document: Document, selection: Selection, dx: float, dy: float) -> Document:
    places, notes = document.diagram.placements, document.diagram.notes
    diagram = document.diagram.with_placements(
        {k: replace(places[k], x=places[k].x + dx, y=places[k].y + dy) for k in selection.nodes}
    ).with_notes({k: replace(notes[k], x=notes[k].x + dx, y=notes[k].y + dy) for k in selection.notes})
    return replace(document, diagram=diagram)


def _change(document: Document, changes: Mapping[int, Mapping[str, Any]]) -> Document:
    places = document.diagram.placements
    changed = {node: replace(places[node], **fields) for node, fields in changes.items() if node in places}
    return replace(document, diagram=document.diagram.with_placements(changed))


def place(document: Document, corners: Mapping[int, tuple[float, float]]) -> Document:
    return _change(document, {node: {"x": x, "y": y} for node, (x, y) in corners.items()})


def set_colour(document: Document, nodes: Collection[int], colour: str) -> Document:
    return _change(document, {node: {"colour": colour} for node in nodes})


def toggle_collapsed(document: Document, nodes: Collection[int]) -> Document:
    collapse = not all(document.diagram.placements[node].collapsed for node in nodes)
    return _change(document, {node: {"collapsed": collapse} for node in nodes})


def _extents(document: Document, nodes: Collection[int], axis: str) -> dict[int, tuple[float, float]]:
    """Each card's start and length along "x" or "y"."""
    places = document.diagram.placements
    return {
        node: (
            getattr(places[node], axis),
            card_size(document.network.by_id[node], places[node].collapsed)[axis == "y"],
        )
        for node in nodes
    }


def align(document: Document, nodes: Collection[int], axis: str, anchor: float) -> Document:
    """Line cards up by their start (`anchor` 0), middle (0.5) or end (1)."""
    extents = _extents(document, nodes, axis)
    low = min(start for start, _ in extents.values())
    high = max(start + length for start, length in extents.values())
    line = low + anchor * (high - low)
    changes = {node: {axis: line - anchor * length} for node, (_, length) in extents.items()}
    other, edge = "y" if axis == "x" else "x", -math.inf
    for node, (start, length) in sorted(_extents(document, nodes, other).items(), key=lambda item: item[1]):
        changes[node][other] = start if start >= edge else edge + _LEAST_GAP  # or one would hide another
        edge = changes[node][other] + length
    return _change(document, changes)


def distribute(document: Document, nodes: Collection[int], axis: str) -> Document:
    """Leave equal gaps between the cards."""
    extents = sorted(_extents(document, nodes, axis).items(), key=lambda item: item[1])
    start, end = extents[0][1][0], sum(extents[-1][1])
    gap = max(
        (end - start - sum(length for _, (_, length) in extents)) / max(len(extents) - 1, 1), _LEAST_GAP
    )
    changes = {}
    for node, (_, length) in extents:
        changes[node] = {axis: start}
        start += length + gap
    return _change(document, changes)


def write_note(document: Document, number: int, x: float, y: float, text: str) -> Document:
    """Add or change a note. One without text is removed."""
    notes = {**document.diagram.notes, number: Note(x, y, text.strip())}
    return replace(
        document, diagram=replace(document.diagram, notes={k: note for k, note in notes.items() if note.text})
    )
