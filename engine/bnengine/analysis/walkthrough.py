"""The junction tree algorithm on a small network, with every intermediate result kept for teaching."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import networkx
import numpy as np

from bnengine.analysis.situation import Situation
from bnengine.arrays import Floats
from bnengine.errors import BNError, TooLargeError
from bnengine.graph.separation import digraph
from bnengine.graph.triangulation import best_elimination
from bnengine.inference.factors import Factor, logarithm, normalised, product
from bnengine.inference.methods import refuse_if_dynamic
from bnengine.inference.planning import check_entries
from bnengine.limits import MAX_WALKED_ENTRIES, MAX_WALKED_NODES
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network

Pair = tuple[int, int]


@dataclass(frozen=True)
class Removal:
    node: int
    neighbours: tuple[int, ...]
    fill_in: tuple[Pair, ...]


@dataclass(frozen=True)
class Message:
    """Between cliques, by their places. `shares` has an axis for each node of the separator, and sums to one."""

    source: int
    target: int
    separator: tuple[int, ...]
    shares: Floats


@dataclass(frozen=True)
class Walkthrough:
    """Nodes go by id. `held` says which nodes' tables each clique takes. `network` has any do() already cut."""

    network: Network
    marriages: list[Pair]
    removals: list[Removal]
    cliques: list[tuple[int, ...]]
    held: list[list[int]]
    collect: list[Message]
    distribute: list[Message]
    posteriors: dict[int, Floats]
    log_evidence: float


def walk_through(
    network: Network, evidence: Evidence | None = None, order: Sequence[str] | None = None
) -> Walkthrough:
    """Hugin's algorithm as the textbooks give it. The nodes are eliminated in this `order`, or in a good one."""
    refuse_if_dynamic(network)
    if not 0 < len(network) <= MAX_WALKED_NODES:
        raise TooLargeError(f"The step-through is for networks of 1 to {MAX_WALKED_NODES} nodes.")
    if order is not None and sorted(order) != sorted(network.by_name):
        raise BNError("The order must name every node once.")
    situation = Situation(network, evidence, None)
    situation.engine.check_possible(evidence)
    network = Network(
        tuple(cut for cut, node in zip(situation.network, network, strict=True) if not node.is_utility)
    )
    graph = networkx.moral_graph(arcs := digraph(network))
    marriages = [(a, b) for a, b in graph.edges if not arcs.has_edge(a, b) and not arcs.has_edge(b, a)]
    removals = []
    for node in _good_order(network) if order is None else [network[name].id for name in order]:
        neighbours = tuple(sorted(graph[node]))
        fill_in = tuple(pair for pair in itertools.combinations(neighbours, 2) if not graph.has_edge(*pair))
        removals.append(Removal(node, neighbours, fill_in))
        graph.add_edges_from(fill_in)
        graph.remove_node(node)
    bags = [{each.node, *each.neighbours} for each in removals]
    cliques = [tuple(sorted(bag)) for bag in bags if not any(bag < other for other in bags)]
    check_entries(
        sum(math.prod(len(network.by_id[k].states) for k in each) for each in cliques), MAX_WALKED_ENTRIES
    )
    held: list[list[int]] = [[] for _ in cliques]
    for member in network:
        held[next(k for k, clique in enumerate(cliques) if set(member.families[0]) <= set(clique))].append(
            member.id
        )
    return Walkthrough(network, marriages, removals, cliques, held, *_propagated(situation, cliques, held))


def _good_order(network: Network) -> list[int]:
    families = [tuple(map(network.position.__getitem__, node.families[0])) for node in network]
    bags = best_elimination([len(node.states) for node in network], families, 1e-6).bags
    check_entries(0 if bags else math.inf)
    return [network.nodes[bag[0]].id for bag in bags]


def _propagated(
    situation: Situation, cliques: list[tuple[int, ...]], held: list[list[int]]
) -> tuple[list[Message], list[Message], dict[int, Floats], float]:
    network, nodes = situation.network, situation.network.by_id
    overlaps = networkx.complete_graph(len(cliques))
    for a, b, details in overlaps.edges(data=True):
        details["weight"] = len(set(cliques[a]) & set(cliques[b]))
    tree = networkx.maximum_spanning_tree(overlaps)
    outwards = list(networkx.bfs_edges(tree, root := min(networkx.center(tree))))

    def table(node: int) -> Factor:
        weights = situation.weights[network.spans[nodes[node].name]]
        return Factor(nodes[node].families[0], logarithm(nodes[node].table.probabilities * weights))

    potentials = [
        product([Factor(clique, np.zeros([len(nodes[k].states) for k in clique])), *map(table, own)])
        for clique, own in zip(cliques, held, strict=True)
    ]
    separators: dict[frozenset[int], Floats] = {}

    def send(source: int, target: int) -> Message:
        scope, edge = tuple(k for k in cliques[source] if k in cliques[target]), frozenset((source, target))
        new, old = potentials[source].summed_to(scope).over(scope), separators.get(edge, np.zeros(()))
        potentials[target] *= Factor(scope, np.asarray(new - np.where(old > -np.inf, old, 0)))  # 0/0 is 0
        separators[edge] = new
        return Message(source, target, scope, normalised(np.ravel(new)).reshape(np.shape(new)))

    collect = [send(child, parent) for parent, child in reversed(outwards)]
    distribute = [send(parent, child) for parent, child in outwards]
    posteriors = {
        k: normalised(potentials[place].summed_to([k]).logs) for place, own in enumerate(held) for k in own
    }
    return collect, distribute, posteriors, float(potentials[root].summed_to(()).logs)
