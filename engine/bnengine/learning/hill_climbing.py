"""Greedy search over directed acyclic graphs."""

from graphlib import TopologicalSorter

import numpy as np

from bnengine.arrays import Flags
from bnengine.errors import counted
from bnengine.learning.scores import BIC
from bnengine.progress import Progress


def hill_climbing(score: BIC, max_parents: int, progress: Progress) -> list[list[int]]:
    """Each column's parents, after adding, removing or reversing the best arc until none gains.

    A step rescores one or two families against all n columns, and picks among n² moves.
    """
    count = len(score.counter.sizes)
    parents: list[list[int]] = [[] for _ in range(count)]
    # Indexed [child, parent]: the gain from adding that arc, or from removing it if it is there.
    gain = np.empty((count, count))
    arc = np.zeros((count, count), bool)
    descends = np.eye(count, dtype=bool)
    least_gain = 1e-9 * score.counter.rows  # above rounding, so that equivalent graphs do not alternate

    def rescore(child: int) -> None:
        family = parents[child]
        now = score.family(child, family)
        gain[child] = score.with_each_parent(child, family) - now if len(family) < max_parents else -np.inf
        for parent in family:
            gain[child, parent] = score.family(child, [other for other in family if other != parent]) - now

    def toggle(child: int, parent: int) -> None:
        arc[child, parent] ^= True
        parents[child] = np.flatnonzero(arc[child]).tolist()
        rescore(child)

    for child in range(count):
        progress.report("Scoring single arcs", child / count)
        rescore(child)
    while not progress.stopped:
        progress.report(f"Climbing: {counted(int(arc.sum()), 'arc')} so far")
        allowed = np.where(descends.T, -np.inf, gain)
        child, parent = divmod(int(allowed.argmax()), count)
        best, reverse = allowed[child, parent], False
        for head, tail in np.argwhere(arc & (gain + gain.T > max(best, 0) + least_gain)).tolist():
            turned = gain[head, tail] + gain[tail, head]
            if turned > best and descends[parents[head], tail].sum() == 1:
                child, parent, best, reverse = head, tail, turned, True
        if best <= least_gain:
            break
        toggle(child, parent)
        if reverse:
            toggle(parent, child)
        if arc[child, parent]:
            descends[descends[:, child]] |= descends[parent]
        else:
            descends = _descent(parents)
    return parents


def _descent(parents: list[list[int]]) -> Flags:
    """[node, ancestor], with every node its own ancestor."""
    descends = np.eye(len(parents), dtype=bool)
    for node in TopologicalSorter(dict(enumerate(parents))).static_order():
        for parent in parents[node]:
            descends[node] |= descends[parent]
    return descends
