"""Columns of numbers as ranks, for learning a graph without cutting them into intervals."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from bnengine.arrays import Floats
from bnengine.copula.fitting import RIDGE, check_measurements, correlations_of, ranks_of
from bnengine.data.table import FEWEST_VALUES, Column
from bnengine.errors import BNError, TooLargeError, counted, quoted
from bnengine.learning.hellinger import MOST_GIVEN, MOST_ROWS, Neighbourhoods, hellinger_test
from bnengine.learning.scores import Family, Parents, Score
from bnengine.progress import Progress

_ALIKE = 0.9999


class Measurements:
    """Ties are broken at random. `notes` says what was left out."""

    def __init__(self, columns: Sequence[Column], weights: Floats | None, seed: int) -> None:
        check_measurements({column.name: column.numbers for column in columns}, weights)
        numbers = np.array([column.numbers for column in columns])
        numbers = numbers[:, ~np.isnan(numbers).any(axis=0)]
        self.rows, lost, self._seed = numbers.shape[1], len(columns[0].codes) - numbers.shape[1], seed
        if self.rows < FEWEST_VALUES:
            raise BNError(
                f"Only {counted(self.rows, 'row')} have every column, and this method needs {FEWEST_VALUES}."
            )
        self.notes = [f"The graph leaves out {counted(lost, 'row')} with a gap."] * bool(lost)
        random = np.random.default_rng(seed)
        self.ranks = [ranks_of(values, random) for values in numbers]
        self.correlations = correlations_of(np.array(self.ranks))
        self._twins = np.abs(self.correlations) > _ALIKE
        if pairs := [
            " and ".join(sorted(quoted(columns[k].name) for k in pair))
            for pair in np.argwhere(np.triu(self._twins, 1))
        ]:
            self.notes.append(
                f"These rank the rows alike, so one of each pair could be left out: {'; '.join(sorted(pairs)[:6])}."
            )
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
        if self._twins[
            column, list(given)
        ].any():  # given its own copy, a column would seem independent of all
            return [0.0] * len(others)
        free = [other for other in others if not self._twins[other, list(given)].any()]
        found = dict(zip(free, self._test(test, column, free, given, progress), strict=True))
        return [found.get(other, 0.0) for other in others]

    def _test(
        self, test: str, column: int, others: Sequence[int], given: Sequence[int], progress: Progress
    ) -> list[float]:
        if test == "rank":
            variances, covariances = self.left_over(given, column)
            left = (covariances[list(others)] / np.sqrt(variances[list(others)] * variances[column])).clip(
                RIDGE - 1, 1 - RIDGE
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


class CopulaScore(Score):
    """The BIC of a Gaussian copula: one number for each arc. The marginals add the same to every graph."""

    def __init__(self, measurements: Measurements) -> None:
        super().__init__(len(measurements.ranks), measurements.rows)
        self._measurements = measurements

    def _of(self, variances: Floats, parents: int) -> Floats:
        return -0.5 * (self.cases * np.log(np.maximum(variances, RIDGE)) + parents * math.log(self.cases))

    def _family(self, child: int, parents: Parents) -> Family:
        variances, covariances = self._measurements.left_over(parents, child)
        scores = self._of(variances[child] - covariances**2 / np.maximum(variances, RIDGE), len(parents) + 1)
        if parents:
            family = [*parents, child]
            precision = np.linalg.inv(self._measurements.correlations[np.ix_(family, family)])
            without = precision[-1, -1] - precision[-1, :-1] ** 2 / precision.diagonal()[:-1]
            scores[list(parents)] = self._of(1 / without, len(parents) - 1)
        scores[child], own = -np.inf, float(self._of(variances[child], len(parents)))
        return Family(own, scores - own)
