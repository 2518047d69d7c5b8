"""Sets a report's texts and tables as strips of shapes, between which a page may break."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bnstudio.project.drawing.colours import LIGHT
from bnstudio.project.drawing.shapes import Box, Label, Rect, Shape, text_width, wrapped
from bnstudio.project.report.blocks import Bar, Heading, Table, Text

_TEXT, _CELL, _LEADING = 12, 11, 1.4
_HEADINGS = {1: 26, 2: 18, 3: 13}
_PAD, _BAR, _NARROWEST = 8, 130, 70
_MOST_LINES = 30  # of a cell, in one strip
_LOOKS = {"blue": LIGHT.bar, "orange": LIGHT.evidence, "track": LIGHT.track}


class Strip(NamedTuple):
    """Its shapes start at its own top. A page does not end with one that is `kept` with the next."""

    height: float
    shapes: list[Shape]
    kept: bool = False
    opens_section: bool = False


def _lines(text: str, width: float, size: int, bold: bool = False) -> tuple[str, ...]:
    return wrapped(text.expandtabs(4), width / (1.05 if bold else 1) + 0.01, size)


def heading(block: Heading, width: float) -> Iterator[Strip]:
    size = _HEADINGS[block.level]
    for number, line in enumerate(_lines(block.text, width, size, True)):
        yield Strip(
            size * _LEADING,
            [Label(0, size * 0.6, line, size, LIGHT.text, bold=True)],
            True,
            block.level == 2 and not number,
        )
    if block.aside:
        yield Strip(_TEXT * _LEADING, [Label(0, _TEXT * 0.6, block.aside, _TEXT, LIGHT.muted)], True)


def paragraph(block: Text, width: float) -> Iterator[Strip]:
    ink = {"text": LIGHT.text, "muted": LIGHT.muted, "warning": LIGHT.danger}[block.kind]
    lines = _lines(block.text, width, _TEXT)
    for number, line in enumerate(lines):
        yield Strip(
            _TEXT * _LEADING,
            [Label(0, _TEXT * 0.6, line, _TEXT, ink)],
            number in (0, len(lines) - 2) and len(lines) > 1,
        )


def _widths(table: Table, room: float) -> list[float]:
    """Each column takes what it needs. If that is too much, the widest give way, down to one common width."""
    if table.widths:
        return [room * share / sum(table.widths) for share in table.widths]

    def needs(cell: str | Bar, bold: bool = False) -> float:
        lines = cell.split("\n") if isinstance(cell, str) else ()
        return 2 * _PAD + max((text_width(line[:200], _CELL, bold) for line in lines), default=_BAR)

    bodies = [
        max((needs(row[place]) for row in table.rows), default=0) for place in range(len(table.headings))
    ]
    wanted = [max(body, needs(title, True)) for body, title in zip(bodies, table.headings, strict=True)]
    floors = [
        body if place >= table.numbers_from or not table.headings[place] else 0
        for place, body in enumerate(bodies)
    ]
    widest = max(wanted)
    while (
        sum(widths := [max(min(each, widest), floor) for each, floor in zip(wanted, floors, strict=True)])
        > room
        and widest > _NARROWEST
    ):
        widest *= 0.97
    return [width * min(room / sum(widths), 1) for width in widths]


def _bar(bar: Bar, x: float, y: float, width: float) -> Iterator[Shape]:
    yield Box(Rect(x, y - 4, width, 8), 0, LIGHT.track)
    for share, look in bar.parts:
        if share > 0 and look != "track":
            yield Box(Rect(x, y - 4, max(width * share, 0.8), 8), 0, _LOOKS[look])
        x += width * share


def _row(
    table: Table, cells: Sequence[str | Bar], widths: list[float], fill: str, ruled: bool, bold: bool = False
) -> Iterator[Strip]:
    """A row of very many lines is several strips."""
    lines: list[Sequence[str | Bar]] = [
        _lines(cell, width - 2 * _PAD, _CELL, bold) if isinstance(cell, str) else [cell]
        for cell, width in zip(cells, widths, strict=True)
    ]
    step, count = _CELL * _LEADING, max(map(len, lines))
    for first in range(0, count, _MOST_LINES):
        top, x = 3 * ruled, 0.0
        height = top + step * min(count - first, _MOST_LINES) + 3
        shapes: list[Shape] = [Box(Rect(0, 0, sum(widths), height), 0, fill)] * bool(fill)
        shapes += [Box(Rect(0, 0, sum(widths), 0.6), 0, LIGHT.border)] * (ruled and not bold and not first)
        for place, (own, width) in enumerate(zip(lines, widths, strict=True)):
            anchor = int(place >= table.numbers_from)
            for number, line in enumerate(own[first : first + _MOST_LINES]):
                y = top + step * (number + 0.5)
                if isinstance(line, Bar):
                    shapes += _bar(line, x + _PAD, y, width - 2 * _PAD)
                elif line:
                    shapes.append(
                        Label(
                            x + (width - _PAD if anchor else _PAD), y, line, _CELL, LIGHT.text, anchor, bold
                        )
                    )
            x += width
        yield Strip(height, shapes, bold)


def table_strips(table: Table, room: float) -> tuple[list[Strip], list[Strip]]:
    """The headings, which go on each page, and the rows. A short table stays whole, and so does a short group."""
    widths, rows, body, run = _widths(table, room), table.rows, [], 0
    for number, cells in enumerate(rows):
        fill = LIGHT.tint(LIGHT.danger, 0.1) * (number in table.flagged)
        run = 0 if cells[0] else run + 1
        following = rows[number + 1] if number + 1 < len(rows) else None
        is_tied = following is not None and (
            len(rows) <= 16
            or number in (0, 1, len(rows) - 2)
            or (table.grouped and not following[0] and run < 8)
        )
        body += [
            strip._replace(kept=is_tied)
            for strip in _row(table, cells, widths, fill, bool(cells[0]) or not table.grouped)
        ]
    return list(_row(table, table.headings, widths, LIGHT.header, True, True))[:1], body
