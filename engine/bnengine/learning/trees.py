"""Learners that give each node at most one parent of their own choosing. They make one pass per column."""

import numpy as np

from bnengine.arrays import Flags
from bnengine.graph.branching import maximum_branching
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
    """Add to the `fixed` arcs the forest that gains most (Chow and Liu); if `spanning`, even by nothing."""
    base, gains = parents_in(fixed), np.empty(fixed.shape)
    for child, parents in enumerate(base):
        progress.report("Measuring each pair", child / score.count)
        gains[child] = score.family(child, parents).gains + spanning
    usable = constraints.allowed & ~fixed & (gains > score.least_gain)
    usable[(fixed.sum(axis=1) >= constraints.most_parents)] = False
    weights = np.where(usable, gains, 0)
    if constraints.target is not None:  # of equal trees, take the one that has it for a root
        weights[constraints.target] *= 1 - 1e-6
    weights[constraints.required] = weights.sum() + 1
    if fixed.any():  # the target of a classifier stands outside the tree
        weights[:, constraints.target] = 0
    chosen = fixed.copy()
    for parent, child in maximum_branching(weights):
        chosen[child, parent] = True
    return parents_in(chosen)
