"""States that stand for ranges of a number."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.errors import BNError


def number_text(value: float) -> str:
    return f"{value + 0.0:.15g}".replace("e+", "e").replace("e-0", "e-")


@dataclass(frozen=True)
class Intervals:
    """One more edge than states, rising or falling. A number beyond the ends falls in the nearer end state.

    A number on an edge belongs to the lower interval if `right_closed`, and otherwise to the upper.
    """

    edges: tuple[float, ...]
    right_closed: bool

    def __post_init__(self) -> None:
        steps = list(pairwise(self.edges))
        if not steps or not (all(a <= b for a, b in steps) or all(a >= b for a, b in steps)):
            raise BNError("the edges of intervals must be in order.")

    @property
    def is_rising(self) -> bool:
        return self.edges[0] <= self.edges[-1]

    @property
    def ranges(self) -> list[str]:
        return [
            number_text(a) if a == b else f"{number_text(min(a, b))} to {number_text(max(a, b))}"
            for a, b in pairwise(self.edges)
        ]

    def states_of(self, numbers: Floats) -> Codes:
        """Each number's state, or -1 for NaN."""
        edges = np.array(self.edges if self.is_rising else self.edges[::-1])
        codes = edges[1:-1].searchsorted(numbers, "left" if self.right_closed else "right")
        for state in np.flatnonzero(edges[:-1] == edges[1:]):  # an interval of no width is one exact value
            codes[numbers == edges[state]] = state
        return np.where(np.isnan(numbers), -1, codes if self.is_rising else len(edges) - 2 - codes).astype(
            np.int16
        )
