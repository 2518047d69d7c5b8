"""Turning a node's definition into another kind, keeping what it can of its numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.limits import check_table_size
from bnengine.model.accuracy import Accuracy
from bnengine.model.decisions import UTILITY_STATES, Decision, Utility
from bnengine.model.definition import Chance, Definition
from bnengine.model.gate import Gate, Logic
from bnengine.model.interpolation import Interpolation, merits_from
from bnengine.model.meanings import absent_state, present_states
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax
from bnengine.model.table import Deterministic, ProbabilityTable

Conversion = Callable[[Network, Node], Definition]


def _row(node: Node, states: list[int]) -> Floats:
    """The node's distribution for these parent states. It is blank where a rule is unfinished."""
    definition = node.chance
    if isinstance(definition, ProbabilityTable):
        return np.array(definition.values[tuple(states)])
    row = np.ones(())
    for step in definition.steps(range(len(states)), definition.entries.probabilities):
        table = step.table[:, states[step.parents[0]]] if step.parents else step.table
        row = row @ table if row.ndim else table
    return row + (np.nan if definition.unfinished_count else 0)


def _need_two_states(node: Node, kind: str) -> None:
    if len(node.states) != 2:
        raise BNError(f"{kind} has two states, but {quoted(node.label)} has {len(node.states)}.")


def _need_parents(node: Node, what: str) -> None:
    if not node.parents:
        raise BNError(f"First draw arcs to {quoted(node.label)} from its {what}.")


def as_table(network: Network, node: Node) -> Chance:
    table = node.table
    if table is not node.definition and node.unfinished_count == len(node.chance.entries.rows) > 0:
        return ProbabilityTable.blank(table.shape)
    return ProbabilityTable(table.values, table.experience)


def as_deterministic(network: Network, node: Node) -> Chance:
    """Each finished row gives its likeliest state."""
    table = as_table(network, node).table
    return Deterministic.giving(
        np.where(table.unfinished_rows, -1, table.rows.argmax(axis=1)).tolist(), table.shape
    )


def as_noisy_max(network: Network, node: Node) -> Chance:
    """The leak is the row with no cause, and each effect is what the row with only that cause adds to it."""
    _need_parents(node, "causes")
    kind = RisingNoisyMax if absent_state(node) == 0 else NoisyMax
    kind.checked_cells(node.label, node.definition.shape)
    idle = list(map(absent_state, network.parents_of(node)))
    bare = kind.of([], _row(node, idle))

    def effect(axis: int, state: int) -> Floats:
        if state == idle[axis]:
            return bare.no_effect
        alone = _row(node, [*idle[:axis], state, *idle[axis + 1 :]])
        with np.errstate(divide="ignore", invalid="ignore"):
            below = kind.weakest_first(np.minimum(bare.at_most(alone) / bare.at_most(bare.leak), 1))
        below[-1] += 1 - below[-1]
        shares = kind.weakest_first(np.diff(np.maximum.accumulate(below), prepend=0)).round(12)
        return shares + (0 if np.isfinite(shares).all() else np.nan)

    sizes = node.definition.shape[:-1]
    effects = [np.array([effect(axis, state) for state in range(size)]) for axis, size in enumerate(sizes)]
    return kind.of(effects, bare.leak)


def as_gate(logic: Logic, network: Network, node: Node) -> Chance:
    """A gate may be chosen before its inputs are drawn."""
    _need_two_states(node, "A gate")
    if isinstance(node.definition, Gate):
        return replace(node.definition, logic=logic)
    inputs = tuple(map(present_states, network.parents_of(node)))
    return Gate(logic, inputs, 1 - absent_state(node), least=2)


def as_accuracy(network: Network, node: Node) -> Chance:
    _need_two_states(node, "A test with a sensitivity and a specificity")
    if node.definition.shape != (2, 2):
        raise BNError(f"{quoted(node.label)} needs one parent, the condition that it tests, with two states.")
    table, (condition,) = as_table(network, node).table, network.parents_of(node)
    return Accuracy(table.values, table.experience, 1 - absent_state(condition), 1 - absent_state(node))


def as_interpolation(network: Network, node: Node) -> Chance:
    """The table's first and last rows become its ends."""
    _need_parents(node, "inputs")
    sizes = node.definition.shape[:-1]
    ends = ProbabilityTable.of([_row(node, [0] * len(sizes)), _row(node, [size - 1 for size in sizes])])
    return Interpolation(ends, (1.0,) * len(sizes), tuple(merits_from(0, size) for size in sizes))


def as_decision(network: Network, node: Node) -> Definition:
    return Decision(node.definition.shape)


def as_utility(network: Network, node: Node) -> Definition:
    if network.children[node.id]:
        raise BNError(f"A utility has no children, so first delete the arcs from {quoted(node.label)}.")
    check_table_size(node.label, shape := (*node.definition.shape[:-1], 1))
    return Utility.blank(shape)


CONVERSIONS: dict[str, Conversion] = {
    "table": as_table,
    "noisy": as_noisy_max,
    "accuracy": as_accuracy,
    "interpolation": as_interpolation,
    "deterministic": as_deterministic,
    **{logic.name.lower(): partial(as_gate, logic) for logic in Logic},
    "decision": as_decision,
    "utility": as_utility,
}


def kind_of(definition: Definition) -> str:
    """Its key among the `CONVERSIONS`."""
    if isinstance(definition, Gate):
        return definition.logic.name.lower()
    return "noisy" if isinstance(definition, NoisyMax) else definition.KIND


def convert(network: Network, node_id: int, kind: str) -> Network:
    node = network.by_id[node_id]
    if kind == kind_of(node.definition):
        return network
    if node.is_continuous:
        raise BNError(
            "A continuous network can have no other kind of node. Convert it to a discrete one first."
        )
    if (
        kind in ("decision", "utility") and any(node_id in arc for arc in network.temporal_arc_ids)
    ) or node.is_utility:
        why = "A utility has no states" if node.is_utility else "It has a temporal arc"
        raise BNError(f"{why}, so {quoted(node.label)} cannot become that kind.")
    if node.is_decision and kind != "utility":
        check_table_size(node.label, node.definition.shape)
        node = replace(node, definition=ProbabilityTable.blank(node.definition.shape))
    definition = CONVERSIONS[kind](network, node)
    if isinstance(definition, Utility):
        bare = Node(node.id, node.name, UTILITY_STATES, node.parents, definition)
        return network.with_nodes(
            [replace(bare, title=node.title, description=node.description, source=node.source)]
        )
    return network.with_nodes([replace(node, definition=definition)])
