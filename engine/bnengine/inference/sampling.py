"""Simulated cases."""

import math

import numpy as np

from bnengine.arrays import Codes, Floats, frozen
from bnengine.data.choices import Binning
from bnengine.data.discretisation import binned
from bnengine.data.table import EMPTY, Column, DataTable
from bnengine.errors import BNError, TooLargeError
from bnengine.inference.draws import Draw, forward_draws
from bnengine.inference.elimination import eliminate
from bnengine.inference.engine import Inference
from bnengine.inference.factors import normalised, product
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.restriction import Restriction
from bnengine.inference.weighting import nothing_matched, weighted_cases
from bnengine.limits import check_data_size
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network
from bnengine.progress import Progress

_POOL_CELLS = 100_000_000


def sample(
    network: Network,
    rows: int,
    evidence: Evidence | None = None,
    *,
    gaps: float = 0.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> DataTable:
    """Independent cases from the distribution given the evidence, with a share `gaps` of cells left empty.

    The evidence's ancestors are drawn backwards through their elimination, and all other nodes forwards
    from their parents. If that elimination is too large, `notes` says what was done instead.
    """
    if rows < 1 or not 0 <= gaps < 1 or not len(network):
        raise BNError("Simulating needs a node, at least one case, and a share of gaps from 0 to below 1.")
    progress, random = progress or Progress(), np.random.default_rng(seed)
    if network.is_continuous:
        return _measured_cases(network, rows, evidence, gaps, seed, progress)
    whole = Inference(network)
    network, engine = whole.network, whole.under(evidence, progress)
    flat = engine.exact.flat
    check_data_size(rows, len(network), len(flat) - len(network))
    weights, _ = flat.weights(evidence)
    core = flat.ancestors(flat.informed(weights))
    codes, notes = np.zeros((len(flat), rows), np.int16), []
    if core:
        engine.check_possible(evidence, progress)
        try:
            _draw_given_evidence(Restriction(flat, weights), sorted(core), codes, random, progress)
        except TooLargeError:
            notes.append(_resample(flat, weights, core, codes, random))
    for done, draw in enumerate(forward_draws(flat, weights, [v for v in flat.order if v not in core])):
        progress.report("Simulating cases", done / len(flat))
        draw(codes, weights[:0], random)
    codes = codes[: len(network)].copy() if len(flat) > len(network) else codes
    for column in codes if gaps else ():
        column[random.random(rows) < gaps] = EMPTY
    columns = tuple(
        Column(node.name, node.states, frozen(row))
        for node, row in zip(network, codes, strict=True)
        if not node.is_utility
    )
    return DataTable(columns, notes=tuple(notes))


def _measured_cases(
    network: Network, rows: int, evidence: Evidence | None, gaps: float, seed: int, progress: Progress
) -> DataTable:
    from bnengine.copula.inference import draw_values  # scipy is slow to load

    check_data_size(rows, len(network), 4 * len(network))
    values, notes = draw_values(network, rows, evidence, seed, progress)
    random, columns = np.random.default_rng([seed, rows, 1]), []
    for node, numbers in zip(network, values, strict=True):
        numbers[random.random(rows) < gaps] = np.nan
        columns.append(
            binned(
                Column(node.name, (), np.zeros(rows, np.int16) + EMPTY, numbers=frozen(numbers)), Binning()
            )
        )
    return DataTable(tuple(columns), notes=tuple(notes))


def _draw_given_evidence(
    restriction: Restriction, core: list[int], codes: Codes, random: np.random.Generator, progress: Progress
) -> None:
    for variable, factors in reversed(eliminate(restriction, core, progress).factors.items()):
        progress.report("Simulating cases given the evidence")
        joined = product(factors)
        family = (*(other for other in joined.scope if other != variable), variable)
        Draw(family, normalised(joined.over(family)))(codes, np.zeros(0), random)
    for variable in core:
        codes[variable] = restriction.states(variable)[codes[variable]]


def _resample(
    flat: FlatNetwork, weights: Floats, core: set[int], codes: Codes, random: np.random.Generator
) -> str:
    """Sampling and importance resampling. Returns the note that says so."""
    pool = min(max(20 * codes.shape[1], 100_000), _POOL_CELLS // len(flat))
    drawn, log_weights = weighted_cases(
        forward_draws(flat, weights, [v for v in flat.order if v in core]), len(flat), pool, random
    )
    if log_weights.max() == -math.inf:
        raise nothing_matched(pool)
    shares = normalised(log_weights)
    picks = random.choice(pool, codes.shape[1], p=shares)
    for variable in core:
        codes[variable] = drawn[variable, picks]
    return (
        "These cases are approximate. The network is too large to draw them exactly under this evidence, so they were "
        f"resampled from {pool:,} weighted cases, worth about {1 / np.square(shares).sum():,.0f} independent ones."
    )
