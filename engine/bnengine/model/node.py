"""A variable, with all that is known of it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from bnengine.errors import BNError, listing, quoted
from bnengine.limits import check_table_size
from bnengine.model.continuous import Continuous
from bnengine.model.decisions import Decision, Utility, UtilitySum
from bnengine.model.definition import Chance, Definition
from bnengine.model.intervals import Intervals
from bnengine.model.table import ProbabilityTable


class Role(StrEnum):
    NONE = ""
    FAULT = "fault"
    OBSERVATION = "observation"


@dataclass(frozen=True)
class Diagnosis:
    """A node's part in a diagnosis. `faults` are the states that count as one; `cost` is that of observing it.

    `repair_costs` has one entry per state, or none.
    """

    role: Role = Role.NONE
    faults: tuple[int, ...] = ()
    cost: float = 0.0
    required: bool = False
    repair_costs: tuple[float, ...] = ()


@dataclass(frozen=True)
class Transition:
    """How a node depends on the slice before. Its axes are the node's own parents, then these, then its states."""

    parents: tuple[int, ...]
    definition: Definition


@dataclass(frozen=True)
class Node:
    """A variable. Its `id` outlives renames; its `name` is what files and programs call it.

    `state_titles` and `levels` have one entry per state, or none. In a dynamic network a node is either
    `static` or repeated in every slice, where `definition` serves the first and any `transition` the others.
    `earlier_copy_of` marks a node that is drawn apart but stands for another one in the slice before.
    `confidence` is how many cases its author thinks each of its distributions is worth; 0 if that is not said.
    An `unobserved` node is one that no data would hold.
    """

    id: int
    name: str
    states: tuple[str, ...]
    parents: tuple[int, ...]
    definition: Definition
    title: str = ""
    description: str = ""
    source: str = ""
    state_titles: tuple[str, ...] = ()
    levels: tuple[float, ...] = ()
    intervals: Intervals | None = None
    diagnosis: Diagnosis = Diagnosis()
    static: bool = False
    transition: Transition | None = None
    earlier_copy_of: int | None = None
    confidence: float = 0.0
    unobserved: bool = False

    def __post_init__(self) -> None:
        count = len(self.states)
        if not self.name.strip():
            raise BNError("A node needs a name.")
        if not count or not all(state.strip() for state in self.states):
            raise BNError(f"{quoted(self.name)} needs at least one state, and each state needs a name.")
        if (twice := repeated(self.states)) is not None:
            raise BNError(f"{quoted(self.name)} cannot have two states called {quoted(twice)}.")
        if repeated(self.parents) is not None or repeated(self.temporal_parents) is not None:
            raise BNError(f"{quoted(self.name)} cannot have the same parent twice.")
        if any(isinstance(each, Chance) and not each.entries.in_range for each in self.definitions):
            raise BNError(f"The probabilities of {quoted(self.name)} must lie between 0 and 1.")
        edges = len(self.intervals.edges) - 1 if self.intervals else 0
        if {len(self.state_titles), len(self.levels), len(self.diagnosis.repair_costs), edges} - {
            0,
            count,
        } or not all(0 <= state < count for state in self.diagnosis.faults):
            raise BNError(f"The titles, levels or intervals of {quoted(self.name)} do not match its states.")
        if not all(0 <= amount < math.inf for amount in (self.confidence, *self.diagnosis.repair_costs)):
            raise BNError(f"The repair costs and the confidence of {quoted(self.name)} cannot be below zero.")

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def state_labels(self) -> tuple[str, ...]:
        if not self.state_titles:
            return self.states
        return tuple(title or state for title, state in zip(self.state_titles, self.states, strict=True))

    @property
    def is_chance(self) -> bool:
        return isinstance(self.definition, Chance)

    @property
    def is_decision(self) -> bool:
        return isinstance(self.definition, Decision)

    @property
    def is_utility(self) -> bool:
        return isinstance(self.definition, Utility | UtilitySum)

    @property
    def is_continuous(self) -> bool:
        return isinstance(self.definition, Continuous)

    @property
    def continuous(self) -> Continuous:
        if not isinstance(self.definition, Continuous):
            raise BNError(f"{quoted(self.label)} is not a continuous node.")
        return self.definition

    @property
    def chance(self) -> Chance:
        if not isinstance(self.definition, Chance):
            raise BNError(f"{quoted(self.label)} is a {self.definition.KIND} node, and has no probabilities.")
        return self.definition

    @property
    def table(self) -> ProbabilityTable:
        """In full. Raises for a rule whose table would be too large."""
        check_table_size(self.label, self.definition.shape)
        return self.chance.table

    @property
    def temporal_parents(self) -> tuple[int, ...]:
        return self.transition.parents if self.transition else ()

    @property
    def definitions(self) -> tuple[Definition, ...]:
        return (self.definition, self.transition.definition) if self.transition else (self.definition,)

    @property
    def families(self) -> tuple[tuple[int, ...], ...]:
        """The node on each axis of each of `definitions`."""
        own = (*self.parents, self.id)
        return (own, (*self.parents, *self.transition.parents, self.id)) if self.transition else (own,)

    @property
    def unfinished_count(self) -> int:
        return sum(definition.unfinished_count for definition in self.definitions)

    def defined_by(self, definitions: Sequence[Definition]) -> "Node":
        """With others in the places of `definitions`."""
        transition = self.transition and replace(self.transition, definition=definitions[1])
        return replace(self, definition=definitions[0], transition=transition)

    def state_index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            raise BNError(
                f"{quoted(self.name)} has no state {quoted(str(state))}. "
                f"Its states are {listing(map(quoted, self.states), 12)}."
            ) from None


def repeated(items: Sequence[Any]) -> Any:
    """The first item that occurs twice, or None."""
    if len(set(items)) == len(items):
        return None
    return next(item for item, count in Counter(items).items() if count > 1)
