"""Changing a node's states, in its own definition and in its children's."""

from collections.abc import Sequence
from dataclasses import replace

from bnengine.errors import BNError, quoted
from bnengine.limits import check_network_size
from bnengine.model.definition import Origins
from bnengine.model.network import Network
from bnengine.model.node import Node


def set_states(network: Network, node_id: int, states: Sequence[str], origins: Origins) -> Network:
    """Add, rename, reorder and remove states. `origins` gives each state's old index, or None if it is new.

    A new state's cells are blank, in the children too, so beliefs stay as they were until they are typed.
    A removed state's probability is not shared out: the rows that had some become unfinished.
    """
    node = network.by_id[node_id]
    if node.is_utility:
        raise BNError(f"{quoted(node.label)} is a utility, so it has no states.")
    if list(origins) == list(range(len(node.states))):
        return network.with_nodes(
            [replace(node, states=tuple(states), state_titles=_titles(node, states, origins))]
        )
    affected = [member for member in network if node_id in member.families[-1]]
    cells = network.cells
    for member in (member for member in affected if not member.is_decision):
        for definition, family in zip(member.definitions, member.families, strict=True):
            shape = [
                len(states) if k == node_id else size
                for k, size in zip(family, definition.shape, strict=True)
            ]
            cells += definition.checked_cells(member.label, tuple(shape)) - definition.cells
    check_network_size(len(network), cells)
    return network.with_nodes(_rearranged(member, node_id, states, origins) for member in affected)


def _titles(node: Node, states: Sequence[str], origins: Origins) -> tuple[str, ...]:
    """A state that is renamed loses the title that would hide its new name."""
    titles = tuple(
        node.state_titles[origin]
        if node.state_titles and origin is not None and node.states[origin] == state
        else ""
        for state, origin in zip(states, origins, strict=True)
    )
    return titles if any(titles) else ()


def _rearranged(member: Node, node_id: int, states: Sequence[str], origins: Origins) -> Node:
    definitions = []
    for definition, family in zip(member.definitions, member.families, strict=True):
        for axis in (axis for axis, other in enumerate(family) if other == node_id):
            definition = definition.with_states(axis, origins)
        definitions.append(definition)
    if member.id != node_id:
        return member.defined_by(definitions)
    kept = [origin for origin in origins if origin is not None]
    faults = tuple(k for k, origin in enumerate(origins) if origin in member.diagnosis.faults)
    costs = member.diagnosis.repair_costs
    costs = costs and tuple(0.0 if origin is None else costs[origin] for origin in origins)
    return replace(
        member.defined_by(definitions),
        states=tuple(states),
        state_titles=_titles(member, states, origins),
        levels=tuple(member.levels[k] for k in kept) if member.levels and len(kept) == len(states) else (),
        intervals=None,
        diagnosis=replace(member.diagnosis, faults=faults, repair_costs=costs),
    )
