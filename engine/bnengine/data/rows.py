"""Tells cases from the other rows that people leave in a table."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnengine.arrays import Flags, Ints
from bnengine.data.spelling import MISSING_MARKERS, number_in, tidied
from bnengine.errors import counted, quoted

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|count)\b.*", re.IGNORECASE)
_MOST_FOOTERS = 5


@dataclass(frozen=True)
class RawColumn:
    """Distinct cell texts, and each row's index into them."""

    cells: list[str]
    indexes: Ints

    @cached_property
    def filled(self) -> Flags:
        filled: Flags = np.array([bool(cell.strip()) for cell in self.cells])
        return filled[self.indexes]

    def text(self, row: int) -> str:
        return tidied(self.cells[self.indexes[row]])

    def is_unique(self, row: int) -> bool:
        return int(np.count_nonzero(self.indexes == self.indexes[row])) == 1


def data_rows(raw: list[RawColumn], has_header: bool, notes: list[str]) -> Flags:
    """All rows but blank ones, units below the header, and remarks or totals below the table."""
    filled = sum((column.filled for column in raw), np.zeros(len(raw[0].filled), np.int16))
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
