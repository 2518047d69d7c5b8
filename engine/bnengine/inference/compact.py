"""A compiled network: one junction tree for any evidence, with its zeros compressed out."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Codes, Flags, Floats, Ints, ragged
from bnengine.errors import TooLargeError
from bnengine.graph.triangulation import Scope
from bnengine.inference import compact_kernels as kernels
from bnengine.inference import dense_kernels
from bnengine.inference.dense import SAFE_TOTAL, DenseTree
from bnengine.inference.restriction import Restriction
from bnengine.inference.schedule import follow, schedule

MOST_ENTRIES = 6_000_000  # about 30 bytes each
SECONDS_PER_ENTRY = 2e-9

State = tuple[Floats, Flags, Floats, Floats, Floats]
"""What one run leaves for the next: products, flags, up, down and a buffer."""


class CompactTree:
    """`marginals` must start with every node, as those slots also take the evidence.

    `tree` is the dense tree of `prior`, the restriction under no evidence, for these marginals.
    """

    def __init__(self, prior: Restriction, marginals: Sequence[Scope], tree: DenseTree) -> None:
        flat, cliques = prior.flat, tree.cliques
        values, possible = _conditionals(prior, tree)
        places, length = prior.places(marginals)
        # Marginals keep their full size; a separator keeps only the entries that can occur.
        renumbered = np.empty(tree.length, np.uint32)
        renumbered[tree.marginal_starts[0] : tree.marginal_starts[-1]] = places
        numbers = renumbered[tree.message_starts[-1] :]
        np.cumsum(possible, dtype=np.uint32, out=numbers)
        numbers += length - 1
        separator_ends = numbers[tree.message_starts[1:] - tree.message_starts[0] - 1].astype(np.int64) + 1
        marginal_starts = itertools.accumulate(
            (math.prod(flat.shape(scope)) for scope in marginals), initial=0
        )
        self.slots: Ints = np.concatenate([list(marginal_starts), separator_ends])

        ranges, dense_links, variables, sizes = tree.layout
        dense_links = dense_links.copy()
        own = dense_links[ranges[:-1, dense_kernels.FIRST_LINK], dense_kernels.UP]
        dense_links[ranges[:-1, dense_kernels.FIRST_LINK], dense_kernels.DOWN] = own + len(possible)
        found = np.zeros(len(cliques), np.int64)
        (cursors,), (maps,), block = tree.scratch()
        listing = ranges, dense_links, variables, sizes, values, cursors, maps, block, renumbered, found
        dense_kernels.list_entries(*listing, values[:0], renumbered[:0])
        self.entries = int(found.sum())
        if self.entries > MOST_ENTRIES:
            raise TooLargeError("The compiled tree would be too large.")
        tables, first_separator = len(tree.problem.tables), len(marginals)
        self._links, link_starts = ragged(
            [
                first_separator + number,
                *(held - tables for held in clique.held if held >= tables),
                *(first_separator + child for child in clique.children),
            ]
            for number, clique in enumerate(cliques)
        )
        table = np.zeros((len(cliques) + 1, 4), np.int64)
        table[:, kernels.FIRST_LINK] = link_starts
        table[1:, kernels.FIRST_ENTRY] = found.cumsum()
        table[1:, kernels.FIRST_INDEX] = (found * np.diff(link_starts)).cumsum()
        table[:-1, kernels.IS_ROOT] = [clique.parent < 0 for clique in cliques]
        priors, indexes = np.empty(self.entries), np.empty(table[-1, kernels.FIRST_INDEX], np.uint32)
        dense_kernels.list_entries(*listing, priors, indexes)

        roots = first_separator + np.flatnonzero(table[:, kernels.IS_ROOT])
        self._fixed = SAFE_TOTAL, roots, table, self._links, self.slots, indexes, priors
        self._cliques, self._nodes, self._marginals = cliques, len(flat), len(marginals)
        self._schedule = schedule(cliques, found.tolist(), [True] * len(cliques))
        self._state = self._fresh_state(np.ones(len(self.slots) - 1, np.bool_))
        self.seconds = SECONDS_PER_ENTRY * self.entries

    def _fresh_state(self, wanted: Flags) -> State:
        flags = np.zeros((3, len(wanted)), np.bool_)
        flags[kernels.WANTED] = wanted
        return (
            np.empty(self.entries),
            flags,
            np.ones(self.slots[-1]),
            np.zeros(self.slots[-1]),
            np.empty(kernels.CHUNK),
        )

    def answer(self, weights: Floats) -> float:
        """ln P(e), leaving the posteriors in `weights`. NaN if the evidence is too improbable to trust."""
        if len(self._schedule) == 1:
            stages = kernels.LOAD | kernels.FINISH
            return kernels.answer(
                stages, self._schedule[0][0], weights, self._nodes, *self._fixed, *self._state
            )

        def run(steps: Ints, stages: int = 0) -> float:
            return kernels.answer(
                stages, steps, weights, self._nodes, *self._fixed, *self._state[:-1], np.empty(kernels.CHUNK)
            )

        run(self._links[:0], kernels.LOAD)
        follow(self._schedule, run)
        return run(self._links[:0], kernels.FINISH)

    def answer_cases(
        self, cases: Codes, marginals: range, repeats: Floats, outputs: Floats, log_totals: Floats
    ) -> None:
        """Run `answer_cases` for a range of the marginals. Several threads may do so at once."""
        wanted = np.zeros(len(self.slots) - 1, np.bool_)
        wanted[marginals.start : marginals.stop] = True
        ranges = self._fixed[2][:, kernels.FIRST_LINK].tolist()
        for start, end in itertools.pairwise(ranges):
            wanted[self._links[start]] = wanted[self._links[start:end]].any()
        ((steps,),) = schedule(self._cliques, [], wanted[self._marginals :].tolist())
        inputs = (
            cases,
            repeats,
            self.slots[marginals.start],
            outputs,
            log_totals,
            steps,
            np.empty(self.slots[self._nodes]),
        )
        kernels.answer_cases(*inputs, *self._fixed, *self._fresh_state(wanted))


def _conditionals(prior: Restriction, tree: DenseTree) -> tuple[Floats, Flags]:
    """Values under which each clique's product is P(clique | separator), and which separator entries can occur."""
    values = tree.propagate([prior.table(variable) for variable in range(len(prior.flat))], logs=False)
    first, last = tree.message_starts[0], tree.message_starts[-1]
    up, down = values[first:last], values[last:]
    down[np.array(tree.totals) - first] = 1
    possible: Flags = (down > 0) & (up > 1e-300)
    down.fill(0)
    np.divide(1, up, out=down, where=possible)
    return values, possible
