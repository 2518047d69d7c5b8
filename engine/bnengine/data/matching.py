"""Lines a table's columns and values up with a network's nodes and states."""

import re
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.data.discretisation import intervals_named
from bnengine.data.spelling import meaning, number_in, tidied
from bnengine.data.table import EMPTY, GAP_STATE, Column, DataTable
from bnengine.errors import BNError, listing, quoted
from bnengine.model.intervals import number_text
from bnengine.model.network import Network
from bnengine.model.node import Node

UNKNOWN = -2

_TRUTHS = ({"yes", "true", "y", "t"}, {"no", "false", "n", "f"})


def _loosely(name: str) -> str:
    """Without what differs between a title and the identifier made from it."""
    return re.sub(r"[\s_]+", "", tidied(name).casefold()).rstrip("?")


def matched_columns(network: Network, names: Sequence[str]) -> dict[str, str]:
    """Each node's column: the one of its name, or else the only one that spells its name or title otherwise."""
    exact, alike = set(names), dict[str, list[str]]()
    for name in exact - network.by_name.keys():
        alike.setdefault(_loosely(name), []).append(name)
    found = {}
    for node in network:
        others = {name for text in (node.name, node.label) for name in alike.get(_loosely(text), ())}
        if node.name in exact or len(others) == 1:
            found[node.name] = node.name if node.name in exact else others.pop()
    claims = list(found.values())
    return {node: name for node, name in found.items() if name == node or claims.count(name) == 1}


def _matches(network: Network, table: DataTable, ignored: str = "") -> dict[str, str]:
    matches = matched_columns(network, list(table.by_name))
    matches.pop(ignored, None)
    if not matches:
        raise BNError(
            f"No column is named after a node. The columns are {listing(map(quoted, table.by_name))}; "
            f"the nodes are {listing(map(quoted, network.by_name))}."
        )
    return matches


def coded_columns(network: Network, table: DataTable, ignored: str = "") -> dict[int, Codes]:
    """State indexes by node id, with -1 for a gap, for the nodes that have a column."""
    matches = _matches(network, table, ignored)
    return {network[node].id: recoded(network[node], table[name]) for node, name in matches.items()}


def numeric_columns(network: Network, table: DataTable) -> dict[int, Floats]:
    """Numbers by node id, with NaN for a gap, for the nodes that have a column."""
    return {network[node].id: numbers_in(table[name]) for node, name in _matches(network, table).items()}


def numbers_in(column: Column) -> Floats:
    """A short column of numbers is read as states, so those are turned back."""
    if column.numbers is not None:
        return column.numbers
    numbers = [number_in(state) for state in column.states]
    if words := [
        quoted(state) for state, number in zip(column.states, numbers, strict=True) if number is None
    ]:
        raise BNError(f"The column {quoted(column.name)} should hold numbers, but holds {listing(words)}.")
    return np.array([*numbers, *[np.nan] * (len(column.markers) + 1)], np.float64)[column.codes]


def coded_cases(network: Network, table: DataTable, ignored: str = "") -> Codes:
    """One row of state indexes per node, with -1 for a gap and throughout for a node that has no column."""
    codes = np.full((len(network), len(table)), EMPTY, np.int16)
    for node, column in coded_columns(network, table, ignored).items():
        codes[network.position[node]] = column
    return codes


def states_of_texts(node: Node, texts: Sequence[str]) -> list[int]:
    """By a state's name or title, however it is spelled, or by number. UNKNOWN where none fits."""
    exact = {tidied(text): k for names in (node.state_labels, node.states) for k, text in enumerate(names)}
    loose: dict[object, int] = {}
    for text, state in exact.items():
        synonyms = next((words for words in _TRUTHS if text.casefold() in words and len(text) > 1), ())
        for key in (meaning(text), _loosely(text), *synonyms):
            loose[key] = state if loose.get(key, state) == state else UNKNOWN
    numbers = np.array([np.nan if (number := number_in(text)) is None else float(number) for text in texts])
    by_number = _states_of_numbers(node, numbers).tolist()
    return [
        exact.get(text, loose.get(meaning(text), loose.get(_loosely(text), state)))
        for text, state in zip(texts, by_number, strict=True)
    ]


def _states_of_numbers(node: Node, numbers: Floats) -> Codes:
    if intervals := node.intervals or intervals_named([state for state in node.states if state != GAP_STATE]):
        return np.where(np.isnan(numbers), UNKNOWN, intervals.states_of(numbers))
    named = [np.nan if (number := number_in(state)) is None else float(number) for state in node.states]
    state_at = {
        value: k
        for values in (node.levels, named)
        for k, value in enumerate(values)
        if values.count(value) == 1
    }
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([state_at.get(value, UNKNOWN) for value in distinct.tolist()], np.int16)[places]


def recoded(node: Node, column: Column) -> Codes:
    """The column in the node's states. A marker such as NA is a state if the node has one of that name."""
    if node.is_continuous:
        return np.where(np.isnan(numbers_in(column)), EMPTY, 0).astype(np.int16)
    labels = {tidied(text): k for names in (node.state_labels, node.states) for k, text in enumerate(names)}
    gaps = [labels.get(text, labels.get(GAP_STATE, EMPTY)) for text in column.texts[len(column.states) :]]
    if column.numbers is None:
        states = states_of_texts(node, column.states)
        codes = np.array([*states, *gaps], np.int16)[column.codes]
        unknown = [
            column.states[k] for k, state in enumerate(states) if state == UNKNOWN and column.counts[k]
        ]
    else:
        by_marker = np.array([0] * len(column.states) + gaps, np.int16)[column.codes]
        codes = np.where(column.codes < 0, by_marker, _states_of_numbers(node, column.numbers))
        unknown = list(map(number_text, np.unique(column.numbers[codes == UNKNOWN]).tolist()))
    if unknown:
        raise BNError(
            f"The column {quoted(column.name)} holds {listing(map(quoted, unknown))}, "
            f"but the states of {quoted(node.label)} are {listing(map(quoted, node.states), 12)}."
        )
    return codes
