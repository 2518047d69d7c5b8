"""Likelihood weighting: approximate posteriors for any network, with their errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bnengine.arrays import Codes, Floats, Ints, ragged
from bnengine.errors import BNError
from bnengine.graph.triangulation import Scope
from bnengine.inference.draws import Draw, forward_draws
from bnengine.inference.flat import FlatNetwork
from bnengine.jit import kernel
from bnengine.progress import Progress
from bnengine.threads import in_parallel

_CELLS_AT_ONCE = 8_000_000
_MOST_AT_ONCE = 16_384


@dataclass(frozen=True)
class Estimate:
    """Marginals end to end, each entry with its standard error."""

    log_total: float
    log_total_error: float
    marginals: Floats
    errors: Floats
    effective_samples: float


def weighted_cases(
    draws: Sequence[Draw], nodes: int, count: int, random: np.random.Generator
) -> tuple[Codes, Floats]:
    codes, log_weights = np.zeros((nodes, count), np.int16), np.zeros(count)
    for draw in draws:
        draw(codes, log_weights, random)
    return codes, log_weights


def nothing_matched(samples: int) -> BNError:
    return BNError(
        f"None of {samples:,} simulated cases agreed with the evidence, so it is impossible or very rare. "
        "Take a finding back, or use more samples."
    )


def likelihood_weighting(
    flat: FlatNetwork,
    weights: Floats,
    marginals: Sequence[Scope],
    samples: int,
    seed: int,
    progress: Progress,
) -> Estimate:
    """O(samples × nodes) time, in batches of bounded memory. The result depends on the seed, not on the cores."""
    needed = flat.ancestors(
        [*flat.informed(weights), *(variable for scope in marginals for variable in scope)]
    )
    draws = forward_draws(flat, weights, [variable for variable in flat.order if variable in needed])
    layout = *ragged(marginals), np.array(flat.sizes, np.int64)
    length = sum(math.prod(flat.shape(scope)) for scope in marginals)
    step = min(_CELLS_AT_ONCE // len(flat), _MOST_AT_ONCE)

    def batch(start: int) -> tuple[float, Floats]:
        """Sums of weights and of their squares, per entry and then in all, relative to the largest weight."""
        progress.check()
        codes, log_weights = weighted_cases(
            draws, len(flat), min(step, samples - start), np.random.default_rng([seed, start])
        )
        peak, sums = float(log_weights.max()), np.zeros((length + 1, 2))
        if peak > -math.inf:
            shares = np.exp(log_weights - peak)
            _tally(*layout, codes, shares, sums)
            sums[-1] = shares.sum(), np.square(shares).sum()
        return peak, sums

    peak, sums = -math.inf, np.zeros((length + 1, 2))
    for first in range(0, samples, 8 * step):
        progress.report("Sampling", first / samples)
        for top, more in in_parallel(
            [partial(batch, start) for start in range(first, min(first + 8 * step, samples), step)]
        ):
            if top > -math.inf:
                highest = max(peak, top)
                sums = sums * np.exp(np.array([1, 2]) * (peak - highest)) + more * np.exp(
                    np.array([1, 2]) * (top - highest)
                )
                peak = highest
    if peak == -math.inf:
        raise nothing_matched(samples)
    (total, squares), (within, squares_within) = sums[-1].tolist(), sums[:-1].T
    shares, effective = np.minimum(within / total, 1), total**2 / squares
    variance = (squares_within * (1 - 2 * shares) + squares * shares**2) / total**2
    # That estimate is zero for a state never drawn, so it is held up by a smoothed binomial one.
    smoothed = (shares * effective + 1) / (effective + 2)
    errors = np.sqrt(np.maximum(variance, smoothed * (1 - smoothed) / (effective + 2)))
    log_error = math.sqrt(max(1 / effective - 1 / samples, 0))
    return Estimate(peak + math.log(total / samples), log_error, shares, errors, effective)


@kernel
def _tally(members: Ints, starts: Ints, sizes: Ints, codes: Codes, shares: Floats, sums: Floats) -> None:
    offset = 0
    for scope in range(len(starts) - 1):
        for case in range(len(shares)):
            entry = 0
            for place in range(starts[scope], starts[scope + 1]):
                variable = np.uint64(members[place])
                entry = entry * sizes[variable] + codes[variable, case]
            sums[np.uint64(offset + entry), 0] += shares[case]
            sums[np.uint64(offset + entry), 1] += shares[case] ** 2
        length = 1
        for place in range(starts[scope], starts[scope + 1]):
            length *= sizes[members[place]]
        offset += length
