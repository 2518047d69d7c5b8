"""What every way of defining a node can do, so that a new kind is one new class."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from bnengine.arrays import Flags, Floats, frozen
from bnengine.limits import check_table_size

if TYPE_CHECKING:
    from bnengine.model.table import ProbabilityTable

Shape = tuple[int, ...]
Origins = Sequence[int | None]
"""Each state's index before an edit, or None for a state that is new."""
Weights = Callable[[tuple[int, ...]], Floats]
"""Gives the joint distribution of the parents on the axes asked for."""


class Step(NamedTuple):
    """One table of a chain. Its axes are the outcome of any step before, these `parents`, and its own outcome."""

    parents: tuple[int, ...]
    table: Floats


class Definition(ABC):
    """An immutable value with one axis per parent, then one for the node's own states."""

    KIND: ClassVar[str]

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def parameters(self) -> Floats:
        """All its numbers in a row, as `from_parameters` takes them."""

    @classmethod
    @abstractmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        """Raises ValueError if they do not fit."""

    @abstractmethod
    def with_parent(self, size: int, axis: int) -> "Definition":
        """With one more parent. To a table or a noisy-MAX it makes no difference yet."""

    @abstractmethod
    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> "Definition": ...

    @abstractmethod
    def with_parents_in(self, order: Sequence[int]) -> "Definition": ...

    @abstractmethod
    def with_states(self, axis: int, origins: Origins) -> "Definition": ...

    @classmethod
    def checked_cells(cls, name: str, shape: Shape) -> int:
        """The `cells` that node `name` would have in this shape. Raises if that is past a limit."""
        return check_table_size(name, shape)

    @property
    def cells(self) -> int:
        """What it counts towards the limits on size."""
        return math.prod(self.shape)

    @property
    def unfinished_count(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self)
            and self.shape == other.shape
            and np.array_equal(self.parameters, other.parameters, equal_nan=True)
        )


class Chance(Definition):
    """A definition that gives the node a probability table. One that `IS_LAW` is fitted to data only on request."""

    IS_LAW: ClassVar[bool] = False

    @property
    @abstractmethod
    def table(self) -> "ProbabilityTable": ...

    @property
    @abstractmethod
    def entries(self) -> "ProbabilityTable":
        """The distributions that its author types. The table is linear in each."""

    @abstractmethod
    def with_entries(self, entries: "ProbabilityTable") -> "Chance": ...

    @property
    def fixed_rows(self) -> Flags:
        """Which of the entries state its structure, and so are no estimates."""
        return np.full(len(self.entries.rows), self.IS_LAW)

    @abstractmethod
    def steps(self, order: Sequence[int], entries: Floats) -> list[Step]:
        """Its table under these `entries`, as a chain that takes in the parents in this order where it can."""

    @abstractmethod
    def entry_slopes(self, order: Sequence[int], slopes: Sequence[Floats]) -> Floats:
        """A function's derivatives by the entries, from those by the cells of each of the `steps`."""

    @property
    @abstractmethod
    def influences(self) -> tuple[float, ...]:
        """For each parent, the most probability that a change in it alone can move."""


def taken(values: Floats, axis: int, origins: Origins, fresh: ArrayLike = np.nan) -> Floats:
    result = values.take([origin or 0 for origin in origins], axis=axis)
    np.moveaxis(result, axis, 0)[[k for k, origin in enumerate(origins) if origin is None]] = fresh
    return result


@dataclass(frozen=True, eq=False)
class Grid(Definition):
    """A definition that is one number per cell. NaN is a cell that is not yet entered."""

    values: Floats

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        return cls(frozen(np.array(values, dtype=np.float64, order="C")))

    @classmethod
    def blank(cls, shape: Shape) -> Self:
        return cls(frozen(np.full(shape, np.nan)))

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        return cls(frozen(parameters.reshape(shape)))

    @property
    def shape(self) -> Shape:
        return self.values.shape

    @property
    def parameters(self) -> Floats:
        return self.values.ravel()

    @property
    def rows(self) -> Floats:
        """One for each combination of parent states; the last parent changes fastest."""
        return self.values.reshape(-1, self.values.shape[-1])

    def like(self, values: Floats) -> "Grid":
        """Other numbers, in the same kind of definition if it can hold them."""
        return self.of(values)

    @abstractmethod
    def _averaged(self, axes: tuple[int, ...], weights: Floats) -> Floats: ...

    def with_parent(self, size: int, axis: int) -> "Grid":
        return self.like(np.expand_dims(self.values, axis).repeat(size, axis))

    def with_parents_in(self, order: Sequence[int]) -> "Grid":
        return self.like(self.values.transpose([*order, len(order)]))

    def with_states(self, axis: int, origins: Origins) -> "Grid":
        return self.like(taken(self.values, axis, origins))

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> "Grid":
        """They are averaged out by P(them | the other parents), or by P(them) where those cannot occur."""
        values, everyone = self.values, tuple(range(self.values.ndim - 1))
        first = values[tuple(slice(1) if axis in axes else slice(None) for axis in everyone)]
        # Rows that the lost parents do not affect stay exactly as typed, blanks included.
        unaffected = ((values == first) | (np.isnan(values) & np.isnan(first))).all(axis=(*axes, -1))
        if unaffected.all():
            return self.like(first.squeeze(axes))
        joint = weights(everyone)
        marginal = joint.sum(axis=tuple(set(everyone) - set(axes)), keepdims=True)
        joint = np.where(joint.sum(axis=axes, keepdims=True) > 0, joint, marginal)
        averaged = self._averaged(axes, (joint / joint.sum(axis=axes, keepdims=True))[..., None])
        return self.like(np.where(unaffected[..., None], first.squeeze(axes), averaged))
