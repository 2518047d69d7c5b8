"""Cutset conditioning: fix enough nodes to break every loop, and pass messages for each of their states."""

import math

import networkx
import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.errors import TooLargeError, counted
from bnengine.inference.factors import Factor, log_sum, logarithm, normalised
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.polytree import RUN, local_factors, pass_messages, skeleton
from bnengine.progress import Progress

_MOST_WORK = 300_000_000  # runs times table cells
_CELLS_AT_ONCE = 2_000_000


def loop_cutset(flat: FlatNetwork, sizes: list[int]) -> tuple[list[int], networkx.Graph]:
    """Nodes whose outgoing arcs break every loop, and the forest left without those arcs.

    Greedy, after Suermondt and Cooper: most arcs in loops per bit of state. Observed nodes cost nothing.
    """
    forest = skeleton(flat)
    loops, cutset = networkx.k_core(forest, 2), []

    def outgoing(graph: networkx.Graph, node: int) -> list[tuple[int, int]]:
        return [(node, other) for other in graph[node] if other not in flat.families[node]]

    while loops:
        cutset.append(
            max(loops, key=lambda node: len(outgoing(loops, node)) / (math.log(sizes[node]) + 1e-9))
        )
        for graph in (forest, loops):
            graph.remove_edges_from(outgoing(graph, cutset[-1]))
        loops = networkx.k_core(loops, 2)
    return cutset, forest


def _conditioned(factor: Factor, states: dict[int, Ints]) -> Factor:
    """A node's factor in each run. A fixed node keeps its table and is observed; its children lose it as a parent."""
    *parents, node = factor.scope
    fixed = tuple(parent for parent in parents if parent in states)
    if fixed:
        free = tuple(variable for variable in factor.scope if variable not in fixed)
        factor = Factor((RUN, *free), factor.over(fixed + free)[tuple(states[parent] for parent in fixed)])
    if node in states:
        chosen = states[node][:, None] == np.arange(factor.logs.shape[-1])
        factor *= Factor((RUN, node), logarithm(chosen.astype(np.float64)))
    return factor


def posteriors_by_cutset(flat: FlatNetwork, weights: Floats, progress: Progress) -> tuple[float, Floats]:
    """Each run's beliefs count by P(cutset states, e). The runs are the product of the cutset's sizes."""
    allowed = [np.flatnonzero(weights[flat.span(variable)]) for variable in range(len(flat))]
    cutset, forest = loop_cutset(flat, [len(states) for states in allowed])
    runs, cells = math.prod(len(allowed[node]) for node in cutset), sum(table.size for table in flat.tables)
    if runs * cells > _MOST_WORK:
        raise TooLargeError(
            f"Cutset conditioning would need about 10^{math.log10(runs):.0f} runs, for a cutset of "
            f"{counted(len(cutset), 'node')}. The junction tree does better here."
        )
    factors, step = local_factors(flat, weights), max(_CELLS_AT_ONCE // cells, 1)
    joint = np.full(len(weights), -np.inf)  # ln P(state, e)
    for start in range(0, runs, step):
        progress.report("Conditioning on the cutset", start / runs)
        numbers, states = np.arange(start, min(start + step, runs)), {}
        for node in cutset:
            numbers, digits = np.divmod(numbers, len(allowed[node]))
            states[node] = allowed[node][digits]
        total, beliefs = pass_messages(forest, [_conditioned(factor, states) for factor in factors], progress)
        for node, belief in enumerate(beliefs):
            weighted = logarithm(normalised(belief.over((RUN, node)))) + total.over((RUN, node))
            joint[flat.span(node)] = np.logaddexp(joint[flat.span(node)], log_sum(weighted, 0))
    posteriors = np.concatenate([normalised(joint[flat.span(node)]) for node in range(len(flat))])
    return float(log_sum(joint[flat.span(0)], 0)), posteriors
