"""Adding and removing nodes and arcs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, CycleError, quoted
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.continuous import CONTINUOUS_STATES, Continuous
from bnengine.model.definition import Definition
from bnengine.model.gate import Gate
from bnengine.model.meanings import present_states
from bnengine.model.network import Network, check_kinds, unused_name
from bnengine.model.node import Node, Transition
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import first_slice

DEFAULT_STATES = ("yes", "no")


def add_node(network: Network, name: str, states: Sequence[str] = DEFAULT_STATES) -> Network:
    """Append a node whose id is `network.next_id`."""
    if network.is_continuous:
        return network.with_nodes(
            [Node(network.next_id, name, CONTINUOUS_STATES, (), Continuous(stale=True))]
        )
    check_table_size(name, [len(states)])
    return network.with_nodes(
        [Node(network.next_id, name, tuple(states), (), ProbabilityTable.blank((len(states),)))]
    )


def check_arc(network: Network, parent_id: int, child_id: int) -> None:
    """Raise if the arc cannot be added, without allocating anything."""
    parent, child = network.by_id[parent_id], network.by_id[child_id]
    if parent_id == child_id:
        raise CycleError("A node cannot be its own parent.", [child_id])
    if parent_id in child.parents:
        raise BNError(f"{quoted(parent.label)} is already a parent of {quoted(child.label)}.")
    if child_id in network.ancestors([parent_id]):
        import networkx  # slow to load, and seldom needed

        path = networkx.shortest_path(networkx.DiGraph(network.arc_ids), child_id, parent_id)
        names = " → ".join(network.by_id[node].label for node in path)
        raise CycleError(f"This arc would close a cycle, because there is already a path {names}.", path)
    check_kinds(parent, child)
    if not child.is_decision:
        grown = [
            each.checked_cells(child.label, (len(parent.states), *each.shape)) - each.cells
            for each in child.definitions
        ]
        check_network_size(len(network), network.cells + sum(grown))


def widened(definition: Definition, parent: Node, axis: int) -> Definition:
    """With one more parent. A gate counts any state of it but absence."""
    wider = definition.with_parent(len(parent.states), axis)
    if isinstance(wider, Gate):
        return replace(
            wider, inputs=(*wider.inputs[:axis], present_states(parent), *wider.inputs[axis + 1 :])
        )
    return wider


def add_arc(network: Network, parent_id: int, child_id: int) -> Network:
    """The child's rows repeat for each state of its new, last parent."""
    check_arc(network, parent_id, child_id)
    child, parent = network.by_id[child_id], network.by_id[parent_id]
    wider = child.defined_by([widened(each, parent, len(child.parents)) for each in child.definitions])
    return network.with_nodes([replace(wider, parents=(*child.parents, parent_id))])


def remove(
    network: Network,
    nodes: Collection[int] = (),
    arcs: Iterable[tuple[int, int]] = (),
    temporal_arcs: Collection[tuple[int, int]] = (),
) -> Network:
    """Remove nodes and (parent, child) arcs. A lost parent is averaged out by P(it | the remaining parents)."""
    cut = set(arcs)
    kept = []
    for node in (node for node in network if node.id not in nodes):
        lost = [
            axis for axis, parent in enumerate(node.parents) if parent in nodes or (parent, node.id) in cut
        ]
        lost += [
            axis
            for axis, parent in enumerate(node.temporal_parents, len(node.parents))
            if parent in nodes or (parent, node.id) in temporal_arcs
        ]
        if node.earlier_copy_of in nodes:
            node = replace(node, earlier_copy_of=None)
        kept.append(_without_parents(network, node, lost) if lost else node)
    return replace(network, nodes=tuple(kept))


def _without_parents(network: Network, node: Node, lost: Sequence[int]) -> Node:
    definitions = []
    for definition, family in zip(node.definitions, node.families, strict=True):
        axes = tuple(axis for axis in lost if axis < len(family) - 1)
        weights = partial(_parent_weights, network, node, family[:-1])
        definitions.append(definition.without_parents(axes, weights) if axes else definition)
    parents = tuple(parent for axis, parent in enumerate(node.parents) if axis not in lost)
    earlier = tuple(k for axis, k in enumerate(node.temporal_parents, len(node.parents)) if axis not in lost)
    transition = Transition(earlier, definitions[1]) if earlier else None
    return replace(node, parents=parents, definition=definitions[0], transition=transition)


def _parent_weights(network: Network, node: Node, parents: Sequence[int], axes: tuple[int, ...]) -> Floats:
    """Decisions count as made at random, and each slice as the first."""
    from bnengine.inference.decisions import cut_network  # these load numba
    from bnengine.inference.engine import Inference

    if network.slices or network.is_influence_diagram:
        network = cut_network(first_slice(network), {}, {})
    engine, weights = Inference(network), np.ones([1] * len(axes))
    for group in ([axis for axis in axes if (axis < len(node.parents)) is now] for now in (True, False)):
        if group:
            joint = engine.joint([network.by_id[parents[axis]].name for axis in group]).probabilities
            weights = weights * np.expand_dims(
                joint, [place for place, axis in enumerate(axes) if axis not in group]
            )
    return weights


def reorder_parents(network: Network, node_id: int, parents: Sequence[int]) -> Network:
    node = network.by_id[node_id]
    order = list(map(node.parents.index, parents))
    turned = [
        each.with_parents_in([*order, *range(len(order), len(each.shape) - 1)]) for each in node.definitions
    ]
    return network.with_nodes([replace(node.defined_by(turned), parents=tuple(parents))])


def excerpt(network: Network, nodes: Collection[int]) -> Network:
    """These nodes alone, with their other parents averaged out."""
    return remove(network, network.by_id.keys() - set(nodes))


def add_copies(network: Network, nodes: Sequence[Node], slices: int = 0) -> tuple[Network, dict[int, int]]:
    """Append copies under unused names, keeping parents that are not copied. Also returns new ids by old."""
    ids = {node.id: number for number, node in enumerate(nodes, network.next_id)}
    taken = set(network.by_name)
    added = []
    for node in nodes:
        name = unused_name(node.name, taken)
        taken.add(name)
        title = node.title and node.title + name.removeprefix(node.name)
        parents = tuple(ids.get(parent, parent) for parent in node.parents)
        earlier = tuple(ids.get(parent, parent) for parent in node.temporal_parents)
        transition = node.transition and replace(node.transition, parents=earlier)
        original = None if node.earlier_copy_of is None else ids.get(node.earlier_copy_of)
        added.append(
            replace(
                node,
                id=ids[node.id],
                name=name,
                title=title,
                parents=parents,
                transition=transition,
                earlier_copy_of=original,
            )
        )
    return replace(network, slices=network.slices or slices).with_nodes(added), ids
