"""Cutting numbers into states. Intervals are closed on the right."""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bnengine.arrays import Codes, Floats, frozen
from bnengine.data.choices import Binning
from bnengine.data.table import Column
from bnengine.errors import BNError
from bnengine.limits import MAX_BINS
from bnengine.model.intervals import Intervals, number_text

_MOST_GROUPS = 1000  # k-means and MDL cut between this many groups of neighbouring values


def binned(
    column: Column, binning: Binning, weights: Floats | None = None, classes: Codes | None = None
) -> Column:
    """The column with states cut afresh from its `numbers`. MDL needs each row's class, -1 for a gap."""
    assert column.numbers is not None
    seen = ~np.isnan(column.numbers)
    if weights is not None:
        seen &= weights > 0
    values, masses = column.numbers[seen], None if weights is None else weights[seen]
    cuts = sorted(set(binning.cuts))
    if len(values) and not cuts:
        cuts = _cut_points(values, masses, None if classes is None else classes[seen], binning)
    ends = [*cuts, *([values.min(), values.max()] if len(values) else [0.0])]
    intervals = Intervals((float(min(ends)), *map(float, cuts), float(max(ends))), right_closed=True)
    return replace(with_intervals(column, intervals), binning=binning)


def state_names(points: Sequence[float]) -> list[str]:
    if not (cuts := list(map(number_text, points))):
        return ["any"]
    return [f"up to {cuts[0]}", *(f"{a} to {b}" for a, b in pairwise(cuts)), f"over {cuts[-1]}"]


def intervals_named(states: list[str]) -> Intervals | None:
    """The intervals that got these names from `with_intervals`, if any did."""
    with suppress(ValueError, BNError):
        cuts = [float(state.rpartition(" ")[2]) for state in states[:-1]]
        if states == state_names(cuts):
            return Intervals((-math.inf, *cuts, math.inf), right_closed=True)
    return None


def with_intervals(column: Column, intervals: Intervals) -> Column:
    assert column.numbers is not None
    states = state_names(intervals.edges[1:-1])
    codes = np.where(
        np.isnan(column.numbers), np.minimum(column.codes, -1), intervals.states_of(column.numbers)
    )
    return replace(column, states=tuple(states), codes=frozen(codes), intervals=intervals)


def state_means(column: Column, weights: Floats | None) -> tuple[float, ...]:
    """What each state stands for, on average; the middle of its interval if it never occurs."""
    assert column.numbers is not None and column.intervals
    seen, size = column.codes >= 0, len(column.states)
    masses = np.ones(np.count_nonzero(seen)) if weights is None else weights[seen]
    totals, sums = (
        np.bincount(column.codes[seen], each, size) for each in (masses, masses * column.numbers[seen])
    )
    middles = np.convolve(column.intervals.edges, [0.5, 0.5], "valid")
    return tuple(np.divide(sums, totals, out=middles, where=totals > 0).tolist())


def _cut_points(
    values: Floats, masses: Floats | None, classes: Codes | None, binning: Binning
) -> list[float]:
    distinct, shares = np.unique(values), np.arange(1, binning.count) / binning.count
    if len(distinct) < 2:
        return []
    if binning.method == "width":
        cuts = distinct[0] + shares * (distinct[-1] - distinct[0])
    elif binning.method == "frequency":
        cuts = (
            np.quantile(values, shares)
            if masses is None
            else np.quantile(values, shares, weights=masses, method="inverted_cdf")
        )
        cuts = np.where(cuts < distinct[-1], cuts, distinct[-2])
        cuts = cuts[
            np.unique(distinct.searchsorted(cuts, "right"), return_index=True)[1]
        ]  # no state is left empty
    else:
        borders = (distinct[1:] + distinct[:-1]) / 2
        if len(borders) > _MOST_GROUPS:
            by_width = borders.searchsorted(np.linspace(borders[0], borders[-1], _MOST_GROUPS // 2))
            borders = borders[
                np.union1d(by_width, np.linspace(0, len(borders) - 1, _MOST_GROUPS // 2).astype(int))
            ]
        groups = borders.searchsorted(values)
        masses = np.ones(len(values)) if masses is None else masses
        if binning.method == "k-means":
            cuts = borders[_k_means(groups, values, masses, binning.count)]
        else:
            assert classes is not None
            cuts = borders[_mdl(groups[classes >= 0], classes[classes >= 0], masses[classes >= 0])]
    return sorted({_rounded(cut, distinct) for cut in cuts.tolist()})


def _rounded(cut: float, distinct: Floats) -> float:
    """Four digits, or as many more as keep every value on its side."""
    shorter = (float(f"{cut:.{digits}g}") for digits in range(4, 16))
    side = distinct.searchsorted(cut, "right")
    return next(
        (each for each in shorter if distinct.searchsorted(each, "right") == side), float(f"{cut:.15g}")
    )


def _k_means(groups: np.ndarray, values: Floats, masses: Floats, count: int) -> list[int]:
    """The groups after which to cut for the least squared error, exactly, by dynamic programming."""
    centred = (values - values.mean()) / values.std()
    mass, first, second = (
        np.append(0, np.bincount(groups, masses * centred**power).cumsum()) for power in range(3)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        spans = mass - mass[:, None]  # [start, end]
        errors = np.where(spans > 0, second - second[:, None] - (first - first[:, None]) ** 2 / spans, np.inf)
    best, starts = errors[0], []
    for _ in range(min(count, len(mass) - 1) - 1):
        totals = best[:, None] + errors
        starts.append(totals.argmin(axis=0))
        best = totals.min(axis=0)
    ends = [len(mass) - 1]
    for start in reversed(starts):
        ends.append(int(start[ends[-1]]))
    return [end - 1 for end in ends[1:]]


def _information(counts: Floats) -> Floats:
    """The number of cases times their entropy in bits, along the last axis."""
    totals = counts.sum(axis=-1, keepdims=True)
    result: Floats = -(counts * np.log2(np.where(counts > 0, counts / np.maximum(totals, 1e-300), 1))).sum(
        axis=-1
    )
    return result


def _mdl(groups: np.ndarray, classes: Codes, masses: Floats) -> list[int]:
    """Fayyad and Irani: split where the classes' entropy falls most, while that pays for describing the split."""
    if not len(groups):
        return []
    counts = np.zeros((groups.max() + 1, classes.max() + 1))
    np.add.at(counts, (groups, classes), masses)
    cuts, waiting = list[int](), [(0.0, 0, len(counts))]
    while waiting and len(cuts) < MAX_BINS - 1:
        _, start, end = heapq.heappop(waiting)
        whole, below = counts[start:end].sum(axis=0), counts[start : end - 1].cumsum(axis=0)
        if not len(below) or whole.sum() <= 1:
            continue
        above = np.maximum(whole - below, 0)
        best = int((_information(below) + _information(above)).argmin())
        parts = np.array([whole, below[best], above[best]])
        kinds, bits, sizes = (parts > 0).sum(axis=1), _information(parts), parts.sum(axis=1)
        price = math.log2(sizes[0] - 1) + math.log2(3 ** int(kinds[0]) - 2)
        if sizes.all() and bits @ [1, -1, -1] > price - (kinds * bits / sizes) @ [1, -1, -1]:
            cuts.append(start + best)
            heapq.heappush(waiting, (-bits[1], start, start + best + 1))
            heapq.heappush(waiting, (-bits[2], start + best + 1, end))
    return cuts
