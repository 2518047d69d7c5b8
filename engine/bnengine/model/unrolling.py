"""A dynamic network as ordinary ones: unrolled over its slices, or as one step from the slice before."""

import re
from dataclasses import replace

import numpy as np

from bnengine.errors import BNError, quoted
from bnengine.limits import check_network_size, check_slices
from bnengine.model.network import Network, unused_name
from bnengine.model.node import Node, Transition
from bnengine.model.table import Deterministic, ProbabilityTable

_IN_SLICE = re.compile(r"(.*)\[(\d{1,9})\]", re.DOTALL)


def slice_name(node: Node, number: int) -> str:
    return node.name if node.static else f"{node.name}[{number}]"


def node_and_slice(network: Network, name: str) -> tuple[Node, int]:
    """From `Rain[3]`, or from a static node's name."""
    if name not in network and (parts := _IN_SLICE.fullmatch(name)):
        node = network[parts[1]]
        return node, 0 if node.static else int(parts[2])
    if not network[name].static:
        raise BNError(f"Say which slice of {quoted(name)} is meant, as in {name}[0].")
    return network[name], 0


def transition_of(node: Node) -> Transition | None:
    """A node that is drawn apart as another's earlier copy takes that one's state."""
    if node.earlier_copy_of is None or node.transition:
        return node.transition
    shape = node.definition.shape
    return Transition(
        (node.earlier_copy_of,), Deterministic.of(np.broadcast_to(np.eye(shape[-1]), (*shape, shape[-1])))
    )


def unroll(network: Network, slices: int | None = None) -> Network:
    """An ordinary network with a copy `name[t]` of each node that is not static, slice by slice."""
    slices = check_slices(network.slices if slices is None else slices)
    moving = [node for node in network if not node.static]
    later = sum(node.definitions[-1].cells for node in moving)
    check_network_size(len(network) + len(moving) * (slices - 1), network.cells + later * (slices - 2))
    copies = [(node, 0) for node in network] + [(node, t) for t in range(1, slices) for node in moving]
    ids = {(node.id, t): number for number, (node, t) in enumerate(copies)}
    transitions = {node.id: transition_of(node) for node in moving}

    def copy(node: Node, t: int) -> Node:
        transition = transitions[node.id] if t else None
        parents = [(k, t) for k in node.parents] + [
            (k, t - 1) for k in (transition.parents if transition else ())
        ]
        return replace(
            node,
            id=ids[node.id, t],
            name=slice_name(node, t),
            title=node.title if node.static or not node.title else f"{node.title} [{t}]",
            parents=tuple(ids.get(parent, ids[parent[0], 0]) for parent in parents),
            definition=transition.definition if transition else node.definition,
            static=False,
            transition=None,
            earlier_copy_of=None,
        )

    return Network(tuple(copy(node, t) for node, t in copies), network.name, network.description)


def first_slice(network: Network) -> Network:
    return Network(
        tuple(replace(node, transition=None, earlier_copy_of=None) for node in network), network.name
    )


def later_slice(network: Network) -> tuple[Network, dict[int, int]]:
    """Any slice but the first, followed by a blank stand-in for each node that it needs from the slice before.

    Also returns the stand-ins' ids by those of their nodes.
    """
    transitions = {node.id: each for node in network if (each := transition_of(node))}
    needed = {parent for each in transitions.values() for parent in each.parents}
    earlier = {
        node.id: number for number, node in enumerate((n for n in network if n.id in needed), network.next_id)
    }

    def later(node: Node) -> Node:
        if transition := transitions.get(node.id):
            parents = (*node.parents, *map(earlier.__getitem__, transition.parents))
            node = replace(node, parents=parents, definition=transition.definition)
        return replace(node, transition=None, earlier_copy_of=None)

    def stand_in(node: Node) -> Node:
        name, blank = (
            unused_name(f"{node.name}[t-1]", network.by_name),
            ProbabilityTable.blank((len(node.states),)),
        )
        return Node(
            earlier[node.id],
            name,
            node.states,
            (),
            blank,
            f"{node.label} before",
            state_titles=node.state_titles,
        )

    return Network((*map(later, network), *(stand_in(network.by_id[node]) for node in earlier))), earlier
