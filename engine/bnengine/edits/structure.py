"""Adding and removing nodes and arcs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, CycleError, quoted
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.network import Network, Node, unused_name
from bnengine.model.table import ProbabilityTable, completed

DEFAULT_STATES = ("yes", "no")


def add_node(network: Network, name: str, states: Sequence[str] = DEFAULT_STATES) -> Network:
    """Append a node whose id is `network.next_id`."""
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
    check_table_size(child.label, [len(parent.states), *child.table.values.shape])
    cells = sum(node.table.values.size for node in network)
    check_network_size(len(network), cells + child.table.values.size * (len(parent.states) - 1))


def add_arc(network: Network, parent_id: int, child_id: int) -> Network:
    """The child's rows repeat for each state of its new, last parent."""
    check_arc(network, parent_id, child_id)
    child = network.by_id[child_id]
    values = np.repeat(child.table.values[..., None, :], len(network.by_id[parent_id].states), axis=-2)
    return network.with_nodes(
        [replace(child, parents=(*child.parents, parent_id), table=ProbabilityTable.of(values))]
    )


def remove(network: Network, nodes: Collection[int] = (), arcs: Iterable[tuple[int, int]] = ()) -> Network:
    """Remove nodes and (parent, child) arcs. A lost parent is averaged out by P(it | the remaining parents)."""
    cut = set(arcs)
    kept = []
    for node in network:
        if node.id not in nodes:
            lost = [parent for parent in node.parents if parent in nodes or (parent, node.id) in cut]
            kept.append(_without_parents(network, node, lost) if lost else node)
    return replace(network, nodes=tuple(kept))


def _without_parents(network: Network, node: Node, lost: Sequence[int]) -> Node:
    axes = tuple(node.parents.index(parent) for parent in lost)
    values = node.table.values
    first = values[tuple(slice(1) if axis in axes else slice(None) for axis in range(values.ndim))]
    # Rows that the lost parents do not affect stay exactly as typed, blanks included.
    unaffected = ((values == first) | (np.isnan(values) & np.isnan(first))).all(axis=(*axes, -1))
    result = first.squeeze(axes)
    if not unaffected.all():
        weights = _parent_weights(network, node, axes)
        averaged = completed((node.table.probabilities * weights[..., None]).sum(axis=axes))
        result = np.where(unaffected[..., None], result, averaged)
    parents = tuple(parent for parent in node.parents if parent not in lost)
    return replace(node, parents=parents, table=ProbabilityTable.of(result))


def _parent_weights(network: Network, node: Node, axes: tuple[int, ...]) -> Floats:
    """The parents' joint distribution; where the remaining parents cannot occur, the lost ones' marginal."""
    from bnengine.inference.engine import Inference  # loads numba

    joint = Inference(network).joint([parent.name for parent in network.parents_of(node)]).probabilities
    marginal = joint.sum(axis=tuple(axis for axis in range(joint.ndim) if axis not in axes), keepdims=True)
    return np.where(joint.sum(axis=axes, keepdims=True) > 0, joint, marginal)


def reorder_parents(network: Network, node_id: int, parents: Sequence[int]) -> Network:
    node = network.by_id[node_id]
    values = node.table.values.transpose([*map(node.parents.index, parents), len(parents)])
    return network.with_nodes([replace(node, parents=tuple(parents), table=ProbabilityTable.of(values))])


def excerpt(network: Network, nodes: Collection[int]) -> Network:
    """These nodes alone, with their other parents averaged out."""
    return remove(network, network.by_id.keys() - set(nodes))


def add_copies(network: Network, nodes: Sequence[Node]) -> tuple[Network, dict[int, int]]:
    """Append copies under unused names, keeping parents that are not copied. Also returns new ids by old."""
    ids = {node.id: number for number, node in enumerate(nodes, network.next_id)}
    taken = set(network.by_name)
    added = []
    for node in nodes:
        name = unused_name(node.name, taken)
        taken.add(name)
        title = node.title and node.title + name.removeprefix(node.name)
        parents = tuple(ids.get(parent, parent) for parent in node.parents)
        added.append(replace(node, id=ids[node.id], name=name, title=title, parents=parents))
    return network.with_nodes(added), ids
