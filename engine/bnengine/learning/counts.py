"""Counting cases, for scores, independence tests, trees and tables alike.

Each row's states are held as bits, 31 to a word. One vector addition then counts a row against all of a
word's columns, so a pass costs rows × words, however many cells the family has.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnengine.arrays import Codes, Floats, Ints, Maps, frozen
from bnengine.jit import add_to_lanes, kernel, subroutine
from bnengine.threads import in_parallel

Index = NDArray[np.int32]

N_LN_N = frozen(np.arange(2.0**16) * np.log(np.maximum(np.arange(2.0**16), 1)))

_LANES, _EVERY_ROW = 32, 31  # the last bit of a word is always set, and so counts the rows
_BLOCK = 65_024  # rows that 16 bits can count
_SHARED_FROM = 200_000  # rows, among the cores
_MOST_COUNTS = 2**22  # held at once
_WORD, _LANE, _USED, _SIZE, _START = range(5)


@dataclass(frozen=True)
class Batch:
    """Columns that are counted in one pass. The states of the k-th are at `starts[k]:starts[k + 1]`."""

    columns: Ints
    starts: Ints
    plan: Ints
    wide: list[tuple[int, int]]


class Counter:
    """Counts over columns of states. A row with a gap, a negative state, is left out of the counts that need it.

    If the rows hold each case several times, filled in differently, `copies` says how often.
    """

    def __init__(
        self, columns: Iterable[Codes], sizes: Iterable[int], weights: Floats | None = None, copies: int = 1
    ) -> None:
        self.columns = [frozen(np.ascontiguousarray(column).view()) for column in columns]
        self.sizes, self.copies = list(sizes), copies
        self.weights = None if weights is None else frozen(np.ascontiguousarray(weights).view())
        self.rows = len(self.columns[0])
        self.cases = float(self.rows if weights is None else weights.sum()) / copies

    def index(self, family: Sequence[int], only_seen: bool = False) -> tuple[Index, int]:
        """Each row's cell in the family's table, or -1, and the number of cells.

        With `only_seen`, a large table loses the combinations of the columns before the last that never occur.
        """
        index, cells = np.zeros(self.rows, np.int32), 1
        for column in family:
            if only_seen and cells * self.sizes[column] > max(self.rows, 256):
                seen = index >= 0
                distinct, index[seen] = np.unique(index[seen], return_inverse=True)
                cells = max(len(distinct), 1)
            _extend_index(index, self.columns[column], self.sizes[column])
            cells *= self.sizes[column]
        return index, cells

    def table(self, family: Sequence[int]) -> Floats:
        """How often each combination of these columns' states occurs."""
        index, cells = self.index(family[:-1])
        counts = np.zeros((cells, self.sizes[family[-1]]))
        _count_column(index, self.columns[family[-1]], self.weights, 0, counts)
        return counts.reshape([self.sizes[column] for column in family])

    def batches(self, columns: Iterable[int], cells: int) -> list[Batch]:
        """The columns, given in ascending order, in batches that fit in memory beside a family of `cells`."""
        groups: list[list[int]] = [[]]
        states = 0
        for column in columns:
            states += self.sizes[column]
            if states * cells > _MOST_COUNTS and groups[-1]:
                groups.append([])
                states = self.sizes[column]
            groups[-1].append(column)
        return list(map(self._batch, groups))

    def _batch(self, columns: list[int]) -> Batch:
        places, plan, wide, starts = self._packed[1], [], [], [0]
        for column in columns:
            if column in places:
                plan.append((*places[column], self.sizes[column], starts[-1]))
            else:
                wide.append((column, starts[-1]))
            starts.append(starts[-1] + self.sizes[column])
        plan.append((plan[-1][_WORD] if plan else 0, 0, 0, 1, starts[-1]))
        return Batch(np.array(columns, np.int64), np.array(starts), np.array(plan), wide)

    def beside(self, index: Index, cells: int, batch: Batch) -> Floats:
        """The counts of each cell with each state of the batch's columns, and last of the cell alone."""
        # Rows in turn use different tallies, so that an addition need not wait for the one before.
        ways = 8 if cells * 512 < self.rows else 2 if cells * 128 < self.rows else 1
        bits, kind = self._packed[0], np.uint16 if self.weights is None else np.float64

        def count(begin: int, end: int) -> Floats:
            counts, room = (
                np.zeros((cells, batch.starts[-1] + 1)),
                np.empty((cells + 2) * ways * _LANES, kind),
            )
            _count_lanes(index, bits, self.weights, batch.plan, begin, end, ways, room, counts)
            return counts

        if self.rows < _SHARED_FROM:
            counts = count(0, self.rows)
        else:  # always in four parts, so that weights are added in the same order on any machine
            ends = [self.rows * part // 4 for part in range(5)]
            counts = np.sum(in_parallel([partial(count, *span) for span in pairwise(ends)]), axis=0)
        for column, start in batch.wide:
            _count_column(index, self.columns[column], self.weights, start, counts)
        return counts

    @cached_property
    def _packed(self) -> tuple[Maps, dict[int, tuple[int, int, int]]]:
        """The words of bits, and for each column that is narrow enough its word, first lane and lanes."""
        places, word, lane = {}, 0, 0
        for column, size in enumerate(self.sizes):
            # The last state is what the others leave, unless gaps or rounding make that untrue.
            used = size - int(self.weights is None and self.columns[column].min(initial=0) >= 0)
            if used <= _EVERY_ROW:
                word, lane = (word, lane) if lane + used <= _EVERY_ROW else (word + 1, 0)
                places[column] = word, lane, used
                lane += used
        bits = np.full((word + 1, self.rows), 1 << _EVERY_ROW, np.uint32)
        for column, (word, lane, used) in places.items():
            _set_bits(bits[word], self.columns[column], lane, used)
        return bits, places

    @cached_property
    def has_gaps(self) -> bool:
        return any(column.min(initial=0) < 0 for column in self.columns)

    def cells(self, family: Iterable[int]) -> int:
        return math.prod(self.sizes[column] for column in family)


@subroutine
def n_ln_n(count: float, known: Floats, whole: bool) -> float:
    """`known` is N_LN_N, which serves if the count is `whole`."""
    if whole and count < len(known):
        return known[np.uint32(count)]  # type: ignore[no-any-return]
    return count * math.log(count) if count > 0 else 0.0


@kernel
def _extend_index(index: Index, codes: Codes, size: int) -> None:
    for row in range(len(index)):
        cell = np.int32(index[row] * np.int32(size) + codes[row])
        index[row] = cell if np.int32(index[row] | codes[row]) >= 0 else np.int32(-1)


@kernel
def _set_bits(bits: Maps, codes: Codes, lane: int, used: int) -> None:
    for row in range(len(bits)):
        bits[row] |= np.uint32(0 <= codes[row] < used) << np.uint32((lane + codes[row]) & 31)


@kernel
def _count_column(index: Index, codes: Codes, weights: Floats | None, start: int, counts: Floats) -> None:
    for row in range(len(index)):
        if (index[row] | codes[row]) >= 0:
            counts[np.uint32(index[row]), np.uint32(start + codes[row])] += (
                1.0 if weights is None else weights[row]
            )


@kernel
def _tally(tallies: NDArray[Any], places: Maps, word: Maps, weights: Floats | None, start: int) -> None:
    for row in range(len(places)):
        add_to_lanes(
            tallies, np.int64(places[row]), word[row], 1 if weights is None else weights[start + row]
        )


@subroutine
def _collect(tallies: NDArray[Any], ways: int, plan: Ints, counts: Floats) -> None:
    for cell in range(len(counts)):
        base = np.uint64(cell * ways * _LANES)
        for way in range(1, ways):
            for lane in range(np.uint64(_LANES)):
                tallies[base + lane] += tallies[base + np.uint64(way * _LANES) + lane]
        if not tallies[base + np.uint64(_EVERY_ROW)]:
            continue
        for entry in range(len(plan)):
            left = np.float64(tallies[base + np.uint64(_EVERY_ROW)])
            for state in range(plan[entry, _USED]):
                count = tallies[base + np.uint64(plan[entry, _LANE] + state)]
                counts[cell, np.uint64(plan[entry, _START] + state)] += count
                left -= count
            if plan[entry, _USED] < plan[entry, _SIZE]:
                counts[cell, np.uint64(plan[entry, _START] + plan[entry, _USED])] += left


@kernel
def _count_lanes(
    index: Index,
    bits: Maps,
    weights: Floats | None,
    plan: Ints,
    begin: int,
    end: int,
    ways: int,
    room: NDArray[Any],
    counts: Floats,
) -> None:
    tallies = room[(64 - np.int64(room.ctypes.data % 64)) % 64 // room.itemsize :]  # on a cache line
    places, gap, spread = (
        np.empty(min(_BLOCK, len(index)), np.uint32),
        np.uint32(len(counts)),
        np.uint32(ways),
    )
    for start in range(begin, end, _BLOCK):
        block = index[start : min(start + _BLOCK, end)]
        for row in range(len(block)):
            way = np.uint32(row) & np.uint32(ways - 1)
            places[row] = np.uint32(np.uint32(min(np.uint32(block[row]), gap) * spread) + way) * np.uint32(
                _LANES
            )
        first = 0
        for last in range(1, len(plan) + 1):
            if last < len(plan) and plan[last, _WORD] == plan[first, _WORD]:
                continue
            for place in range(len(tallies)):
                tallies[place] = 0
            _tally(tallies, places[: len(block)], bits[plan[first, _WORD], start:], weights, start)
            _collect(tallies, ways, plan[first:last], counts)
            first = last
