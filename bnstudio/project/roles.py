"""Edits to the parts that nodes play in a diagnosis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bnengine.errors import BNError, quoted
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.model.node import Diagnosis, Node, Role
from bnstudio.project.document import Document

ROLE_NAMES = {Role.FAULT: "Fault", Role.OBSERVATION: "Observation", Role.NONE: "Neither"}


def has_faults(network: Network) -> bool:
    return any(map(fault_states, network))


def _changed(document: Document, nodes: Iterable[int], change: Callable[[Node], Diagnosis]) -> Document:
    members = map(document.network.by_id.__getitem__, nodes)
    changed = [replace(node, diagnosis=change(node)) for node in members if node.is_chance]
    return replace(document, network=document.network.with_nodes(changed))


def set_role(document: Document, nodes: Iterable[int], role: Role) -> Document:
    def given(node: Node) -> Diagnosis:
        diagnosis = replace(node.diagnosis, role=role)
        return replace(diagnosis, faults=fault_states(replace(node, diagnosis=diagnosis)))

    return _changed(document, nodes, given)


def suggest_roles(document: Document) -> Document:
    """Of the nodes that have no role, those that end an arc and start none are observations.

    Those that start an arc and end none are faults.
    """
    network = document.network
    free = [node for node in network if not node.diagnosis.role]
    leaves = [node.id for node in free if node.parents and not network.children[node.id]]
    roots = [node.id for node in free if network.children[node.id] and not node.parents]
    return set_role(set_role(document, leaves, Role.OBSERVATION), roots, Role.FAULT)


def set_fault_states(document: Document, node_id: int, states: Iterable[int]) -> Document:
    """Make it a fault node. With no states, it keeps its own, or gets all but its absent one."""
    document, faults = set_role(document, [node_id], Role.FAULT), tuple(sorted(set(states)))
    return _changed(
        document, [node_id], lambda node: replace(node.diagnosis, faults=faults or node.diagnosis.faults)
    )


def set_required(document: Document, nodes: Iterable[int], required: bool) -> Document:
    return _changed(document, nodes, lambda node: replace(node.diagnosis, required=required))


def costs(node: Node) -> list[float]:
    """That of repairing each of its faults, or else that of observing it."""
    diagnosis = node.diagnosis
    repairs = diagnosis.repair_costs or (0.0,) * len(node.states)
    return [repairs[state] for state in fault_states(node)] or [diagnosis.cost]


def set_costs(document: Document, nodes: Iterable[int], amounts: Sequence[float]) -> Document:
    """As `costs` lists them, or one for all."""

    def priced(node: Node) -> Diagnosis:
        faults = fault_states(node)
        if len(amounts) not in (1, len(faults) or 1):
            each = f", or {len(faults)} between semicolons, one for each fault" * (len(faults) > 1)
            raise BNError(f"Give {quoted(node.label)} one cost{each}.")
        if not faults:
            return replace(node.diagnosis, cost=amounts[0])
        by_state = dict(zip(faults, amounts, strict=False))
        return replace(
            node.diagnosis, repair_costs=tuple(by_state.get(k, amounts[0]) for k in range(len(node.states)))
        )

    return _changed(document, nodes, priced)


def set_confidence(document: Document, nodes: Iterable[int], cases: float) -> Document:
    network = document.network
    return replace(
        document, network=network.with_nodes(replace(network.by_id[k], confidence=cases) for k in nodes)
    )
