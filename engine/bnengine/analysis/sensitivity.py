"""Which numbers a posterior depends on: an exact tornado over all of them, from two propagations."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Hypothesis, Situation, Subject
from bnengine.analysis.slopes import Parameter, Slopes
from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Evidence
from bnengine.progress import Progress

SPREADS: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "odds": lambda x: (x / (2 - x), 2 * x / (1 + x)),
    "points": lambda x: (np.maximum(x - 0.1, 0), np.minimum(x + 0.1, 1)),
    "whole": lambda x: (np.zeros_like(x), np.ones_like(x)),
}
"""How far each number is moved: from half to twice its odds, by ten percentage points, or from 0 to 1."""

_ROUNDING = 1e-11


def _posterior(
    now: float, joint_slope: Floats | float, total_slope: Floats | float, change: Floats
) -> Floats:
    """Where the change leaves the evidence impossible, the posterior is the same all the way there."""
    total = 1 + total_slope * change
    result: Floats = np.divide(
        now + joint_slope * change, total, out=np.full_like(total, now), where=total > 1e-12
    )
    return result.clip(0, 1)


@dataclass(frozen=True)
class Swing:
    """As the parameter goes from `low` to `high`, the posterior goes from `at_low` to `at_high`."""

    parameter: Parameter
    value: float
    low: float
    high: float
    at_low: float
    at_high: float
    probability: float
    joint_slope: float
    total_slope: float

    @property
    def derivative(self) -> float:
        return self.joint_slope - self.probability * self.total_slope

    def curve(self, values: Floats) -> Floats:
        """The posterior if the parameter had each of these values."""
        return _posterior(
            self.probability, self.joint_slope, self.total_slope, np.asarray(values) - self.value
        )


@dataclass(frozen=True)
class Tornado:
    """The widest `swings`, first, among the `moving` parameters that have any."""

    hypothesis: Hypothesis
    probability: float
    swings: list[Swing]
    moving: int


def tornado(
    subject: Subject,
    node: str,
    state: str,
    evidence: Evidence | None = None,
    spread: str = "odds",
    count: int | None = None,
    progress: Progress | None = None,
) -> Tornado:
    """Each parameter moves alone, with the rest of its row in proportion. `count` limits the swings listed."""
    if spread not in SPREADS:
        raise BNError(f"There is no spread {quoted(spread)}. Choose from: {', '.join(SPREADS)}.")
    situation = Situation(subject, evidence, progress)
    variable, place = situation.locate((node, state))
    now = float(situation.posteriors([variable])[place])
    slopes = Slopes(situation, [variable], with_zeros=spread != "odds")
    log_total, total_slopes = slopes.of(situation.weights)
    _, joint_slopes = slopes.of(situation.supposing(variable, place), log_total)
    ends = SPREADS[spread](slopes.values)
    reached = [_posterior(now, joint_slopes, total_slopes, end - slopes.values) for end in ends]
    widths = np.abs(reached[1] - reached[0])
    moving = np.flatnonzero(widths > np.maximum(_ROUNDING * np.maximum(*reached), 1e-60))
    chosen = moving[np.argsort(-widths[moving], kind="stable")][:count]
    figures = np.array(
        [slopes.values, *ends, *reached, np.full(len(widths), now), joint_slopes, total_slopes]
    )
    swings = [
        Swing(slopes.parameter(number), *row)
        for number, row in zip(chosen.tolist(), figures[:, chosen].T.tolist(), strict=True)
    ]
    return Tornado(Hypothesis(node, state), now, swings, len(moving))
