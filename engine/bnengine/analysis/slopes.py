"""How the probability of some evidence moves with every number of the model, from one propagation."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bnengine.analysis.situation import Situation
from bnengine.arrays import Floats, Ints
from bnengine.model.accuracy import Accuracy
from bnengine.model.meanings import absent_state
from bnengine.model.node import Node

_HAIR = 1e-100  # stands in for a zero, whose derivative is otherwise lost in 0/0


class Parameter(NamedTuple):
    """A cell among a node's entries. For a table, `row` counts the combinations of parent states."""

    node: str
    row: int
    state: int


class Slopes:
    """The numbers that bear on some variables under the evidence, end to end. Each moves with the rest of its
    row scaled to match, so the probability of any evidence is a straight line in it (Castillo; Darwiche).

    Of a row of two states only one cell is listed. Zeros and ones are listed only `with_zeros`.
    """

    def __init__(self, situation: Situation, variables: Iterable[int], with_zeros: bool) -> None:
        self._situation, flat, nodes = situation, situation.flat, situation.network.nodes
        relevant = sorted(flat.ancestors([*variables, *situation.informed]))
        self._rows: dict[int, Floats] = {}
        self._listed: dict[int, np.ndarray] = {}
        lifted = {}
        for variable in (v for v in relevant if v < len(nodes)):
            definition = nodes[variable].chance
            rows = definition.entries.probabilities.reshape(definition.entries.rows.shape)
            free = ~definition.fixed_rows[:, None] & (len(nodes[variable].states) > 1)
            listed = free & (with_zeros | ((rows > 0) & (np.count_nonzero(rows, axis=1, keepdims=True) > 1)))
            if len(nodes[variable].states) == 2:
                listed &= np.arange(2) == _spoken_of(nodes[variable], rows)[:, None]
            if listed.any():
                self._rows[variable], self._listed[variable] = rows, listed
                if with_zeros and not rows.all():
                    lifted[variable] = np.where(free, np.maximum(rows, _HAIR), rows)
        self._flat = flat.varied(lifted) if lifted else flat
        counts = [int(listed.sum()) for listed in self._listed.values()]
        self._variables = np.repeat(list(self._listed), counts)
        self._cells = self._joined(np.flatnonzero(listed) for listed in self._listed.values())
        self.values: Floats = self._joined(self._rows[v][listed] for v, listed in self._listed.items())

    @staticmethod
    def _joined(parts: Iterable[np.ndarray]) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.int64), *parts])

    def parameter(self, number: int) -> Parameter:
        node = self._situation.network.nodes[self._variables[number]]
        return Parameter(node.name, *divmod(int(self._cells[number]), len(node.states)))

    def of(self, weights: Floats, log_unit: float | None = None) -> tuple[float, Floats]:
        """ln P(weights), and the derivative of P(weights) by each number, in units of exp(`log_unit`) or of itself."""
        flat, situation = self._flat, self._situation
        members = [member for variable in self._rows for member in flat.chain(variable)[1]]
        plan = situation.exact.planner.plan(flat, weights, [flat.families[member] for member in members])
        log_total, marginals = plan.run(situation.progress)
        if log_total == -math.inf or not members:
            return log_total, np.zeros(len(self.values))
        tables = np.concatenate([flat.tables[member] for member in members], axis=None)
        scale = 1 if log_unit is None else math.exp(log_total - log_unit)
        by_cell = np.divide(marginals, tables, out=np.zeros_like(tables), where=tables > 0) * scale
        parts = iter(np.split(by_cell, np.cumsum([flat.tables[member].size for member in members])))
        found = []
        for variable, rows in self._rows.items():
            order, chain = flat.chain(variable)
            steps = [next(parts).reshape(flat.tables[member].shape) for member in chain]
            slopes = situation.network.nodes[variable].chance.entry_slopes(order, steps)
            found.append(_with_the_rest_scaled(rows, slopes)[self._listed[variable]])
        return log_total, self._joined(found)


def _spoken_of(node: Node, rows: Floats) -> Ints:
    """The cell of each two-state row that its author would quote: that of presence, unless it is all but certain."""
    if isinstance(node.definition, Accuracy):
        return np.array([state for _, state in sorted(node.definition.named_cells.values())])
    absent = absent_state(node)
    return np.where((rows[:, absent] > 0) & (rows[:, absent] < 1e-3), absent, 1 - absent)


def _of_the_others(values: Floats) -> Floats:
    """The sum of each cell's row without it, added up rather than subtracted so that tiny ones survive."""
    sums = np.zeros_like(values)
    sums[:, 1:] = values[:, :-1].cumsum(axis=1)
    sums[:, :-1] += values[:, :0:-1].cumsum(axis=1)[:, ::-1]
    return sums


def _with_the_rest_scaled(rows: Floats, slopes: Floats) -> Floats:
    """Where the rest of a row is all zeros, it shares evenly what the cell gives up."""
    rest = _of_the_others(rows)
    evenly = _of_the_others(slopes) / (rows.shape[1] - 1)
    result: Floats = slopes - np.divide(_of_the_others(rows * slopes), rest, out=evenly, where=rest > 0)
    return result
