"""Causes that act independently, of which the strongest effect is the one seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bnengine.arrays import Flags, Floats, frozen
from bnengine.limits import check_table_size
from bnengine.model.definition import Definition, Origins, Shape, Step, Weights, taken
from bnengine.model.rule import Rule
from bnengine.model.table import ProbabilityTable, completed, widest_gap


@dataclass(frozen=True, eq=False)
class NoisyMax(Rule):
    """The node's first state is the strongest, and its last is absence. With two states this is noisy-OR.

    Each of `effects` has a distribution over the node's states for every state of one parent, when that
    parent acts alone and without the `leak` (Díez's net parameters).
    """

    KIND = "noisy-max"
    IS_LAW = True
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

    @classmethod
    def widest_outcome(cls, shape: Shape) -> int:
        return shape[-1]

    @cached_property
    def shape(self) -> Shape:
        return (*map(len, self.effects), len(self.leak))

    @property
    def parameters(self) -> Floats:
        return np.concatenate([*self.effects, self.leak], axis=None)

    @cached_property
    def entries(self) -> ProbabilityTable:
        return ProbabilityTable.of(self.parameters.reshape(-1, len(self.leak)))

    def with_entries(self, entries: ProbabilityTable) -> Self:
        return self.from_parameters(self.shape, entries.values)

    @cached_property
    def fixed_rows(self) -> Flags:
        idle: Flags = (self.entries.values == self.no_effect).all(axis=1)
        idle[-1] = False  # a leak of nothing is still an estimate
        return idle

    @cached_property
    def cause_rows(self) -> list[slice]:
        """Where each parent's states lie among the entries."""
        ends = np.cumsum(self.shape[:-1]).tolist()
        return [slice(end - size, end) for size, end in zip(self.shape, ends, strict=False)]

    @staticmethod
    def weakest_first(values: Floats) -> Floats:
        """Turns the last axis from the order of the states to that of strength, or back."""
        return values[..., ::-1]

    @property
    def no_effect(self) -> Floats:
        return self.weakest_first(np.eye(1, len(self.leak))[0])

    @cached_property
    def _strength(self) -> Floats:
        return self.weakest_first(np.arange(len(self.leak), dtype=np.float64))

    def _joining(self, effects: Floats) -> Floats:
        """P(the stronger | the effect so far, a row of `effects`). Only sums are used, so tiny numbers survive."""
        states = np.arange(len(self.leak))
        joined: Floats = (self._strength[:, None] < self._strength)[:, None, :] * effects
        joined[states, :, states] = self.at_most(effects).T
        return joined

    def at_most(self, effects: Floats) -> Floats:
        """The probability of each state or a weaker one."""
        return self.weakest_first(self.weakest_first(effects).cumsum(axis=-1))

    def steps(self, order: Sequence[int], entries: Floats) -> list[Step]:
        joined = self._joining(entries)
        return [Step((), entries[-1]), *(Step((axis,), joined[:, self.cause_rows[axis]]) for axis in order)]

    def entry_slopes(self, order: Sequence[int], slopes: Sequence[Floats]) -> Floats:
        found, states = np.empty(self.entries.shape), np.arange(len(self.leak))
        stronger = np.where(self._strength[:, None] > self._strength, states[:, None], states)
        found[-1] = slopes[0]
        for axis, slope in zip(order, slopes[1:], strict=True):
            found[self.cause_rows[axis]] = slope[states[:, None], :, stronger].sum(axis=0).T
        return found

    @cached_property
    def influences(self) -> tuple[float, ...]:
        """A cause matters most beside the weakest states of the others."""
        entries = self.entries.probabilities
        below = self.at_most(entries)
        weakest = np.array(
            [below[rows][(entries[rows] @ self._strength).argmin()] for rows in self.cause_rows]
        )
        found = []
        for axis, rows in enumerate(self.cause_rows):
            together = below[rows] * below[-1] * np.delete(weakest, axis, 0).prod(axis=0)
            found.append(widest_gap(np.diff(self.weakest_first(together), prepend=0), 0))
        return tuple(found)

    def with_parent(self, size: int, axis: int) -> Definition:
        return self.of(
            [*self.effects[:axis], np.tile(self.no_effect, (size, 1)), *self.effects[axis:]], self.leak
        )

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        """Each joins the leak, averaged by its own distribution."""
        leak = self.leak
        for axis in axes:
            if not self.fixed_rows[self.cause_rows[axis]].all():
                averaged = weights((axis,)) @ completed(self.effects[axis])
                leak = completed(leak) @ self._joining(averaged[None])[:, 0]
        return self.of([effect for axis, effect in enumerate(self.effects) if axis not in axes], leak)

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return self.of([self.effects[axis] for axis in order], self.leak)

    def with_states(self, axis: int, origins: Origins) -> Definition:
        if axis < len(self.effects):
            changed = taken(self.effects[axis], 0, origins, self.no_effect)
            return self.of([*self.effects[:axis], changed, *self.effects[axis + 1 :]], self.leak)
        # The order of its own states is part of the model, so any other order of those in use needs a table.
        used = [k for k in origins if k is not None and (self.entries.values[:, k] > 0).any()]
        turned = RisingNoisyMax if type(self) is NoisyMax else NoisyMax
        is_reversal = list(origins) == list(range(len(self.leak)))[::-1]
        if is_reversal or used == sorted(used):
            return (turned if is_reversal else type(self)).from_parameters(
                (*self.shape[:-1], len(origins)), taken(self.entries.values, 1, origins, 0)
            )
        check_table_size("a noisy-MAX with its states out of order", self.shape)
        return self.table.with_states(axis, origins)


class RisingNoisyMax(NoisyMax):
    """The same with absence as the first state and the strongest as the last."""

    KIND = "rising noisy-max"

    @staticmethod
    def weakest_first(values: Floats) -> Floats:
        return values


def noisy_or(causes: Iterable[float], leak: float = 0.0) -> NoisyMax:
    """From the chance that each cause alone brings the effect. Every node's first state is presence."""
    return NoisyMax.of(
        [np.array([[cause, 1 - cause], [0, 1]], np.float64) for cause in causes],
        np.array([leak, 1 - leak], np.float64),
    )
