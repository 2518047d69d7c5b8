"""Unobserved noisy-MAX leaves, such as the symptoms of a two-layer network, kept out of the junction tree.

That such a leaf is at most some state is a product of one factor per parent. So it is one more run of
the tree of all the other variables, where taking the leaf in would have joined its parents in a clique.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.inference.dense import DenseTree
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.restriction import Restriction
from bnengine.model.noisy_max import NoisyMax

TRUSTED_ABOVE = 1e-9
"""A leaf's states come from differences, which below this have too few digits left."""


def quiet_leaves(flat: FlatNetwork, variables: Collection[int], informed: Collection[int]) -> list[int]:
    network = flat.network
    return [
        variable
        for variable in flat.ruled
        if isinstance((node := network.nodes[variable]).definition, NoisyMax)
        and not network.children[node.id]
        and variable in variables
        and variable not in informed
    ]


class LeafSweep:
    """`tree` is that of the `variables`, which include every leaf's parents."""

    def __init__(self, restriction: Restriction, variables: Sequence[int], tree: DenseTree) -> None:
        self._restriction, self._tree = restriction, tree
        self._tables = [restriction.table(variable) for variable in variables]
        self._places = {variable: place for place, variable in enumerate(variables)}
        self._log_total, marginals = tree.run(self._tables)
        self._whole = np.append(1.0, marginals)

    def joint(self, leaf: int) -> Floats:
        """A row for each of the leaf's states: its posterior, and then that jointly with the tree's marginals."""
        network = self._restriction.flat.network
        node = network.nodes[leaf]
        rule = node.definition
        assert isinstance(rule, NoisyMax)
        below = rule.weakest_first(rule.at_most(self._restriction.flat.entries[leaf]))
        rows = np.zeros((len(node.states) + 1, len(self._whole)))
        for level, row in enumerate(rows[1:-1]):
            tables = list(self._tables)
            for parent, causes in zip(
                map(network.position.__getitem__, node.parents), rule.cause_rows, strict=True
            ):
                factor = below[causes, level][self._restriction.states(parent)]
                tables[self._places[parent]] = tables[self._places[parent]] * factor
            log_total, marginals = self._tree.run(tables)
            if log_total > -math.inf:
                row[0] = below[-1, level] * math.exp(log_total - self._log_total)
                row[1:] = row[0] * marginals
        rows[-1] = self._whole
        return rule.weakest_first(np.maximum(np.diff(rows, axis=0), 0).T).T
