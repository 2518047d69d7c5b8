"""A table whose rows lie between those of its best and its worst case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bnengine.arrays import Floats
from bnengine.model.definition import Definition, Origins, Shape, Step, Weights, taken
from bnengine.model.rule import Rule
from bnengine.model.table import ProbabilityTable, widest_gap


def merits_from(best: int, states: int) -> tuple[float, ...]:
    """One for the best state, falling evenly to zero at the state farthest from it."""
    return tuple(1 - abs(state - best) / max(best, states - 1 - best, 1) for state in range(states))


@dataclass(frozen=True, eq=False)
class Interpolation(Rule):
    """Each row mixes the two `ends`, best and worst, by the weighted mean of its parent states' merits.

    Each parent has a weight above zero, and each of its states a merit from 0 to 1.
    """

    KIND = "interpolation"
    ends: ProbabilityTable
    weights: tuple[float, ...]
    merits: tuple[tuple[float, ...], ...]

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        ends, weights, *merits, rest = np.split(
            parameters, np.cumsum([2 * shape[-1], len(shape) - 1, *shape[:-1]])
        )
        made = cls(
            ProbabilityTable.of(ends.reshape(2, shape[-1])),
            tuple(weights.tolist()),
            tuple(tuple(each.tolist()) for each in merits),
        )
        within = all(0 <= merit <= 1 for each in made.merits for merit in each)
        if len(rest) or made.shape != shape or not within or not all(0 < w < np.inf for w in made.weights):
            raise ValueError("not an interpolation")
        return made

    @classmethod
    def widest_outcome(cls, shape: Shape) -> int:
        return 2

    @cached_property
    def shape(self) -> Shape:
        return (*map(len, self.merits), self.ends.shape[-1])

    @property
    def parameters(self) -> Floats:
        return np.concatenate([self.ends.values, self.weights, *self.merits], axis=None)

    @property
    def entries(self) -> ProbabilityTable:
        return self.ends

    def with_entries(self, entries: ProbabilityTable) -> Self:
        return replace(self, ends=ProbabilityTable(entries.values))

    def steps(self, order: Sequence[int], entries: Floats) -> list[Step]:
        """The outcome is which end is used. Each parent takes that choice over by its share of the weight so far."""
        steps, so_far = [Step((), np.full(2, 0.5))], 0.0
        for axis in order:
            so_far += self.weights[axis]
            share, merits = self.weights[axis] / so_far, np.array(self.merits[axis])
            chosen = np.stack([merits, 1 - merits], axis=1)
            steps.append(Step((axis,), (1 - share) * np.eye(2)[:, None, :] + share * chosen))
        return [*steps, Step((), entries)]

    def entry_slopes(self, order: Sequence[int], slopes: Sequence[Floats]) -> Floats:
        return slopes[-1]

    @cached_property
    def influences(self) -> tuple[float, ...]:
        gap = widest_gap(self.ends.probabilities, 0) / (sum(self.weights) or 1)
        return tuple(
            gap * weight * (max(merits) - min(merits))
            for weight, merits in zip(self.weights, self.merits, strict=True)
        )

    def with_parent(self, size: int, axis: int) -> Definition:
        return replace(
            self,
            weights=(*self.weights[:axis], 1.0, *self.weights[axis:]),
            merits=(*self.merits[:axis], merits_from(0, size), *self.merits[axis:]),
        )

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        """The same two ends, over the parents that are left."""
        return self.with_parents_in([axis for axis in range(len(self.merits)) if axis not in axes])

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return replace(
            self,
            weights=tuple(self.weights[axis] for axis in order),
            merits=tuple(self.merits[axis] for axis in order),
        )

    def with_states(self, axis: int, origins: Origins) -> Definition:
        """A parent's new state is halfway, until its best state is chosen again."""
        if axis == len(self.merits):
            return replace(self, ends=ProbabilityTable.of(taken(self.ends.values, 1, origins)))
        merits = tuple(taken(np.array(self.merits[axis]), 0, origins, 0.5).tolist())
        return replace(self, merits=(*self.merits[:axis], merits, *self.merits[axis + 1 :]))
