"""A node's conditional probability table, as the user left it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bnengine.arrays import Flags, Floats, frozen

SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class ProbabilityTable:
    """One axis per parent, then the node's own states. NaN is a cell that is not yet entered.

    A row is the distribution for one combination of parent states; the last parent changes fastest.
    """

    values: Floats

    @classmethod
    def of(cls, values: ArrayLike) -> "ProbabilityTable":
        return cls(frozen(np.array(values, dtype=np.float64, order="C")))

    @classmethod
    def blank(cls, shape: tuple[int, ...]) -> "ProbabilityTable":
        return cls(frozen(np.full(shape, np.nan)))

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, ProbabilityTable) and np.array_equal(self.values, other.values, equal_nan=True)
        )

    @property
    def rows(self) -> Floats:
        return self.values.reshape(-1, self.values.shape[-1])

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
