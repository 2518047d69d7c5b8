"""What is left of a network once the states that the evidence makes impossible are taken out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.arrays import Flags, Floats, Ints
from bnengine.graph.triangulation import Scope
from bnengine.inference.flat import FlatNetwork
from bnengine.jit import kernel


@dataclass(frozen=True)
class Problem:
    """A product of tables and the marginals wanted of it, over variables numbered from zero.

    Variable 0 has one state, and stands in for every scope that has no other variable left.
    `turns` may suggest an order of elimination.
    """

    sizes: tuple[int, ...]
    tables: tuple[Scope, ...]
    marginals: tuple[Scope, ...]
    turns: Scope = ()

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return self.tables + self.marginals


class Restriction:
    """A variable with one state left disappears from every scope, which is what cuts cliques down."""

    def __init__(self, flat: FlatNetwork, weights: Floats) -> None:
        self.flat = flat
        self.weights = weights
        self.alive: Flags = weights > 0
        if flat.with_zeros:
            members, family_starts, tables = flat.zero_tables
            scratch = (
                np.zeros(len(weights), np.bool_),
                np.zeros(len(flat), np.int64),
                np.zeros(len(family_starts), np.int64),
            )
            _drop_unsupported(members, family_starts, tables, flat.starts, self.alive, *scratch)
        self.sizes: list[int] = np.add.reduceat(self.alive, flat.starts[:-1], dtype=np.int64).tolist()
        self.impossible = 0 in self.sizes
        self._kept = {
            variable: self.alive[flat.span(variable)].nonzero()[0]
            for variable, (size, full) in enumerate(zip(self.sizes, flat.sizes, strict=True))
            if size < full
        }
        self._weighted = set(flat.informed(np.where(self.alive, weights, 1)))
        self._tables: dict[int, Floats] = {}

    def states(self, variable: int) -> Ints:
        """The states that are left, as indexes into the node's own."""
        kept = self._kept.get(variable)
        return np.arange(self.sizes[variable]) if kept is None else kept

    def scope(self, scope: Scope) -> Scope:
        return tuple([variable for variable in scope if self.sizes[variable] > 1])

    def cut(self, array: np.ndarray, scope: Scope) -> np.ndarray:
        """An array over `scope`, at the states that are left. Axes of length one stay."""
        for axis, variable in enumerate(scope):
            if variable in self._kept:
                array = array.take(self._kept[variable], axis)
        return array

    def table(self, variable: int) -> Floats:
        """The variable's table with its likelihood multiplied in."""
        if variable not in self._tables:
            table = self.flat.tables[variable]
            if variable in self._weighted:
                table = table * self.weights[self.flat.span(variable)]
            self._tables[variable] = self.cut(table, self.flat.families[variable])
        return self._tables[variable]

    def places(self, scopes: Sequence[Scope]) -> tuple[Ints, int]:
        """Where the entries of these marginals lie among the unrestricted ones, and how many those are."""
        if scopes is self.flat.singles:
            return self.alive.nonzero()[0], len(self.alive)
        parts, total = [np.zeros(0, np.int64)], 0
        for scope in scopes:
            shape = self.flat.shape(scope)
            parts.append(self.cut(np.arange(total, total := total + math.prod(shape)).reshape(shape), scope))
        return np.concatenate(parts, axis=None), total

    def problem(self, variables: Sequence[int], marginals: Iterable[Scope]) -> Problem:
        """The problem of these variables' tables. They must include their own parents."""
        sizes = self.sizes
        number = {variable: k for k, variable in enumerate((v for v in variables if sizes[v] > 1), 1)}

        def renumbered(scopes: Iterable[Scope]) -> tuple[Scope, ...]:
            return tuple([tuple([number[v] for v in scope if v in number]) or (0,) for scope in scopes])

        families = map(self.flat.families.__getitem__, variables)
        turns = (0, *map(self.flat.turns.__getitem__, number)) if self.flat.ruled else ()
        return Problem(
            (1, *map(sizes.__getitem__, number)), renumbered(families), renumbered(marginals), turns
        )


@kernel
def _drop_unsupported(
    members: Ints,
    family_starts: Ints,
    tables: Floats,
    starts: Ints,
    alive: Flags,
    supported: Flags,
    changed_at: Ints,
    checked_at: Ints,
) -> None:
    """Arc consistency: drop a state that some table allows only beside dropped states, until none is."""
    clock, settled = 0, False
    while not settled:
        settled, end = True, 0
        for family in range(len(family_starts) - 1):
            first, last = family_starts[family], family_starts[family + 1] - 1
            cells, due = 1, False
            for member in members[first : last + 1]:
                cells *= starts[member + 1] - starts[member]
                due = due or changed_at[member] >= checked_at[family]
            begin, end = end, end + cells
            if not due:
                continue
            own, width = starts[members[last]], starts[members[last] + 1] - starts[members[last]]
            for row in range(cells // width):
                # First see whether the row's parent states are alive, then mark them if it has support.
                for marking in (False, True):
                    rest, possible = row, True
                    for place in range(last - 1, first - 1, -1):
                        size = starts[members[place] + 1] - starts[members[place]]
                        state = starts[members[place]] + rest % size
                        rest //= size
                        possible &= alive[state]
                        supported[state] |= marking
                    if marking or not possible:
                        break
                    possible = False
                    for state in range(width):
                        allowed = alive[own + state] & (tables[begin + row * width + state] > 0)
                        supported[own + state] |= allowed
                        possible |= allowed
                    if not possible:
                        break
            for member in members[first : last + 1]:
                for state in range(starts[member], starts[member + 1]):
                    if alive[state] and not supported[state]:
                        alive[state], changed_at[member], settled = False, clock, False
                    supported[state] = False
            clock += 1
            checked_at[family] = clock
