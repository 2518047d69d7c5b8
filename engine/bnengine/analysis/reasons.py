"""Why a posterior is what it is: each finding's weight of evidence, and whether the findings conflict."""

import math
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Hypothesis, Situation, Subject
from bnengine.arrays import Floats
from bnengine.model.evidence import Evidence
from bnengine.progress import Progress

_CONFLICT_OF_ALL, _CONFLICT_OF_ONE = math.log(2), math.log(10)


@dataclass(frozen=True)
class Reason:
    """`weight` is ln of the factor by which the finding multiplies the odds, given all the other findings.

    `weight_alone` is the same given none of them. Either is infinite if the finding settles the matter.
    `surprise` is ln P(finding) - ln P(finding | the others).
    """

    node: str
    weight: float
    weight_alone: float
    probability_without: float
    surprise: float


@dataclass(frozen=True)
class Reasons:
    """`conflict` is Jensen's measure, ln of the product of the findings' probabilities over their joint one."""

    hypothesis: Hypothesis
    prior: float
    probability: float
    findings: list[Reason]
    conflict: float

    @property
    def odd_one_out(self) -> Reason | None:
        """The finding that fits the others worst, if the findings conflict."""
        worst = max(self.findings, key=lambda reason: reason.surprise, default=None)
        return (
            worst
            if worst and (self.conflict > _CONFLICT_OF_ALL or worst.surprise > _CONFLICT_OF_ONE)
            else None
        )


def _gain(after: float, before: float) -> float:
    return 0.0 if after == before or abs(after - before) < 1e-12 else after - before


def reasons(
    subject: Subject,
    node: str,
    state: str,
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> Reasons:
    """The weightiest finding comes first. It takes two propagations for each."""
    situation = Situation(subject, evidence, progress)
    flat, (variable, place) = situation.flat, situation.locate((node, state))
    others = [k for k in situation.places([variable]).tolist() if k != place]

    def ask(weights: Floats) -> tuple[float, float, float]:
        """ln P(findings), the posterior, and its log odds."""
        log_total, posteriors = situation.given(weights, [variable])
        situation.check(log_total)
        with np.errstate(divide="ignore"):
            return (
                log_total,
                float(posteriors[place]),
                float(np.log(posteriors[place]) - np.log(posteriors[others].sum())),
            )

    log_all, probability, odds = ask(situation.weights)
    _, prior, prior_odds = ask(flat.no_evidence)
    found, conflict = [], -log_all
    for done, informed in enumerate(situation.informed):
        situation.progress.report("Weighing the findings", done / len(situation.informed))
        span, rest, alone = flat.span(informed), situation.weights.copy(), flat.no_evidence.copy()
        rest[span], alone[span] = 1, situation.weights[span]
        (log_rest, without, odds_without), (log_alone, _, odds_alone) = ask(rest), ask(alone)
        conflict += log_alone
        weights = _gain(odds, odds_without), _gain(odds_alone, prior_odds)
        found.append(
            Reason(situation.network.nodes[informed].name, *weights, without, log_alone + log_rest - log_all)
        )
    found.sort(key=lambda reason: (-abs(reason.weight), -abs(reason.weight_alone)))
    return Reasons(Hypothesis(node, state), prior, probability, found, conflict)
