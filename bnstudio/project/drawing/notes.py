"""A text note as shapes, which start at its corner."""

import math

from bnengine.model.diagram import Note
from bnstudio.project.drawing.cards import PAD, TEXT_SIZE
from bnstudio.project.drawing.colours import Colours, mix
from bnstudio.project.drawing.shapes import Box, Label, Rect, Shape, text_width, wrapped

NOTE_WIDTH, _NOTE_LINE = 280, 17
_LONG, _MOST_LINES = 250, 200


def _lines(note: Note) -> tuple[str, ...]:
    lines = wrapped(
        note.text[: 100 * _MOST_LINES], NOTE_WIDTH * (1.6 if len(note.text) > _LONG else 1), TEXT_SIZE
    )
    return lines if len(lines) <= _MOST_LINES else (*lines[:_MOST_LINES], "…")


def note_rect(note: Note) -> Rect:
    lines = _lines(note)
    width = max(60.0, *(text_width(line, TEXT_SIZE) for line in lines))
    return Rect(note.x, note.y, math.ceil(width) + 2 * PAD, len(lines) * _NOTE_LINE + 2 * PAD)


def note_shapes(note: Note, colours: Colours) -> list[Shape]:
    _, _, width, height = note_rect(note)
    lines = enumerate(_lines(note))
    return [
        Box(Rect(0, 0, width, height), 4, colours.note, mix(colours.note, colours.text, 0.15)),
        *(Label(PAD, PAD + _NOTE_LINE * (k + 0.5), line, TEXT_SIZE, colours.text) for k, line in lines),
    ]
