"""A table in long form, with a row for each subject at each time, put into the order of its slices."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from bnengine.arrays import Flags, Floats
from bnengine.data.spelling import natural_order, number_in
from bnengine.data.table import EMPTY, Column, DataTable
from bnengine.errors import BNError, counted, quoted
from bnengine.limits import check_data_size, check_slices

_DAY_OR_MONTH_FIRST = re.compile(r"\d{1,2}[-./ ]\d")
_SPARSEST = 20  # slices to a row, past which the times cannot be meant as even steps


@dataclass(frozen=True)
class Sequences:
    """`table` has a row for each slice of each sequence, without the id and time. A skipped time is all gaps."""

    table: DataTable
    is_first: Flags
    notes: tuple[str, ...]

    @property
    def longest(self) -> int:
        return int(np.diff(np.append(np.flatnonzero(self.is_first), len(self.is_first))).max())


def _keys(column: Column) -> Floats:
    if column.numbers is not None:
        return column.numbers
    if not column.states:
        raise BNError(f"{quoted(column.name)} {column.objection or 'is empty'}, so it cannot order the rows.")
    return np.where(column.codes < 0, np.nan, column.codes)


def _steps(column: Column) -> Floats:
    """Numbers count in their smallest step. Dates as year-month-day, and texts such as `week 3`, count by rank."""
    keys = _keys(column)
    if column.numbers is None:
        numbers = [number_in(state) for state in column.states]
        if None in numbers:
            if len({re.sub(r"\d+", "", state).casefold() for state in column.states}) > 1 or any(
                _DAY_OR_MONTH_FIRST.match(s) for s in column.states
            ):
                raise BNError(
                    f"The order of the times in {quoted(column.name)} is not plain. "
                    "Give them as numbers, or as dates that start with the year."
                )
            ranks = {
                state: Decimal(rank) for rank, state in enumerate(sorted(column.states, key=natural_order))
            }
            numbers = [ranks[state] for state in column.states]
        keys = np.append(np.array(numbers, np.float64), np.nan)[np.maximum(column.codes, -1)]
    distinct = np.unique(keys[~np.isnan(keys)])
    steps: Floats = (keys - distinct[:1].sum()) / np.diff(distinct).min(initial=np.inf)
    if np.nanmax(np.abs(steps - steps.round()), initial=0) > 1e-6:
        raise BNError(
            f"The times in {quoted(column.name)} are not whole steps apart. Number them 1, 2, 3 and so on."
        )
    return steps.round()


def sequences(table: DataTable, id: str | None, time: str | None) -> Sequences:
    """With no `id` the table is one sequence. With no `time` its rows are in order."""
    if id is not None and id == time:
        raise BNError("The id and the time must be different columns.")
    for name in {id, time} - {None, *table.by_name}:
        for note in (note for note in table.notes if quoted(str(name)) in note):
            raise BNError(f"{note} Give the ids and times as numbers, of which there can be any amount.")
    if table.weights is not None:
        raise BNError("Rows of a sequence cannot have weights.")
    subjects = np.zeros(len(table)) if id is None else _keys(table[id])
    steps = np.arange(len(table), dtype=np.float64) if time is None else _steps(table[time])
    kept = np.flatnonzero(~np.isnan(subjects + steps))
    if not len(kept):
        raise BNError("No row has both an id and a time.")
    rows = kept[np.lexsort((steps[kept], subjects[kept]))]
    starts = np.append(True, np.diff(subjects[rows]) != 0)
    strides = np.where(starts | (time is None), 1, np.diff(steps[rows], prepend=0))
    if (strides == 0).any():
        twice = int(np.flatnonzero(strides == 0)[0])
        same = "id and time" if id else "time. If they are of different subjects, name the id column"
        raise BNError(f"Data rows {rows[twice - 1] + 1:,} and {rows[twice] + 1:,} have the same {same}.")
    if strides.sum() > _SPARSEST * len(rows):
        raise BNError(
            f"The times in {quoted(time or '')} are far from evenly spaced. Number them 1, 2, 3 and so on."
        )
    places = strides.cumsum().astype(np.int64) - 1
    check_data_size(length := int(places[-1]) + 1, len(table.columns))

    def spread(column: Column) -> Column:
        codes, numbers = (
            np.full(length, EMPTY, np.int16),
            None if column.numbers is None else np.full(length, np.nan),
        )
        codes[places] = column.codes[rows]
        if numbers is not None and column.numbers is not None:
            numbers[places] = column.numbers[rows]
        return replace(column, codes=codes, numbers=numbers)

    is_first = np.zeros(length, np.bool_)
    is_first[places[starts]] = True
    notes = (
        *[f"Left out {counted(len(table) - len(rows), 'row')} with no id or time."]
        * (len(rows) < len(table)),
        *[f"Took {counted(length - len(rows), 'skipped time')} as unobserved."] * (length > len(rows)),
    )
    columns = tuple(spread(column) for column in table.columns if column.name not in (id, time))
    found = Sequences(replace(table, columns=columns), is_first, notes)
    check_slices(found.longest)
    return found
