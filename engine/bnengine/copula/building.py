"""A continuous network written out in a program."""

from collections.abc import Mapping, Sequence

from bnengine.errors import BNError, quoted
from bnengine.model.continuous import CONTINUOUS_STATES, Bernstein, Continuous, Gaussian, Marginal
from bnengine.model.network import Network
from bnengine.model.node import Node


def build_continuous(
    nodes: Mapping[str, tuple[Marginal, Sequence[str], Gaussian | Bernstein | None]], name: str = ""
) -> Network:
    """Make a network from `{name: (marginal, parent names, local copula)}`. A root's copula is None."""
    ids, built = {node: number for number, node in enumerate(nodes)}, []
    for node, (marginal, parents, copula) in nodes.items():
        for parent in (parent for parent in parents if parent not in nodes):
            raise BNError(f"{quoted(node)} has the unknown parent {quoted(parent)}.")
        definition = Continuous(marginal, copula or Gaussian())
        built.append(
            Node(ids[node], node, CONTINUOUS_STATES, tuple(map(ids.__getitem__, parents)), definition)
        )
    return Network(tuple(built), name)
