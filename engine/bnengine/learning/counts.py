"""Counting cases. Small families are counted with bit sets, and large ones by index."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bnengine.arrays import Codes, Floats, Ints
from bnengine.jit import kernel, popcount

Bits = NDArray[np.uint64]

_MOST_BIT_SETS = 256  # past this many intersections per column, walking the rows is quicker


class Counter:
    """Counts over `codes`, which has one row of states per column and no gaps."""

    def __init__(self, codes: Codes, sizes: Sequence[int], weights: Floats | None = None) -> None:
        self.weights = weights
        self.cases = float(codes.shape[1] if weights is None else weights.sum())
        self.codes = codes
        self.sizes = np.array(sizes, np.int64)
        self.rows = codes.shape[1]

    def table(self, family: Sequence[int]) -> Floats:
        """How often each combination of these columns' states occurs."""
        shape = self.sizes[list(family)].tolist()
        index = np.zeros(self.rows, np.uint32)
        _index_rows(self.codes, self.sizes, np.array(family, np.int64), index)
        return np.bincount(index, self.weights, math.prod(shape)).astype(np.float64).reshape(shape)

    def log_likelihoods(self, child: int, parents: Sequence[int], candidates: Ints) -> tuple[float, Floats]:
        """The child's maximised log-likelihood given `parents`, and given each candidate beside them."""
        if self.weights is not None:
            return self._weighted(parents, child), np.array(
                [self._weighted([*parents, k], child) for k in candidates]
            )
        family = np.array([*parents, child], np.int64)
        cells = int(self.sizes[family].prod())
        by_bits = cells * np.maximum(self.sizes[candidates] - 1, 1) <= _MOST_BIT_SETS
        bits, first_bit = self._bits
        index = np.zeros(0 if cells <= _MOST_BIT_SETS and by_bits.all() else self.rows, np.uint32)
        if len(index):
            _index_rows(self.codes, self.sizes, family, index)
        totals = np.zeros(cells, np.int64)
        cell_bits = np.zeros((cells if cells <= _MOST_BIT_SETS else 0, bits.shape[1]), np.uint64)
        counts = np.empty(cells * int(self.sizes[candidates].max(initial=1)), np.int64)
        results = np.empty(len(candidates) + 1)
        data = self.codes, self.sizes, bits, first_bit, self._n_ln_n
        _score_extensions(*data, family, candidates, by_bits, index, cell_bits, totals, counts, results)
        return float(results[-1]), results[:-1]

    def _weighted(self, parents: Sequence[int], child: int) -> float:
        counts = self.table([*parents, child])
        totals = np.broadcast_to(counts.sum(axis=-1, keepdims=True), counts.shape)
        return float(counts[counts > 0] @ np.log(counts[counts > 0] / totals[counts > 0]))

    @cached_property
    def _n_ln_n(self) -> Floats:
        counts: Floats = np.arange(self.rows + 1, dtype=np.float64)
        counts[1:] *= np.log(counts[1:])
        return counts

    @cached_property
    def _bits(self) -> tuple[Bits, Ints]:
        """One bit set per state of each column that is narrow enough to use them, and where a column's start."""
        widths = np.where(self.sizes <= _MOST_BIT_SETS + 1, self.sizes, 0)
        first_bit = np.cumsum(widths) - widths
        octets = np.zeros((int(widths.sum()), -(-self.rows // 64) * 8), np.uint8)
        for codes, start, width in zip(self.codes, first_bit, widths, strict=True):
            for state in range(width):
                octets[start + state, : -(-self.rows // 8)] = np.packbits(codes == state)
        return octets.view(np.uint64), first_bit


@kernel
def _index_rows(codes: Codes, sizes: Ints, family: Ints, index: NDArray[np.uint32]) -> None:
    for column in family:
        size = np.uint32(sizes[column])
        for row in range(len(index)):
            index[row] = index[row] * size + np.uint32(codes[column, row])


@kernel
def _score_extensions(
    codes: Codes,
    sizes: Ints,
    bits: Bits,
    first_bit: Ints,
    n_ln_n: Floats,
    family: Ints,
    candidates: Ints,
    by_bits: NDArray[np.bool_],
    index: NDArray[np.uint32],
    cell_bits: Bits,
    totals: Ints,
    counts: Ints,
    results: Floats,
) -> None:
    cells, words, width = len(totals), bits.shape[1], sizes[family[-1]]
    for cell in range(len(cell_bits)):
        rest = cell
        for axis in range(len(family) - 1, -1, -1):
            source = first_bit[family[axis]] + rest % sizes[family[axis]]
            rest //= sizes[family[axis]]
            first = axis == len(family) - 1
            for word in range(words):
                cell_bits[cell, word] = (
                    bits[source, word] if first else cell_bits[cell, word] & bits[source, word]
                )
        for word in range(words):
            totals[cell] += popcount(cell_bits[cell, word])
    if not len(cell_bits):
        for row in range(len(index)):
            totals[index[row]] += 1
    # The last round has no candidate, and scores the family as it is.
    for number in range(len(candidates) + 1):
        column = candidates[number] if number < len(candidates) else -1
        states = sizes[column] if column >= 0 else 1
        if column < 0 or by_bits[number]:
            for cell in range(cells):
                left = totals[cell]
                for state in range(states - 1):
                    count = 0
                    if left:
                        source = first_bit[column] + state
                        for word in range(words):
                            count += popcount(cell_bits[cell, word] & bits[source, word])
                    counts[state * cells + cell] = count
                    left -= count
                counts[(states - 1) * cells + cell] = left
        else:
            for place in range(cells * states):
                counts[place] = 0
            for row in range(len(index)):
                counts[np.uint64(codes[column, row] * cells + index[row])] += 1
        total = 0.0
        for start in range(0, cells * states, width):
            seen = 0
            for place in range(start, start + width):
                seen += counts[place]
                total += n_ln_n[counts[place]]
            total -= n_ln_n[seen]
        results[number] = total
