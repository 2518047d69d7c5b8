"""Changing the numbers of one table. Cells are addressed as (row, state)."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import numpy as np

from bnengine.arrays import Flags, Floats
from bnengine.errors import BNError, quoted
from bnengine.model.network import Network
from bnengine.model.table import SUM_TOLERANCE, ProbabilityTable, completed

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_ENTRY = re.compile(rf"({_NUMBER})(?:(%)|/({_NUMBER}))?")


def parse_probability(text: str, percent: bool = False) -> float:
    """Read `0.3`, `0,3`, `30%`, `3/10` or `1e-6`; nothing is NaN. With `percent`, a bare number is a percentage."""
    if not text.strip():
        return math.nan
    found = _ENTRY.fullmatch(re.sub(r"\s*([%/])\s*", r"\1", text.strip()).replace(",", ".").lower())
    if not found or (found[3] and not Decimal(found[3])):
        raise BNError(f"{quoted(text.strip())} is not a probability. Type it as 0.3, 30%, 3/10 or 1e-6.")
    value = float(Decimal(found[1]) / Decimal(found[3] or (100 if found[2] or percent else 1)))
    if not 0 <= value <= 1:
        hint = (
            f" For {found[1]} per cent, type {found[1]}%."
            if 1 < value <= 100 and found[0] == found[1] and not percent
            else ""
        )
        raise BNError(f"{quoted(text.strip())} is not between 0 and {'100%' if percent else '1'}.{hint}")
    return abs(value)


def parse_share(text: str) -> float:
    """A probability, where a bare number above one can only be a percentage."""
    value = parse_probability(text, percent=True)
    return parse_probability(text) if value <= 0.01 else value


def _remainder(values: Floats) -> float:
    """One less the values, in decimal, so that the complement of 0.7 is 0.3 exactly."""
    return float(1 - sum(Decimal(repr(value)) for value in values.tolist() if not math.isnan(value)))


def _with_rows(table: ProbabilityTable, rows: Floats) -> ProbabilityTable:
    return table.like(rows.reshape(table.shape))


def set_cells(table: ProbabilityTable, chosen: Flags, values: Floats | float) -> ProbabilityTable:
    """Set the chosen cells. Where that is one cell of a two-state row, the other follows."""
    rows = np.where(chosen, values, table.rows)
    if rows.shape[1] == 2:
        for row, state in np.argwhere(chosen & (chosen.sum(axis=1, keepdims=True) == 1)).tolist():
            typed = rows[row, state : state + 1]
            rows[row, 1 - state] = math.nan if np.isnan(typed[0]) else _remainder(typed)
    return _with_rows(table, rows)


def _in_chosen_rows(
    table: ProbabilityTable, chosen: Flags, change: Callable[[Floats], Floats]
) -> ProbabilityTable:
    rows, touched = table.rows.copy(), chosen.any(axis=1)
    rows[touched] = change(rows[touched])
    return _with_rows(table, rows)


def normalise(table: ProbabilityTable, chosen: Flags) -> ProbabilityTable:
    """Make each touched row what inference takes it to be. Rows with nothing in them stay blank."""
    started = ~np.isnan(table.rows).all(axis=1) & table.unfinished_rows
    return _in_chosen_rows(table, chosen & started[:, None], completed)


def uniform(table: ProbabilityTable, chosen: Flags) -> ProbabilityTable:
    return _in_chosen_rows(table, chosen, lambda rows: np.full(rows.shape, 1 / rows.shape[1]))


def randomise(table: ProbabilityTable, chosen: Flags, seed: int | None = None) -> ProbabilityTable:
    random = np.random.default_rng(seed)
    return _in_chosen_rows(table, chosen, lambda rows: random.dirichlet(np.ones(rows.shape[1]), len(rows)))


def complement(table: ProbabilityTable, chosen: Flags) -> ProbabilityTable:
    """Share among each row's chosen cells what its other cells lack of one."""
    rows = table.rows.copy()
    for row in np.flatnonzero(chosen.any(axis=1)):
        lacking = _remainder(rows[row, ~chosen[row]])
        if lacking < -SUM_TOLERANCE:
            raise BNError(
                f"The row's other cells already add up to {1 - lacking:.6g}, which is more than one."
            )
        rows[row, chosen[row]] = max(lacking, 0) / chosen[row].sum()
    return _with_rows(table, rows)


def fill(table: ProbabilityTable, chosen: Flags) -> ProbabilityTable:
    """Copy the first touched row into the chosen cells of the others."""
    return set_cells(table, chosen, table.rows[chosen.any(axis=1).argmax()])


def clear(table: ProbabilityTable, chosen: Flags) -> ProbabilityTable:
    return set_cells(table, chosen, math.nan)


def with_number(network: Network, name: str, row: int, state: int, value: float) -> Network:
    """Set one of a node's entries, and scale the rest of its row to match. All zeros share the rest evenly."""
    node = network[name]
    entries = node.chance.entries
    rows, others = entries.rows.copy(), np.arange(len(node.states)) != state
    shares = completed(completed(rows[row])[others])
    rows[row, others], rows[row, state] = shares * _remainder(np.array([value])), value
    return network.with_nodes([replace(node, definition=node.chance.with_entries(_with_rows(entries, rows)))])
