"""Tables for a given graph."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.data.matching import coded_cases
from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.inference.batch import expected_counts
from bnengine.inference.planning import Planner
from bnengine.learning.counts import Counter
from bnengine.model.network import Network
from bnengine.model.table import ProbabilityTable, completed
from bnengine.progress import Progress


def fit(
    network: Network,
    table: DataTable,
    max_iterations: int = 50,
    tolerance: float = 1e-6,
    restarts: int = 1,
    *,
    smoothing: float = 1.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Network:
    """The network with tables estimated from the data, after adding `smoothing` to every count.

    With gaps, or nodes that have no column, this is EM: the best of `restarts` runs, each ending
    when an iteration improves its objective by less than `tolerance` of itself.
    """
    if not 0 <= smoothing < math.inf or max_iterations < 1 or restarts < 1:
        raise BNError("Smoothing must be zero or more, and there must be at least one iteration and one run.")
    progress = progress or Progress()
    progress.report("Fitting the tables")
    codes = coded_cases(network, table)
    counts = _counts(network, codes, table.weights)
    if codes.min() >= 0:
        return _estimated(network, counts, smoothing)
    distinct, places = np.unique(
        np.ascontiguousarray(codes.T).view(np.dtype((np.void, 2 * len(network)))), return_inverse=True
    )
    repeats = np.bincount(places.ravel(), table.weights)
    cases = distinct.view(np.int16).reshape(-1, len(network))
    random = np.random.default_rng(seed)
    runs = []
    for run in range(restarts):
        # A family that was never seen whole starts at random, since a uniform start is a fixed point.
        start = [
            count + 1 if run == 0 and count.any() else random.gamma(1, size=count.shape) for count in counts
        ]
        first = _estimated(network, start, 0)
        runs.append(
            _em(first, cases, repeats.astype(np.float64), smoothing, max_iterations, tolerance, progress)
        )
    return max(runs, key=lambda run: run[0])[1]


def _counts(network: Network, codes: Codes, weights: Floats | None) -> list[Floats]:
    """Each family's counts over the cases in which all of it is seen."""
    counts = []
    for node in network:
        family = codes[[network.position[member] for member in (*node.parents, node.id)]]
        seen = slice(None) if family.min() >= 0 else family.min(axis=0) >= 0
        counter = Counter(
            np.ascontiguousarray(family[:, seen]),
            node.table.shape,
            weights if weights is None else weights[seen],
        )
        counts.append(counter.table(range(len(family))))
    return counts


def _estimated(network: Network, counts: Sequence[Floats], smoothing: float) -> Network:
    return network.with_nodes(
        replace(node, definition=ProbabilityTable.of(completed(count + smoothing)))
        for node, count in zip(network, counts, strict=True)
    )


def _em(
    network: Network,
    cases: Codes,
    repeats: Floats,
    smoothing: float,
    max_iterations: int,
    tolerance: float,
    progress: Progress,
) -> tuple[float, Network]:
    """Expectation-maximisation. The objective is the log-likelihood plus the smoothing's log-prior."""
    previous = objective = -math.inf
    planner = Planner()
    for iteration in range(max_iterations):
        progress.report(f"Fitting the tables around the gaps: round {iteration + 1}")
        objective, counts = expected_counts(network, planner, cases, repeats, progress)
        if smoothing:
            objective += smoothing * sum(float(np.log(node.table.probabilities).sum()) for node in network)
        network = _estimated(network, counts, smoothing)
        if objective - previous < tolerance * abs(objective) or progress.stopped:
            break
        previous = objective
    return objective, network
