"""What every format reads into and writes from, and the checks that they share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bnengine.arrays import Floats, frozen
from bnengine.errors import FileFormatError, counted, listing, quoted
from bnengine.model.diagram import Diagram
from bnengine.model.network import Network, unused_name
from bnengine.model.table import SUM_TOLERANCE, ProbabilityTable

_ROUNDING = 0.002  # a row this near to one was rounded, not mistyped


@dataclass(frozen=True)
class NetworkFile:
    """A file's content. `notes` lists what reading it changed or could not keep."""

    network: Network
    diagram: Diagram = field(default_factory=Diagram)
    notes: tuple[str, ...] = ()


def imported_table(
    name: str, values: Floats, parent_states: Sequence[Sequence[str]], notes: list[str]
) -> ProbabilityTable:
    """Check a table from a file: scale rows that miss one, and leave rows of zeros blank."""
    rows = values.reshape(-1, values.shape[-1])

    def named(which: Sequence[int]) -> str:
        if not parent_states:
            return "its row"
        indexes = zip(*np.unravel_index(which[:6], values.shape[:-1]), strict=True)
        labels = [
            f"({', '.join(states[k] for states, k in zip(parent_states, row, strict=True))})"
            for row in indexes
        ]
        return ("row " if len(which) == 1 else "rows ") + listing(labels + [""] * (len(which) - len(labels)))

    sums = rows.sum(axis=1)
    if invalid := np.flatnonzero((rows < 0).any(axis=1) | ~np.isfinite(sums)).tolist():
        raise FileFormatError(
            f"the table of {quoted(name)} has a negative or undefined probability in {named(invalid)}."
        )
    miss = np.abs(sums - 1)
    if (miss > SUM_TOLERANCE).any():
        if rounded := int(((miss > SUM_TOLERANCE) & (miss <= _ROUNDING)).sum()):
            notes.append(
                f"{quoted(name)}: {counted(rounded, 'row')} missed one by rounding; now scaled to one."
            )
        if scaled := np.flatnonzero((miss > _ROUNDING) & (sums > 0)).tolist():
            notes.append(f"{quoted(name)}: {named(scaled)} did not sum to one; now scaled to one.")
        if empty := np.flatnonzero(sums == 0).tolist():
            notes.append(f"{quoted(name)}: {named(empty)} had no numbers; marked as not yet entered.")
        divisors = np.where(miss > SUM_TOLERANCE, np.where(sums > 0, sums, np.nan), 1.0)
        rows = rows / divisors[:, None]
    return ProbabilityTable(frozen(rows.reshape(values.shape)))


def exported_rows(name: str, table: ProbabilityTable, notes: list[str]) -> Floats:
    """Finished rows bit for bit, and the others as inference completes them."""
    if not table.unfinished_count:
        return table.rows
    notes.append(
        f"{quoted(name)}: {counted(table.unfinished_count, 'unfinished row')} completed to sum to one."
    )
    return np.where(table.unfinished_rows[:, None], table.probabilities.reshape(table.rows.shape), table.rows)


_SPELLED = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "+": "_plus"}
_SIGNS = re.compile("|".join(map(re.escape, _SPELLED)))


def plain_identifiers(names: Sequence[str], reserved: frozenset[str], digits_allowed: bool) -> list[str]:
    """Distinct identifiers of letters, digits and underscores. Names that qualify already are kept."""

    def is_plain(name: str) -> bool:
        if digits_allowed and name.isascii() and name.isdigit():
            return True
        return bool(re.fullmatch(r"(?!\d)\w+", name)) and name.lower() not in reserved

    taken = set(filter(is_plain, names))
    identifiers = []
    for name in names:
        if not is_plain(name):
            word = re.sub(r"\W+", "_", _SIGNS.sub(lambda sign: _SPELLED[sign[0]], name)).strip("_")
            name = unused_name(word if is_plain(word) else f"x_{word}", taken, "_")
            taken.add(name)
        identifiers.append(name)
    return identifiers


def renaming_note(what: str, names: Sequence[str], identifiers: Sequence[str]) -> list[str]:
    pairs = [f"{quoted(old)} as {new}" for old, new in zip(names, identifiers, strict=True) if old != new]
    return [f"{what} written under plain names: {', '.join(pairs)}."] if pairs else []
