"""A table of cases, held as one small integer per cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bnengine.arrays import Codes, Floats, Ints
from bnengine.data.choices import Binning
from bnengine.errors import BNError, quoted, suggestion
from bnengine.model.intervals import Intervals
from bnengine.model.node import repeated

EMPTY = -1
FEWEST_VALUES = 20  # different ones, for a column to be a continuous node
GAP_STATE = "(missing)"  # a node that has this state reads gaps as it


def is_measured(numbers: Floats | None) -> bool:
    """The first rows nearly always tell."""
    return numbers is not None and any(
        len(np.unique(part[~np.isnan(part)])) >= FEWEST_VALUES for part in (numbers[:1000], numbers)
    )


def _same(one: Floats | None, other: Floats | None) -> bool:
    return one is other or (
        one is not None and other is not None and np.array_equal(one, other, equal_nan=True)
    )


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` indexes `states`. A negative code is a gap: -1 an empty cell, and -2-k the k-th of `markers`.

    If the states were cut from `numbers`, `intervals` are the cuts and `binning` is how they were found.
    `objection` is why the column makes a poor node, such as that it "holds dates".
    """

    name: str
    states: tuple[str, ...]
    codes: Codes
    markers: tuple[str, ...] = ()
    objection: str = ""
    numbers: Floats | None = None
    intervals: Intervals | None = None
    binning: Binning | None = None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Column)
            and all(
                getattr(self, key) == getattr(other, key)
                for key in ("name", "states", "markers", "objection", "intervals", "binning")
            )
            and np.array_equal(self.codes, other.codes)
            and _same(self.numbers, other.numbers)
        )

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.states))

    @property
    def gaps(self) -> int:
        return len(self.codes) - int(self.counts.sum())

    @property
    def texts(self) -> tuple[str, ...]:
        """The cell text of each code, negative ones included, when indexed as Python does."""
        return (*self.states, *reversed(self.markers), "")


def with_gaps_as_state(column: Column) -> Column:
    if not column.gaps:
        return column
    states = tuple(dict.fromkeys((*column.states, GAP_STATE)))
    codes = np.where(column.codes < 0, np.int16(states.index(GAP_STATE)), column.codes)
    return Column(column.name, states, codes, objection=column.objection)


@dataclass(frozen=True, eq=False, repr=False)
class DataTable:
    """`notes` says what reading changed or left out. A row counts as `weights` cases, if there are any."""

    columns: tuple[Column, ...]
    source: str = ""
    notes: tuple[str, ...] = ()
    weights: Floats | None = None

    def __post_init__(self) -> None:
        if len({len(column.codes) for column in self.columns}) > 1:
            raise BNError("The columns of a table must have the same length.")
        if (twice := repeated([column.name for column in self.columns])) is not None:
            raise BNError(f"Two columns are called {quoted(twice)}.")

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, DataTable)
            and (self.columns, self.source, self.notes) == (other.columns, other.source, other.notes)
            and _same(self.weights, other.weights)
        )

    def __repr__(self) -> str:
        return f"<DataTable: {len(self)} rows, {len(self.columns)} columns>"

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        if name not in self.by_name:
            raise BNError(f"The data has no column {quoted(name)}.{suggestion(name, self.by_name)}")
        return self.by_name[name]

    @cached_property
    def by_name(self) -> Mapping[str, Column]:
        return {column.name: column for column in self.columns}

    def take(self, rows: Ints) -> "DataTable":
        columns = tuple(
            replace(c, codes=c.codes[rows], numbers=None if c.numbers is None else c.numbers[rows])
            for c in self.columns
        )
        return replace(self, columns=columns, weights=None if self.weights is None else self.weights[rows])

    def select(self, names: Iterable[str]) -> "DataTable":
        return replace(self, columns=tuple(self[name] for name in names))
