"""Propagation over the entries of a tree that can be non-zero, recomputing only what a change reaches.

Each clique holds P(clique | separator) under no evidence, so a branch without findings sends all ones
and is skipped. A slot is a marginal or a separator: `up` holds its weights or message towards the root,
and `down` its posterior.
"""

import math

import numpy as np

from bnengine.arrays import Codes, Flags, Floats, Ints, Maps
from bnengine.jit import kernel, subroutine

CHUNK = 2048

# Columns of `cliques`, which ends in a row that closes the last range. A clique's first link is its own slot.
FIRST_LINK, FIRST_ENTRY, FIRST_INDEX, IS_ROOT = range(4)
# Rows of `flags`: has findings below it, differs from the last run, and leads to a marginal that is read.
ACTIVE, CHANGED, WANTED = range(3)
# Stages of `answer`.
LOAD, FINISH = 1, 2


@subroutine
def _load(weights: Floats, nodes: int, slots: Ints, flags: Flags, up: Floats) -> None:
    for node in range(nodes):
        active, changed = False, False
        for state in range(slots[node], slots[node + 1]):
            active |= weights[state] != 1
            changed |= weights[state] != up[state]
            up[state] = weights[state]
        flags[ACTIVE, node], flags[CHANGED, node] = active, changed


@subroutine
def _clear(array: Floats, start: int, end: int) -> None:
    for entry in range(np.uint64(start), np.uint64(end)):
        array[entry] = 0


@subroutine
def _gather(target: Floats, source: Floats, messages: Floats, indexes: Maps) -> None:
    for entry in range(len(target)):
        target[entry] = source[entry] * messages[indexes[entry]]


@subroutine
def _scatter(source: Floats, messages: Floats, indexes: Maps) -> None:
    for entry in range(len(source)):
        messages[indexes[entry]] += source[entry]


@subroutine
def _propagate(
    steps: Ints,
    cliques: Ints,
    links: Ints,
    slots: Ints,
    indexes: Maps,
    priors: Floats,
    products: Floats,
    flags: Flags,
    up: Floats,
    down: Floats,
    chunk: Floats,
) -> None:
    for step in steps:
        clique = step if step >= 0 else ~step
        first, last = cliques[clique, FIRST_LINK], cliques[clique + 1, FIRST_LINK]
        own, start = links[first], cliques[clique, FIRST_ENTRY]
        count, row = cliques[clique + 1, FIRST_ENTRY] - start, cliques[clique, FIRST_INDEX]
        if step >= 0 or cliques[clique, IS_ROOT]:
            active, changed = False, False
            for link in range(first + 1, last):
                active |= flags[ACTIVE, links[link]]
                changed |= flags[CHANGED, links[link]]
            flags[ACTIVE, own], flags[CHANGED, own] = active, changed
            if active and changed:
                _clear(up, slots[own], slots[own + 1])
                for done in range(0, count, CHUNK):
                    source, target = (
                        priors[start + done :],
                        products[start + done : start + min(done + CHUNK, count)],
                    )
                    for link in range(first + 1, last):
                        if flags[ACTIVE, links[link]]:
                            _gather(target, source, up, indexes[row + (link - first) * count + done :])
                            source = target
                    _scatter(target, up, indexes[row + done :])
        if step >= 0:
            continue
        if cliques[clique, IS_ROOT]:
            down[slots[own]] = 1
        if flags[ACTIVE, own]:
            for entry in range(np.uint64(slots[own]), np.uint64(slots[own + 1])):
                down[entry] = down[entry] / up[entry] if up[entry] > 0 else 0.0
        for link in range(first + 1, last):
            _clear(down, slots[links[link]], slots[links[link] + 1])
        source = products if flags[ACTIVE, own] else priors
        for done in range(0, count, CHUNK):
            beliefs = chunk[: min(CHUNK, count - done)]
            _gather(beliefs, source[start + done :], down, indexes[row + done :])
            for link in range(first + 1, last):
                if flags[WANTED, links[link]]:
                    _scatter(beliefs, down, indexes[row + (link - first) * count + done :])


@subroutine
def _log_total(roots: Ints, slots: Ints, flags: Flags, up: Floats, safe: float) -> float:
    """ln P(e), or NaN if a total is so small that underflow may have changed it."""
    total = 0.0
    for root in roots:
        if flags[ACTIVE, root]:
            total += math.log(up[slots[root]]) if up[slots[root]] > safe else np.nan
    return total


@kernel
def answer(
    stages: int,
    steps: Ints,
    weights: Floats,
    nodes: int,
    safe: float,
    roots: Ints,
    cliques: Ints,
    links: Ints,
    slots: Ints,
    indexes: Maps,
    priors: Floats,
    products: Floats,
    flags: Flags,
    up: Floats,
    down: Floats,
    chunk: Floats,
) -> float:
    """LOAD the weights, run the steps, then FINISH: put the posteriors in the weights' place and return ln P(e)."""
    if stages & LOAD:
        _load(weights, nodes, slots, flags, up)
    _propagate(steps, cliques, links, slots, indexes, priors, products, flags, up, down, chunk)
    if not stages & FINISH:
        return 0.0
    for node in range(nodes):
        total = 0.0
        for state in range(slots[node], slots[node + 1]):
            total += down[state]
        for state in range(slots[node], slots[node + 1]):
            weights[state] = down[state] / total
    return _log_total(roots, slots, flags, up, safe)


@kernel
def answer_cases(
    cases: Codes,
    repeats: Floats,
    first_output: int,
    outputs: Floats,
    log_totals: Floats,
    steps: Ints,
    weights: Floats,
    safe: float,
    roots: Ints,
    cliques: Ints,
    links: Ints,
    slots: Ints,
    indexes: Maps,
    priors: Floats,
    products: Floats,
    flags: Flags,
    up: Floats,
    down: Floats,
    chunk: Floats,
) -> None:
    """Propagate each row of states, -1 for a gap. Its marginals, from `first_output` on, go to its row
    of `outputs`, or if `repeats` are given, are added that many times to the only row.
    """
    nodes = cases.shape[1]
    for case in range(len(cases)):
        for node in range(nodes):
            for state in range(slots[node + 1] - slots[node]):
                weights[slots[node] + state] = (cases[case, node] < 0) | (cases[case, node] == state)
        _load(weights, nodes, slots, flags, up)
        _propagate(steps, cliques, links, slots, indexes, priors, products, flags, up, down, chunk)
        log_totals[case] = _log_total(roots, slots, flags, up, safe)
        if not math.isnan(log_totals[case]):
            row, times = (0, repeats[case]) if len(repeats) else (case, 1.0)
            for entry in range(outputs.shape[1]):
                outputs[row, entry] += times * down[np.uint64(first_output + entry)]
