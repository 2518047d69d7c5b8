"""Tables whose rows each name their parents' states, in any order, as in BIF, DSC and XMLBIF 0.2."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.formats.incoming import Draft, shape_of, shaped


def child_slowest(child: Draft, numbers: ArrayLike) -> Floats:
    """Rows from a table that lists all the probabilities of the child's first state first."""
    *parents, width = shape_of(child.parents, child)
    return shaped(child, numbers, (width, *parents)).reshape(width, -1).T


class KeyedRows:
    """`keys` gives, for each parent, the state that each word stands for."""

    def __init__(self, child: Draft, keys: Sequence[Mapping[str, int]] | None = None) -> None:
        self._child = child
        self._keys = keys or [{state: k for k, state in enumerate(parent.states)} for parent in child.parents]
        self._listed: dict[int, Sequence[float]] = {}
        self._default: Sequence[float] | float = 0.0

    def _checked(self, numbers: Sequence[float]) -> Sequence[float]:
        if len(numbers) != len(self._child.states):
            shaped(self._child, numbers, (len(self._child.states),))
        return numbers

    def set_default(self, numbers: Sequence[float]) -> None:
        self._default = self._checked(numbers)

    def add(self, words: Sequence[str], numbers: Sequence[float]) -> None:
        name, row = quoted(self._child.name), 0
        if len(words) != len(self._keys):
            raise BNError(f"this row must name one state of each parent of {name}.")
        for parent, index, word in zip(self._child.parents, self._keys, words, strict=True):
            if word not in index:
                raise BNError(f"{quoted(parent.name)} has no state {quoted(word)}.")
            row = row * len(index) + index[word]
        if (
            self._listed.setdefault(row, self._checked(numbers)) is not numbers
            and self._listed[row] != numbers
        ):
            raise BNError(f"this row of {name} was already given other numbers.")

    def rows(self, whole: Floats | None = None) -> Floats:
        """Rows that were not listed come from a `whole` table, or else from the default."""
        shape = shape_of(self._child.parents, self._child)
        rows = np.full(shape, self._default).reshape(-1, shape[-1]) if whole is None else whole.copy()
        if self._listed:
            rows[list(self._listed)] = list(self._listed.values())
        return rows
