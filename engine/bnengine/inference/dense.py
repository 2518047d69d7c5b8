"""A junction tree laid out in flat arrays for the dense kernel."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.graph.junction_tree import Clique
from bnengine.graph.triangulation import Scope
from bnengine.inference import dense_kernels as kernels

SAFE_TOTAL = 1e-250
"""No factor exceeds one, so a product that underflows is too small to matter beside a total above this."""


class DenseTree:
    """Sums the product of tables down to marginals. It can be run again on other numbers.

    `cliques` holds the scopes of the tables, then those of the marginals.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        tables: Sequence[Scope],
        marginals: Sequence[Scope],
        cliques: Sequence[Clique],
    ) -> None:
        scopes = [*tables, *marginals, *(clique.separator for clique in cliques)]
        lengths = [math.prod(map(sizes.__getitem__, scope)) for scope in scopes]
        starts = list(itertools.accumulate(lengths, initial=0))
        first_separator = len(tables) + len(marginals)
        down_shift = starts[-1] - starts[first_separator]
        ups = starts[: len(tables)] + [-1] * len(marginals) + starts[first_separator:-1]
        downs = [-1] * len(tables) + starts[len(tables) : first_separator] + [-1] * len(cliques)
        order: list[int] = []
        first_links, collect, distribute, self._totals = [], [], [], []
        for number, clique in enumerate(cliques):
            own = first_separator + number
            linked = [*clique.held, *(first_separator + child for child in clique.children)]
            wanted = any(downs[link] >= 0 for link in linked)
            if clique.parent < 0:
                self._totals.append(starts[own])
            else:
                collect.append(number)
                downs[own] = starts[own] + down_shift if wanted else -1
            if wanted or clique.parent < 0:
                distribute.append(~number)
            first_links.append(len(order))
            order += (own, *linked)
        listed = [*(scopes[link] for link in order), *(clique.scope for clique in cliques)]
        bounds = list(itertools.accumulate(map(len, listed), initial=0))
        links = np.zeros((len(order) + 1, 4), np.int64)
        links[:-1, :3] = np.array([ups, downs, lengths], np.int64).T[order]
        links[:, kernels.FIRST_VARIABLE] = bounds[: len(order) + 1]
        self._steps = np.array(collect + distribute[::-1], np.int64)
        self._layout = (
            np.array([[*first_links, len(order)], bounds[len(order) :]], np.int64).T.copy(),
            links,
            np.fromiter(itertools.chain.from_iterable(listed), np.int64),
            np.array(sizes, np.int64),
        )
        self._marginal_starts = np.array(starts[len(tables) : first_separator + 1], np.int64)
        self._most_links = max((1 + len(clique.held) + len(clique.children) for clique in cliques), default=0)
        self._block = max([kernels.BLOCK, *sizes])
        self.cliques = cliques
        self.length = starts[-1] + down_shift

    def run(self, tables: Sequence[Floats]) -> tuple[float, Floats]:
        """ln of the product's sum, and the marginals end to end, each scaled to one unless that sum is zero."""
        values = self._propagate(tables, logs=False)
        totals = values[self._totals]
        bounds = self._marginal_starts
        marginals, starts, lengths = values[bounds[0] : bounds[-1]], bounds[:-1] - bounds[0], np.diff(bounds)
        if (totals > SAFE_TOTAL).all():
            log_total = float(np.log(totals).sum())
        else:
            values = self._propagate(tables, logs=True)
            log_total, marginals = float(values[self._totals].sum()), values[bounds[0] : bounds[-1]]
            if log_total == -math.inf:
                return log_total, marginals
            marginals = np.exp(marginals - np.maximum.reduceat(marginals, starts).repeat(lengths))
        return log_total, marginals / np.add.reduceat(marginals, starts).repeat(lengths)

    def _propagate(self, tables: Sequence[Floats], logs: bool) -> Floats:
        values = np.zeros(self.length)
        if tables:
            np.concatenate(tables, axis=None, out=values[: self._marginal_starts[0]])
        if logs:
            with np.errstate(divide="ignore"):
                np.log(values, out=values)
        cursors = np.empty((self._most_links + 1, kernels.STRIDES + 64), np.int64)
        maps = np.empty(self._most_links * self._block, np.uint32)
        kernels.propagate(self._steps, *self._layout, values, cursors, maps, np.empty(self._block), logs)
        return values
