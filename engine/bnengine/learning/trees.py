"""Learners that give each node at most one parent of their own choosing. They make one pass per column."""

import networkx as nx
import numpy as np

from bnengine.arrays import Flags
from bnengine.learning.constraints import Constraints, parents_in
from bnengine.learning.scores import Graph, Score
from bnengine.progress import Progress


def naive_bayes(constraints: Constraints) -> Flags:
    """The target is a parent of every node that may have it."""
    arcs = constraints.required.copy()
    room = arcs.sum(axis=1) < constraints.most_parents
    arcs[:, constraints.target] |= constraints.allowed[:, constraints.target] & room
    return arcs


def best_branching(
    score: Score, constraints: Constraints, fixed: Flags, spanning: bool, progress: Progress
) -> Graph:
    """Add to the `fixed` arcs the forest that gains most (Chow and Liu); if `spanning`, even by nothing.

    Knowledge, or a score that tells directions apart, makes this Edmonds' algorithm in place of Kruskal's.
    """
    base, gains = parents_in(fixed), np.empty(fixed.shape)
    for child, parents in enumerate(base):
        progress.report("Measuring each pair", child / score.count)
        gains[child] = score.family(child, parents).gains + spanning
    usable = constraints.allowed & ~fixed & (gains > score.least_gain)
    usable[(fixed.sum(axis=1) >= constraints.most_parents) | constraints.required.any(axis=1)] = False
    weights = np.where(usable, gains, 0)
    progress.report("Choosing the tree")
    if constraints.required.any() or not np.allclose(weights, weights.T, atol=score.least_gain):
        weights[constraints.required] = weights.sum() + 1
        if constraints.target is not None:
            weights[:, constraints.target] *= ~fixed[:, constraints.target]
        arcs = nx.maximum_branching(nx.from_numpy_array(weights.T, create_using=nx.DiGraph)).edges
    else:
        forest = nx.maximum_spanning_tree(nx.from_numpy_array(weights))
        roots = [
            constraints.target if constraints.target in part else min(part)
            for part in nx.connected_components(forest)
        ]
        arcs = [arc for root in roots for arc in nx.bfs_edges(forest, root)]
    chosen = fixed.copy()
    for parent, child in arcs:
        chosen[child, parent] = True
    return parents_in(chosen)
