"""Assembles a network from the parts that a reader finds, with the checks and notes that all formats share."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bnengine.arrays import Floats, frozen
from bnengine.errors import BNError, FileFormatError, TooLargeError, counted, listing, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.decisions import UTILITY_STATES, Decision, Utility
from bnengine.model.definition import Definition, Shape
from bnengine.model.diagram import Diagram, Note, Placement
from bnengine.model.evidence import Case, Finding
from bnengine.model.network import Network, unused_name
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import SUM_TOLERANCE, ProbabilityTable

CHANCE, DECISION, UTILITY = "chance", "decision", "utility"

_ROUNDING = 0.002  # a row this near to one was rounded, not mistyped
_FARTHEST = 1e7


class Unsupported(BNError):
    """Names a construct that cannot be read, and says what to do."""


def no_numbers(name: str, kind: str, program: str) -> Unsupported:
    return Unsupported(
        f"{quoted(name)} is {kind}, which BN Studio does not support. "
        f"In {program}, turn it into a discrete node with a table, and save the file again."
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass
class Draft:
    """A node being read. `details` are further fields of its `Node`, and `place` is where the file declares it."""

    id: int
    name: str
    states: tuple[str, ...]
    kind: str
    place: int
    parents: Sequence["Draft"] = ()
    definition: Definition | None = None
    details: dict[str, Any] = field(default_factory=dict)
    centre: tuple[float, float] | None = None
    colour: str = ""

    def describe(self, title: str = "", description: str = "", source: str = "") -> None:
        title = one_line(title)
        self.details.update(
            title="" if title == self.name else title, description=description.strip(), source=source.strip()
        )

    def set_centre(self, x: float, y: float) -> None:
        if abs(x) < _FARTHEST and abs(y) < _FARTHEST:
            self.centre = x, y

    def set_colour(self, digits: str) -> None:
        if re.fullmatch(r"[0-9a-fA-F]{6}", digits):
            self.colour = f"#{digits.lower()}"

    def state(self, name: str) -> int:
        if name not in self.states:
            raise BNError(f"{quoted(self.name)} has no state {quoted(name)}.")
        return self.states.index(name)

    def observed(self, state: int) -> Finding:
        return Finding.observed(self.node(), state)

    def node(self) -> Node:
        definition = self.definition or ProbabilityTable.blank(shape_of(self.parents, self))
        return Node(
            self.id,
            self.name,
            self.states,
            tuple(parent.id for parent in self.parents),
            definition,
            **self.details,
        )


def shape_of(parents: Sequence[Draft], child: Draft) -> Shape:
    return tuple(len(member.states) for member in (*parents, child))


class Incoming:
    """A reader declares every node, links each to its parents and defines it, doing each step `at` a place."""

    def __init__(self, line_of: Callable[[int], int]) -> None:
        self._line_of = line_of
        self._cells = 0
        self._dropped: dict[str, list[str]] = {}
        self.drafts: dict[str, Draft] = {}
        self.place = 0
        self.notes: list[str] = []
        self.text_boxes: list[Note] = []
        self.findings: dict[int, Finding] = {}
        self.cases: list[Case] = []

    @contextmanager
    def located(self) -> Iterator[None]:
        """Give any error the line of the last `place`."""
        try:
            yield
        except (TooLargeError, FileFormatError):
            raise
        except BNError as error:
            raise FileFormatError(f"line {self._line_of(self.place)}: {error}") from error

    def __getitem__(self, name: str) -> Draft:
        if name not in self.drafts:
            raise BNError(f"{quoted(name)} is not a declared node.")
        return self.drafts[name]

    def declare(self, name: str, states: Sequence[str], kind: str = CHANCE) -> Draft:
        if name in self.drafts:
            raise BNError(f"{quoted(name)} is declared twice.")
        check_network_size(len(self.drafts) + 1, 0)
        check_table_size(name, [len(states)])
        if kind == UTILITY:
            states = UTILITY_STATES
        elif not states:
            raise BNError(f"{quoted(name)} has no states.")
        elif len(set(states)) < len(states) or not all(map(str.strip, states)):
            distinct: dict[str, None] = {}
            for number, state in enumerate(states, 1):
                distinct[unused_name(state.strip() or f"state {number}", distinct)] = None
            states = list(distinct)
            self.notes.append(
                f"{quoted(name)}: empty or repeated states are now {listing(map(quoted, states))}."
            )
        draft = self.drafts[name] = Draft(len(self.drafts), name, tuple(states), kind, self.place)
        if kind != CHANCE:
            draft.definition = Decision((len(states),)) if kind == DECISION else Utility.blank((1,))
        return draft

    def reserve(self, child: Draft, parents: Sequence[Draft], noisy: bool = False) -> Shape:
        """The shape of a table, which is refused here if it is past a limit."""
        shape = shape_of(parents, child)
        self._cells += (NoisyMax if noisy else ProbabilityTable).checked_cells(child.name, shape)
        check_network_size(len(self.drafts), self._cells)
        return shape

    def link(self, child: Draft, parent_names: Sequence[str], noisy: bool = False) -> Shape:
        child.parents = [self[name] for name in parent_names]
        if child.kind == DECISION:
            child.definition = Decision(shape_of(child.parents, child))
            return child.definition.shape
        shape = self.reserve(child, child.parents, noisy and child.kind == CHANCE)
        if child.kind == UTILITY:
            child.definition = Utility.blank(shape)
        return shape

    def fill(self, child: Draft, numbers: ArrayLike) -> None:
        """Define a chance or utility node by all its numbers, with the last parent and then its own state fastest."""
        if child.kind == UTILITY:
            values = shaped(child, numbers, shape_of(child.parents, child))
            if np.isinf(values).any():
                raise BNError(f"{quoted(child.name)} has an infinite utility.")
            child.definition = Utility.of(values)
        elif child.kind == CHANCE:
            child.definition = self.table(child, child.parents, numbers)

    def table(self, child: Draft, parents: Sequence[Draft], numbers: ArrayLike) -> ProbabilityTable:
        """Check a table from a file: scale rows that miss one, and leave rows of zeros blank."""
        values, name = shaped(child, numbers, shape_of(parents, child)), quoted(child.name)
        rows = values.reshape(-1, values.shape[-1])

        def named(which: Sequence[int]) -> str:
            if not parents:
                return "its row"
            labels = [
                f"({', '.join(parent.states[k] for parent, k in zip(parents, row, strict=True))})"
                for row in zip(*np.unravel_index(which[:6], values.shape[:-1]), strict=True)
            ]
            return ("row " if len(which) == 1 else "rows ") + listing(
                labels + [""] * (len(which) - len(labels))
            )

        with np.errstate(over="ignore", invalid="ignore"):
            sums = rows.sum(axis=1)
        miss = np.abs(sums - 1)
        if not (miss.max() <= SUM_TOLERANCE and rows.min() >= 0):
            if invalid := np.flatnonzero((rows < 0).any(axis=1) | ~np.isfinite(sums)).tolist():
                raise BNError(
                    f"the table of {name} has a negative or undefined probability in {named(invalid)}."
                )
            if rounded := int(((miss > SUM_TOLERANCE) & (miss <= _ROUNDING)).sum()):
                self.notes.append(
                    f"{name}: {counted(rounded, 'row')} summed to nearly 1, through rounding; now to exactly 1."
                )
            if scaled := np.flatnonzero((miss > _ROUNDING) & (sums > 0)).tolist():
                self.notes.append(f"{name}: {named(scaled)} did not sum to one; now scaled to one.")
            if empty := np.flatnonzero(sums == 0).tolist():
                self.notes.append(f"{name}: {named(empty)} had no numbers; marked as not yet entered.")
            rows = rows / np.where(miss > SUM_TOLERANCE, np.where(sums > 0, sums, np.nan), 1.0)[:, None]
        return ProbabilityTable(frozen(np.ascontiguousarray(rows).reshape(values.shape)))

    def distributions(self, child: Draft, numbers: ArrayLike, count: int) -> Floats:
        """`count` distributions over the child's states, as noisy-MAX parameters are given."""
        rows = Draft(-1, "", tuple(f"parameter row {k + 1}" for k in range(count)), CHANCE, 0)
        return self.table(child, [rows], numbers).values

    def set_experience(self, child: Draft, counts: Floats) -> None:
        if type(table := child.definition) is ProbabilityTable:
            counts = shaped(
                child, counts if counts.size != 1 else counts.repeat(len(table.rows)), table.shape[:-1]
            )
            child.definition = table.resting_on(np.where((counts >= 0) & np.isfinite(counts), counts, np.nan))

    def add_text_box(self, x: float, y: float, text: str) -> None:
        if text.strip() and abs(x) < _FARTHEST and abs(y) < _FARTHEST:
            self.text_boxes.append(Note(x, y, text.strip()))

    def drop(self, what: str, name: str) -> None:
        """Record that something about a node is not kept."""
        self._dropped.setdefault(what, []).append(quoted(name))

    def finish(self, name: str = "", description: str = "", slices: int = 0) -> NetworkFile:
        nodes = []
        for draft in self.drafts.values():
            self.place = draft.place
            nodes.append(draft.node())
        if blank := [quoted(draft.name) for draft in self.drafts.values() if draft.definition is None]:
            self.notes.append(
                f"No table for {listing(blank)}; marked as not yet entered, and taken as uniform."
            )
        self.notes += [f"Not kept: {what} of {listing(names)}." for what, names in self._dropped.items()]
        places = {d.id: Placement(*d.centre, d.colour) for d in self.drafts.values() if d.centre}
        try:
            network = Network(tuple(nodes), one_line(name), description.strip(), slices)
        except TooLargeError:
            raise
        except BNError as error:
            raise FileFormatError(str(error)) from error  # it belongs to no one line
        diagram = Diagram(places, dict(enumerate(self.text_boxes)))
        return NetworkFile(network, diagram, self.findings, tuple(self.cases), tuple(self.notes))


def shaped(child: Draft, numbers: ArrayLike, shape: Shape) -> Floats:
    values = np.asarray(numbers, np.float64)
    if values.size != math.prod(shape):
        raise BNError(
            f"{quoted(child.name)} needs {counted(math.prod(shape), 'number')} here, not {values.size:,}."
        )
    return values.reshape(shape)


def numbers_in(text: str) -> Floats:
    """Numbers separated by spaces or commas."""
    words = text.replace(",", " ").split()
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        raise BNError(
            f"expected a number but found {quoted(next(w for w in words if not is_number(w)))}."
        ) from None


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
