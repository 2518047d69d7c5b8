"""A dynamic network laid out for the interface algorithm."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bnengine.arrays import Flags, Floats
from bnengine.errors import ImpossibleEvidenceError, TooLargeError
from bnengine.graph.triangulation import Scope
from bnengine.inference.dense_kernels import LINEAR, LOGS, MAXIMA
from bnengine.inference.factors import logarithm
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import Purpose, Triangulated
from bnengine.inference.restriction import Problem
from bnengine.limits import MAX_INTERFACE_STATES, check_course_size
from bnengine.model.network import Network
from bnengine.model.unrolling import first_slice, later_slice
from bnengine.progress import Progress
from bnengine.temporal import kernels

_MOST_KEPT = 500  # cliques whose index maps are kept from slice to slice
_BRANCH_ABOVE = 60  # entries; the tree is run so often that even small cliques gain
_SECONDS_PER_CALL, _SECONDS_PER_ENTRY = 0.1, 2e-8


_Arguments = tuple[kernels.Tree, kernels.Tree, Flags, Floats, Floats, int, Floats]


class _Slice:
    """The tables of some `nodes`, between an interface with the slice before and one with the slice after."""

    def __init__(
        self,
        network: Network,
        count: int,
        nodes: Sequence[int],
        incoming: Scope,
        outgoing: Scope,
        with_families: bool,
    ) -> None:
        flat = FlatNetwork(network)
        members = [member for node in nodes for member in flat.chain(node)[1]]
        self.counted = (
            {network.nodes[node].id: flat.tables[node].shape for node in nodes} if with_families else {}
        )
        singles = flat.singles[:count]

        def renumbered(scopes: Sequence[Scope]) -> tuple[Scope, ...]:
            return tuple(tuple(variable + 1 for variable in scope) or (0,) for scope in scopes)

        tables = renumbered([*map(flat.families.__getitem__, members), *singles, incoming, outgoing])
        families = [flat.families[node] for node in nodes] * with_families
        problem = Problem((1, *flat.sizes), tables, renumbered([outgoing, incoming, *singles, *families]))
        triangulated = Triangulated(problem, Purpose.COMPILING)
        self._tree, self.entries = triangulated.branched_above(_BRANCH_ABOVE), triangulated.entries
        self._tables = np.concatenate([np.zeros(0), *map(flat.tables.__getitem__, members)], axis=None)
        lengths = [
            len(self._tables),
            flat.starts[count],
            *(math.prod(flat.shape(each)) for each in (incoming, outgoing)),
        ]
        self._places = np.cumsum(lengths)
        self.sums = np.zeros(sum(map(math.prod, self.counted.values())))

    def laid_out(self, mode: int) -> kernels.Tree:
        tree, start = self._tree, np.zeros(self._tree.length)
        start[: len(self._tables)] = self._tables
        fixed = self._places, np.array(tree.totals), tree.marginal_starts, self.sums
        return (
            tree.steps,
            *tree.layout,
            *tree.scratch(per_clique=len(tree.cliques) <= _MOST_KEPT),
            start if mode == LINEAR else logarithm(start),
            start.copy(),
            *fixed,
        )

    @property
    def counts(self) -> dict[int, Floats]:
        """Each node's family marginal, summed over the slices smoothed. That of a rule is of its last step only."""
        parts = np.split(
            self.sums, np.cumsum([math.prod(shape) for shape in self.counted.values()], dtype=np.int64)
        )
        return {
            node: part.reshape(shape)
            for (node, shape), part in zip(self.counted.items(), parts, strict=False)
        }


class Chain:
    """The interface is the static nodes and those that the next slice depends on. Time and memory are linear
    in the number of slices, and in that of the interface's combinations of states.

    Weights and beliefs have a row for each slice, with all the nodes' states end to end.
    """

    def __init__(self, network: Network, with_families: bool = False) -> None:
        later, earlier = later_slice(network)
        passed = [node for node in network if node.static or node.id in earlier]
        self.interface = math.prod(len(node.states) for node in passed)
        if self.interface > MAX_INTERFACE_STATES:
            raise TooLargeError(
                f"The nodes that link the slices have {self.interface:,} combinations of states; "
                f"the limit is {MAX_INTERFACE_STATES:,}."
            )
        outgoing = tuple(network.position[node.id] for node in passed)
        incoming = tuple(later.position[node.id if node.static else earlier[node.id]] for node in passed)
        moving, count = [place for place, node in enumerate(network) if not node.static], len(network)
        self.first = _Slice(first_slice(network), count, range(count), (), outgoing, with_families)
        self.later = _Slice(later, count, moving, incoming, outgoing, with_families)

    def _filter(
        self, weights: Floats, is_first: Flags, modes: Sequence[int], progress: Progress
    ) -> tuple[_Arguments, Floats, Floats]:
        """Tries each mode in turn. Returns the kernels' arguments, the filtered beliefs and each slice's log total."""
        check_course_size(len(weights), 3 * weights.shape[1] + self.interface)
        for mode in modes:
            own = weights if mode == LINEAR else logarithm(weights)
            neutral = np.full(self.interface, float(mode == LINEAR))
            messages, beliefs, logs = (
                np.empty((len(own), self.interface)),
                np.empty_like(own),
                np.zeros(len(own)),
            )
            arguments = (
                self.first.laid_out(mode),
                self.later.laid_out(mode),
                is_first,
                own,
                neutral,
                mode,
                messages,
            )
            for start, end in self._stretches(len(own), "Filtering", progress):
                if (failed := kernels.forwards(start, end, *arguments, beliefs, logs)) >= 0:
                    break
            else:
                return arguments, beliefs if mode == LINEAR else np.exp(beliefs, out=beliefs), logs
        raise ImpossibleEvidenceError(f"The findings up to slice {failed:,} cannot all be true.")

    def _stretches(
        self, slices: int, activity: str, progress: Progress, backwards: bool = False
    ) -> Iterator[tuple[int, int]]:
        length = max(int(_SECONDS_PER_CALL / (_SECONDS_PER_ENTRY * self.later.entries + 2e-6)), 1)
        starts = range(0, slices, length)
        for done, start in enumerate(reversed(starts) if backwards else starts):
            progress.report(activity, done / len(starts))
            yield start, min(start + length, slices)

    def smooth(self, weights: Floats, is_first: Flags, progress: Progress) -> tuple[Floats, Floats, Floats]:
        """The filtered beliefs, the smoothed ones, and ln P(each slice's findings | those before)."""
        arguments, filtered, logs = self._filter(weights, is_first, (LINEAR, LOGS), progress)
        smoothed, ratio = np.empty_like(weights), np.empty(self.interface)
        for start, end in self._stretches(len(weights), "Smoothing", progress, backwards=True):
            kernels.backwards(start, end, *arguments, smoothed, ratio)
        return filtered, smoothed if arguments[5] == LINEAR else np.exp(smoothed, out=smoothed), logs

    def decode(self, weights: Floats, progress: Progress) -> tuple[Flags, float]:
        """Which states make up the most probable sequence, and ln P(it and the findings)."""
        arguments, _, logs = self._filter(weights, np.arange(len(weights)) == 0, [MAXIMA], progress)
        first, later, _, own, neutral, _, messages = arguments
        for start, end in self._stretches(
            len(weights), "Tracing the sequence back", progress, backwards=True
        ):
            kernels.decode(start, end, first, later, own, neutral, messages)
        return own > -np.inf, math.fsum(logs)
