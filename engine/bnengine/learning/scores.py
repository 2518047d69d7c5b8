"""Decomposable scores: a graph's score is the sum of its families'. Higher is better, in nats."""

import bisect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.jit import kernel
from bnengine.learning.counts import N_LN_N, Batch, Counter, n_ln_n
from bnengine.limits import MAX_TABLE_CELLS

Parents = tuple[int, ...]  # in ascending order
Graph = list[Parents]
# Given a family and a batch: a prior's probabilities, laid out like `Counter.beside`.
Joint = Callable[[Sequence[int], Batch], Floats]

_CACHED_NUMBERS = 20_000_000


class Family(NamedTuple):
    """`gains` has the change from adding each column as a parent, or removing it if it is one; -inf if it may not."""

    score: float
    gains: Floats


def toggled(parents: Parents, column: int) -> Parents:
    return tuple(sorted({*parents} ^ {column}))


class Score(ABC):
    """What a search asks of any score. `family` remembers its answers."""

    def __init__(self, count: int, cases: float) -> None:
        self.count, self.cases = count, cases
        self.least_gain = 1e-9 * cases  # above rounding, so that equivalent graphs do not alternate
        self.family = lru_cache(_CACHED_NUMBERS // (count + 50))(self._family)

    @abstractmethod
    def _family(self, child: int, parents: Parents) -> Family: ...

    def total(self, graph: Iterable[Parents]) -> float:
        return sum(self.family(child, parents).score for child, parents in enumerate(graph))


class CountingScore(Score):
    """A score of states. Each family takes one pass over the data."""

    def __init__(self, counter: Counter) -> None:
        super().__init__(len(counter.sizes), counter.cases)
        self.counter = counter
        self._sizes, self._distinct_sizes = np.array(counter.sizes), sorted(set(counter.sizes))
        self._most_cells = min(max(10 * counter.rows, 10_000), MAX_TABLE_CELLS)
        self._batches = lru_cache(None)(self._make_batches)

    def _make_batches(self, size_rank: int, cell_bits: int) -> list[Batch]:
        largest = [0, *self._distinct_sizes][size_rank]
        return self.counter.batches(np.flatnonzero(self._sizes <= largest).tolist(), 2**cell_bits)

    def _family(self, child: int, parents: Parents) -> Family:
        family, size = (*parents, child), self.counter.sizes[child]
        index, cells = self.counter.index(family)
        largest = min(self._most_cells / cells, self._largest_useful(size, cells))
        scores = np.full(self.count, -np.inf)
        for batch in self._batches(bisect.bisect(self._distinct_sizes, largest), cells.bit_length()):
            counts, prior = self.counter.beside(index, cells, batch), self._prior(family, batch)
            found = self._scores(counts, prior, size, batch.starts, len(parents))
            scores[batch.columns] = found[:-1]
        before = 1
        for parent in parents:
            shape = before, self.counter.sizes[parent], -1, 1
            fewer = counts[:, -1].reshape(shape).sum(axis=1).reshape(-1, 1)
            prior_of_fewer = None if prior is None else prior[:, -1].reshape(shape).sum(axis=1).reshape(-1, 1)
            scores[parent] = self._scores(fewer, prior_of_fewer, size, batch.starts[:1], len(parents) - 1)[0]
            before *= shape[1]
        scores[child] = -np.inf
        return Family(float(found[-1]), scores - found[-1])

    def _largest_useful(self, size: int, cells: int) -> float:
        """The most states that one more parent could have and still pay."""
        return math.inf

    def _prior(self, family: Sequence[int], batch: Batch) -> Floats | None:
        return None

    def _scores(self, counts: Floats, prior: Floats | None, size: int, starts: Ints, parents: int) -> Floats:
        """The score with each of the batch's columns as one more parent, and last with none."""
        raise NotImplementedError


class Penalised(CountingScore):
    """The maximised log-likelihood, less a price for each free parameter and each arc."""

    def __init__(self, counter: Counter, parameter_price: float, arc_price: float = 0.0) -> None:
        super().__init__(counter)
        self._prices = float(parameter_price), float(arc_price)

    def _largest_useful(self, size: int, cells: int) -> float:
        penalty = self._prices[0] * (cells - cells // size)
        return 1 + self.counter.cases * math.log(size) / penalty if penalty else math.inf

    def _scores(self, counts: Floats, prior: Floats | None, size: int, starts: Ints, parents: int) -> Floats:
        whole = self.counter.weights is None
        return _penalised(counts, size, starts, parents, *self._prices, self.counter.copies, N_LN_N, whole)


class Dirichlet(CountingScore):
    """The marginal likelihood. K2 without `imagined` cases; BDeu with them; BD if a `joint` spreads them."""

    def __init__(self, counter: Counter, imagined: float = 0.0, joint: Joint | None = None) -> None:
        super().__init__(counter)
        self._imagined, self._joint = float(imagined), joint

    def _prior(self, family: Sequence[int], batch: Batch) -> Floats | None:
        return self._joint(family, batch) if self._joint else None

    def _scores(self, counts: Floats, prior: Floats | None, size: int, starts: Ints, parents: int) -> Floats:
        return _dirichlet(counts, prior, size, starts, self._imagined, self.counter.copies)


def make_score(name: str, counter: Counter, imagined: float = 1.0, joint: Joint | None = None) -> Score:
    if name in ("k2", "bdeu", "bd"):
        return Dirichlet(counter, imagined * (name != "k2"), joint if name == "bd" else None)
    price = {"likelihood": 0.0, "aic": 1.0}.get(name, math.log(max(counter.cases, 2)) / 2)
    return Penalised(counter, price, math.log(len(counter.sizes)) * (name == "mdl"))


@kernel
def _penalised(
    counts: Floats,
    size: int,
    starts: Ints,
    parents: int,
    price: float,
    arc_price: float,
    copies: int,
    known: Floats,
    whole: bool,
) -> Floats:
    width = counts.shape[1]
    sums, seen, scores = np.zeros(width), np.zeros(width), np.zeros(len(starts))
    for first in range(0, len(counts), size):
        for cell in range(first, first + size):
            for state in range(width if counts[cell, width - 1] else 0):
                sums[state] += n_ln_n(counts[cell, state], known, whole)
                seen[state] += counts[cell, state]
        for state in range(width if seen[width - 1] else 0):
            sums[state] -= n_ln_n(seen[state], known, whole)
            seen[state] = 0
    for column in range(len(starts)):
        added = column + 1 < len(starts)
        for state in range(starts[column], starts[column + 1] if added else width):
            scores[column] += sums[state] / copies - price * (len(counts) - len(counts) // size)
        scores[column] -= arc_price * (parents + added)
    return scores


@kernel
def _dirichlet(
    counts: Floats, prior: Floats | None, size: int, starts: Ints, imagined: float, copies: int
) -> Floats:
    scores = np.zeros(len(starts))
    for column in range(len(starts)):
        end = starts[column + 1] if column + 1 < len(starts) else counts.shape[1]
        even = imagined / (len(counts) * (end - starts[column])) if imagined else 1.0
        for first in range(0, len(counts), size):
            for state in range(starts[column], end):
                seen, expected = 0.0, 0.0
                for cell in range(first, first + size):
                    alpha = even if prior is None else imagined * prior[cell, state]
                    seen, expected = seen + counts[cell, state] / copies, expected + alpha
                    if counts[cell, state]:
                        scores[column] += math.lgamma(alpha + counts[cell, state] / copies) - math.lgamma(
                            alpha
                        )
                if seen:
                    scores[column] += math.lgamma(expected) - math.lgamma(expected + seen)
    return scores
