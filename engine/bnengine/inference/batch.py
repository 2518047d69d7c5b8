"""Many rows of evidence in one call."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.graph.triangulation import Scope
from bnengine.inference.dense import SAFE_TOTAL
from bnengine.inference.exact import JunctionTreeMethod
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import Planner
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnengine.threads import CORES, in_parallel

_SECONDS_PER_TASK = 0.1
_ROWS_PER_SORT = 100_000
_LANES = 4  # fixed, so that sums are added in the same order on any machine


def answer_cases(
    method: JunctionTreeMethod,
    cases: Codes,
    marginals: Sequence[Scope],
    progress: Progress,
    repeats: Floats | None = None,
) -> tuple[Floats, Floats]:
    """ln P(case) for each row of states, in which -1 is a gap, and each row's marginals end to end.

    With `repeats`, the marginals are summed over the rows, that many times each, into one row.
    An impossible case has -inf and zeros.
    """
    flat = method.flat
    width = sum(math.prod(flat.shape(scope)) for scope in marginals)
    outputs, log_totals = np.zeros((len(cases) if repeats is None else 1, width)), np.full(len(cases), np.nan)
    if tree := method.compile(marginals):
        wanted = range(len(flat), len(flat) + len(marginals))

        def run(rows: slice) -> Floats:
            progress.check()
            target = outputs[rows] if repeats is None else np.zeros((1, width))
            tree.answer_cases(
                cases[rows],
                wanted,
                log_totals[:0] if repeats is None else repeats[rows],
                target,
                log_totals[rows],
            )
            return target

        step = max(min(int(_SECONDS_PER_TASK / (tree.seconds + 1e-6)), -(-len(cases) // _LANES)), 1)
        together = step * max(_LANES, CORES)
        for first in range(0, len(cases), together):
            if first:
                progress.report("Working through the cases", first / len(cases))
            for target in in_parallel(
                [
                    partial(run, slice(start, start + step))
                    for start in range(first, min(first + together, len(cases)), step)
                ]
            ):
                if repeats is not None:
                    outputs += target
        if sum(math.log(table[table > 0].min()) for table in flat.tables) > math.log(SAFE_TOTAL):
            log_totals[np.isnan(log_totals)] = -np.inf  # no possible case is that improbable
    remaining = np.flatnonzero(np.isnan(log_totals)).tolist()
    states = np.concatenate([np.arange(size) for size in flat.sizes])
    for done, row in enumerate(remaining):
        progress.report("Working through the cases", done / len(remaining))
        codes = np.pad(cases[row], (0, len(flat) - cases.shape[1]), constant_values=-1).repeat(flat.sizes)
        weights = ((codes < 0) | (codes == states)).astype(np.float64)
        log_totals[row], found = method.planner.plan(flat, weights, marginals).run(progress)
        if log_totals[row] > -np.inf:
            outputs[row if repeats is None else 0] += found * (1 if repeats is None else repeats[row])
    return log_totals, outputs


def distinct_cases(
    columns: Sequence[Codes], weights: Floats | None, progress: Progress
) -> tuple[Codes, Floats]:
    """Rows of states, and how many cases each stands for. Equal rows merge block by block, to hear a cancel."""
    cases, repeats = [], []
    for first in range(0, len(columns[0]), _ROWS_PER_SORT):
        progress.check()
        rows = slice(first, first + _ROWS_PER_SORT)
        block = np.maximum(np.stack([column[rows] for column in columns], axis=1), -1)
        distinct, places = np.unique(block.view(np.dtype((np.void, 2 * len(columns)))), return_inverse=True)
        cases.append(distinct.view(np.int16).reshape(-1, len(columns)))
        repeats.append(np.bincount(places.ravel(), None if weights is None else weights[rows]))
    return np.concatenate(cases), np.concatenate(repeats, dtype=np.float64)


def seconds_per_case(network: Network) -> float:
    """An estimate for `answer_cases`, the same on any machine; infinite if each case needs a plan of its own."""
    tree = JunctionTreeMethod(FlatNetwork(network), Planner()).compile()
    return tree.seconds if tree else math.inf


def expected_counts(
    network: Network, planner: Planner, cases: Codes, repeats: Floats, progress: Progress
) -> tuple[Floats, list[Floats]]:
    """Each case's log-likelihood, and each table's expected counts: the E step of EM."""
    flat = FlatNetwork(network)
    log_totals, (counts,) = answer_cases(
        JunctionTreeMethod(flat, planner), cases, flat.families, progress.part(), repeats
    )
    parts = np.split(counts, np.cumsum([table.size for table in flat.tables])[:-1])
    return log_totals, [part.reshape(table.shape) for part, table in zip(parts, flat.tables, strict=True)]
