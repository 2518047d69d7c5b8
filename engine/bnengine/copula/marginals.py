"""Marginals: from values to normal scores and back, and from data to a marginal."""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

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
_SURE = 9.0  # a score past which no probability is left
_HEAP_SHARE, _HEAP_LEAD = 0.05, 4  # of all rows, and over the next commonest values


def log_normal_density(scores: Floats) -> Floats:
    return -0.5 * (np.square(scores) + math.log(2 * math.pi))


class Scale(ABC):
    """A value that cannot occur has an infinite score."""

    @abstractmethod
    def scores(self, values: Floats) -> Floats: ...

    @abstractmethod
    def values(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def log_density(self, values: Floats) -> Floats: ...

    def bounds(self, low: float, high: float) -> tuple[float, float]:
        """The scores of all the values from `low` to `high`."""
        bottom, top = self.scores(np.array([low, high])).tolist()
        return bottom, top

    def has_seen(self, low: float, high: float) -> bool:
        """Whether data like that behind it reaches this range."""
        bottom, top = self.bounds(low, high)
        return bottom < 4.5 and top > -4.5


class _Knots(Scale):
    """The score is linear between knots, so that the density integrates to one and the inverse is exact.

    The tails go on straight, so no outlier can blow them up; but that of a positive amount bends away from zero.
    A heap, which is a value with a probability of its own, has the score of its middle and that probability.
    """

    def __init__(self, numbers: tuple[float, ...]) -> None:
        self._values, self._scores = values, scores = np.reshape(numbers, (2, -1))
        inner = np.interp([0.3, 0.7], [0, 1], scores[[0, -1]])
        tails = (values[[0, -1]] - np.interp(inner, scores, values)) / (scores[[0, -1]] - inner)
        runs = np.diff(values) / np.diff(scores)
        self._runs = np.concatenate([[tails[0] if runs[0] else 0], runs, [tails[1] if runs[-1] else 0]])
        self._rate = self._runs[0] / values[0] if values[0] > 0 else 0
        self._heaps = {
            float(values[k]): (float(scores[k]), float(scores[k + 1])) for k in np.flatnonzero(runs == 0)
        }

    def scores(self, values: Floats) -> Floats:
        (first, last), (low, high) = self._values[[0, -1]], self._scores[[0, -1]]
        with np.errstate(all="ignore"):
            under = (
                np.log(np.maximum(values, 0) / first) / self._rate
                if self._rate
                else (values - first) / self._runs[0]
            )
            over = (values - last) / self._runs[-1]
        scores = np.where(
            values < first,
            low + under,
            np.where(values > last, high + over, np.interp(values, self._values, self._scores)),
        )
        for value, ends in self._heaps.items():
            scores[values == value] = ndtri(ndtr(ends).mean())
        return scores

    def values(self, scores: Floats) -> Floats:
        under, over = np.minimum(scores - self._scores[0], 0), np.maximum(scores - self._scores[-1], 0)
        values = np.interp(scores, self._scores, self._values) + over * self._runs[-1]
        return values * np.exp(under * self._rate) if self._rate else values + under * self._runs[0]

    def log_density(self, values: Floats) -> Floats:
        scores, runs = self.scores(values), self._runs[self._values.searchsorted(values)]
        runs = np.where(values < self._values[0], values * self._rate, runs) if self._rate else runs
        logs = log_normal_density(scores) - np.log(np.where(runs > 0, runs, 1))
        for value, ends in self._heaps.items():
            logs[values == value] = math.log(np.ptp(ndtr(ends)))
        return logs

    def bounds(self, low: float, high: float) -> tuple[float, float]:
        plain = super().bounds(low, high)
        return self._heaps.get(low, plain)[0], self._heaps.get(high, plain)[1]

    def has_seen(self, low: float, high: float) -> bool:
        return bool(low <= self._values[-1] and high >= self._values[0])


class _Normal(Scale):
    """It is ten times quicker than scipy's way round by the probabilities."""

    def __init__(self, mean: float, deviation: float) -> None:
        self._mean, self._deviation = mean, deviation

    def scores(self, values: Floats) -> Floats:
        return (values - self._mean) / self._deviation

    def values(self, scores: Floats) -> Floats:
        return self._mean + self._deviation * scores

    def log_density(self, values: Floats) -> Floats:
        return log_normal_density(self.scores(values)) - math.log(self._deviation)


class _Family(Scale):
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


@lru_cache(maxsize=256)
def scale_of(marginal: Marginal) -> Scale:
    if marginal.kind == "normal":
        return _Normal(*marginal.numbers)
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


def _skew(ordered: Floats) -> float:
    """Without the ends, so that one outlier cannot make it."""
    values = _thinned(ordered, 200)[2:-2] if len(ordered) > 100 else ordered[1:-1]
    return abs(float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1)))


def _heaps(ordered: Floats) -> tuple[Floats, Floats]:
    """The values that far too many rows share to be rounding, with their counts. Zero in an amount is always one."""
    values, counts = np.unique(ordered, return_counts=True)
    is_heap = (counts >= _HEAP_SHARE * len(ordered)) & (counts > _HEAP_LEAD * np.sort(counts)[-6:][0])
    is_heap[0] |= values[0] == 0
    return values[is_heap], counts[is_heap].astype(np.float64)


def _estimate(everything: Floats, kind: str) -> Marginal:
    """Amounts that are never negative stay so. If they are skewed, their logarithms are what is smoothed."""
    heaps, counts = _heaps(everything)
    ordered = everything[~np.isin(everything, heaps)]
    is_logged = everything[0] >= 0 and _skew(np.log(ordered)) < _skew(ordered) - 0.5
    smoothed, wall = (
        (np.log(ordered), -math.inf) if is_logged else (ordered, 0 if everything[0] >= 0 else -math.inf)
    )
    knots, below = _kernel_knots(smoothed, wall) if kind == "kernel" else _empirical_knots(smoothed)
    knots = np.exp(knots) if is_logged else knots
    # A heap at an end of the data, such as a limit of detection, is an end of the marginal too.
    low, high = (
        end if end in heaps else beyond
        for end, beyond in ((everything[0], -math.inf), (everything[-1], math.inf))
    )
    kept = (low < knots) & (knots < high) & ~np.isin(knots, heaps)
    values = np.sort(np.concatenate([knots[kept], heaps, heaps]))
    shares = np.interp(values, knots, below) * len(ordered)
    shares[values <= low], shares[values >= high] = 0, len(ordered)
    for heap, count in zip(heaps, counts, strict=True):
        shares[values.searchsorted(heap) + 1 :] += count
    scores = ndtri((shares / len(everything)).clip(0, 1)).clip(-_SURE, _SURE)
    rises = np.append(True, scores[1:] > np.maximum.accumulate(scores)[:-1] + 1e-9)
    return Marginal(kind, (*values[rises].tolist(), *scores[rises].tolist()))


def _ranked_knots(ordered: Floats, count: int) -> Floats:
    """Values that are evenly spaced in their normal scores, so that the tails have their share."""
    reach = -ndtri(0.5 / len(ordered))
    ranks = ndtr(np.linspace(-reach, reach, count)) * len(ordered)
    return np.unique(ordered[ranks.astype(np.int64)])


def _empirical_knots(ordered: Floats) -> tuple[Floats, Floats]:
    """Values, and the share of the rows below each. The gap to an outlier gets no more than that one row."""
    knots = np.union1d(
        _ranked_knots(ordered, min(math.isqrt(len(ordered)) // 2 + 4, MAX_KNOTS // 2)), ordered[[1, -2]]
    )
    return knots, (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / (2 * len(ordered))


def _kernel_knots(ordered: Floats, wall: float) -> tuple[Floats, Floats]:
    """The width is by Silverman's rule. What would spill below the `wall` is reflected."""
    quartiles, deviation = np.ptp(_thinned(ordered, 2)), ordered.std()
    width = 0.9 * float(min(deviation, quartiles / 1.34 or deviation)) * math.pow(len(ordered), -0.2)
    ranked = _ranked_knots(ordered, MAX_KNOTS // 4)
    # Knots stay near the data, so that the probability between two outliers is spread and not lost.
    near = np.append(
        np.add.outer(ranked, width * np.array([-1.0, 0, 1])), max(ranked[0] - width, wall + width / 50)
    )
    near = np.sort(near[near > wall])
    knots = near[np.unique(np.floor((near - near[0]) / (width / 6)), return_index=True)[1]]
    edges = np.unique(np.linspace(0, len(ordered), _MOST_CENTRES + 1).astype(np.int64))
    edges = np.union1d(edges, ordered.searchsorted(ranked))  # groups of neighbours, small in the tails
    counts = np.diff(edges)
    centres = np.add.reduceat(ordered, edges[:-1]) / counts
    below = ndtr((knots[:, None] - centres) / width) - ndtr((2 * wall - knots[:, None] - centres) / width)
    return knots, below @ counts / len(ordered)
