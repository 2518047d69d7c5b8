"""A continuous network's density at rows of data, and their Rosenblatt transform."""

import numpy as np

from bnengine.arrays import Floats
from bnengine.copula.local import Conditional, conditional
from bnengine.copula.marginals import scale_of
from bnengine.data.matching import numeric_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError, listing, quoted
from bnengine.model.network import Network
from bnengine.model.node import Node

_FARTHEST = 1e4  # stands for the infinite score of a value that cannot occur


def values_in(network: Network, table: DataTable) -> Floats:
    """A row for each node."""
    columns = numeric_columns(network, table)
    if lacking := [quoted(node.name) for node in network if node.id not in columns]:
        raise BNError(f"The data has no column for {listing(lacking)}.")
    return np.array([columns[node.id] for node in network])


def scores_of(network: Network, values: Floats) -> Floats:
    scores = [
        scale_of(node.continuous.marginal).scores(row) for node, row in zip(network, values, strict=True)
    ]
    return np.clip(scores, -_FARTHEST, _FARTHEST)


def log_marginals(network: Network, values: Floats) -> Floats:
    return np.sum(
        [
            scale_of(node.continuous.marginal).log_density(row)
            for node, row in zip(network, values, strict=True)
        ],
        0,
    )


def given_parents(network: Network, node: Node, scores: Floats) -> Conditional:
    return conditional(node.continuous.copula, scores[[network.position[parent] for parent in node.parents]])


def log_density(network: Network, table: DataTable) -> Floats:
    """ln f(row) for each row, whose sum is the log-likelihood. A row with a gap has NaN."""
    values = values_in(network, table)
    scores = scores_of(network, values)
    ratios = (
        given_parents(network, node, scores).log_ratio(row) for node, row in zip(network, scores, strict=True)
    )
    return sum(ratios, log_marginals(network, values))


def rosenblatt(network: Network, table: DataTable) -> dict[str, Floats]:
    """Each value's probability of not being exceeded, given its row's parents.

    If the network is right, these are uniform and independent.
    """
    scores = scores_of(network, values_in(network, table))
    return {
        node.name: given_parents(network, node, scores).cdf(row)
        for node, row in zip(network, scores, strict=True)
    }
