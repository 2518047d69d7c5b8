"""Changing a node's states, in its own table and in its children's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnengine.limits import check_network_size, check_table_size
from bnengine.model.network import Network
from bnengine.model.table import ProbabilityTable


def set_states(
    network: Network, node_id: int, states: Sequence[str], origins: Sequence[int | None]
) -> Network:
    """Add, rename, reorder and remove states. `origins` gives each state's old index, or None if it is new.

    A new state's cells are blank, in the children too, so beliefs stay as they were until they are typed.
    A removed state's probability is not shared out: the rows that had some become unfinished.
    """
    node = network.by_id[node_id]
    if list(origins) == list(range(len(node.states))):
        return network.with_nodes([replace(node, states=tuple(states))])
    affected = [node, *(network.by_id[child] for child in network.children[node_id])]
    axes = [(*member.parents, member.id).index(node_id) for member in affected]
    cells = sum(member.table.values.size for member in network)
    for member, axis in zip(affected, axes, strict=True):
        shape = list(member.table.values.shape)
        shape[axis] = len(states)
        check_table_size(member.label, shape)
        cells += member.table.values.size // len(node.states) * (len(states) - len(node.states))
    check_network_size(len(network), cells)
    fresh = [k for k, origin in enumerate(origins) if origin is None]
    changed = []
    for member, axis in zip(affected, axes, strict=True):
        values = member.table.values.take([origin or 0 for origin in origins], axis=axis)
        np.moveaxis(values, axis, 0)[fresh] = np.nan
        names = tuple(states) if member is node else member.states
        changed.append(replace(member, states=names, table=ProbabilityTable.of(values)))
    return network.with_nodes(changed)
