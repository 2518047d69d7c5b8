"""A node that is a number: a marginal, and a local copula that ties it to its parents.

These are only the numbers. `bnengine.copula` computes with them, and loads scipy to do so.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bnengine.arrays import Floats, frozen
from bnengine.errors import BNError
from bnengine.limits import MAX_COPULA_CELLS, MAX_KNOTS, check_rule_size
from bnengine.model.definition import Definition, Origins, Shape, Weights

CONTINUOUS_STATES = ("value",)
"""A number has no states; this one stands in, so that every definition has a last axis."""

# Projects store a kind by its place in these two, so add only at the end.
MARGINALS = {
    "kernel": "kernel estimate",
    "empirical": "empirical",
    "normal": "normal",
    "lognormal": "log-normal",
    "gamma": "gamma",
    "weibull": "Weibull",
    "exponential": "exponential",
    "logistic": "logistic",
    "gumbel": "Gumbel",
    "beta": "beta",
}
COPULAS = {"auto": "best fit", "gaussian": "Gaussian", "bernstein": "Bernstein"}

FAMILY_SHAPES = {"lognormal": 1, "gamma": 1, "weibull": 1, "beta": 2}


@dataclass(frozen=True)
class Marginal:
    """A family's `numbers` are scipy's: any shapes, then location and scale.

    Those of an estimate are some values in order, and then the rising normal score at each. A value that is
    there twice has a probability of its own. If the first is above zero, so are all that can occur.
    """

    kind: str = "normal"
    numbers: tuple[float, ...] = (0.0, 1.0)

    def __post_init__(self) -> None:
        numbers = np.array(self.numbers, np.float64)
        if self.is_estimate:
            values, scores = np.diff(numbers.reshape(2, -1)) if len(numbers) % 2 == 0 else (np.zeros(0),) * 2
            fits = bool((values >= 0).all() and values.any() and (scores > 0).all())
        else:
            fits = len(numbers) == FAMILY_SHAPES.get(self.kind, 0) + 2 and bool(
                (np.delete(numbers, -2) > 0).all()
            )
        if self.kind not in MARGINALS or not (fits and np.isfinite(numbers).all()):
            raise BNError(f"These numbers make no marginal of the kind “{self.kind}”.")

    @property
    def is_estimate(self) -> bool:
        return self.kind in ("kernel", "empirical")


@dataclass(frozen=True)
class Gaussian:
    """The node's normal score is a weighted sum of its parents' scores, plus normal noise of this deviation."""

    slopes: tuple[float, ...] = ()
    noise: float = 1.0

    def __post_init__(self) -> None:
        if not (np.isfinite([*self.slopes, self.noise]).all() and self.noise > 0):
            raise BNError("A Gaussian copula needs finite slopes, and noise above zero.")

    @classmethod
    def of_correlations(cls, correlations: Sequence[Sequence[float]] | Floats) -> Self:
        """From the correlation matrix of the parents and, last, the node."""
        matrix = np.asarray(correlations, np.float64)
        slopes = np.linalg.solve(matrix[:-1, :-1], matrix[:-1, -1])
        return cls(tuple(slopes.tolist()), float(np.sqrt(max(matrix[-1, -1] - slopes @ matrix[:-1, -1], 0))))

    @property
    def parent_count(self) -> int:
        return len(self.slopes)


@dataclass(frozen=True, eq=False)
class Bernstein:
    """The probability of each cell of a grid of ranks, with an axis for each parent and the node's own last.

    The node does not depend on a parent whose axis has one cell.
    """

    masses: Floats

    def __post_init__(self) -> None:
        if not (self.masses.size and (self.masses > 0).all() and np.isfinite(self.masses).all()):
            raise BNError("Every cell of a Bernstein copula needs a probability above zero.")

    @property
    def parent_count(self) -> int:
        return self.masses.ndim - 1


@dataclass(frozen=True, eq=False)
class Continuous(Definition):
    """`choice` is the kind of copula that fitting should give it. An edit to its arcs makes it `stale`."""

    KIND = "continuous"
    marginal: Marginal = Marginal()
    copula: Gaussian | Bernstein = Gaussian()
    choice: str = "auto"
    stale: bool = False

    @property
    def shape(self) -> Shape:
        return (1,) * (self.copula.parent_count + 1)

    @property
    def parameters(self) -> Floats:
        copula, marginal = self.copula, self.marginal
        own = (
            [copula.slopes, copula.noise]
            if isinstance(copula, Gaussian)
            else [copula.masses.shape, copula.masses]
        )
        kinds = [list(MARGINALS).index(marginal.kind), list(COPULAS).index(self.choice)]
        head = [*kinds, self.stale, isinstance(copula, Bernstein), len(marginal.numbers)]
        return np.concatenate([head, marginal.numbers, *own], axis=None, dtype=np.float64)

    @classmethod
    def from_parameters(cls, shape: Shape, parameters: Floats) -> Self:
        kind, choice, stale, is_bernstein, count = map(int, parameters[:5])
        numbers, own = np.split(parameters[5:], [count])
        sizes, masses = np.split(own, [len(shape)])
        copula = (
            Bernstein(frozen(masses.reshape(list(map(int, sizes)))))
            if is_bernstein
            else Gaussian(tuple(own[:-1].tolist()), float(own[-1]))
        )
        marginal = Marginal(list(MARGINALS)[kind], tuple(numbers.tolist()))
        return cls(marginal, copula, list(COPULAS)[choice], bool(stale))

    @classmethod
    def checked_cells(cls, name: str, shape: Shape) -> int:
        return check_rule_size(name, shape, MAX_COPULA_CELLS + 2 * MAX_KNOTS)

    @property
    def cells(self) -> int:
        return MAX_COPULA_CELLS + 2 * MAX_KNOTS

    @property
    def idle_parents(self) -> list[int]:
        """The axes of those that make no difference to it."""
        return (
            [axis for axis, size in enumerate(self.copula.masses.shape[:-1]) if size == 1]
            if isinstance(self.copula, Bernstein)
            else []
        )

    @property
    def unfinished_count(self) -> int:
        return int(self.stale)

    def with_parent(self, size: int, axis: int) -> Definition:
        if isinstance(copula := self.copula, Bernstein):
            return replace(self, copula=Bernstein(np.expand_dims(copula.masses, axis)), stale=True)
        slopes = (*copula.slopes[:axis], 0.0, *copula.slopes[axis:])
        return replace(self, copula=Gaussian(slopes, copula.noise), stale=True)

    def without_parents(self, axes: tuple[int, ...], weights: Weights) -> Definition:
        """What the lost parents explained becomes noise."""
        if len(axes) == self.copula.parent_count:
            return replace(self, copula=Gaussian())
        if isinstance(copula := self.copula, Bernstein):
            return replace(self, copula=Bernstein(frozen(copula.masses.sum(axis=axes))), stale=True)
        noise = float(np.linalg.norm([copula.noise, *np.take(copula.slopes, axes)]))
        return replace(
            self, copula=Gaussian(tuple(np.delete(copula.slopes, axes).tolist()), noise), stale=True
        )

    def with_parents_in(self, order: Sequence[int]) -> Definition:
        if isinstance(copula := self.copula, Bernstein):
            return replace(
                self, copula=Bernstein(frozen(copula.masses.transpose([*order, len(order)]).copy()))
            )
        return replace(self, copula=replace(copula, slopes=tuple(copula.slopes[axis] for axis in order)))

    def with_states(self, axis: int, origins: Origins) -> Definition:
        raise BNError("A continuous node has no states.")
