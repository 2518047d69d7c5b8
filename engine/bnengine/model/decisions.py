"""The nodes that make a network an influence diagram."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bnengine.arrays import Floats
from bnengine.model.definition import Definition, Grid, Origins, Shape, Weights

UTILITY_STATES = ("utility",)
"""A utility has no states; this one stands in, so that every definition has a last axis."""


@dataclass(frozen=True, eq=False)
class Decision(Definition):
    """A choice among the node's states. Its parents are what is known when choosing."""

    KIND = "decision"
    sizes: Shape

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        return cls(shape)

    @property
    def shape(self) -> Shape:
        return self.sizes

    @property
    def parameters(self) -> Floats:
        return np.zeros(0)

    @property
    def cells(self) -> int:
        return self.sizes[-1]

    def with_parent(self, size: int, axis: int) -> Definition:
        return Decision((*self.sizes[:axis], size, *self.sizes[axis:]))

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        return Decision(tuple(size for axis, size in enumerate(self.sizes) if axis not in axes))

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return Decision(tuple(self.sizes[axis] for axis in (*order, -1)))

    def with_states(self, axis: int, origins: Origins) -> Definition:
        return Decision((*self.sizes[:axis], len(origins), *self.sizes[axis + 1 :]))


class Utility(Grid):
    """What each combination of the parents' states is worth. A blank cell counts as zero."""

    KIND = "utility"

    @property
    def unfinished_count(self) -> int:
        return int(np.isnan(self.values).sum())

    def _averaged(self, axes: tuple[int, ...], weights: Floats) -> Floats:
        averaged: Floats = np.nansum(self.values * weights, axis=axes)
        return averaged


@dataclass(frozen=True, eq=False)
class UtilitySum(Definition):
    """A weighted sum of its parents, which are all utilities."""

    KIND = "utility sum"
    weights: tuple[float, ...]

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        return cls(tuple(parameters.tolist()))

    @property
    def shape(self) -> Shape:
        return (1,) * (len(self.weights) + 1)

    @property
    def parameters(self) -> Floats:
        return np.array(self.weights)

    def with_parent(self, size: int, axis: int) -> Definition:
        return UtilitySum((*self.weights[:axis], 1.0, *self.weights[axis:]))

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        return UtilitySum(tuple(weight for axis, weight in enumerate(self.weights) if axis not in axes))

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return UtilitySum(tuple(self.weights[axis] for axis in order))

    def with_states(self, axis: int, origins: Origins) -> Definition:
        return self
