"""A node's numbers as its author sees them: which rows are shown, and what each is called."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from bnengine.arrays import Ints
from bnengine.errors import listing
from bnengine.model.accuracy import Accuracy
from bnengine.model.definition import Definition, Grid
from bnengine.model.gate import Gate
from bnengine.model.interpolation import Interpolation
from bnengine.model.meanings import absent_state
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import ProbabilityTable

MOST_CELLS_PREVIEWED = 2**14
_AFFIRMING = ("yes", "true", "present")


class Cell(NamedTuple):
    """Among the entries of the node with this id, or if `later`, among those of its transition."""

    node: int
    row: int
    state: int
    later: bool = False


class Level(NamedTuple):
    """One line of merged headings."""

    title: str
    labels: tuple[str, ...]


class Showing(Enum):
    """What is shown of a rule. `USUAL` leaves out the state in which each cause has no effect."""

    USUAL = 0
    ALL_ENTRIES = 1
    TABLE = 2


@dataclass(frozen=True)
class Sheet:
    """`rows` says which of a rule's entries the grid holds. Without them, the grid is the node's full table."""

    grid: Grid
    levels: list[Level]
    is_editable: bool = False
    rows: Ints | None = None

    def kept(self, node: Node, edited: Grid) -> Definition:
        """The node's definition with the grid's numbers changed."""
        if self.rows is None:
            return edited
        values = node.chance.entries.values.copy()
        values[self.rows] = edited.values
        return node.chance.with_entries(ProbabilityTable.of(values))


def sheet_of(network: Network, node: Node, showing: Showing = Showing.USUAL) -> Sheet | None:
    """None if it has no numbers."""
    definition = node.definition
    levels = [Level(parent.label, parent.state_labels) for parent in network.parents_of(node)]
    if isinstance(definition, Grid):
        return Sheet(definition, levels, True)
    if not node.is_chance:
        return None
    if can_preview(node) and showing is Showing.TABLE:
        return Sheet(node.table, levels)
    if isinstance(definition, Gate):
        return None
    entries, idle = node.chance.entries, [] if showing is Showing.ALL_ENTRIES else _idle_rows(network, node)
    rows = np.delete(np.arange(len(entries.rows)), idle)
    labels = tuple(_row_label(network, node, row) for row in rows.tolist())
    title = "Cause" if isinstance(definition, NoisyMax) else "Inputs"
    return Sheet(ProbabilityTable.of(entries.rows[rows]), [Level(title, labels)], True, rows)


def can_preview(node: Node) -> bool:
    return math.prod(node.definition.shape) <= MOST_CELLS_PREVIEWED


def _idle_rows(network: Network, node: Node) -> list[int]:
    if not isinstance(rule := node.definition, NoisyMax):
        return []
    found = []
    for parent, rows in zip(network.parents_of(node), rule.cause_rows, strict=True):
        idle = np.flatnonzero(rule.fixed_rows[rows]).tolist()
        found += [rows.start + state for state in sorted(idle, key=lambda k: k == absent_state(parent))[-1:]]
    return found


def state_text(node: Node, state: int) -> str:
    """The node's label alone stands for the "yes" of a yes-or-no node."""
    label = node.state_labels[state]
    return (
        node.label if len(node.states) == 2 and label.casefold() in _AFFIRMING else f"{node.label}: {label}"
    )


def _cause(network: Network, node: Node, row: int) -> tuple[Node, int] | None:
    """Of a noisy-MAX. None for the leak."""
    for parent in network.parents_of(node):
        if row < len(parent.states):
            return parent, row
        row -= len(parent.states)
    return None


def _row_label(network: Network, node: Node, row: int) -> str:
    if isinstance(node.definition, Interpolation):
        return ("Best case", "Worst case")[row]
    cause = _cause(network, node, row)
    return state_text(*cause) if cause else "Leak"


def table_condition(network: Network, node: Node, row: int) -> str:
    return listing((f"{parent.label} is {state}" for parent, state in network.row_states(node, row)), 40)


def condition(network: Network, node: Node, row: int) -> str:
    """When a row of the node's entries applies, to follow "if". Nothing for a node without parents."""
    if isinstance(node.definition, Interpolation):
        return f"every input is at its {('best', 'worst')[row]}"
    if not isinstance(node.definition, NoisyMax):
        return table_condition(network, node, row)
    cause = _cause(network, node, row)
    if cause is None:
        return "none of its causes acts"
    return f"{cause[0].label} is {cause[0].state_labels[cause[1]]} and nothing else acts"


def cell_text(network: Network, cell: Cell) -> str:
    """A short name for one number."""
    node = network.by_id[cell.node]
    if isinstance(node.definition, Accuracy):
        for name, place in node.definition.named_cells.items():
            if place == (cell.row, cell.state):
                return f"{name.capitalize()} of {node.label}"
    outcome, given = state_text(node, cell.state), condition(network, node, cell.row)
    if isinstance(node.definition, NoisyMax):
        cause = _cause(network, node, cell.row)
        return f"{outcome}, from {state_text(*cause)} alone" if cause else f"{outcome}, by its leak"
    return f"{outcome}, if {given}" if given else f"Prior of {outcome}"
