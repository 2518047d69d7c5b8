"""What queries return."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.errors import ImpossibleEvidenceError, listing, quoted
from bnengine.model.approximation import Approximation
from bnengine.model.network import Network


def impossible_evidence(labels: Sequence[str]) -> ImpossibleEvidenceError:
    names = listing(map(quoted, labels), 12)
    if len(labels) == 1:
        return ImpossibleEvidenceError(
            f"The finding on {names} is impossible: the tables give it probability zero."
        )
    return ImpossibleEvidenceError(
        f"The findings on {names} cannot all be true: together they have probability zero."
    )


class Posteriors(Mapping[str, Floats]):
    """Each node's posterior by name, in state order, and `log_evidence`, which is ln P(evidence).

    Under impossible evidence `conflict` names findings that clash, none of which could be dropped,
    and asking for a posterior raises. `approximation` is None when the answer is exact.
    """

    __slots__ = ("_values", "approximation", "conflict", "log_evidence", "network")

    def __init__(
        self,
        network: Network,
        log_evidence: float,
        values: Floats,
        approximation: Approximation | None = None,
        conflict: tuple[str, ...] = (),
    ) -> None:
        self.network, self.log_evidence, self._values = network, log_evidence, values
        self.approximation, self.conflict = approximation, conflict

    @property
    def impossible(self) -> bool:
        return self.log_evidence == -math.inf

    @property
    def approximate(self) -> bool:
        return self.approximation is not None

    def standard_error(self, name: str) -> Floats:
        """Of each state's posterior; zeros when the answer is exact."""
        return (
            self.approximation.errors[self.network.spans[name]]
            if self.approximation
            else np.zeros_like(self[name])
        )

    def of(self, network: Network) -> "Posteriors":
        """The same, as those of a network with the same nodes and states."""
        return Posteriors(network, self.log_evidence, self._values, self.approximation, self.conflict)

    def check_possible(self) -> None:
        if self.impossible:
            raise impossible_evidence(self.conflict)

    def __getitem__(self, name: str) -> Floats:
        self.check_possible()
        return self._values[self.network.spans[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(() if self.impossible else self.network.spans)

    def __len__(self) -> int:
        return 0 if self.impossible else len(self.network)

    def __repr__(self) -> str:
        kind = "Approximate posteriors" if self.approximate else "Posteriors"
        return f"<{kind} of {len(self)} nodes, ln P(e) = {self.log_evidence:.6g}>"


@dataclass(frozen=True)
class Joint:
    """The posterior of several nodes together, with one axis for each."""

    names: tuple[str, ...]
    probabilities: Floats
    log_evidence: float
    approximation: Approximation | None = None


@dataclass(frozen=True)
class Explanation:
    """A combination of states, with ln P(states | evidence) and ln P(states, evidence)."""

    states: dict[str, str]
    log_probability: float
    log_joint: float

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def choices(posteriors: Floats, prior: Floats | None = None) -> Ints:
    """Each row's most probable state (the MAP rule); with the `prior` divided out, its likeliest (the ML rule)."""
    odds = posteriors if prior is None else posteriors / np.where(prior > 0, prior, np.inf)
    chosen: Ints = odds.argmax(axis=1)
    return chosen


@dataclass(frozen=True)
class Predictions:
    """For each row of a table: the target's posterior, and ln P(the row's other values).

    A row that is impossible has NaN and -inf.
    """

    target: str
    probabilities: Floats
    log_evidence: Floats


@dataclass(frozen=True)
class Policy:
    """How to make a decision. `regrets` has an axis for each node that is `known` by then and makes a difference,
    and a last one for the options: the expected utility that each falls short of the best by.
    """

    known: tuple[str, ...]
    regrets: Floats

    @property
    def choices(self) -> Ints:
        """The best option for each combination of what is known; the first, of several."""
        return np.asarray(self.regrets.argmin(axis=-1))


class Course:
    """The beliefs of a dynamic network, with a row for each slice and a column for each state.

    `smoothed` ones rest on all the findings, and `filtered` ones, if there are any, on those up to their slice.
    """

    def __init__(
        self,
        network: Network,
        smoothed: Floats,
        filtered: Floats | None,
        log_evidence: float,
        approximation: Approximation | None = None,
    ) -> None:
        self.network, self._rows, self.log_evidence, self.approximation = (
            network,
            smoothed,
            log_evidence,
            approximation,
        )
        self.slices = len(smoothed)
        self.smoothed = {name: smoothed[:, span] for name, span in network.spans.items()}
        self.filtered = (
            None if filtered is None else {name: filtered[:, span] for name, span in network.spans.items()}
        )

    def at(self, number: int) -> Posteriors:
        """The smoothed beliefs of one slice. If they were sampled, each carries the largest error of any."""
        sampled, row = self.approximation, self._rows[number]
        sampled = sampled and replace(sampled, errors=np.full(len(row), sampled.errors.max()))
        return Posteriors(self.network, self.log_evidence, row, sampled)
