"""Tables over named variables, in logarithms so that no product underflows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.arrays import Floats
from bnengine.graph.triangulation import Scope


def logarithm(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_sum(logs: Floats, axis: int | tuple[int, ...]) -> Floats:
    peak = logs.max(axis=axis, keepdims=True)
    peak[peak == -np.inf] = 0
    shifted = logs - peak
    total: Floats = logarithm(np.exp(shifted, out=shifted).sum(axis=axis)) + peak.squeeze(axis)
    return total


def normalised(logs: Floats) -> Floats:
    """Probabilities along the last axis; all zero where nothing is possible."""
    peak = logs.max(axis=-1, keepdims=True)
    shares = np.exp(logs - np.where(peak > -np.inf, peak, 0))
    result: Floats = shares / np.maximum(shares.sum(axis=-1, keepdims=True), 1)
    return result


@dataclass(frozen=True)
class Factor:
    scope: Scope
    logs: Floats

    def over(self, scope: Scope) -> Floats:
        """The values with one axis for each variable of a wider scope, ready to broadcast."""
        axes = [self.scope.index(variable) for variable in scope if variable in self.scope]
        return self.logs.transpose(axes)[
            tuple(slice(None) if variable in self.scope else None for variable in scope)
        ]

    def __mul__(self, other: "Factor") -> "Factor":
        scope = self.scope + tuple(variable for variable in other.scope if variable not in self.scope)
        return Factor(scope, np.asarray(self.over(scope) + other.over(scope)))

    def summed_to(self, kept: Collection[int]) -> "Factor":
        axes = tuple(axis for axis, variable in enumerate(self.scope) if variable not in kept)
        scope = tuple(variable for variable in self.scope if variable in kept)
        return Factor(scope, np.asarray(log_sum(self.logs, axes))) if axes else self

    def at(self, states: Mapping[int, int]) -> Floats:
        """The values with some variables fixed."""
        return self.logs[tuple(states.get(variable, slice(None)) for variable in self.scope)]


UNIT = Factor((), np.zeros(()))


def product(factors: Sequence[Factor]) -> Factor:
    result = UNIT
    for factor in sorted(factors, key=lambda factor: factor.logs.size):  # keeps partial products small
        result = result * factor
    return result
