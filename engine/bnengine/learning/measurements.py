"""Columns of numbers as ranks, for learning a graph without cutting them into intervals."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from bnengine.arrays import Floats
from bnengine.data.table import Column
from bnengine.errors import BNError, TooLargeError, counted, listing, quoted
from bnengine.learning.hellinger import MOST_GIVEN, MOST_ROWS, Neighbourhoods, hellinger_test
from bnengine.learning.scores import Family, Parents, Score
from bnengine.progress import Progress

FEWEST_VALUES = 20
_RIDGE = 1e-10  # keeps a column that copies another from dividing by zero


class Measurements:
    """Ties are broken at random. `notes` says what was left out."""

    def __init__(self, columns: Sequence[Column], weights: Floats | None, seed: int) -> None:
        if weights is not None:
            raise BNError("Rows with weights cannot be ranked. Choose a method that works on states.")
        if coarse := sorted(
            quoted(c.name) for c in columns if c.numbers is None or _distinct(c.numbers) < FEWEST_VALUES
        ):
            raise BNError(
                f"This method needs numbers with at least {FEWEST_VALUES} different values, unlike {listing(coarse)}. "
                "Leave that out, or choose a method that cuts numbers into intervals."
            )
        numbers = np.array([column.numbers for column in columns])
        numbers = numbers[:, ~np.isnan(numbers).any(axis=0)]
        self.rows, lost, self._seed = numbers.shape[1], len(columns[0].codes) - numbers.shape[1], seed
        if self.rows < FEWEST_VALUES:
            raise BNError(
                f"Only {counted(self.rows, 'row')} have every column, and this method needs {FEWEST_VALUES}."
            )
        self.notes = [f"The graph leaves out {counted(lost, 'row')} with a gap."] * bool(lost)
        random = np.random.default_rng(seed)
        self.ranks = [np.lexsort((random.random(self.rows), values)).argsort() for values in numbers]
        scores = ndtri((np.arange(self.rows) + 0.5) / self.rows)[np.array(self.ranks)]
        self.correlations: Floats = np.atleast_2d(np.corrcoef(scores)) + _RIDGE * np.eye(len(columns))
        self.was_cut_short = False
        self._near = lru_cache(16)(
            lambda given: Neighbourhoods([self.ranks[column] for column in given], self.rows)
        )
        self._p_values: dict[tuple[int, ...], float] = {}

    def left_over(self, given: Sequence[int], column: int) -> tuple[Floats, Floats]:
        """Each column's variance, and its covariance with one, once the given ones are regressed out."""
        links = self.correlations[list(given)]
        slopes = np.linalg.solve(links[:, list(given)], links)
        return self.correlations.diagonal() - (links * slopes).sum(axis=0), self.correlations[column] - links[
            :, column
        ] @ slopes

    def score(self) -> Score:
        return CopulaScore(self)

    def p_values(
        self, test: str, column: int, others: Sequence[int], given: Sequence[int], progress: Progress
    ) -> list[float]:
        """`test` is "hellinger", or "rank" for Fisher's z on the partial correlation of normal scores.

        A set too large for the first gives zeros, so that it removes no edge.
        """
        if test == "rank":
            variances, covariances = self.left_over(given, column)
            left = (covariances[list(others)] / np.sqrt(variances[list(others)] * variances[column])).clip(
                _RIDGE - 1, 1 - _RIDGE
            )
            found: list[float] = (
                2 * ndtr(-np.abs(np.arctanh(left)) * math.sqrt(max(self.rows - len(given) - 3, 0)))
            ).tolist()
            return found
        if self.rows > MOST_ROWS:
            raise TooLargeError(
                f"The Bernstein-Hellinger test takes {MOST_ROWS:,} rows at most. Use a sample, or the rank test."
            )
        if len(given) > MOST_GIVEN:
            self.was_cut_short |= bool(others)
            return [0.0] * len(others)

        keys = [(*sorted((column, other)), *sorted(given)) for other in others]
        for key in (key for key in keys if key not in self._p_values):
            random, near = np.random.default_rng([self._seed, *key]), self._near(key[2:])
            self._p_values[key] = hellinger_test(
                self.ranks[key[0]], self.ranks[key[1]], near, random, progress
            )[1]
        return [self._p_values[key] for key in keys]


def _distinct(numbers: Floats) -> int:
    return len(np.unique(numbers[~np.isnan(numbers)]))


class CopulaScore(Score):
    """The BIC of a Gaussian copula: one number for each arc. The marginals add the same to every graph."""

    def __init__(self, measurements: Measurements) -> None:
        super().__init__(len(measurements.ranks), measurements.rows)
        self._measurements = measurements

    def _of(self, variances: Floats, parents: int) -> Floats:
        return -0.5 * (self.cases * np.log(np.maximum(variances, _RIDGE)) + parents * math.log(self.cases))

    def _family(self, child: int, parents: Parents) -> Family:
        variances, covariances = self._measurements.left_over(parents, child)
        scores = self._of(variances[child] - covariances**2 / np.maximum(variances, _RIDGE), len(parents) + 1)
        if parents:
            family = [*parents, child]
            precision = np.linalg.inv(self._measurements.correlations[np.ix_(family, family)])
            without = precision[-1, -1] - precision[-1, :-1] ** 2 / precision.diagonal()[:-1]
            scores[list(parents)] = self._of(1 / without, len(parents) - 1)
        scores[child], own = -np.inf, float(self._of(variances[child], len(parents)))
        return Family(own, scores - own)
