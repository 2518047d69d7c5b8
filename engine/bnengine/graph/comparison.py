"""Two graphs side by side. Arcs are compared as essential graphs, since data cannot tell equivalent graphs apart."""

from collections.abc import Iterable
from dataclasses import dataclass

from bnengine.errors import counted
from bnengine.graph.essential import essential_graph
from bnengine.graph.marks import Edge, Mark, edges_of
from bnengine.model.network import Network


@dataclass(frozen=True)
class Comparison:
    """`turned` has each pair that both join but mark differently, as the first has it and as the second does."""

    same: tuple[Edge, ...]
    turned: tuple[tuple[Edge, Edge], ...]
    only_first: tuple[Edge, ...]
    only_second: tuple[Edge, ...]

    @property
    def distance(self) -> int:
        """The structural Hamming distance."""
        return len(self.turned) + len(self.only_first) + len(self.only_second)

    @property
    def sentence(self) -> str:
        if not self.distance:
            return "The two graphs are equivalent: no data could tell them apart."
        return (
            f"The graphs share {counted(len(self.same) + len(self.turned), 'edge')}, {len(self.turned):,} of them "
            f"directed differently. Only one graph has the other {len(self.only_first) + len(self.only_second):,}."
        )


def essential_edges(network: Network) -> list[Edge]:
    graph = [[network.position[parent] for parent in node.parents] for node in network]
    return edges_of(essential_graph(graph), list(network.by_name))


def _heads(edge: Edge) -> set[str]:
    return {name for name, mark in ((edge.first, edge.start), (edge.second, edge.end)) if mark == Mark.ARROW}


def compare(first: Network | Iterable[Edge], second: Network | Iterable[Edge]) -> Comparison:
    """Nodes are matched by name, and edges by their arrowheads."""
    ours, theirs = (
        {
            frozenset((e.first, e.second)): e
            for e in (essential_edges(side) if isinstance(side, Network) else side)
        }
        for side in (first, second)
    )
    shared = [(edge, theirs[pair]) for pair, edge in ours.items() if pair in theirs]
    return Comparison(
        tuple(edge for edge, other in shared if _heads(edge) == _heads(other)),
        tuple((edge, other) for edge, other in shared if _heads(edge) != _heads(other)),
        tuple(edge for pair, edge in ours.items() if pair not in theirs),
        tuple(edge for pair, edge in theirs.items() if pair not in ours),
    )
