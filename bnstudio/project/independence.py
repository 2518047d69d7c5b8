"""The graph that a document's evidence makes, and its paths in words."""

import itertools
from collections.abc import Collection
from dataclasses import replace

from bnengine.errors import BNError, listing, quoted
from bnengine.graph.separation import Path, descendants
from bnengine.model.decisions import Decision
from bnengine.model.network import Network, unused_name
from bnengine.model.node import Node
from bnstudio.project.document import Document


def graph_under(
    document: Document, chosen: Collection[int], asked: Collection[int]
) -> tuple[Network, set[int]]:
    """The bare graph with do()'s arcs cut, and the nodes that are given: the `chosen`, or else those of the findings.

    A finding that leaves doubt is an observed child of its node. None on a node that is `asked` about counts.
    """
    if document.network.slices:
        raise BNError("Paths run through time as well. Unroll the network to follow them.")

    def bare(node_id: int, name: str, title: str, parents: tuple[int, ...]) -> Node:
        return Node(node_id, name, ("any",), parents, Decision((1,) * (len(parents) + 1)), title)

    network, findings = document.network, document.findings
    cut = {node for node, finding in findings.items() if finding.is_intervention}
    nodes = [bare(node.id, node.name, node.title, () if node.id in cut else node.parents) for node in network]
    given = set(chosen)
    for number, node in enumerate(
        (network.by_id[k] for k in findings if not chosen and k not in asked), network.next_id
    ):
        if findings[node.id].state is None:
            nodes.append(
                bare(
                    number,
                    unused_name(f"#{number}", network.by_name),
                    f"the finding on {node.label}",
                    (node.id,),
                )
            )
        given.add(number if findings[node.id].state is None else node.id)
    return replace(network, nodes=tuple(nodes)), given


def path_text(network: Network, path: Path) -> str:
    nodes = network.by_id
    steps = (
        f" {'→' if a in nodes[b].parents else '←'} {nodes[b].label}"
        for a, b in itertools.pairwise(path.nodes)
    )
    return nodes[path.nodes[0]].label + "".join(steps)


def path_reason(network: Network, path: Path, given: Collection[int]) -> str:
    def name(node: int) -> str:
        return quoted(network.by_id[node].label)

    def blocking(node: int) -> str:
        if node in path.colliders:
            return f"the arrows meet at {name(node)}, and neither it nor anything below it is given"
        return f"{name(node)} is given"

    def opening(node: int) -> str:
        below = node if node in given else min(descendants(network, [node]).intersection(given))
        what = "which" if below == node else f"and {name(below)} below it"
        return f"the arrows meet at {name(node)}, {what} is given"

    if path.blockers:
        return f"Blocked: {'; '.join(map(blocking, path.blockers))}."
    if path.colliders:
        return f"Active: {listing(map(opening, path.colliders))}."
    return "Active: no node on the way is given." if path.nodes[2:] else "Active: it is a single arc."
