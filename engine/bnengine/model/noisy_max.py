"""Causes that act independently, of which the strongest effect is the one seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bnengine.arrays import Floats, frozen
from bnengine.model.definition import Chance, Definition, Origins, Shape, Weights, taken
from bnengine.model.table import ProbabilityTable, completed


@dataclass(frozen=True, eq=False)
class NoisyMax(Chance):
    """The node's first state is the strongest, and its last is absence. With two states this is noisy-OR.

    Each of `effects` has a distribution over the node's states for every state of one parent, when that
    parent acts alone and without the `leak` (Díez's net parameters).
    """

    KIND = "noisy-max"
    effects: tuple[Floats, ...]
    leak: Floats

    @classmethod
    def of(cls, effects: Iterable[Floats], leak: Floats) -> Self:
        return cls(tuple(frozen(np.array(effect)) for effect in effects), frozen(np.array(leak)))

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        rows = parameters.reshape(sum(shape[:-1]) + 1, shape[-1])
        *effects, (leak,) = np.split(rows, np.cumsum(shape[:-1], dtype=np.int64))
        return cls.of(effects, leak)

    @property
    def shape(self) -> Shape:
        return (*map(len, self.effects), len(self.leak))

    @property
    def parameters(self) -> Floats:
        return np.concatenate([*self.effects, self.leak], axis=None)

    @staticmethod
    def weakest_first(values: Floats) -> Floats:
        """Turns the last axis from the order of the states to that of strength, or back."""
        return values[..., ::-1]

    @property
    def no_effect(self) -> Floats:
        return self.weakest_first(np.eye(1, len(self.leak))[0])

    def _joined(self, first: Floats, second: Floats) -> Floats:
        """The distribution of the stronger of two effects. Only sums are used, so tiny numbers survive."""
        a, b = self.weakest_first(first), self.weakest_first(second)
        weaker = np.concatenate([np.zeros_like(a[..., :1]), a[..., :-1].cumsum(axis=-1)], axis=-1)
        return self.weakest_first(a * b.cumsum(axis=-1) + b * weaker)

    @cached_property
    def table(self) -> ProbabilityTable:
        values = completed(self.leak)
        for effect in self.effects:
            values = self._joined(values[..., None, :], completed(effect))
        return ProbabilityTable.of(values)

    @cached_property
    def unfinished_count(self) -> int:
        return ProbabilityTable(self.parameters.reshape(-1, len(self.leak))).unfinished_count

    def with_parent(self, size: int, axis: int) -> Definition:
        return self.of(
            [*self.effects[:axis], np.tile(self.no_effect, (size, 1)), *self.effects[axis:]], self.leak
        )

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        """Each joins the leak, averaged by its own distribution."""
        leak = self.leak
        for axis in axes:
            if not (self.effects[axis] == self.no_effect).all():
                leak = self._joined(completed(leak), weights((axis,)).ravel() @ completed(self.effects[axis]))
        return self.of([effect for axis, effect in enumerate(self.effects) if axis not in axes], leak)

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return self.of([self.effects[axis] for axis in order], self.leak)

    def with_states(self, axis: int, origins: Origins) -> Definition:
        if axis < len(self.effects):
            changed = taken(self.effects[axis], 0, origins, self.no_effect)
            return self.of([*self.effects[:axis], changed, *self.effects[axis + 1 :]], self.leak)
        return self.table.with_states(axis, origins)  # the order of its own states is part of the model


class RisingNoisyMax(NoisyMax):
    """The same with absence as the first state and the strongest as the last."""

    KIND = "rising noisy-max"

    @staticmethod
    def weakest_first(values: Floats) -> Floats:
        return values
