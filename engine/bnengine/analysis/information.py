"""How much observing each node would tell about a target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Situation, Subject
from bnengine.arrays import Floats
from bnengine.data.levels import numeric_levels
from bnengine.model.evidence import Evidence
from bnengine.progress import Progress

_ROUNDING = 1e-13  # of a ratio that would be one if the two were independent


@dataclass(frozen=True)
class Informant:
    """`bits` is the mutual information with the target. Both shares are of what is in doubt now.

    The variance is of the target's numeric levels, or else summed over its states' indicators.
    """

    node: str
    bits: float
    entropy_share: float
    variance_reduction: float
    variance_share: float


def mutual_information(pairs: Floats, sizes: Sequence[int]) -> Floats:
    """In bits, between the rows and each block of columns. The blocks have these sizes, and each is a joint."""
    starts = np.cumsum([0, *sizes[:-1]])
    rows = np.add.reduceat(pairs, starts, axis=1).repeat(sizes, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log2(pairs / rows / pairs.sum(axis=0))
        terms = np.where((pairs > 0) & (np.abs(logs) > _ROUNDING), pairs * logs, 0)
    bits: Floats = np.maximum(np.add.reduceat(terms.sum(axis=0), starts), 0)
    return bits


def informants(
    subject: Subject, target: str, evidence: Evidence | None = None, progress: Progress | None = None
) -> list[Informant]:
    """Every other node that is still in doubt, the most informative first."""
    situation = Situation(subject, evidence, progress)
    network, flat = situation.network, situation.flat
    variable = flat.variable(target)
    posteriors = situation.posteriors(range(len(network)))
    others = [
        v for v in range(len(network)) if v != variable and np.count_nonzero(posteriors[flat.span(v)]) > 1
    ]
    if not others:
        return []
    pairs, sizes = situation.pairs([variable], others), flat.shape(tuple(others))
    belief, outcomes = posteriors[flat.span(variable)], pairs.sum(axis=0)
    entropy = float(mutual_information(np.diag(belief), [len(belief)])[0])
    shifts = np.where(outcomes > 0, pairs / np.where(outcomes > 0, outcomes, 1) - belief[:, None], 0)
    if levels := numeric_levels(network[target]):
        centred = np.array(levels) - belief @ levels
        variance, moves = float(belief @ centred**2), (centred @ shifts) ** 2
    else:
        variance, moves = float(belief @ (1 - belief)), (shifts**2).sum(axis=0)
    reductions = np.add.reduceat(outcomes * moves, np.cumsum([0, *sizes[:-1]])).tolist()
    found = [
        Informant(network.nodes[other].name, bits, bits / (entropy or 1), gain, gain / (variance or 1))
        for other, bits, reduction in zip(
            others, mutual_information(pairs, sizes).tolist(), reductions, strict=True
        )
        for gain in [reduction if bits else 0.0]
    ]
    return sorted(found, key=lambda informant: -informant.bits)
