"""The reusable front door to exact inference."""

import math
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import TooLargeError
from bnengine.graph.junction_tree import junction_tree
from bnengine.graph.triangulation import Scope, best_elimination
from bnengine.inference.dense import DenseTree
from bnengine.inference.result import Posteriors
from bnengine.limits import MAX_EXACT_ENTRIES
from bnengine.model.evidence import Evidence, as_finding
from bnengine.model.network import Network


def compile_tree(network: Network, marginals: Sequence[Scope]) -> DenseTree:
    """A tree that takes every node's table and then a weight vector for every node."""
    sizes = [len(node.states) for node in network]
    families = [tuple(network.position[k] for k in (*node.parents, node.id)) for node in network]
    inputs = families + [(k,) for k in range(len(sizes))]
    scopes = [*inputs, *marginals]
    elimination = best_elimination(sizes, scopes, 4e-9)
    if elimination.cost > MAX_EXACT_ENTRIES:
        raise TooLargeError("This network is too densely connected for exact inference.")
    return DenseTree(sizes, inputs, marginals, junction_tree(sizes, scopes, elimination, 5000))


class Inference:
    """Exact posteriors by junction tree. It compiles when it needs to."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._tree: DenseTree | None = None

    def update(self, network: Network) -> None:
        """Go on with an edited network. Only a changed structure compiles again."""
        if _structure(network) != _structure(self.network):
            self._tree = None
        self.network = network

    def query(self, evidence: Evidence | None = None) -> Posteriors:
        network = self.network
        self._tree = self._tree or compile_tree(network, [(k,) for k in range(len(network))])
        weights: list[Floats] = [np.ones(len(node.states)) for node in network]
        log_scale = 0.0
        for name, value in (evidence or {}).items():
            given = np.array(as_finding(network[name], value).weights)
            weights[network.position[network[name].id]] = given / given.max()
            log_scale += math.log(given.max())
        log_total, marginals = self._tree.run([node.table.probabilities for node in network] + weights)
        return Posteriors(network, log_total + log_scale, marginals)

    def joint(self, names: Sequence[str]) -> Floats:
        network = self.network
        nodes = [network[name] for name in names]
        tree = compile_tree(network, [tuple(network.position[node.id] for node in nodes)])
        tables = [node.table.probabilities for node in network] + [
            np.ones(len(node.states)) for node in network
        ]
        return tree.run(tables)[1].reshape([len(node.states) for node in nodes])


def _structure(network: Network) -> list[tuple[object, ...]]:
    return [(node.id, node.parents, len(node.states)) for node in network]
