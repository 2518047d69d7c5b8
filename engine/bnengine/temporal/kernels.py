"""The interface algorithm (Murphy): one small junction tree, run once for each slice in each direction.

A tree's marginals are its outgoing interface, its incoming one, each node, and then any families.
The messages between slices are scaled at every step, so no length of sequence underflows.
numba's cache does not see a change to `propagate`, so touch this file after one.
"""

import math

import numpy as np

from bnengine.arrays import Flags, Floats, Ints, Maps
from bnengine.inference.dense_kernels import LINEAR, MAXIMA, propagate
from bnengine.jit import kernel, subroutine

Tree = tuple[Ints, Ints, Ints, Ints, Ints, Ints, Maps, Floats, Floats, Floats, Ints, Ints, Ints, Floats]
"""Steps, layout and scratch for `propagate`; its values at the start and now; `places`, totals, bounds and sums."""

WEIGHTS, INCOMING, OUTGOING = range(3)  # the `places` of the tables that change from slice to slice
_SAFE, _TIE = 1e-100, 1e-9


@subroutine
def _run(tree: Tree, weights: Floats, incoming: Floats, outgoing: Floats, mode: int) -> float:
    """Returns ln of the total. Each marginal is left scaled to a sum, or a maximum, of one."""
    (
        steps,
        cliques,
        links,
        variables,
        sizes,
        cursors,
        maps,
        block,
        start,
        values,
        places,
        totals,
        bounds,
        _,
    ) = tree
    for place in range(len(start)):
        values[place] = start[place]
    for part, source in ((WEIGHTS, weights), (INCOMING, incoming), (OUTGOING, outgoing)):
        for place in range(places[part], places[part + 1]):
            values[place] = source[place - places[part]]
    propagate(steps, cliques, links, variables, sizes, values, cursors, maps, block, mode)
    log_total = 0.0
    for root in totals:
        log_total += (
            (math.log(values[root]) if values[root] > _SAFE else -np.inf) if mode == LINEAR else values[root]
        )
    for marginal in range(len(bounds) - 1 if log_total > -np.inf else 0):
        peak, total = -np.inf, 0.0
        for place in range(bounds[marginal], bounds[marginal + 1]):
            peak = max(peak, values[place])
        for place in range(bounds[marginal], bounds[marginal + 1]):
            total += values[place] if mode == LINEAR else math.exp(values[place] - peak)
        for place in range(bounds[marginal], bounds[marginal + 1]):
            if mode == LINEAR:
                values[place] /= total
            else:
                values[place] -= peak if mode == MAXIMA else peak + math.log(total)
    return log_total


@subroutine
def _copy(values: Floats, start: int, target: Floats) -> None:
    for place in range(len(target)):
        target[place] = values[start + place]


@kernel
def forwards(
    start: int,
    end: int,
    first: Tree,
    later: Tree,
    is_first: Flags,
    weights: Floats,
    neutral: Floats,
    mode: int,
    messages: Floats,
    beliefs: Floats,
    log_totals: Floats,
) -> int:
    """Filtering. Returns the first slice that is impossible, or in LINEAR mode too unlikely to trust; else -1."""
    for t in range(start, end):
        tree = first if is_first[t] else later
        log_totals[t] = _run(tree, weights[t], neutral if is_first[t] else messages[t - 1], neutral, mode)
        if log_totals[t] == -np.inf:
            return t
        values, bounds = tree[9], tree[12]
        _copy(values, bounds[0], messages[t])
        _copy(values, bounds[2], beliefs[t])
        for share in messages[t]:
            if mode == LINEAR and 0 < share < _SAFE:
                return t
    return -1


@kernel
def backwards(
    start: int,
    end: int,
    first: Tree,
    later: Tree,
    is_first: Flags,
    weights: Floats,
    neutral: Floats,
    mode: int,
    messages: Floats,
    beliefs: Floats,
    ratio: Floats,
) -> None:
    """Smoothing, after `forwards`. The families' marginals are added to their tree's sums."""
    for t in range(end - 1, start - 1, -1):
        tree = first if is_first[t] else later
        is_last = t + 1 == len(weights) or is_first[t + 1]
        _run(
            tree, weights[t], neutral if is_first[t] else messages[t - 1], neutral if is_last else ratio, mode
        )
        values, bounds, sums = tree[9], tree[12], tree[13]
        _copy(values, bounds[2], beliefs[t])
        for place in range(len(sums)):
            share = values[bounds[-1] - len(sums) + place]
            sums[place] += share if mode == LINEAR else math.exp(share)
        for place in range(0 if is_first[t] else len(ratio)):
            smoothed, filtered = values[bounds[1] + place], messages[t - 1, place]
            if mode == LINEAR:
                ratio[place] = smoothed / filtered if filtered > 0 else 0.0
            else:
                ratio[place] = smoothed - filtered if filtered > -np.inf else -np.inf


@subroutine
def _settle(values: Floats, start: int, end: int, weights: Floats, offset: int) -> bool:
    """Rule out all but the first best of a max-marginal. True if another was as good."""
    best, tied = -1, False
    for place in range(end - start):
        is_best = values[start + place] > -_TIE
        tied |= is_best and best >= 0
        if is_best and best < 0:
            best = place
        else:
            weights[offset + place] = -np.inf
    return tied


@kernel
def decode(
    start: int, end: int, first: Tree, later: Tree, weights: Floats, neutral: Floats, messages: Floats
) -> None:
    """Viterbi's way back, after `forwards` over MAXIMA. It leaves only the chosen states' weights above -inf.

    Where two states are equally good, the tree is run again once one is chosen, so that the choices fit together.
    """
    for t in range(end - 1, start - 1, -1):
        tree = later if t else first
        values, bounds = tree[9], tree[12]
        incoming, outgoing = (
            messages[t - 1] if t else neutral,
            neutral if t + 1 == len(weights) else messages[t],
        )
        if t + 1 < len(weights):
            for place in range(len(outgoing)):
                outgoing[place] = 0.0 if outgoing[place] > -np.inf else -np.inf
        stale = True
        for marginal in range(1 if t else 2, len(bounds) - 1):
            if stale:
                _run(tree, weights[t], incoming, outgoing, MAXIMA)
            target, offset = (incoming, 0) if marginal == 1 else (weights[t], bounds[marginal] - bounds[2])
            stale = _settle(values, bounds[marginal], bounds[marginal + 1], target, offset)
