"""Lines a table's columns and values up with a network's nodes and states."""

import numpy as np

from bnengine.arrays import Codes
from bnengine.data.spelling import meaning, tidied
from bnengine.data.table import EMPTY, Column, DataTable
from bnengine.errors import BNError, listing, quoted
from bnengine.model.network import Network, Node


def column_for(node: Node, table: DataTable) -> Column | None:
    """The column with the node's name, or else the only one that spells its name or title otherwise."""
    if node.name in table.by_name:
        return table[node.name]
    wanted = {tidied(node.name).casefold(), tidied(node.label).casefold()}
    alike = [column for column in table.columns if column.name.casefold() in wanted]
    return alike[0] if len(alike) == 1 else None


def coded_cases(network: Network, table: DataTable, ignored: str = "") -> Codes:
    """One row of state indexes per node, with -1 for a gap and throughout for a node that has no column."""
    codes = np.full((len(network), len(table)), EMPTY, np.int16)
    found = False
    for place, node in enumerate(network):
        column = column_for(node, table)
        if column and node.name != ignored and (column.name == node.name or column.name not in network):
            codes[place] = _recoding(node, column)[column.codes]
            found = True
    if not found:
        raise BNError(
            f"No column is named after a node. The columns are {listing(map(quoted, table.by_name))}; "
            f"the nodes are {listing(map(quoted, network.by_name))}."
        )
    return codes


def _recoding(node: Node, column: Column) -> Codes:
    exact = {tidied(state): k for k, state in enumerate(node.states)}
    loose = {meaning(state): k for state, k in exact.items()}
    states = [exact.get(text, loose.get(meaning(text), EMPTY)) for text in column.texts]
    unknown = [
        text
        for text, state, uses in zip(column.states, states, column.counts, strict=False)
        if state < 0 < uses
    ]
    if unknown:
        raise BNError(
            f"The column {quoted(column.name)} holds {listing(map(quoted, unknown))}, "
            f"but the states of {quoted(node.name)} are {listing(map(quoted, node.states), 12)}."
        )
    return np.array(states, np.int16)
