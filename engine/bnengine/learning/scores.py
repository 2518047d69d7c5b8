"""Decomposable scores: a graph's score is the sum of its families'. Higher is better, in nats."""

import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.learning.counts import Counter
from bnengine.limits import MAX_TABLE_CELLS

_NO_CANDIDATES = np.zeros(0, np.int64)


class BIC:
    """Log-likelihood less ln(N)/2 for each free parameter (Schwarz)."""

    def __init__(self, counter: Counter) -> None:
        self.counter = counter
        self._price = math.log(counter.cases) / 2

    def _penalty(self, child: int, parents: Sequence[int]) -> float:
        sizes = self.counter.sizes
        return self._price * (int(sizes[child]) - 1) * math.prod(sizes[list(parents)].tolist())

    def family(self, child: int, parents: Sequence[int]) -> float:
        return self.counter.log_likelihoods(child, parents, _NO_CANDIDATES)[0] - self._penalty(child, parents)

    def with_each_parent(self, child: int, parents: Sequence[int]) -> Floats:
        """The family's score with each column as one more parent; -inf where that cannot or could not pay."""
        sizes, penalty = self.counter.sizes, self._penalty(child, parents)
        cells = math.prod(sizes[[*parents, child]].tolist())
        most_gain = self.counter.cases * np.log(np.minimum(sizes, sizes[child]))
        allowed = (cells * sizes <= MAX_TABLE_CELLS) & (penalty * (sizes - 1) < most_gain)
        allowed[[child, *parents]] = False
        candidates = np.flatnonzero(allowed)
        scores = np.full(len(sizes), -np.inf)
        scores[candidates] = (
            self.counter.log_likelihoods(child, parents, candidates)[1] - penalty * sizes[candidates]
        )
        return scores
