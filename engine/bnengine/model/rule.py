"""Definitions that take in their parents one at a time, and so never need a full table."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from bnengine.limits import check_rule_size
from bnengine.model.definition import Chance, Shape
from bnengine.model.table import ProbabilityTable


class Rule(Chance):
    """Its size grows with the sum of its parents' states, not with their product."""

    @classmethod
    @abstractmethod
    def widest_outcome(cls, shape: Shape) -> int:
        """The most states that pass from one of its steps to the next."""

    @classmethod
    def _cells_in(cls, shape: Shape) -> int:
        return cls.widest_outcome(shape) ** 2 * sum(shape)

    @classmethod
    def checked_cells(cls, name: str, shape: Shape) -> int:
        return check_rule_size(name, shape, cls._cells_in(shape))

    @property
    def cells(self) -> int:
        return self._cells_in(self.shape)

    @property
    def unfinished_count(self) -> int:
        return self.entries.unfinished_count

    @cached_property
    def table(self) -> ProbabilityTable:
        first, *later = self.steps(range(len(self.shape) - 1), self.entries.probabilities)
        values = first.table
        for step in later:
            values = np.tensordot(values, step.table, 1)
        return ProbabilityTable.of(values)
