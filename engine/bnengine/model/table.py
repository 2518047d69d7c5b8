"""A node's conditional probability table, as the user left it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bnengine.arrays import Flags, Floats, Ints, frozen
from bnengine.model.definition import Chance, Grid, Origins, Shape, Step, taken

SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class ProbabilityTable(Grid, Chance):
    """`experience` is how many cases each row rests on, with one axis per parent; NaN where that is unknown."""

    KIND = "table"
    experience: Floats | None = None

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        values, counts = np.split(parameters, [math.prod(shape)])
        table = super().from_parameters(shape, values)
        return table.resting_on(counts) if len(counts) else table

    @property
    def parameters(self) -> Floats:
        if self.experience is None:
            return self.values.ravel()
        return np.concatenate([self.values, self.experience], axis=None)

    @property
    def table(self) -> "ProbabilityTable":
        return self

    @property
    def entries(self) -> "ProbabilityTable":
        return self

    def with_entries(self, entries: "ProbabilityTable") -> "ProbabilityTable":
        return entries

    def steps(self, order: Sequence[int], entries: Floats) -> list[Step]:
        return [Step(tuple(range(len(order))), entries.reshape(self.shape))]

    def entry_slopes(self, order: Sequence[int], slopes: Sequence[Floats]) -> Floats:
        return slopes[0].reshape(self.rows.shape)

    @cached_property
    def influences(self) -> tuple[float, ...]:
        return tuple(widest_gap(self.probabilities, axis) for axis in range(len(self.shape) - 1))

    def resting_on(self, experience: Floats) -> Self:
        known = not np.isnan(experience).all()
        return replace(
            self, experience=frozen(np.array(experience).reshape(self.shape[:-1])) if known else None
        )

    def like(self, values: Floats) -> "ProbabilityTable":
        """A row that changes no longer rests on its cases."""
        table = ProbabilityTable.of(values)
        if self.experience is None or table.shape != self.shape:
            return table
        return table.resting_on(np.where((values == self.values).all(axis=-1), self.experience, np.nan))

    def with_parents_in(self, order: Sequence[int]) -> Grid:
        table = self.like(self.values.transpose([*order, len(order)]))
        return table if self.experience is None else table.resting_on(self.experience.transpose(order))

    def with_states(self, axis: int, origins: Origins) -> Grid:
        table, counts = self.like(taken(self.values, axis, origins)), self.experience
        if counts is None:
            return table
        return table.resting_on(counts if axis == counts.ndim else taken(counts, axis, origins))

    def _averaged(self, axes: tuple[int, ...], weights: Floats) -> Floats:
        return completed((self.probabilities * weights).sum(axis=axes))

    @cached_property
    def in_range(self) -> bool:
        return not ((self.values < 0) | (self.values > 1 + SUM_TOLERANCE)).any()

    @cached_property
    def unfinished_rows(self) -> Flags:
        """Which rows have a blank cell or do not sum to one."""
        finished: Flags = np.abs(self.rows.sum(axis=1) - 1) <= SUM_TOLERANCE
        return ~finished

    @cached_property
    def unfinished_count(self) -> int:
        return int(self.unfinished_rows.sum())

    @cached_property
    def probabilities(self) -> Floats:
        """The table that inference uses; `completed` says what becomes of unfinished rows."""
        return frozen(completed(self.values))


class Deterministic(ProbabilityTable):
    """The parents settle the state. It becomes a plain table once an edit leaves any doubt."""

    KIND = "deterministic"
    IS_LAW = True

    @classmethod
    def giving(cls, results: Sequence[int], shape: Shape) -> "Deterministic":
        """From each row's state, or -1 for a row that is not yet entered."""
        chosen = np.array(results, np.int64).reshape(*shape[:-1], 1)
        return cls.of(np.where(chosen < 0, np.nan, chosen == np.arange(shape[-1])))

    @property
    def results(self) -> Ints:
        return np.where(self.unfinished_rows, -1, self.rows.argmax(axis=1))

    def like(self, values: Floats) -> ProbabilityTable:
        certain = ((values == 0) | (values == 1) | np.isnan(values)).all()
        return Deterministic.of(values) if certain else ProbabilityTable.of(values)


def widest_gap(table: Floats, axis: int) -> float:
    """The largest total variation distance between two distributions that differ only in their place on an axis."""
    rows = np.moveaxis(table, axis, 0)
    return max(
        (float(np.abs(rows[:k] - rows[k]).sum(axis=-1).max()) / 2 for k in range(1, len(rows))), default=0
    )


def completed(values: Floats) -> Floats:
    """Share what each row lacks among its blank cells, then scale it to one. All zeros become uniform."""
    sums = values.sum(axis=-1, keepdims=True)
    if not (sums > 0).all():
        blank = np.isnan(values)
        lacking = np.maximum(1 - np.nansum(values, axis=-1, keepdims=True), 0)
        values = np.where(blank, lacking / np.maximum(blank.sum(axis=-1, keepdims=True), 1), values)
        values = np.where(values.any(axis=-1, keepdims=True), values, 1.0)
        sums = values.sum(axis=-1, keepdims=True)
    result: Floats = values / sums
    return result
