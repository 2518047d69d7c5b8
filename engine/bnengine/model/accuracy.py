"""A test of a condition, known by its sensitivity and specificity."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bnengine.arrays import Floats
from bnengine.model.definition import Grid, Origins, Shape
from bnengine.model.table import ProbabilityTable


@dataclass(frozen=True, eq=False)
class Accuracy(ProbabilityTable):
    """A two-by-two table that knows its parent's `condition` state and its own `positive` one.

    It becomes a plain table with any other shape.
    """

    KIND = "accuracy"
    condition: int = 0
    positive: int = 0

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        if shape != (2, 2) or not set(parameters[:2].tolist()) <= {0, 1}:
            raise ValueError("not a test")
        condition, positive = map(int, parameters[:2])
        return replace(super().from_parameters(shape, parameters[2:]), condition=condition, positive=positive)

    @property
    def parameters(self) -> Floats:
        return np.concatenate([[self.condition, self.positive], super().parameters])

    @property
    def named_cells(self) -> dict[str, tuple[int, int]]:
        return {
            "sensitivity": (self.condition, self.positive),
            "specificity": (1 - self.condition, 1 - self.positive),
        }

    def like(self, values: Floats) -> ProbabilityTable:
        table = super().like(values)
        return (
            replace(self, values=table.values, experience=table.experience)
            if table.shape == (2, 2)
            else table
        )

    def with_states(self, axis: int, origins: Origins) -> Grid:
        table = super().with_states(axis, origins)
        if isinstance(table, Accuracy) and list(origins) == [1, 0]:
            return replace(
                table, condition=self.condition ^ (axis == 0), positive=self.positive ^ (axis == 1)
            )
        return table
