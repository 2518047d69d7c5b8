"""A test of conditional independence for measurements: the Hellinger distance between Bernstein copulas
(Bouezmarni, Rombouts and Taamouti), calibrated by permuting locally. Its published normal limit does not hold.
"""

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, gammaincc, ndtri

from bnengine.arrays import Floats, Ints
from bnengine.progress import Progress

MOST_GIVEN = 2  # as far as its calibration has been measured
MOST_ROWS = 30_000  # its memory grows as rows^1.75, and is 330 MB here
_RESAMPLES, _ENOUGH_ABOVE, _FIRST_LOOK = 199, 10, 4
_PLAINLY_ABOVE = (
    (4, 100),
    (8, 20),
    (16, 8),
    (32, 5.5),
    (64, 4.5),
)  # after so many resamples, by so many of their deviations
_BLOCK, _DEGREE = 5, 5
_CELLS_AT_ONCE = 4_000_000

Singles = NDArray[np.float32]


def bandwidth(rows: int, columns: int) -> int:
    """1 + floor(rows^(2 / (4 + columns))), in whole numbers so that 1,000 rows give 11."""
    return next(k for k in itertools.count(1) if k ** (4 + columns) > rows**2)


@lru_cache(maxsize=8)
def _basis(rows: int, k: int) -> tuple[Ints, Singles]:
    """For each rank, its cell, and the k Beta densities at its place."""
    u, cells = (np.arange(rows)[:, None] + 0.5) / rows, np.arange(k)
    logs = cells * np.log(u) + (k - 1 - cells) * np.log1p(-u) - betaln(cells + 1, k - cells)
    return (2 * np.arange(rows) + 1) * k // (2 * rows), np.exp(np.maximum(logs, -20)).astype(np.float32)


class _Margin:
    """Some columns whose ranks stay put. It gives their copula's density at each row, alone or beside another."""

    def __init__(self, columns: list[Ints], rows: int, k: int) -> None:
        self._width, (self._cell_of, self._basis) = len(columns), _basis(rows, k)
        self._k, self._cells = k, np.zeros(rows, np.int64)
        for ranks in columns:
            self._cells = self._cells * k + self._cell_of[ranks]
        self._size, self._products = k ** len(columns), np.ones((rows, 1), np.float32)
        for ranks in columns:
            self._products = (self._products[:, :, None] * self._basis[ranks][:, None, :]).reshape(rows, -1)

    def density(self) -> Singles:
        if self._width < 2:
            return np.ones(len(self._cells), np.float32)
        counts = np.bincount(self._cells, minlength=self._size).astype(np.float32)
        return self._products @ (counts / np.float32(len(self._cells)))

    def beside(self, others: Ints) -> Singles:
        """With each row of `others` as one more column: a density for each of those."""
        count, rows = others.shape
        if not self._width:
            return np.ones((count, rows), np.float32)
        cells = (self._cells * count + np.arange(count)[:, None]) * self._k + self._cell_of[others]
        counts = np.bincount(cells.ravel(), minlength=self._size * count * self._k).astype(np.float32)
        smoothed = (self._products @ (counts.reshape(self._size, -1) / rows)).reshape(rows, count, self._k)
        densities: Singles = np.einsum("rck,crk->cr", smoothed, self._basis[others])
        return densities


class Distance:
    """H for any version of one column against another, given some more. All are ranks from zero, without ties."""

    def __init__(self, other: Ints, given: list[Ints]) -> None:
        k = bandwidth(len(other), len(given) + 2)
        self._given, self._with_other = (_Margin(each, len(other), k) for each in (given, [*given, other]))
        self._fixed = self._with_other.density() / self._given.density()

    def of(self, versions: Ints) -> Floats:
        ratios = self._given.beside(versions) * self._fixed / self._with_other.beside(versions)
        distances: Floats = np.square(1 - np.sqrt(ratios)).mean(axis=1, dtype=np.float64)
        return distances


def _blocks(given: Floats) -> Ints:
    """A number for each row, shared with its few nearest: the leaves of a tree that halves each column in turn."""
    rows = len(given)
    blocks = np.zeros(rows, np.int64)
    for depth in range(int(np.log2(max(rows / _BLOCK, 1)) + 0.5)):
        order = np.lexsort((given[:, depth % given.shape[1]], blocks))
        blocks[order] = np.arange(rows) * 2 ** (depth + 1) // rows
    return blocks


def _polynomials(given: Floats) -> Floats:
    """An orthonormal basis of those in the given columns, of the highest degree that leaves ten rows to each."""
    rows, columns = given.shape
    degree = max(d for d in range(_DEGREE + 1) if not d or 10 * math.comb(columns + d, d) <= rows)
    padded = np.vstack([np.ones(rows), given.T])
    terms = itertools.combinations_with_replacement(range(columns + 1), degree)
    basis: Floats = np.linalg.qr(np.transpose([padded[list(term)].prod(axis=0) for term in terms]))[0]
    return basis


class Neighbourhoods:
    """What the tests that are given the same columns share: blocks of nearby rows, and a way to fit a trend."""

    def __init__(self, given: list[Ints], rows: int) -> None:
        self.given, self.normal = given, ndtri((np.arange(rows) + 0.5) / rows)
        scores = self.normal[np.array(given, np.int64).reshape(-1, rows).T]
        blocks = _blocks(scores) if given else np.zeros(rows, np.int64)
        self.by_block, self.blocks, self.smooth = (
            np.argsort(blocks, kind="stable"),
            np.sort(blocks),
            _polynomials(scores),
        )


def hellinger_test(
    column: Ints, other: Ints, near: Neighbourhoods, random: np.random.Generator, progress: Progress
) -> tuple[float, float]:
    """H and its one-sided p-value.

    What a smooth trend in the given columns leaves of one column is shuffled among rows that are close in them.
    Resampling ends early once the answer is plain either way (Besag and Clifford).
    """
    rows, distance, scores = len(column), Distance(other, near.given), near.normal[column]
    (seen,), trend = distance.of(column[None]), near.smooth @ (scores @ near.smooth)
    left, resampled = (scores - trend)[near.by_block], np.zeros(0)
    while len(resampled) < _RESAMPLES:
        progress.check()
        count = min(
            max(len(resampled), _FIRST_LOOK), _RESAMPLES - len(resampled), _CELLS_AT_ONCE // (4 * rows) + 1
        )
        shuffled, ranks = np.empty((count, rows)), np.empty((count, rows), np.int64)
        shuffled[:, near.by_block] = left[np.argsort(near.blocks + random.random((count, rows)), axis=1)]
        np.put_along_axis(ranks, np.argsort(trend + shuffled, axis=1), np.arange(rows), axis=1)
        resampled = np.append(resampled, distance.of(ranks))
        above, mean, variance = np.flatnonzero(resampled >= seen), resampled.mean(), resampled.var()
        if len(above) >= _ENOUGH_ABOVE:
            return float(seen), _ENOUGH_ABOVE / float(above[_ENOUGH_ABOVE - 1] + 1)
        if any(
            len(resampled) >= least and seen > mean + lead * variance**0.5 for least, lead in _PLAINLY_ABOVE
        ):
            break
    if len(above):
        return float(seen), (1 + len(above)) / (1 + len(resampled))
    return float(seen), min(
        float(gammaincc(mean**2 / variance, seen * mean / variance)), 1 / (1 + _RESAMPLES)
    )
