"""Marginals: from values to normal scores and back, and from data to a marginal."""

import math
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from scipy.special import ndtr, ndtri, ndtri_exp

from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.limits import MAX_KNOTS
from bnengine.model.continuous import MARGINALS, Marginal

_SCIPY_NAMES = {
    "normal": "norm",
    "lognormal": "lognorm",
    "weibull": "weibull_min",
    "exponential": "expon",
    "gumbel": "gumbel_r",
}
_POSITIVE = ("lognormal", "gamma", "weibull", "beta")
_MOST_CENTRES, _MOST_FITTED = 2000, 20_000
_TAIL_SPAN = 0.6  # in normal scores: the stretch of knots whose slope goes on beyond the data
_NO_SHIFT = -1.0


def log_normal_density(scores: Floats) -> Floats:
    return -0.5 * (np.square(scores) + math.log(2 * math.pi))


class Scale(Protocol):
    """A value that cannot occur has an infinite score."""

    def scores(self, values: Floats) -> Floats: ...

    def values(self, scores: Floats) -> Floats: ...

    def log_density(self, values: Floats) -> Floats: ...


class _Knots:
    """The score is linear between knots, so that the density integrates to one and the inverse is exact."""

    def __init__(self, numbers: tuple[float, ...]) -> None:
        self._shift, (self._places, self._scores) = numbers[0], np.reshape(numbers[1:], (2, -1))
        ends = self._scores[[0, -1]]
        inner = np.clip(ends + np.array([_TAIL_SPAN, -_TAIL_SPAN]), *ends)
        tails = (ends - inner) / (self._places[[0, -1]] - np.interp(inner, self._scores, self._places))
        self._slopes = np.concatenate([tails[:1], np.diff(self._scores) / np.diff(self._places), tails[1:]])

    def _placed(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return values if self._shift < 0 else np.log(np.maximum(values + self._shift, 0))

    def scores(self, values: Floats) -> Floats:
        places = self._placed(values)
        beyond = places - np.clip(places, self._places[0], self._places[-1])
        result = np.interp(places, self._places, self._scores)
        return result + beyond * np.where(beyond < 0, self._slopes[0], self._slopes[-1])

    def values(self, scores: Floats) -> Floats:
        beyond = scores - np.clip(scores, self._scores[0], self._scores[-1])
        places = np.interp(scores, self._scores, self._places)
        places = places + beyond / np.where(beyond < 0, self._slopes[0], self._slopes[-1])
        return places if self._shift < 0 else np.exp(np.minimum(places, 300)) - self._shift

    def log_density(self, values: Floats) -> Floats:
        places = self._placed(values)
        logs = log_normal_density(self.scores(values))
        logs = logs + np.log(self._slopes[self._places.searchsorted(places)])
        return logs if self._shift < 0 else logs - np.where(np.isinf(places), 0, places)


class _Family:
    def __init__(self, marginal: Marginal) -> None:
        self._law = _family(marginal.kind)(*marginal.numbers)

    def scores(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            below, above = self._law.logcdf(values), self._law.logsf(values)
            return np.where(below < above, ndtri_exp(below), -ndtri_exp(above))

    def values(self, scores: Floats) -> Floats:
        tails, result, low = ndtr(-np.minimum(np.abs(scores), 37)), np.empty(np.shape(scores)), scores < 0
        result[low], result[~low] = self._law.ppf(tails[low]), self._law.isf(tails[~low])
        return result

    def log_density(self, values: Floats) -> Floats:
        return self._law.logpdf(values)


def _family(kind: str) -> Any:
    import scipy.stats  # slow to load, and the estimates do without it

    return getattr(scipy.stats, _SCIPY_NAMES.get(kind, kind))


@lru_cache(maxsize=4096)
def scale_of(marginal: Marginal) -> Scale:
    return _Knots(marginal.numbers) if marginal.is_estimate else _Family(marginal)


def fit_marginal(name: str, numbers: Floats, kind: str) -> Marginal:
    """Gaps are left out. Families are fitted by maximum likelihood, with the positive ones starting at zero."""
    values = np.sort(numbers[~np.isnan(numbers)])
    if kind in ("kernel", "empirical"):
        return _estimate(values, kind)
    starts_at_zero = kind in (*_POSITIVE, "exponential")
    if (
        (starts_at_zero and values[0] < 0)
        or (kind in _POSITIVE and not values[0])
        or (kind == "beta" and values[-1] >= 1)
    ):
        allowed = "between 0 and 1" if kind == "beta" else "above zero"
        raise BNError(
            f"The {MARGINALS[kind]} family is for numbers {allowed}, "
            f"but {quoted(name)} runs from {values[0]:.4g} to {values[-1]:.4g}."
        )
    fixed = {"floc": 0} | ({"fscale": 1} if kind == "beta" else {}) if starts_at_zero else {}
    searches = kind == "weibull"  # the others have formulas
    found = _family(kind).fit(_thinned(values, _MOST_FITTED) if searches else values, **fixed)
    return Marginal(kind, tuple(map(float, found)))


def _thinned(ordered: Floats, most: int) -> Floats:
    count = min(most, len(ordered))
    return ordered[((np.arange(count) + 0.5) * len(ordered) / count).astype(np.int64)]


def _skew(values: Floats) -> float:
    return abs(float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1)))


def _estimate(ordered: Floats, kind: str) -> Marginal:
    """Amounts that are never negative stay so. If they are skewed, their logarithms are what is smoothed."""
    shift, usual = _NO_SHIFT, ordered
    if ordered[0] >= 0:
        usual = ordered[ordered > 0]  # a heap of zeros would widen the kernel
        shift, some = 0.0 if ordered[0] else float(usual[0]), _thinned(usual, _MOST_CENTRES)
    is_skewed = shift >= 0 and _skew(np.log(some)) < _skew(some) - 0.5
    smoothed, usual = (np.log(each + shift) if is_skewed else each for each in (ordered, usual))
    wall = -shift if shift >= 0 and not is_skewed else -math.inf
    knots, scores = (
        _kernel_knots(smoothed, _bandwidth(usual), wall) if kind == "kernel" else _empirical_knots(smoothed)
    )
    if wall > -math.inf:
        if knots[0] > 2 * np.ptp(knots):  # zero is out of reach, and logarithms would only cost digits
            shift = _NO_SHIFT
        else:
            knots = np.log(knots + shift)
    return Marginal(kind, (shift, *knots.tolist(), *scores.tolist()))


def _bandwidth(ordered: Floats) -> float:
    """Silverman's rule."""
    quartiles, deviation = np.ptp(_thinned(ordered, 2)), ordered.std()
    return 0.9 * float(min(deviation, quartiles / 1.34 or deviation)) * math.pow(len(ordered), -0.2)


def _ranked_knots(ordered: Floats, count: int) -> Floats:
    """Values that are evenly spaced in their normal scores, so that the tails have their share."""
    reach = -ndtri(0.5 / len(ordered))
    ranks = ndtr(np.linspace(-reach, reach, count)) * len(ordered)
    return np.unique(ordered[ranks.astype(np.int64)])


def _empirical_knots(ordered: Floats) -> tuple[Floats, Floats]:
    knots = _ranked_knots(ordered, min(math.isqrt(len(ordered)) // 2 + 4, MAX_KNOTS))
    return knots, ndtri(
        (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / (2 * len(ordered))
    )


def _kernel_knots(ordered: Floats, width: float, wall: float) -> tuple[Floats, Floats]:
    """What would spill below the `wall` is reflected."""
    ranked = _ranked_knots(ordered, MAX_KNOTS // 3)
    # Knots stay near the data, so that the probability between two outliers is spread and not lost.
    near = np.add.outer(ranked, width * np.array([-1.0, 0, 1])).ravel()
    near = np.sort(near[near > wall])
    steps = np.floor((near - near[0]) / (width / 6))
    if wall > -math.inf:  # the knots are stored as logarithms, which need more of them near the wall
        steps += np.floor(4 * np.log(near - wall))
    knots = near[np.unique(steps, return_index=True)[1]]
    edges = np.unique(np.linspace(0, len(ordered), _MOST_CENTRES + 1).astype(np.int64))
    edges = np.union1d(edges, ordered.searchsorted(ranked))  # groups of neighbours, small in the tails
    counts = np.diff(edges)
    centres = np.add.reduceat(ordered, edges[:-1]) / counts
    below = ndtr((knots[:, None] - centres) / width) - ndtr((2 * wall - knots[:, None] - centres) / width)
    scores = ndtri(below @ counts / len(ordered))
    rises = np.append(True, scores[1:] > np.maximum.accumulate(scores)[:-1] + 1e-9) & np.isfinite(scores)
    return knots[rises], scores[rises]
