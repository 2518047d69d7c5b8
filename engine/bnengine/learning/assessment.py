"""How well predictions matched the truth, as small values that a project can keep."""

from dataclasses import dataclass

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.errors import counted, quoted
from bnengine.learning.settings import RULES

Curve = tuple[tuple[float, float], ...]

_CALIBRATION_BINS, _ROC_POINTS = 10, 100
_LEAST_PROBABILITY = 1e-15  # keeps the log loss finite


@dataclass(frozen=True)
class Assessment:
    """`confusion` is indexed [true][predicted]. The rest that are tuples have one entry per state, against all others.

    A ROC point is (false, true) positive rates; a calibration point is (mean prediction, share that were so).
    """

    title: str
    confusion: tuple[tuple[float, ...], ...]
    log_loss: float
    brier: float
    areas: tuple[float | None, ...]
    rocs: tuple[Curve, ...]
    calibrations: tuple[Curve, ...]

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / np.sum(self.confusion))

    @property
    def auc(self) -> float | None:
        """The mean over the states."""
        areas = [area for area in self.areas if area is not None]
        return sum(areas) / len(areas) if areas else None


@dataclass(frozen=True)
class Validation:
    """The last assessment is the baseline, which always answers with the training rows' shares."""

    target: str
    states: tuple[str, ...]
    rows: int
    folds: int
    hold_out: float
    rule: str
    seed: int
    assessments: tuple[Assessment, ...]
    notes: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        how = (
            f"holding out {self.hold_out:.0%} of"
            if self.hold_out
            else f"{self.folds}-fold cross-validation on"
        )
        return (
            f"Predicting {quoted(self.target)} as {RULES.get(self.rule, self.rule)}, by {how} "
            f"{counted(self.rows, 'row')}, seed {self.seed}. "
            "Whatever was learned came from the training rows alone."
        )


def assess(title: str, truth: Ints, predicted: Ints, probabilities: Floats, weights: Floats) -> Assessment:
    size = probabilities.shape[1]
    actual = truth[:, None] == np.arange(size)
    confusion = np.bincount(truth * size + predicted, weights, size * size).reshape(size, size)
    rocs = [_roc(probabilities[:, k], actual[:, k], weights) for k in range(size)]
    return Assessment(
        title,
        tuple(map(tuple, confusion.tolist())),
        float(np.average(-np.log(np.maximum(probabilities[actual], _LEAST_PROBABILITY)), weights=weights)),
        float(np.average(((probabilities - actual) ** 2).sum(axis=1), weights=weights)),
        tuple(area for area, _ in rocs),
        tuple(curve for _, curve in rocs),
        tuple(_calibration(probabilities[:, k], actual[:, k], weights) for k in range(size)),
    )


def _curve(xs: Floats, ys: Floats) -> Curve:
    return tuple(zip(xs.round(4).tolist(), ys.round(4).tolist(), strict=True))


def _roc(scores: Floats, actual: np.ndarray, weights: Floats) -> tuple[float | None, Curve]:
    """The area uses every threshold, with ties as a slope. The curve is then thinned."""
    _, ranks = np.unique(-scores.round(12), return_inverse=True)
    false, true = (np.append(0, np.bincount(ranks, weights * side).cumsum()) for side in (~actual, actual))
    if not false[-1] or not true[-1]:
        return None, ()
    false, true = false / false[-1], true / true[-1]
    _, kept = np.unique(((false + true) * _ROC_POINTS / 2).astype(int), return_index=True)
    return float(np.trapezoid(true, false)), _curve(false[kept], true[kept])


def _calibration(scores: Floats, actual: np.ndarray, weights: Floats) -> Curve:
    bins = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    cases, said, seen = (np.bincount(bins, weights * each) for each in (1, scores, actual))
    shown = (cases > 0) & (cases >= min(10, cases.sum() / 50))  # a share of a few cases is only noise
    return _curve(said[shown] / cases[shown], seen[shown] / cases[shown])
