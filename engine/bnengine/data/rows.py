"""Tells cases from the other rows that people leave in a table."""

import re

import numpy as np

from bnengine.arrays import Flags
from bnengine.data.raw import RawColumn
from bnengine.data.spelling import MISSING_MARKERS, number_in
from bnengine.errors import FileFormatError, counted, quoted

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|count)\b.*", re.IGNORECASE)
_MOST_FOOTERS = 5


def cases_in(raw: list[RawColumn], has_header: bool | None, notes: list[str]) -> tuple[Flags, bool]:
    """Which rows are cases, and whether the first is a header."""
    top = [column.text(0) for column in raw]
    copies, recurring = np.ones(len(raw[0].indexes), bool), []
    for column in (column for column, cell in zip(raw, top, strict=True) if cell):
        like = column.indexes == column.indexes[0]
        copies &= like
        recurring.append(int(np.count_nonzero(like)))
    repeats = int(np.count_nonzero(copies))
    if has_header is None:
        # A header's words recur in their columns only where the whole header does, and it is not all numbers.
        has_header = sum(count > repeats for count in recurring) <= len(raw) / 2
        has_header &= (repeats <= 1 or len(set(top)) == len(top) > 1) and not _looks_measured(top)
    keep = _filled_rows(raw, has_header, notes)
    if has_header:
        keep &= ~copies
        keep[0] = False
        if repeats > 1:
            notes.append(f"Skipped {counted(repeats - 1, 'repeat')} of the header.")
    else:
        notes.append("The first row is read as data, so the columns are numbered.")
    if not keep.any():
        raise FileFormatError("it has a header but no rows of data.")
    return keep, has_header


def _looks_measured(cells: list[str]) -> bool:
    """Mostly numbers, and not whole ones that rise, as years or numbered columns do."""
    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    counting = all(number % 1 == 0 for number in numbers if abs(number) < 10**20) and numbers == sorted(
        set(numbers)
    )
    return len(numbers) > len(cells) / 2 and not counting


def _filled_rows(raw: list[RawColumn], has_header: bool, notes: list[str]) -> Flags:
    """All rows but blank ones, units below the header, and remarks or totals below the table."""
    filled = np.zeros(len(raw[0].indexes), np.int16)
    for column in raw:
        filled += column.filled
    keep: Flags = filled > 0
    if blank := int((~keep).sum()):
        notes.append(f"Skipped {counted(blank, 'blank row')}.")
    if has_header and len(keep) > 3 and keep[1] and _holds_units(raw):
        keep[1] = False
        notes.append("Skipped the row of units below the header.")
    for row in np.flatnonzero(keep)[: -1 - _MOST_FOOTERS : -1].tolist():
        first = next(column for column in raw if column.filled[row])
        alone = len(raw) > 2 and filled[row] == 1 and first is raw[0]
        if row == 0 or not ((alone or _SUMMARY.fullmatch(first.text(row))) and first.is_unique(row)):
            break
        keep[row] = False
        notes.append(f"Skipped the row {quoted(first.text(row))} below the table.")
    return keep


def _holds_units(raw: list[RawColumn]) -> bool:
    """Whether the second row has only words found nowhere else, one of them above a column of numbers."""
    worded = [column for column in raw if column.filled[1]]
    if any(
        number_in(c.text(1)) is not None or c.text(1) in MISSING_MARKERS or not c.is_unique(1) for c in worded
    ):
        return False
    return any(number_in(column.text(2)) is not None for column in worded)
