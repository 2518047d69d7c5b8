"""Edits that make a network dynamic: temporal arcs, static nodes and the number of slices."""

from collections.abc import Collection
from dataclasses import replace

from bnengine.edits.structure import widened
from bnengine.errors import BNError, quoted
from bnengine.limits import check_network_size, check_slices
from bnengine.model.network import Network
from bnengine.model.node import Transition

USUAL_SLICES = 10


def set_slices(network: Network, slices: int) -> Network:
    """With none, the network is an ordinary one again."""
    if not slices and network.temporal_arc_ids:
        raise BNError("A network with temporal arcs needs at least one slice.")
    return replace(network, slices=slices and check_slices(slices))


def add_temporal_arc(network: Network, parent_id: int, child_id: int) -> Network:
    """From the parent in one slice to the child in the next. The child's transition starts as its own table."""
    parent, child = network.by_id[parent_id], network.by_id[child_id]
    for node in (parent, child):
        if node.static or not node.is_chance:
            kind = "is static" if node.static else "is no chance node"
            raise BNError(f"{quoted(node.label)} {kind}, so it cannot have a temporal arc.")
    if parent_id in child.temporal_parents:
        raise BNError(f"{quoted(child.label)} already depends on {quoted(parent.label)} in the slice before.")
    so_far, size = child.definitions[-1], len(parent.states)
    check_network_size(len(network), network.cells + so_far.checked_cells(child.label, (size, *so_far.shape)))
    wider = widened(so_far, parent, len(so_far.shape) - 1)
    changed = replace(child, transition=Transition((*child.temporal_parents, parent_id), wider))
    return replace(network, slices=network.slices or USUAL_SLICES).with_nodes([changed])


def set_static(network: Network, nodes: Collection[int], static: bool) -> Network:
    for node in (network.by_id[k] for arc in network.temporal_arc_ids for k in arc if static and k in nodes):
        raise BNError(f"{quoted(node.label)} has a temporal arc, so it cannot be static.")
    return network.with_nodes(replace(network.by_id[node], static=static) for node in nodes)
