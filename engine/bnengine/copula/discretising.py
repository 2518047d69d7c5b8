"""A continuous network as a discrete one."""

import math
from dataclasses import replace

import numpy as np

from bnengine.arrays import Floats
from bnengine.copula.local import conditional
from bnengine.copula.marginals import scale_of
from bnengine.copula.posterior import Posterior
from bnengine.data.discretisation import state_names
from bnengine.errors import BNError
from bnengine.limits import MAX_BINS, check_table_size
from bnengine.model.continuous import Bernstein
from bnengine.model.intervals import Intervals
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable
from bnengine.progress import Progress

USUAL_BINS = 5
_CASES, _CASE_CELLS = 40_000, 30_000_000
_ROOMY_TABLE = 200_000


def discretise(
    network: Network, bins: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Network:
    """Each node is cut into about equally likely intervals, and its table is its copula averaged over them.

    An arc that a copula makes no use of is dropped.
    Without `bins` there are five, or fewer if a table would otherwise grow unwieldy.
    """
    progress, posterior = progress or Progress(), Posterior(network, None)
    used = {
        node.id: np.delete(node.parents, node.continuous.idle_parents).astype(int).tolist()
        for node in network
    }
    widest = max(network, key=lambda node: len(used[node.id]))
    if bins is None:
        bins = max(min(int(_ROOMY_TABLE ** (1 / (len(used[widest.id]) + 1))), USUAL_BINS), 2)
    if not 2 <= bins <= MAX_BINS:
        raise BNError(f"A node can be cut into 2 to {MAX_BINS} states.")
    check_table_size(widest.label, [bins] * (len(used[widest.id]) + 1))
    progress.report("Simulating cases")
    drawn, _ = posterior.draw(min(_CASES, _CASE_CELLS // len(network)), np.random.default_rng(seed))
    cuts = {node.id: _Cut(node, scores, bins) for node, scores in zip(network, drawn, strict=True)}
    nodes = []
    for done, node in enumerate(network):
        progress.report("Making the tables", done / len(network))
        own, parents = cuts[node.id], [cuts[parent] for parent in used[node.id]]
        nodes.append(
            replace(
                node,
                states=tuple(state_names(own.edges[1:-1])),
                parents=tuple(used[node.id]),
                definition=_table(node, own, parents),
                intervals=Intervals(own.edges, right_closed=True),
                levels=tuple(own.means(scale_of(node.continuous.marginal).values(own.scores)).tolist()),
            )
        )
    return replace(network, nodes=tuple(nodes))


class _Cut:
    """A node's simulated scores, in intervals. A value that many cases share may leave fewer of them."""

    def __init__(self, node: Node, scores: Floats, bins: int) -> None:
        scale, self.scores = scale_of(node.continuous.marginal), scores
        low, *inner, high = scale.values(np.quantile(scores, np.linspace(0, 1, bins + 1))).tolist()
        cuts = sorted({cut for cut in inner if cut < high}) or [(low + high) / 2]
        exact = np.array([low, *cuts, high])
        steps = np.minimum(np.diff(exact, prepend=-np.inf), np.diff(exact, append=np.inf)) / 20
        self.edges = tuple(
            round(edge, -math.floor(math.log10(step)))
            if step and len({*scale.bounds(edge, edge)}) == 1
            else edge
            for edge, step in zip(exact.tolist(), steps, strict=True)
        )
        self.borders = np.array([scale.bounds(edge, edge)[1] for edge in self.edges[1:-1]])
        self.states, self.size = self.borders.searchsorted(scores), len(cuts) + 1

    def means(self, values: Floats) -> Floats:
        return np.bincount(self.states, values, self.size) / np.bincount(
            self.states, minlength=self.size
        ).clip(1)


def _table(node: Node, own: _Cut, parents: list[_Cut]) -> ProbabilityTable:
    """Each combination has one more case in its middle, in case the simulation missed it."""
    sizes, copula = [parent.size for parent in parents], node.continuous.copula
    if isinstance(copula, Bernstein):
        copula = Bernstein(copula.masses.squeeze(tuple(node.continuous.idle_parents)))
    rows = np.arange(math.prod(sizes))
    cases, given = np.zeros(1, np.int64), np.zeros((0, 1))
    if parents:
        cases = np.append(np.ravel_multi_index([parent.states for parent in parents], sizes), rows)
        every = zip(parents, np.unravel_index(rows, sizes), strict=True)
        given = np.array(
            [np.append(parent.scores, parent.means(parent.scores)[states]) for parent, states in every]
        )
    law = conditional(copula, given)
    below = [np.bincount(cases, law.cdf(border)) / np.bincount(cases) for border in own.borders]
    return ProbabilityTable.of(
        np.diff(np.transpose(below), prepend=0, append=1).clip(0, 1).reshape(*sizes, own.size)
    )
