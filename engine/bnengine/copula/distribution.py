"""What is believed of one number."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bnengine.arrays import Floats


@dataclass(frozen=True)
class Axis:
    """A stretch of values for drawing, which may be spaced by their logarithms."""

    low: float
    high: float
    logarithmic: bool = False

    def place(self, value: float) -> float:
        return float(self.places(np.array(value)))

    def places(self, values: Floats) -> Floats:
        """From 0 at the low end to 1 at the high one. Values beyond go to the ends."""
        spaced = np.log if self.logarithmic else np.positive
        low, high = spaced(self.low), spaced(self.high)
        return np.asarray((spaced(np.clip(values, self.low, self.high)) - low) / (high - low))

    def value(self, place: float) -> float:
        return float(self.values(np.array(place)))

    def values(self, places: Floats) -> Floats:
        if self.logarithmic:
            return self.low * np.power(self.high / self.low, places)
        return self.low + (self.high - self.low) * places


@dataclass(frozen=True, eq=False, repr=False)
class Distribution:
    """A fine histogram: the `masses` between rising `edges`. A known value is one step of no width.

    If it is sampled, `squares` has the summed squares of the weights in each step.
    """

    edges: Floats
    masses: Floats
    squares: Floats | None = None

    @classmethod
    def at(cls, value: float) -> "Distribution":
        return cls(np.array([value, value]), np.ones(1))

    def __repr__(self) -> str:
        return f"<Distribution: mean {self.mean:.6g}, deviation {self.deviation:.6g}>"

    @property
    def is_known(self) -> bool:
        return bool(self.edges[0] == self.edges[-1])

    @property
    def approximate(self) -> bool:
        return self.squares is not None

    @cached_property
    def _middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    @cached_property
    def _below(self) -> Floats:
        return np.append(0, self.masses.cumsum())

    @cached_property
    def mean(self) -> float:
        return float(self.masses @ self._middles)

    @cached_property
    def deviation(self) -> float:
        return math.sqrt(self.masses @ np.square(self._middles - self.mean))

    @cached_property
    def mean_error(self) -> float:
        """The standard error of `mean`; zero unless it is sampled."""
        return 0.0 if self.squares is None else math.sqrt(self.squares @ np.square(self._middles - self.mean))

    @cached_property
    def heap(self) -> float | None:
        """The likeliest of any values that have a probability of their own."""
        flat = np.diff(self.edges) == 0
        values, places = np.unique(self.edges[:-1][flat], return_inverse=True)
        totals = np.bincount(places, self.masses[flat], 1)
        return float(values[totals.argmax()]) if totals.max() > 0.005 else None

    def quantile(self, probability: float) -> float:
        return float(np.interp(probability, self._below, self.edges))

    def probability(self, low: float = -math.inf, high: float = math.inf) -> float:
        """Of a value from `low` to `high`."""
        return float(self._up_to(np.array([high]), "right")[0] - self._up_to(np.array([low]), "left")[0])

    def _up_to(self, values: Floats, side: Literal["left", "right"]) -> Floats:
        """On the right side, it includes any probability that a value has of its own."""
        steps = (self.edges.searchsorted(values, side) - 1).clip(0, len(self.masses) - 1)
        start, end = self.edges[steps], self.edges[steps + 1]
        is_past = values >= end if side == "right" else (values >= end) & (values > start)
        shares = np.where(
            is_past, 1, (values.clip(start, end) - start) / np.where(end > start, end - start, 1)
        )
        return self._below[steps] + shares * self.masses[steps]

    def probability_error(self, low: float = -math.inf, high: float = math.inf) -> float:
        inside = (low <= self._middles) & (self._middles <= high)
        return (
            0.0
            if self.squares is None
            else math.sqrt(self.squares @ np.square(inside - self.probability(low, high)))
        )

    def curve(self, axis: Axis, steps: int) -> Floats:
        """The probability of each of so many equal steps along an axis, with the noise of sampling smoothed."""
        bounds = axis.values(np.linspace(0, 1, steps + 1))
        masses = np.diff(np.append(self._up_to(bounds[:1], "left"), self._up_to(bounds[1:], "right")))
        if self.heap is not None and not self.is_known:  # at its full height it would flatten all the rest
            return np.minimum(masses, 1.6 * np.sort(masses)[-2] or 1)
        if self.squares is None:
            return masses
        spread = (axis.place(self.quantile(0.84)) - axis.place(self.quantile(0.16))) * steps / 2
        width = max(0.6 * spread * float(self.squares.sum()) ** 0.2, 0.3)
        kernel = np.exp(-0.5 * np.square(np.subtract.outer(np.arange(steps), np.arange(steps)) / width))
        inside = (bounds[1:] > self.edges[0]) & (bounds[:-1] < self.edges[-1])  # a range keeps its sharp ends
        return inside * (kernel @ masses) / np.maximum(kernel @ inside, 1e-300)
