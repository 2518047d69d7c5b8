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

MOST_GIVEN = 4  # past this, a cell of the copula holds too few rows to tell anything
_RESAMPLES, _ENOUGH_ABOVE, _FIRST_LOOK, _PLAINLY_ABOVE = 199, 10, 12, 12
_BLOCK, _MOST_TERMS = 5, 40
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
        self._columns, (self._cell_of, self._basis) = columns, _basis(rows, k)
        self._k, self._cells = k, np.zeros(rows, np.int64)
        for ranks in columns:
            self._cells = self._cells * k + self._cell_of[ranks]
        self._size = k ** len(columns)

    def _products(self, rows: slice) -> Singles:
        products = np.ones((len(self._cells[rows]), 1), np.float32)
        for ranks in self._columns:
            products = (products[:, :, None] * self._basis[ranks[rows]][:, None, :]).reshape(
                len(products), -1
            )
        return products

    def _smoothed(self, shares: Singles) -> Singles:
        step = max(_CELLS_AT_ONCE // self._size, 1)
        return np.vstack(
            [
                self._products(slice(start, start + step)) @ shares
                for start in range(0, len(self._cells), step)
            ]
        )

    def density(self) -> Singles:
        if len(self._columns) < 2:
            return np.ones(len(self._cells), np.float32)
        counts = np.bincount(self._cells, minlength=self._size).astype(np.float32)
        return self._smoothed(counts[:, None] / np.float32(len(self._cells)))[:, 0]

    def beside(self, others: Ints) -> Singles:
        """With each row of `others` as one more column: a density for each of those."""
        count, rows = others.shape
        if not self._columns:
            return np.ones((count, rows), np.float32)
        cells = (self._cells * count + np.arange(count)[:, None]) * self._k + self._cell_of[others]
        counts = np.bincount(cells.ravel(), minlength=self._size * count * self._k).astype(np.float32)
        smoothed = self._smoothed(counts.reshape(self._size, -1) / rows).reshape(rows, count, self._k)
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


def _trend(scores: Floats, given: Floats) -> Floats:
    """A polynomial in the given columns, of the highest degree up to five that leaves ten rows to each term."""
    columns = given.shape[1]
    degree = max(
        d for d in range(6) if not d or math.comb(columns + d, d) <= min(len(scores) / 10, _MOST_TERMS)
    )
    padded = np.column_stack([np.ones(len(scores)), given])
    terms = itertools.combinations_with_replacement(range(columns + 1), degree)
    design = np.column_stack([padded[:, list(term)].prod(axis=1) for term in terms])
    fit: Floats = design @ np.linalg.lstsq(design, scores)[0]
    return fit


def hellinger_test(
    column: Ints, other: Ints, given: list[Ints], random: np.random.Generator, progress: Progress
) -> tuple[float, float]:
    """H and its one-sided p-value.

    What a smooth trend in the given columns leaves of one column is shuffled among rows that are close in them.
    Resampling ends early once the answer is plain either way (Besag and Clifford).
    """
    rows, distance = len(column), Distance(other, given)
    normal = ndtri((np.arange(rows) + 0.5) / rows)
    (seen,), trend, blocks = distance.of(column[None]), np.zeros(rows), np.zeros(rows, np.int64)
    if given:
        scores = normal[np.column_stack(given)]
        trend, blocks = _trend(normal[column], scores), _blocks(scores)
    by_block = np.argsort(blocks, kind="stable")
    left, starts, resampled = (normal[column] - trend)[by_block], blocks[by_block], np.zeros(0)
    while len(resampled) < _RESAMPLES:
        progress.check()
        count = min(
            max(len(resampled), _FIRST_LOOK), _RESAMPLES - len(resampled), _CELLS_AT_ONCE // (4 * rows) + 1
        )
        shuffled, ranks = np.empty((count, rows)), np.empty((count, rows), np.int64)
        shuffled[:, by_block] = left[np.argsort(starts + random.random((count, rows)), axis=1)]
        np.put_along_axis(ranks, np.argsort(trend + shuffled, axis=1), np.arange(rows), axis=1)
        resampled = np.append(resampled, distance.of(ranks))
        above, mean, variance = np.flatnonzero(resampled >= seen), resampled.mean(), resampled.var()
        if len(above) >= _ENOUGH_ABOVE:
            return float(seen), _ENOUGH_ABOVE / float(above[_ENOUGH_ABOVE - 1] + 1)
        if not len(above) and len(resampled) >= _FIRST_LOOK and seen > mean + _PLAINLY_ABOVE * variance**0.5:
            break
    if len(above):
        return float(seen), (1 + len(above)) / (1 + len(resampled))
    return float(seen), min(
        float(gammaincc(mean**2 / variance, seen * mean / variance)), 1 / (1 + _RESAMPLES)
    )
