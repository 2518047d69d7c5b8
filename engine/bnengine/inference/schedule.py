"""The order in which a tree's messages are sent, split over two cores where that pays."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from bnengine.arrays import Ints
from bnengine.graph.junction_tree import Clique
from bnengine.threads import CORES, in_parallel

Schedule = list[list[Ints]]
"""Phases, each of lanes that can run at once. Step c collects clique c, and step ~c distributes it."""

_WORTH_A_THREAD = 150_000  # entries that the second lane must take over


def schedule(cliques: Sequence[Clique], work: Sequence[int], wanted: Sequence[bool]) -> Schedule:
    """Collect towards the roots, then distribute from them into the subtrees that are `wanted`."""
    count = len(cliques)
    lane, loads = [0] * count, [0, 0]
    if CORES > 1 and sum(work) > 2 * _WORTH_A_THREAD:
        below = list(work)
        for number, clique in enumerate(cliques):
            below[number] += sum(below[child] for child in clique.children)
        branches = [child for clique in cliques if clique.parent < 0 for child in clique.children]
        for branch in sorted(branches, key=below.__getitem__, reverse=True):
            lane[branch] = int(loads[1] < loads[0])
            loads[lane[branch]] += below[branch]
        for number in reversed(range(count)):
            for child in cliques[number].children if cliques[number].parent >= 0 else ():
                lane[child] = lane[number]
    roots = [~number for number, clique in enumerate(cliques) if clique.parent < 0]
    inner = [number for number, clique in enumerate(cliques) if clique.parent >= 0]
    if min(loads) < _WORTH_A_THREAD:
        phases = [[inner + roots + [~number for number in reversed(inner) if wanted[number]]]]
    else:
        lanes = [[number for number in inner if lane[number] == side] for side in (0, 1)]
        phases = [
            lanes,
            [roots],
            [[~number for number in reversed(steps) if wanted[number]] for steps in lanes],
        ]
    return [[np.array(steps, np.int64) for steps in phase] for phase in phases]


def follow(phases: Schedule, run: Callable[[Ints], object]) -> None:
    for lanes in phases:
        in_parallel([partial(run, steps) for steps in lanes])
