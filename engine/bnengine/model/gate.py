"""The logic gates of a fault tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError
from bnengine.model.definition import Definition, Origins, Shape, Step, Weights
from bnengine.model.rule import Rule
from bnengine.model.table import Deterministic, ProbabilityTable


class Logic(IntEnum):
    """NOT is on when none of its inputs is."""

    AND = 0
    OR = 1
    NOT = 2
    AT_LEAST = 3


@dataclass(frozen=True, eq=False)
class Gate(Rule):
    """A node of two states, of which `on` is taken when enough inputs are on.

    `inputs` says of each state of each parent whether it counts as on. `least` is the k of k-of-n.
    """

    KIND = "gate"
    IS_LAW = True
    logic: Logic
    inputs: tuple[tuple[bool, ...], ...]
    on: int = 0
    least: int = 1

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        if shape[-1] != 2 or len(parameters) != 3 + sum(shape[:-1]) or not np.isfinite(parameters).all():
            raise ValueError("not a gate")
        logic, on, least = map(int, parameters[:3])
        if on not in (0, 1) or least < 1:
            raise ValueError("not a gate")
        flags = np.split(parameters[3:] != 0, np.cumsum(shape[:-1], dtype=np.int64))[:-1]
        return cls(Logic(logic), tuple(tuple(each.tolist()) for each in flags), on, least)

    @classmethod
    def widest_outcome(cls, shape: Shape) -> int:
        return len(shape) // 2 + 2

    @cached_property
    def shape(self) -> Shape:
        return (*map(len, self.inputs), 2)

    @property
    def parameters(self) -> Floats:
        return np.concatenate([[self.logic, self.on, self.least], *self.inputs], dtype=np.float64)

    @cached_property
    def entries(self) -> ProbabilityTable:
        return ProbabilityTable.blank((0, 2))

    def with_entries(self, entries: ProbabilityTable) -> Self:
        return self

    @property
    def needed(self) -> int:
        """How many inputs must be on to switch it."""
        return {Logic.AND: len(self.inputs), Logic.AT_LEAST: self.least}.get(self.logic, 1)

    def steps(self, order: Sequence[int], entries: Floats) -> list[Step]:
        """A counter of the inputs that are on, or of those that are off if fewer of them settle it."""
        enough_off = max(len(self.inputs) - self.needed + 1, 0)
        counts_on, top = self.needed <= enough_off, min(self.needed, enough_off)
        counts, certain = np.arange(top + 1), np.eye(top + 1)
        links = [
            Step((axis,), certain[np.minimum(counts[:, None] + np.equal(self.inputs[axis], counts_on), top)])
            for axis in order
        ]
        is_on = ((counts == top) == counts_on) != (self.logic is Logic.NOT)
        return [Step((), certain[0]), *links, Step((), np.eye(2)[np.where(is_on, self.on, 1 - self.on)])]

    def entry_slopes(self, order: Sequence[int], slopes: Sequence[Floats]) -> Floats:
        return self.entries.values

    @cached_property
    def table(self) -> ProbabilityTable:
        return Deterministic(super().table.values)

    @cached_property
    def influences(self) -> tuple[float, ...]:
        """An input that can change can switch the gate, unless those that cannot have settled it."""
        undecided = sum(map(all, self.inputs)) < self.needed <= sum(map(any, self.inputs))
        return tuple(float(undecided and any(flags) and not all(flags)) for flags in self.inputs)

    def with_parent(self, size: int, axis: int) -> Definition:
        flags = tuple(state == 0 for state in range(size))
        return replace(self, inputs=(*self.inputs[:axis], flags, *self.inputs[axis:]))

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        """It stays the same gate, over the inputs that are left."""
        return self.with_parents_in([axis for axis in range(len(self.inputs)) if axis not in axes])

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        return replace(self, inputs=tuple(self.inputs[axis] for axis in order))

    def with_states(self, axis: int, origins: Origins) -> Definition:
        if axis < len(self.inputs):
            flags = tuple(origin is not None and self.inputs[axis][origin] for origin in origins)
            return replace(self, inputs=(*self.inputs[:axis], flags, *self.inputs[axis + 1 :]))
        if set(origins) != {0, 1}:
            raise BNError("A gate has two states. Make it a table first.")
        return replace(self, on=list(origins).index(self.on))


def gate(logic: str | int, inputs: int) -> Gate:
    """ "and", "or", "not", or the k of k-of-n, over nodes of two states of which the first is on."""
    flags = ((True, False),) * inputs
    if isinstance(logic, int) and logic >= 1:
        return Gate(Logic.AT_LEAST, flags, least=logic)
    if str(logic).upper() not in ("AND", "OR", "NOT"):
        raise BNError('A gate is "and", "or", "not", or the least number of inputs that must be on.')
    return Gate(Logic[str(logic).upper()], flags)
