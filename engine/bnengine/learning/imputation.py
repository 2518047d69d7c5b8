"""Fills a table's gaps with draws from a graph: the E step of structural EM, by Gibbs sampling.

A sweep costs the gaps times their Markov blankets, whatever the graph's treewidth.
"""

import numpy as np

from bnengine.arrays import Codes, Floats, Ints, ragged
from bnengine.jit import kernel
from bnengine.learning.counts import Counter
from bnengine.learning.scores import Graph
from bnengine.model.table import completed
from bnengine.progress import Progress

_ROWS_WANTED, _MOST_COPIES = 20_000, 5  # a small table is filled several times, to steady the counts
_ROWS_PER_CALL = 20_000
_IMAGINED = 0.5  # cases in each row of a table, so that no state is out of reach


class Imputation:
    """`counter` counts the rows as they are filled now."""

    def __init__(self, seen: Counter, random: np.random.Generator) -> None:
        self._seen, self._random = seen, random
        self._copies = min(-(-_ROWS_WANTED // seen.rows), _MOST_COPIES)
        self._weights = None if seen.weights is None else np.tile(seen.weights, self._copies)
        self._states: Codes = np.tile(seen.columns, self._copies)
        self._gaps = self._states < 0
        self.counter = seen

    def counts(self, graph: Graph) -> list[Floats]:
        return [
            self.counter.table((*parents, child)) / self.counter.copies for child, parents in enumerate(graph)
        ]

    def refill(self, graph: Graph, sweeps: int, progress: Progress) -> None:
        """Fit the graph's tables and draw every gap again, this many times. The first tables use only what was seen."""
        sizes = np.array(self._seen.sizes)
        families = [(*parents, child) for child, parents in enumerate(graph)]
        users: list[list[int]] = [[] for _ in graph]
        for child, family in enumerate(families):
            for member in family:
                users[member].append(child)
        layout = (sizes, *ragged(families), *ragged(users))
        np.maximum(self._states, 0, out=self._states)
        for _ in range(sweeps):
            logs = [np.log(completed(count + _IMAGINED / count.shape[-1])) for count in self.counts(graph)]
            starts, tables = np.cumsum([0, *(log.size for log in logs)]), np.concatenate(logs, axis=None)
            for first in range(0, self._states.shape[1], _ROWS_PER_CALL):
                progress.check()
                last = min(first + _ROWS_PER_CALL, self._states.shape[1])
                draws = self._random.random(np.count_nonzero(self._gaps[:, first:last]))
                _sweep(self._states, self._gaps, first, last, draws, tables, starts, *layout)
            self.counter = Counter(self._states, self._seen.sizes, self._weights, self._copies)


@kernel
def _sweep(
    states: Codes,
    gaps: np.ndarray,
    first: int,
    last: int,
    draws: Floats,
    logs: Floats,
    table_starts: Ints,
    sizes: Ints,
    members: Ints,
    member_starts: Ints,
    users: Ints,
    user_starts: Ints,
) -> None:
    odds, drawn = np.zeros(sizes.max()), 0
    for column in range(len(sizes)):
        size = sizes[column]
        for row in range(first, last):
            if not gaps[column, row]:
                continue
            for state in range(size):
                odds[state] = 0
            for user in range(user_starts[column], user_starts[column + 1]):
                child, cell, stride = users[user], 0, 0
                for place in range(member_starts[child], member_starts[child + 1]):
                    member = members[place]
                    cell = cell * sizes[member] + (0 if member == column else states[member, row])
                    stride = 1 if member == column else stride * sizes[member]
                for state in range(size):
                    odds[state] += logs[table_starts[child] + cell + state * stride]
            most, total = odds[0], 0.0
            for state in range(1, size):
                most = max(most, odds[state])
            for state in range(size):
                total += np.exp(odds[state] - most)
                odds[state] = total
            chosen = 0
            for state in range(size - 1):
                chosen += odds[state] < draws[drawn] * total
            states[column, row], drawn = chosen, drawn + 1
