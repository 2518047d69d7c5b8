"""Other graphs for the same joint distribution."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bnengine.errors import BNError, TooLargeError, quoted
from bnengine.graph.separation import touched
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.network import Network
from bnengine.model.table import ProbabilityTable, completed
from bnengine.progress import Progress


def _check_plain(network: Network) -> None:
    if network.is_influence_diagram or network.slices or network.is_continuous:
        raise BNError("Only a discrete network without decisions and time slices can be reshaped.")


def reverse_arc(network: Network, parent_id: int, child_id: int) -> Network:
    """By Bayes' rule, with each node taking on the other's parents (Shachter)."""
    _check_plain(network)
    parent, child = network.by_id[parent_id], network.by_id[child_id]
    others = [k for k in child.parents if k != parent_id]
    if parent_id in network.ancestors(others):
        raise BNError(
            f"Another path leads from {quoted(parent.label)} to {quoted(child.label)}, so turning this arc "
            "would close a cycle. Reverse an arc of that path first."
        )
    shared = tuple(dict.fromkeys([*others, *parent.parents]))
    axes = {node: axis for axis, node in enumerate((*shared, child_id, parent_id))}
    check_table_size(parent.label, [len(network.by_id[node].states) for node in axes])
    operands: list[Any] = [
        part
        for node in (parent, child)
        for part in (node.table.probabilities, [axes[k] for k in node.families[0]])
    ]
    joint = np.einsum(*operands, list(axes.values()))
    return network.with_nodes(
        [
            replace(child, parents=shared, definition=ProbabilityTable.of(completed(joint.sum(axis=-1)))),
            replace(parent, parents=(*shared, child_id), definition=ProbabilityTable.of(completed(joint))),
        ]
    )


def minimal_i_map(network: Network, order: Sequence[str], progress: Progress | None = None) -> Network:
    """Each node's parents are the fewest earlier nodes that d-separate it from the other earlier ones."""
    from bnengine.inference.engine import Inference  # loads numba

    _check_plain(network)
    if sorted(order) != sorted(network.by_name):
        raise BNError("The order must name every node once.")
    ids, progress, families, cells = [network[name].id for name in order], progress or Progress(), {}, 0
    for place, node_id in enumerate(ids):
        progress.check()
        reached = touched(network, [node_id], set(ids[:place]))
        families[node_id] = [network.by_id[k] for k in (*(k for k in ids[:place] if k in reached), node_id)]
        cells += check_table_size(
            network.by_id[node_id].label, [len(each.states) for each in families[node_id]]
        )
        check_network_size(len(network), cells)
    engine, changed = Inference(network), []
    for done, (*parents, node) in enumerate(families.values()):
        if {parent.id for parent in parents} != set(node.parents):
            names = [member.name for member in (*parents, node)]
            joint = engine.joint(names, None, progress.part("Working out the tables", done / len(ids)))
            if joint.approximation:
                raise TooLargeError(joint.approximation.reason)
            table = ProbabilityTable.of(completed(joint.probabilities))
            changed.append(replace(node, parents=tuple(parent.id for parent in parents), definition=table))
    return network.with_nodes(changed)
