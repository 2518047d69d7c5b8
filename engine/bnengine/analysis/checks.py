"""Whether a model answers its saved cases as expected, and the smallest change that would make it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Hypothesis, Situation, Subject, engine_of
from bnengine.analysis.slopes import Parameter, Slopes
from bnengine.arrays import Floats
from bnengine.edits.cells import with_number
from bnengine.errors import ImpossibleEvidenceError
from bnengine.inference.engine import Inference
from bnengine.model.evidence import Case, Claim, Expectation, by_name
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.progress import Progress

_TIE = 1e-12


@dataclass(frozen=True)
class Verdict:
    """`probability` is NaN if the case is impossible. `leader` is the likeliest rival for first place."""

    expectation: Expectation
    met: bool
    probability: float
    leader: Hypothesis | None = None
    leading_probability: float = 0.0


@dataclass(frozen=True)
class Remedy:
    """Moving the parameter from `value` to `wanted` meets an expectation, and breaks this many that are now met."""

    parameter: Parameter
    value: float
    wanted: float
    breaks: int


def _contenders(network: Network, expected: Expectation) -> list[Hypothesis]:
    """The state that something is expected of, and then its rivals."""
    node = network.by_id[expected.node]
    own, rivals = (node, expected.state), [(node, state) for state in range(len(node.states))]
    if expected.state in fault_states(node):
        rivals = [(other, state) for other in network for state in fault_states(other)]
    others = [
        each
        for each in rivals
        if expected.claim is Claim.FIRST and (each[0].id, each[1]) != (node.id, own[1])
    ]
    return [Hypothesis(member.name, member.states[state]) for member, state in (own, *others)]


def check_cases(
    subject: Subject, cases: Sequence[Case], progress: Progress | None = None
) -> list[list[Verdict]]:
    """For each case, a verdict on each of its expectations. A tie for first place does not count as first."""
    engine = engine_of(subject)
    return [_check(engine, case, progress) if case.expectations else [] for case in cases]


def _check(engine: Inference, case: Case, progress: Progress | None) -> list[Verdict]:
    situation = Situation(engine, by_name(engine.network, case.findings), progress)
    fields = [_contenders(engine.network, expected) for expected in case.expectations]
    located = [list(map(situation.locate, field)) for field in fields]
    log_total, posteriors = situation.given(situation.weights, {v for field in located for v, _ in field})
    verdicts = []
    for expected, field, places in zip(case.expectations, fields, located, strict=True):
        own, *rivals = posteriors[[place for _, place in places]].tolist()
        leading, leader = max(zip(rivals, field[1:], strict=True), default=(0.0, None))
        bar = leading if expected.claim is Claim.FIRST else expected.bound
        met = own < bar * (1 - _TIE) if expected.claim is Claim.BELOW else own > bar * (1 + _TIE)
        possible = log_total > -math.inf
        verdicts.append(Verdict(expected, met and possible, own if possible else math.nan, leader, leading))
    return verdicts


def remedies(
    subject: Subject,
    cases: Sequence[Case],
    case: Case,
    expected: Expectation,
    count: int = 3,
    progress: Progress | None = None,
) -> list[Remedy]:
    """Single changes that meet the expectation, by the least change in log odds (Chan and Darwiche).

    A zero or a one is moved only if nothing else will do. Each is tried on all `cases` before it is offered.
    """
    engine = engine_of(subject)
    situation = Situation(engine, by_name(engine.network, case.findings), progress)
    asked = Case(case.name, case.findings, expectations=(expected,))
    (verdict,), *before = check_cases(engine, [asked, *cases], progress)
    if math.isnan(verdict.probability):
        raise ImpossibleEvidenceError("The findings of this case cannot all be true.")
    found: list[Remedy] = []
    for with_zeros in () if verdict.met else (False, True):
        for parameter, value, wanted in _candidates(situation, expected, with_zeros, 2 * count):
            changed = with_number(engine.network, *parameter, wanted)
            (verdict,), *after = check_cases(changed, [asked, *cases], progress)
            pairs = (pair for both in zip(before, after, strict=True) for pair in zip(*both, strict=True))
            if verdict.met:
                found.append(
                    Remedy(parameter, value, wanted, sum(old.met and not new.met for old, new in pairs))
                )
            if len(found) == count:
                break
        if found:
            break
    return found


def _candidates(
    situation: Situation, expected: Expectation, with_zeros: bool, count: int
) -> list[tuple[Parameter, float, float]]:
    """The expectation is a set of linear inequalities in any one parameter, so those that meet it are an interval."""
    contenders = list(map(situation.locate, _contenders(situation.network, expected)))
    slopes = Slopes(situation, [variable for variable, _ in contenders], with_zeros)
    values, (log_total, total_slopes) = slopes.values, slopes.of(situation.weights)

    def line(variable: int, place: int) -> Floats:
        """P(state, evidence) now and its slope, in units of P(evidence)."""
        log_joint, joint_slopes = slopes.of(situation.supposing(variable, place), log_total)
        return np.array([np.full(len(values), math.exp(log_joint - log_total)), joint_slopes])

    own, bound = line(*contenders[0]), expected.bound * np.array([np.ones(len(values)), total_slopes])
    margins = {
        Claim.FIRST: (own - line(*rival) for rival in contenders[1:]),
        Claim.ABOVE: iter([own - bound]),
        Claim.BELOW: iter([bound - own]),
    }[expected.claim]
    lowest, highest = np.zeros(len(values)), np.ones(len(values))
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        for margin, slope in margins:
            crossing = values - margin / slope
            lowest = np.where(slope > 0, np.maximum(lowest, crossing), lowest)
            highest = np.where(slope < 0, np.minimum(highest, crossing), highest)
            highest[(slope == 0) & (margin <= 0)] = 0
        nearest = values.clip(lowest, highest)
        distance = np.abs(nearest - values) if with_zeros else np.abs(_log_odds(nearest) - _log_odds(values))
    open_ones = np.flatnonzero(highest - lowest > 1e-9 * highest)
    return [
        (slopes.parameter(k), float(values[k]), _just_inside(lowest[k], highest[k], float(nearest[k])))
        for k in open_ones[np.argsort(distance[open_ones], kind="stable")][:count].tolist()
    ]


def _log_odds(values: Floats) -> Floats:
    return np.log(values) - np.log1p(-values)


def _just_inside(lowest: float, highest: float, edge: float) -> float:
    """The round number next to the `edge`, strictly between the two: three digits of it, or of what it lacks of one."""
    direction, room = 1 if edge - lowest < highest - edge else -1, min(edge, 1 - edge) or highest - lowest
    for digits in range(2 - math.floor(math.log10(room)), 330):
        step = 10.0**-digits
        rounded = round(
            round(edge, digits) + direction * step * (direction * (round(edge, digits) - edge) < step * 1e-6),
            digits,
        )
        if lowest < rounded < highest:
            return rounded
    return (lowest + highest) / 2
