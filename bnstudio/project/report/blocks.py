"""The few things that a report is made of. All text in them is plain."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.rankings import Ranked, Row

_MOST_COLUMNS = 9


class Heading(NamedTuple):
    text: str
    level: int = 2
    aside: str = ""


class Text(NamedTuple):
    text: str
    kind: Literal["text", "muted", "warning"] = "text"


class Bar(NamedTuple):
    """Stretches from left to right, each a share of the whole and a look: blue, orange or track."""

    parts: tuple[tuple[float, str], ...]

    @classmethod
    def of(cls, share: float, is_finding: bool = False) -> "Bar":
        return cls(((share, "orange" if is_finding else "blue"), (1 - share, "track")))

    @classmethod
    def of_row(cls, row: Row, axis: float) -> "Bar":
        ends = sorted(
            (axis if end is None else end, look) for end, look in ((row.counter, "orange"), (row.bar, "blue"))
        )
        (low, left), (high, right) = (
            (min(ends[0][0], axis), ends[0][1]),
            (max(ends[1][0], axis), ends[1][1]),
        )
        return cls(((low, "track"), (axis - low, left), (high - axis, right), (1 - high, "track")))


class Table(NamedTuple):
    """Columns from `numbers_from` on are set to the right. `flagged` rows need attention.

    A `grouped` table has a line above each row that starts with a text, and none between the others.
    With `widths`, which are proportions, it fills the page.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[str | Bar]]
    numbers_from: int = 99
    flagged: Collection[int] = ()
    grouped: bool = False
    widths: Sequence[int] = ()


class Figures(NamedTuple):
    """Side by side, each under its title."""

    pictures: Sequence[tuple[str, Picture]]


class Diagram(NamedTuple):
    picture: Picture


Block = Heading | Text | Table | Figures | Diagram


def texts(*paragraphs: str, kind: Literal["text", "muted", "warning"] = "text") -> list[Block]:
    return [Text(paragraph, kind) for paragraph in paragraphs if paragraph]


def narrowed(table: Table) -> Iterator[Table]:
    """A table that is too wide for a page, as several that repeat its first columns."""
    start = min(table.numbers_from, len(table.headings))
    step = max(_MOST_COLUMNS - start, 3)
    for first in range(start, max(len(table.headings), start + 1), step):
        rows = [[*row[:start], *row[first : first + step]] for row in table.rows]
        yield table._replace(
            headings=[*table.headings[:start], *table.headings[first : first + step]], rows=rows
        )


def ranked_table(ranked: Ranked, most: int, figure: str = "") -> Table:
    """The note of a row is under the third heading."""
    rows, has_notes = ranked.rows[:most], any(row.note for row in ranked.rows[:most])
    headings = [ranked.headings[0], "", figure or ranked.headings[1], *ranked.headings[2 : 2 + has_notes]]
    return Table(
        headings,
        [[row.text, Bar.of_row(row, ranked.axis), row.figure, *[row.note] * has_notes] for row in rows],
        2,
    )
