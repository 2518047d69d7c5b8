"""Pearl's message passing, which is exact when no two nodes are joined by two paths."""

import itertools
import operator
from collections.abc import Sequence

import networkx
import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, listing, quoted
from bnengine.inference.factors import UNIT, Factor, logarithm, normalised
from bnengine.inference.flat import FlatNetwork
from bnengine.progress import Progress

RUN = -1
"""A variable that no message sums out: its states are independent runs."""


def skeleton(flat: FlatNetwork) -> networkx.Graph:
    graph = networkx.empty_graph(len(flat))
    graph.add_edges_from((parent, family[-1]) for family in flat.families for parent in family[:-1])
    return graph


def local_factors(flat: FlatNetwork, weights: Floats) -> list[Factor]:
    """Each node's table times its evidence."""
    return [
        Factor(family, logarithm(table) + logarithm(weights[flat.span(family[-1])]))
        for family, table in zip(flat.families, flat.tables, strict=True)
    ]


def pass_messages(
    forest: networkx.Graph, factors: Sequence[Factor], progress: Progress
) -> tuple[Factor, list[Factor]]:
    """P(e), and each node's belief up to a constant, from two messages per arc.

    A message on an arc is over the arc's parent: π when it goes to the child, λ when it comes from it.
    """
    messages: dict[tuple[int, int], Factor] = {}

    def send(sender: int, receivers: Sequence[int], rest: Factor) -> Factor:
        """Send each receiver the product of `rest` and the other receivers' messages; return that of all."""
        progress.check()
        incoming = [messages[receiver, sender] for receiver in receivers]
        before = list(itertools.accumulate(incoming, operator.mul, initial=rest))
        after = UNIT
        for receiver, message, others in reversed(list(zip(receivers, incoming, before, strict=False))):
            messages[sender, receiver] = (others * after).summed_to((*messages[receiver, sender].scope, RUN))
            after = after * message
        return before[-1]

    total, beliefs = UNIT, list(factors)
    for component in networkx.connected_components(forest):
        root = min(component)
        arcs = list(networkx.bfs_edges(forest, root))
        collected = {node: factors[node] for node in component}
        for nearer, farther in reversed(arcs):
            shared = nearer if nearer in factors[farther].scope else farther
            messages[farther, nearer] = collected[farther].summed_to((shared, RUN))
            collected[nearer] *= messages[farther, nearer]
        total *= collected[root].summed_to((RUN,))
        for nearer, node in [(None, root), *arcs]:
            own = factors[node] if nearer is None else factors[node] * messages[nearer, node]
            beliefs[node] = send(node, [other for other in forest[node] if other != nearer], own).summed_to(
                (node, RUN)
            )
    return total, beliefs


def posteriors_by_polytree(flat: FlatNetwork, weights: Floats, progress: Progress) -> tuple[float, Floats]:
    graph = skeleton(flat)
    if not networkx.is_forest(graph):
        loop = listing(
            quoted(flat.network.nodes[node].label)
            for node, _ in networkx.find_cycle(graph)
            if node < len(flat.network)
        )
        raise BNError(
            f"This network is no polytree: {loop} form a loop. "
            "Message passing would be wrong here, so choose another method."
        )
    total, beliefs = pass_messages(graph, local_factors(flat, weights), progress)
    return float(total.logs), np.concatenate([normalised(belief.logs) for belief in beliefs])
