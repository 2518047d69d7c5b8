"""Lays a report's blocks out on pages, as the same plain shapes that a diagram is made of.

QTextDocument could set the text, but making one on a worker can deadlock with the window's thread.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bnengine.progress import Progress
from bnstudio.project.drawing.colours import LIGHT
from bnstudio.project.drawing.picture import bounding
from bnstudio.project.drawing.shapes import Box, Label, Picture, Point, Rect, Shape, Stroke, elided
from bnstudio.project.report import typesetting
from bnstudio.project.report.blocks import Block, Diagram, Figures, Heading, Table
from bnstudio.project.report.typesetting import Strip

_MARGIN, _FOOT, _GAP, _CAPTION = 56, 22, 7, 20  # in pixels, of which an inch has 96
_LONG, _CONTENTS_LINE = 500, 17  # lines, past which a report lists its sections
_ABOVE_HEADINGS = {1: 0, 2: 20, 3: 10}
_LEGIBLE, _TILE_SCALE, _OVERLAP, _MOST_TILES = 0.42, 0.55, 260, 40

Size = tuple[float, float]


class Inset(NamedTuple):
    """A picture, cut off at its bounds."""

    picture: Picture
    corner: Point
    scale: float = 1


@dataclass
class Page:
    size: Size
    groups: list[tuple[Point, Sequence[Shape]]] = field(default_factory=list)
    insets: list[Inset] = field(default_factory=list)


def _room(size: Size) -> Size:
    return size[0] - 2 * _MARGIN, size[1] - 2 * _MARGIN - _FOOT


def _scale_to_fit(picture: Picture, width: float, height: float) -> float:
    return min(width / picture.bounds.width, height / picture.bounds.height, 0.9)


def _reach(origin: Point, shapes: Sequence[Shape]) -> Rect:
    corners = (Rect(*point, 0, 0) for shape in shapes if isinstance(shape, Stroke) for point in shape.points)
    area = bounding([*corners, *(shape.rect for shape in shapes if isinstance(shape, Box))])
    return area._replace(x=area.x + origin[0], y=area.y + origin[1])


def _tiles(picture: Picture, room: Size) -> list[tuple[str, Picture]]:
    """Overlapping parts of a picture, each with its place, without those that hold no card."""
    width, height, whole = room[0] / _TILE_SCALE, room[1] / _TILE_SCALE, picture.bounds
    rows, columns = (
        math.ceil((full - _OVERLAP) / (part - _OVERLAP))
        for full, part in ((whole.height, height), (whole.width, width))
    )
    if rows * columns > 3 * _MOST_TILES:
        return []
    reaches, tiles = [_reach(*group) for group in picture.groups], []
    for down in range(rows):
        for across in range(columns):
            area = Rect(
                whole.x + across * (width - _OVERLAP), whole.y + down * (height - _OVERLAP), width, height
            )
            groups = [
                group for group, reach in zip(picture.groups, reaches, strict=True) if area.meets(reach)
            ]
            if any(origin != (0, 0) for origin, _ in groups):
                tiles.append(
                    (f"row {down + 1}, column {across + 1}", replace(picture, bounds=area, groups=groups))
                )
    cards = [reach for (origin, _), reach in zip(picture.groups, reaches, strict=True) if origin != (0, 0)]

    def whole_in(area: Rect) -> set[Rect]:
        return {
            card
            for card in cards
            if area.contains(card.x, card.y) and area.contains(card.x + card.width, card.y + card.height)
        }

    held = {place: whole_in(tile.bounds) for place, tile in tiles}
    for place in sorted(held, key=lambda place: len(held[place])):  # a part that only repeats others can go
        if held[place] <= set().union(*(own for other, own in held.items() if other != place)):
            del held[place]
    return [tile for tile in tiles if tile[0] in held] if len(held) <= _MOST_TILES else []


class _Flow:
    """Strips that are kept with the next one wait in `_held`, so that they go over a page together."""

    def __init__(self, paper: Size) -> None:
        self._paper, (self._width, self._height) = paper, _room(paper)
        self.pages, self._y = [Page(paper)], 0.0
        self._held: list[Strip] = []
        self._repeated: list[Strip] = []
        self.starts: list[int] = []  # the page of each section

    def _turn(self, size: Size) -> None:
        if not self._y:
            self.pages.pop()
        self.pages.append(Page(size))
        self._y = 0

    def _put(self, strip: Strip) -> None:
        if strip.shapes or self._y:  # no space is left at the top of a page
            self.pages[-1].groups.append(((_MARGIN, _MARGIN + self._y), strip.shapes))
            self.starts += [len(self.pages)] * strip.opens_section
            self._y += strip.height

    def _make_room(self, height: float) -> None:
        """Put down what is held, on a new page unless it fits on this one with so much more."""
        held, self._held = self._held, []
        needed = height + sum(strip.height for strip in held)
        is_full = self._y + needed > self._height and (
            needed <= self._height / 2 or self._y > self._height / 2
        )
        for number, strip in enumerate([*held, Strip(height, [])]):
            is_late = self._y + strip.height > self._height or self.pages[-1].size != self._paper
            if self._y and (is_late or (is_full and not number)):
                self._turn(self._paper)
                for each in (
                    self._repeated if not any(each in held[number:] for each in self._repeated) else ()
                ):
                    self._put(each)
            if number < len(held):
                self._put(strip)

    def _run(self, strips: Iterable[Strip]) -> None:
        for strip in strips:
            if strip.kept:
                self._held.append(strip)
            else:
                self.reserve(strip)

    def add(self, block: Block) -> None:
        if isinstance(block, Heading):
            self._run(
                [
                    Strip(_ABOVE_HEADINGS[block.level], [], True),
                    *typesetting.heading(block, self._width),
                    Strip(3, [], True),
                ]
            )
        elif isinstance(block, Table):
            self._repeated, rows = typesetting.table_strips(block, self._width)
            self._run([*self._repeated, *rows])
            self._repeated, self._y = [], self._y + _GAP + 2
        elif isinstance(block, Figures):
            self._add_figures(block)
        elif isinstance(block, Diagram):
            self._add_diagram(block.picture)
        elif len(lines := list(typesetting.paragraph(block, self._width))) < 5 and self._held:
            self._held += [*lines, Strip(4, [])]  # they introduce what follows
        else:
            self._run(lines)
            self._y += _GAP

    def reserve(self, strip: Strip) -> None:
        self._make_room(strip.height)
        self._put(strip)

    def finish(self) -> None:
        if self._held:
            self._make_room(0)

    def _add_figures(self, figures: Figures) -> None:
        half = self._width / 2
        for first in range(0, len(figures.pictures), 2):
            pair = figures.pictures[first : first + 2]
            above = _CAPTION * any(title for title, _ in pair)
            self._make_room(height := above + max(picture.bounds.height for _, picture in pair))
            captions: list[Shape] = [
                Label(k * half, 10, elided(title, half - 10, 12, True), 12, LIGHT.text, bold=True)
                for k, (title, _) in enumerate(pair)
            ]
            self.pages[-1].insets += [
                Inset(picture, (_MARGIN + k * half, _MARGIN + self._y + above))
                for k, (_, picture) in enumerate(pair)
            ]
            self._put(Strip(height + _GAP, captions))

    def _add_diagram(self, picture: Picture) -> None:
        """One that is too small to read upright gets a page across, and then pages of its parts."""
        turned = self._paper[::-1]
        wide, low = _room(turned)
        upright, across = (
            _scale_to_fit(picture, self._width, self._height - 60),
            _scale_to_fit(picture, wide, low - 60),
        )
        if upright < 0.55 and across > 1.1 * upright:
            self._turn(turned)
            for strip in self._held:
                self._put(strip)
            self._held = []
        else:
            self._make_room(0.75 * upright * picture.bounds.height)
        width, height = _room(self.pages[-1].size)
        scale = _scale_to_fit(picture, width, height - self._y)
        self.pages[-1].insets.append(
            Inset(picture, (_MARGIN + (width - picture.bounds.width * scale) / 2, _MARGIN + self._y), scale)
        )
        self._y += picture.bounds.height * scale + _GAP
        for place, tile in _tiles(picture, (wide, low - _CAPTION)) if scale < _LEGIBLE else ():
            self._turn(turned)
            self._put(Strip(low, [Label(0, 6, f"The diagram in parts: {place}", 12, LIGHT.muted)]))
            self.pages[-1].insets.append(Inset(tile, (_MARGIN, _MARGIN + _CAPTION), _TILE_SCALE))


def report_pages(title: str, blocks: Sequence[Block], paper: Size, progress: Progress) -> list[Page]:
    flow = _Flow(paper)
    sections = [block for block in blocks if isinstance(block, Heading) and block.level == 2]
    is_long = (
        len(sections) > 1
        and sum(len(block.rows) if isinstance(block, Table) else 2 for block in blocks) > _LONG
    )
    contents: list[Shape] = []  # filled in once the pages are known
    for done, block in enumerate(blocks):
        progress.report("Laying out the pages", done / len(blocks))
        if is_long and block is sections[0]:
            flow.reserve(Strip(_CONTENTS_LINE * (len(sections) + 1), contents))
        flow.add(block)
    flow.finish()
    for line, (section, start) in enumerate(zip(sections, flow.starts, strict=True), 1):
        y = _CONTENTS_LINE * line
        contents += [
            Label(0, y, elided(section.text, 260, 12), 12, LIGHT.text),
            Label(300, y, str(start), 12, LIGHT.muted, 1),
        ]
    for number, page in enumerate(flow.pages, 1):
        width, height = _room(page.size)
        count = Label(width, 0, f"Page {number} of {len(flow.pages)}", 10, LIGHT.muted, 1)
        page.groups.append(
            (
                (_MARGIN, _MARGIN + height + _FOOT + 6),
                [Label(0, 0, elided(title, width - 120, 10), 10, LIGHT.muted), count],
            )
        )
    return flow.pages


def picture_page(picture: Picture, paper: Size) -> Page:
    """The picture alone, on the paper turned whichever way shows it larger."""
    size = max((paper, paper[::-1]), key=lambda size: _scale_to_fit(picture, *_room(size)))
    scale = _scale_to_fit(picture, *_room(size))
    corner = (size[0] - picture.bounds.width * scale) / 2, (size[1] - picture.bounds.height * scale) / 2
    return Page(size, insets=[Inset(picture, corner, scale)])
