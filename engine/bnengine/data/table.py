"""A table of cases, held as one small integer per cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bnengine.arrays import Codes, Ints
from bnengine.errors import BNError, quoted, suggestion
from bnengine.model.network import repeated

EMPTY = -1


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` indexes `states`. A negative code is a gap: -1 an empty cell, and -2-k the k-th of `markers`."""

    name: str
    states: tuple[str, ...]
    codes: Codes
    markers: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Column)
            and (self.name, self.states, self.markers) == (other.name, other.states, other.markers)
            and np.array_equal(self.codes, other.codes)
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


@dataclass(frozen=True, repr=False)
class DataTable:
    """`notes` says what reading changed or left out. `len(table)` is the number of rows."""

    columns: tuple[Column, ...]
    source: str = ""
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len({len(column.codes) for column in self.columns}) > 1:
            raise BNError("The columns of a table must have the same length.")
        if (twice := repeated([column.name for column in self.columns])) is not None:
            raise BNError(f"Two columns are called {quoted(twice)}.")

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

    def select(self, names: Iterable[str]) -> "DataTable":
        return replace(self, columns=tuple(self[name] for name in names))
