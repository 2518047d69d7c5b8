"""A junction tree laid out in flat arrays for the dense kernel."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats, Ints, Maps, ragged
from bnengine.graph.junction_tree import Clique
from bnengine.inference import dense_kernels as kernels
from bnengine.inference.restriction import Problem
from bnengine.inference.schedule import follow, schedule

SAFE_TOTAL = 1e-250
"""No factor exceeds one, so a product that underflows is too small to matter beside a total above this."""


class DenseTree:
    """Sums the product of a problem's tables down to its marginals. It can be run again on other numbers.

    Its values lie end to end: tables, marginals, then each clique's message up, then each one's message down.
    """

    def __init__(self, problem: Problem, cliques: Sequence[Clique], everywhere: bool) -> None:
        """Unless asked to distribute `everywhere`, it passes over branches that hold no marginal."""
        sizes, tables, marginals = problem.sizes, len(problem.tables), len(problem.marginals)
        scopes = [*problem.scopes, *(clique.separator for clique in cliques)]
        lengths = [math.prod(map(sizes.__getitem__, scope)) for scope in scopes]
        starts = list(itertools.accumulate(lengths, initial=0))
        first_separator = tables + marginals
        down_shift = starts[-1] - starts[first_separator]
        ups = starts[:tables] + [-1] * marginals + starts[first_separator:-1]
        downs = [-1] * tables + starts[tables:first_separator] + [-1] * len(cliques)
        order: list[int] = []
        first_links, wanted, self.totals = [], [], []
        for own, clique in enumerate(cliques, first_separator):
            linked = clique.held + [first_separator + child for child in clique.children]
            wanted.append(everywhere or max(map(downs.__getitem__, linked), default=-1) >= 0)
            if clique.parent < 0:
                self.totals.append(starts[own])
            elif wanted[-1]:
                downs[own] = starts[own] + down_shift
            first_links.append(len(order))
            order += (own, *linked)
        variables, bounds = ragged([*map(scopes.__getitem__, order), *(clique.scope for clique in cliques)])
        links = np.zeros((len(order) + 1, 4), np.int64)
        links[:-1, :3] = np.array([ups, downs, lengths], np.int64).T[order]
        links[:, kernels.FIRST_VARIABLE] = bounds[: len(order) + 1]
        ranges = np.array([[*first_links, len(order)], bounds[len(order) :]], np.int64).T.copy()
        self.layout = ranges, links, variables, np.array(sizes, np.int64)
        self.marginal_starts: Ints = np.array(starts[tables : first_separator + 1], np.int64)
        self.message_starts: Ints = np.array(starts[first_separator:], np.int64)
        self.problem, self.cliques = problem, cliques
        self.length = starts[-1] + down_shift
        self._most_links = int(np.diff(ranges[:, kernels.FIRST_LINK]).max())
        self._block = max(kernels.BLOCK, *sizes)
        self._schedule = schedule(cliques, [clique.size for clique in cliques], wanted)

    def run(self, tables: Sequence[Floats]) -> tuple[float, Floats]:
        """ln of the product's sum, and the marginals end to end, each scaled to one unless that sum is zero."""
        bounds = self.marginal_starts
        span, starts, lengths = slice(bounds[0], bounds[-1]), bounds[:-1] - bounds[0], np.diff(bounds)
        values = self.propagate(tables, logs=False)
        if values[self.totals].min() > SAFE_TOTAL:
            log_total, marginals = float(np.log(values[self.totals]).sum()), values[span]
        else:
            del values  # it may be most of the memory allowed
            values = self.propagate(tables, logs=True)
            log_total, marginals = float(values[self.totals].sum()), values[span]
            if log_total == -math.inf:
                return log_total, marginals
            marginals = np.exp(marginals - np.maximum.reduceat(marginals, starts).repeat(lengths))
        return log_total, marginals / np.add.reduceat(marginals, starts).repeat(lengths)

    def propagate(self, tables: Sequence[Floats], logs: bool) -> Floats:
        values = np.zeros(self.length)
        if tables:
            np.concatenate(tables, axis=None, out=values[: self.marginal_starts[0]])
        if logs:
            with np.errstate(divide="ignore"):
                np.log(values, out=values)
        follow(
            self._schedule,
            lambda steps: kernels.propagate(
                steps, *self.layout, values, *self.scratch(), kernels.LOGS if logs else kernels.LINEAR
            ),
        )
        return values

    @property
    def steps(self) -> Ints:
        """The whole schedule, for one thread."""
        return np.concatenate([steps for lanes in self._schedule for steps in lanes])

    def scratch(self, per_clique: bool = False) -> tuple[Ints, Maps, Floats]:
        """Cursors, whose last row is for the block's length and outer axes; maps; and a block."""
        sets = len(self.cliques) if per_clique else 1
        cursors = np.zeros((sets, self._most_links + 3, kernels.STRIDES + 64), np.int64)
        return (
            cursors,
            np.empty((sets, (self._most_links + 1) * self._block + 1), np.uint32),
            np.empty(self._block),
        )
