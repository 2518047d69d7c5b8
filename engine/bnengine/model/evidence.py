"""Findings: what is known about a node in the case at hand."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import BNError, listing, quoted
from bnengine.model.intervals import number_text
from bnengine.model.network import Network
from bnengine.model.node import Node


class FindingKind(StrEnum):
    OBSERVED = "observed"
    RULED_OUT = "ruled out"
    LIKELIHOOD = "likelihood"
    INTERVENED = "do"
    WITHIN = "within"


@dataclass(frozen=True)
class Finding:
    """A weight for each state, by which the joint distribution is multiplied.

    On a continuous node it is a value or a range instead, given by its two `bounds`. A range that `is_strict`
    leaves them out, which matters where a value has a probability of its own.
    """

    kind: FindingKind
    weights: tuple[float, ...]
    bounds: tuple[float, ...] = ()
    is_strict: bool = False

    @classmethod
    def between(
        cls, node: Node, low: float, high: float, by_intervention: bool = False, is_strict: bool = False
    ) -> "Finding":
        """Equal bounds are an exact value."""
        if not node.is_continuous:
            raise BNError(f"{quoted(node.label)} takes a state, not a number.")
        if not (low <= high and low < math.inf and high > -math.inf) or (low, high) == (-math.inf, math.inf):
            raise BNError(f"A range on {quoted(node.label)} needs a low end, a higher end, or both.")
        if by_intervention and low != high:
            raise BNError(f"An intervention sets {quoted(node.label)} to one value, not to a range.")
        kind = FindingKind.INTERVENED if by_intervention else FindingKind.OBSERVED
        return cls(
            kind if low == high else FindingKind.WITHIN,
            (1.0,),
            (float(low), float(high)),
            is_strict and low < high,
        )

    @classmethod
    def observed(cls, node: Node, state: int) -> "Finding":
        _need_states(node)
        return cls(FindingKind.OBSERVED, tuple(float(k == state) for k in range(len(node.states))))

    @classmethod
    def intervened(cls, node: Node, state: int) -> "Finding":
        """The node is made to take the state, whatever its parents are."""
        return cls(FindingKind.INTERVENED, cls.observed(node, state).weights)

    @classmethod
    def ruled_out(cls, node: Node, states: Collection[int]) -> "Finding":
        _need_states(node)
        weights = tuple(float(k not in states) for k in range(len(node.states)))
        if not any(weights):
            raise BNError(f"At least one state of {quoted(node.label)} must stay possible.")
        return cls(FindingKind.RULED_OUT, weights)

    @classmethod
    def likelihood(cls, node: Node, weights: Iterable[float | str]) -> "Finding":
        _need_states(node)
        try:
            numbers = tuple(map(float, weights))
        except (TypeError, ValueError):
            raise BNError(
                f"Evidence on {quoted(node.label)} is a state's name, as text, or one number per state."
            ) from None
        if len(numbers) != len(node.states):
            raise BNError(
                f"A likelihood on {quoted(node.label)} needs {len(node.states)} numbers, one per state."
            )
        if not all(math.isfinite(number) and number >= 0 for number in numbers) or not any(numbers):
            raise BNError(
                f"A likelihood on {quoted(node.label)} needs numbers of zero or more, with at least one above zero."
            )
        return cls(FindingKind.LIKELIHOOD, numbers)

    @property
    def state(self) -> int | None:
        """The state, if this is an observation or an intervention."""
        return self.weights.index(1.0) if self.kind is FindingKind.OBSERVED or self.is_intervention else None

    @property
    def value(self) -> float | None:
        """The number, if this is an exact one."""
        return self.bounds[0] if self.bounds and self.kind is not FindingKind.WITHIN else None

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest number that it allows."""
        low, high = self.bounds
        if not self.is_strict:
            return low, high
        least = low if math.isinf(low) else math.nextafter(low, high)
        greatest = high if math.isinf(high) else math.nextafter(high, low)
        return least, greatest

    @property
    def is_intervention(self) -> bool:
        return self.kind is FindingKind.INTERVENED

    @property
    def excluded(self) -> frozenset[int]:
        """The states that were ruled out by name."""
        named = self.kind is FindingKind.RULED_OUT
        return frozenset(k for k, weight in enumerate(self.weights) if named and not weight)

    def text(self, node: Node) -> str:
        if self.kind is FindingKind.WITHIN:
            low, high = map(number_text, self.bounds)
            under, over = ("below", "above") if self.is_strict else ("at most", "at least")
            return (
                f"{under} {high}"
                if low == "-inf"
                else f"{over} {low}"
                if high == "inf"
                else f"{low} to {high}"
            )
        if self.state is not None:
            label = node.state_labels[self.state] if self.value is None else number_text(self.value)
            return f"do({label})" if self.is_intervention else label
        if self.kind is FindingKind.RULED_OUT:
            return listing(f"not {quoted(node.state_labels[k])}" for k in sorted(self.excluded))
        return "likelihood " + " : ".join(f"{weight:.4g}" for weight in self.weights)

    def rearranged(self, origins: Sequence[int | None]) -> "Finding | None":
        """The same finding after the states changed, or None if nothing of it is left.

        `origins` gives each new state's old index, or None for a state that is new.
        """
        if self.kind is FindingKind.LIKELIHOOD and None in origins:
            return None  # only the user knows the new state's weight
        fresh = float(self.kind is FindingKind.RULED_OUT)
        weights = tuple(fresh if origin is None else self.weights[origin] for origin in origins)
        says_nothing = self.kind is FindingKind.RULED_OUT and all(weights)
        return Finding(self.kind, weights) if any(weights) and not says_nothing else None


def _need_states(node: Node) -> None:
    if node.is_continuous:
        raise BNError(
            f"{quoted(node.label)} is continuous. Give it a value or a range, such as 1.5 or 1 to 2."
        )


class RuledOut:
    """Evidence that a node is in none of these states: `{"age": RuledOut("young")}`."""

    def __init__(self, *states: str) -> None:
        self.states = states


@dataclass(frozen=True)
class Do:
    """An intervention that sets a node to this state or number: `{"drug": Do("yes")}`."""

    state: str | float


EvidenceValue = str | float | Sequence[float | None] | Floats | RuledOut | Do | Finding
Evidence = Mapping[str, EvidenceValue]
"""Findings by node name, as programs give them."""
Findings = Mapping[int, Finding]
"""Findings by node id, so that they outlive renames."""


class Claim(StrEnum):
    FIRST = "first"
    ABOVE = "above"
    BELOW = "below"


@dataclass(frozen=True)
class Expectation:
    """What a state's posterior should be: above or below a `bound`, or first.

    A fault is first among all faults, and any other state among those of its node.
    """

    node: int
    state: int
    claim: Claim
    bound: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.bound <= 1:
            raise BNError("The bound of an expectation must lie between 0 and 1.")


@dataclass(frozen=True)
class Case:
    """Findings kept under a name, with what the model is expected to make of them."""

    name: str
    findings: Findings
    description: str = ""
    expectations: tuple[Expectation, ...] = ()


def _measured(node: Node, value: EvidenceValue) -> Finding:
    if isinstance(value, Finding) and value.bounds:
        return value
    number = value.state if isinstance(value, Do) else value
    ends = (
        [number] * 2
        if isinstance(number, Real)
        else list(number)
        if isinstance(number, Sequence | np.ndarray)
        else []
    )
    if len(ends) != 2 or not all(end is None or isinstance(end, Real) for end in ends):
        raise BNError(f"Evidence on {quoted(node.label)} is a number, or a range as (low, high).")
    low, high = (
        beyond if end is None else float(end) for end, beyond in zip(ends, (-math.inf, math.inf), strict=True)
    )
    return Finding.between(node, low, high, isinstance(value, Do))


def as_finding(node: Node, value: EvidenceValue) -> Finding:
    if node.is_continuous:
        return _measured(node, value)
    if isinstance(value, str):
        return Finding.observed(node, node.state_index(value))
    if isinstance(value, Do):
        return Finding.intervened(node, node.state_index(str(value.state)))
    if isinstance(value, RuledOut):
        return Finding.ruled_out(node, {node.state_index(state) for state in value.states})
    if isinstance(value, Finding):
        Finding.likelihood(node, value.weights)  # checks that it fits this node
        return value
    return Finding.likelihood(node, value)  # type: ignore[arg-type]


def by_name(network: Network, findings: Findings) -> dict[str, Finding]:
    return {network.by_id[node].name: finding for node, finding in findings.items()}
