"""What a local copula says of its node's normal score, given its parents' scores in many cases at once."""

import itertools
import math
import operator
from functools import lru_cache
from typing import Protocol

import numpy as np
from scipy.special import betainc, betaln, log_ndtr, ndtr, ndtri, ndtri_exp

from bnengine.arrays import Floats
from bnengine.copula.marginals import log_normal_density
from bnengine.model.continuous import Bernstein, Gaussian

_CASES_AT_ONCE = 2048  # so that the products stay in the cache
_STEPS = 600
_FARTHEST = 37.0  # the score past which a tail's probability is no double


class Conditional(Protocol):
    def log_ratio(self, scores: Floats) -> Floats:
        """ln R: the conditional density over the marginal one."""

    def cdf(self, scores: Floats | float) -> Floats: ...

    def draw(self, random: np.random.Generator) -> Floats: ...

    def draw_within(self, low: float, high: float, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Scores between the bounds, and ln of the probability that they had of falling there."""


def conditional(copula: Gaussian | Bernstein, parents: Floats) -> Conditional:
    """`parents` has a row for each parent and a column for each case."""
    if isinstance(copula, Gaussian):
        return Normal(np.array(copula.slopes) @ parents, copula.noise)
    sums = weighted_sums(copula.masses, parents)
    return BetaMixture(sums / sums.sum(axis=1, keepdims=True))


class Normal:
    def __init__(self, means: Floats, deviation: float) -> None:
        self._means, self._deviation = means, deviation

    def log_ratio(self, scores: Floats) -> Floats:
        own = log_normal_density((scores - self._means) / self._deviation) - math.log(self._deviation)
        return own - log_normal_density(scores)

    def cdf(self, scores: Floats | float) -> Floats:
        return ndtr((scores - self._means) / self._deviation)

    def draw(self, random: np.random.Generator) -> Floats:
        return self._means + self._deviation * random.standard_normal(len(self._means))

    def _lower_tail(self, low: float, high: float) -> tuple[Floats, Floats, Floats]:
        """The stretch mirrored to below the mean, where logarithms are exact: the sign, ln Φ at its top, and
        the share of that which lies inside."""
        bottom, top = ((bound - self._means) / self._deviation for bound in (low, high))
        sign = np.where(bottom > -top, -1.0, 1.0)
        log_top = log_ndtr(np.maximum(sign * bottom, sign * top))
        return sign, log_top, -np.expm1(log_ndtr(np.minimum(sign * bottom, sign * top)) - log_top)

    def log_within(self, low: float, high: float) -> Floats:
        _, log_top, inside = self._lower_tail(low, high)
        return log_top + np.log(np.maximum(inside, 1e-300))

    def quantiles_within(self, low: float, high: float, shares: Floats) -> Floats:
        """The shares count from the bound that is nearer to the mean."""
        sign, log_top, inside = self._lower_tail(low, high)
        standard = sign * ndtri_exp(log_top + np.log1p(-inside * np.clip(shares, 1e-16, 1 - 1e-16)))
        return np.clip(self._means + self._deviation * standard, low, high)

    def draw_within(self, low: float, high: float, random: np.random.Generator) -> tuple[Floats, Floats]:
        return self.quantiles_within(low, high, random.random(len(self._means))), self.log_within(low, high)


class BetaMixture:
    """The j-th of k parts is Beta(j + 1, k - j). `weights` has a row for each case."""

    def __init__(self, weights: Floats) -> None:
        self.weights, self._k = weights, weights.shape[1]
        self._first = np.arange(1, self._k + 1)

    def log_ratio(self, scores: Floats) -> Floats:
        return np.log((self.weights * beta_densities(scores, self._k)).sum(axis=1))

    def cdf(self, scores: Floats | float) -> Floats:
        parts = betainc(self._first, self._first[::-1], ndtr(scores)[..., None])
        return self.weights @ parts if parts.ndim == 1 else (self.weights * parts).sum(axis=1)

    def _parts(self, weights: Floats, random: np.random.Generator) -> np.ndarray:
        rising = weights.cumsum(axis=1)
        return (rising[:, :-1] < (random.random(len(rising)) * rising[:, -1])[:, None]).sum(axis=1)

    def draw(self, random: np.random.Generator) -> Floats:
        parts = self._parts(self.weights, random)
        return ndtri(random.beta(parts + 1, self._k - parts).clip(1e-300, 1 - 1e-16))

    def draw_within(self, low: float, high: float, random: np.random.Generator) -> tuple[Floats, Floats]:
        if low > -high:  # mirrored, as an upper tail has too few digits
            scores, logs = BetaMixture(self.weights[:, ::-1]).draw_within(-high, -low, random)
            return -scores, logs
        bottom, top = (betainc(self._first, self._first[::-1], ndtr(bound)) for bound in (low, high))
        inside = self.weights * np.maximum(top - bottom, 1e-300)
        parts = self._parts(inside, random)
        # Each part's law on a fine grid, laid end to end. Inverting that is ten times quicker than betaincinv.
        grid = np.linspace(max(low, min(high, 0) - 7), min(high, 7), _STEPS + 1)
        middles = (grid[1:] + grid[:-1]) / 2
        logs = np.log(beta_densities(middles, self._k).T) + log_normal_density(middles)
        rising = np.pad(np.exp(logs - logs.max(axis=1, keepdims=True)).cumsum(axis=1), ((0, 0), (1, 0)))
        ladder = rising / rising[:, -1:] + np.arange(self._k)[:, None]
        scores = np.interp(parts + random.random(len(parts)), ladder.ravel(), np.tile(grid, self._k))
        return scores, np.log(inside.sum(axis=1))


@lru_cache(maxsize=64)
def _exponents(k: int) -> Floats:
    cells = np.arange(k)
    return np.array([cells, cells[::-1], -betaln(cells + 1, k - cells)], np.float64)


def beta_densities(scores: Floats, k: int) -> Floats:
    """For each score, the density of each of the k parts. They are kept from underflowing in a product."""
    scores = np.clip(scores, -_FARTHEST, _FARTHEST)
    logs = np.stack([np.log(ndtr(scores)), np.log(ndtr(-scores)), np.ones(len(scores))], axis=1) @ _exponents(
        k
    )
    return np.exp(np.maximum(logs, -50, out=logs), out=logs)


def weighted_sums(masses: Floats, scores: Floats) -> Floats:
    """The masses summed over each axis but the last, weighted by the Beta densities at each case's scores."""
    axes = [axis for axis, size in enumerate(masses.shape[:-1]) if size > 1]
    masses = masses.reshape([masses.shape[axis] for axis in (*axes, -1)])
    blocks = (
        scores[axes, start : start + _CASES_AT_ONCE]
        for start in range(0, max(scores.shape[1], 1), _CASES_AT_ONCE)
    )
    return np.concatenate(
        [summed(masses, list(map(beta_densities, block, masses.shape)), block.shape[1]) for block in blocks]
    )


def summed(masses: Floats, densities: list[Floats], cases: int) -> Floats:
    """The largest axes go through one matrix product, so the cost is cases × cells with little memory."""
    order = sorted(range(len(densities)), key=lambda axis: -masses.shape[axis])
    sizes = list(itertools.accumulate((masses.shape[axis] for axis in order), operator.mul, initial=1))
    half = min(range(len(sizes)), key=lambda count: sizes[count] + masses.size // sizes[count])
    first, rest = (
        _products([densities[axis] for axis in axes], cases) for axes in (order[:half], order[half:])
    )
    part = first @ masses.transpose([*order, -1]).reshape(sizes[half], -1)
    return (
        (rest[:, None, :] @ part.reshape(cases, rest.shape[1], masses.shape[-1]))[:, 0]
        if order[half:]
        else part
    )


def _products(factors: list[Floats], cases: int) -> Floats:
    products = factors[0] if factors else np.ones((cases, 1))
    for factor in factors[1:]:
        products = np.einsum("ca,cb->cab", products, factor).reshape(cases, -1)
    return products
