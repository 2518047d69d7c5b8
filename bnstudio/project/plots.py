"""The charts of the analyses, for the window and the report alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bnengine.arrays import Floats
from bnengine.copula.distribution import Axis
from bnengine.errors import quoted
from bnengine.learning.assessment import Validation
from bnstudio.project.drawing.charts import Chart, Series, axis_round

if TYPE_CHECKING:
    from bnengine.analysis.sensitivity import Swing

_UNIT = Axis(-0.02, 1.02)
_POINTS = 200

Points = Sequence[tuple[float, float]]


def _columns(points: Points) -> tuple[Floats, Floats]:
    xs, ys = np.reshape(points, (-1, 2)).T
    return xs, ys


def validation_charts(validation: Validation, state: int) -> tuple[Chart, Chart]:
    """The ROC curves, and the calibration."""
    tried, name = list(enumerate(validation.assessments[:-1])), quoted(validation.states[state])
    diagonal = Series("", np.array([0.0, 1]), np.array([0.0, 1]), "outline", width=1)
    rocs = (Series(each.title, *_columns(each.rocs[state]), k) for k, each in tried)
    calibrations = (Series(each.title, *_columns(each.calibrations[state]), k, "both") for k, each in tried)
    return (
        Chart(f"False positive rate for {name}", "True positive rate", _UNIT, _UNIT, (diagonal, *rocs)),
        Chart(f"Predicted probability of {name}", "Observed share", _UNIT, _UNIT, (diagonal, *calibrations)),
    )


def em_chart(runs: Sequence[Points]) -> Chart:
    series = tuple(Series(f"Run {k + 1}", *_columns(points), k) for k, points in enumerate(runs))
    xs, ys = _columns([point for points in runs for point in points])
    return Chart("Round of EM", "Log-likelihood", axis_round(xs), axis_round(ys), series, counts=True)


def swing_chart(swing: "Swing") -> Chart:
    """The belief as a function of one number, with the stretch that the tornado covers in bold."""
    # On the whole scale, nothing could be seen near a number that is close to one of its ends.
    whole = np.linspace(max(1 - 10 * (1 - swing.low), 0), min(10 * swing.high, 1), _POINTS)
    moved = np.linspace(swing.low, swing.high, _POINTS)
    whole = np.union1d(whole, moved)
    series = (
        Series("Belief", whole, swing.curve(whole), "muted", width=1.2),
        Series("", moved, swing.curve(moved), width=3),
        Series("", np.array([swing.value]), np.array([swing.probability]), "text", "dots", 4),
    )
    return Chart("This number", "Belief", axis_round(whole), axis_round(series[0].ys, 0.08), series)


def course_chart(beliefs: Floats, names: Sequence[str], marked: int) -> Chart:
    """A curve for each column against the slice, with a line at one slice. One curve alone fills the chart."""
    slices = np.arange(len(beliefs), dtype=np.float64)
    y = axis_round(beliefs, 0.06) if np.ptp(beliefs) and len(names) == 1 else Axis(-0.04, 1.04)
    mark = Series("", np.full(2, float(marked)), np.array([y.low, y.high]), "outline")
    curves = (
        Series(
            name, slices, values, k, "both" if len(slices) <= 60 else "line", 2 if len(slices) <= 500 else 1
        )
        for k, (name, values) in enumerate(zip(names, beliefs.T, strict=True))
    )
    return Chart(
        "Slice", "Probability", axis_round(np.append(slices, 1), 0.03), y, (mark, *curves), counts=True
    )
