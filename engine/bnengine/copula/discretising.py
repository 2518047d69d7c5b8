"""A continuous network as a discrete one."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from bnengine.arrays import Floats
from bnengine.copula.local import conditional
from bnengine.copula.marginals import scale_of
from bnengine.copula.posterior import Posterior
from bnengine.data.discretisation import state_names
from bnengine.errors import BNError
from bnengine.limits import MAX_BINS, check_table_size
from bnengine.model.intervals import Intervals
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable
from bnengine.progress import Progress

USUAL_BINS = 5
_CASES, _CASE_CELLS = 100_000, 30_000_000
_ROOMY_TABLE = 200_000


def discretise(
    network: Network, bins: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Network:
    """Each node is cut into about equally likely intervals, and its table is its copula averaged over them.

    Without `bins` there are five, or fewer if a table would otherwise grow unwieldy.
    """
    progress, posterior = progress or Progress(), Posterior(network, None)
    widest = max(network, key=lambda node: len(node.parents))
    if bins is None:
        bins = max(min(int(_ROOMY_TABLE ** (1 / (len(widest.parents) + 1))), USUAL_BINS), 2)
    if not 2 <= bins <= MAX_BINS:
        raise BNError(f"A node can be cut into 2 to {MAX_BINS} states.")
    check_table_size(widest.label, [bins] * (len(widest.parents) + 1))
    progress.report("Simulating cases")
    drawn, _ = posterior.draw(min(_CASES, _CASE_CELLS // len(network)), np.random.default_rng(seed))
    scores = dict(zip(network.by_id, drawn, strict=True))
    cuts = {node.id: _cuts(node, scores[node.id], bins) for node in network}
    borders = {node.id: scale_of(node.continuous.marginal).scores(cuts[node.id][1:-1]) for node in network}
    states = {node: border.searchsorted(scores[node]) for node, border in borders.items()}
    middles, nodes = ndtri((np.arange(bins) + 0.5) / bins), []
    for done, node in enumerate(network):
        progress.report("Making the tables", done / len(network))
        rows = bins ** len(node.parents)
        # One more case in the middle of each combination, for those that the simulation missed.
        every = np.indices((bins,) * len(node.parents)).reshape(len(node.parents), rows)
        parents = np.array([scores[k] for k in node.parents]).reshape(-1, drawn.shape[1])
        own = conditional(node.continuous.copula, np.hstack([parents, middles[every]]))
        met = sum(
            (states[k] * bins**power for power, k in enumerate(node.parents[::-1])), 0 * states[node.id]
        )
        cases = np.append(met, np.arange(rows))
        below = [np.bincount(cases, own.cdf(border)) / np.bincount(cases) for border in borders[node.id]]
        table = np.diff(np.transpose(below), prepend=0, append=1).clip(0, 1)
        values = scale_of(node.continuous.marginal).values(scores[node.id])
        means = np.bincount(states[node.id], values, bins) / np.bincount(states[node.id], minlength=bins)
        nodes.append(
            replace(
                node,
                states=tuple(state_names(cuts[node.id][1:-1].tolist())),
                definition=ProbabilityTable.of(table.reshape((bins,) * (len(node.parents) + 1))),
                intervals=Intervals(tuple(cuts[node.id].tolist()), right_closed=True),
                levels=tuple(means.tolist()),
            )
        )
    return replace(network, nodes=tuple(nodes))


def _cuts(node: Node, scores: Floats, bins: int) -> Floats:
    """Both ends and the cuts between, rounded to a twentieth of the narrowest interval or finer."""
    exact = scale_of(node.continuous.marginal).values(np.quantile(scores, np.linspace(0, 1, bins + 1)))
    steps = np.minimum(np.diff(exact, prepend=-np.inf), np.diff(exact, append=np.inf)) / 20
    return np.array(
        [round(cut, -math.floor(math.log10(step))) for cut, step in zip(exact.tolist(), steps, strict=True)]
    )
