"""A document's beliefs, whatever kind of network it has."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

import bnengine as bn
from bnengine.inference.methods import refuse_if_dynamic
from bnengine.inference.result import Course, Policy, Posteriors
from bnengine.model.approximation import DEFAULT_SAMPLES
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.project.document import Document
from bnstudio.project.numbers import worth

if TYPE_CHECKING:
    from bnengine.analysis.choices import Solution
    from bnengine.copula.inference import Densities
    from bnengine.inference.engine import Inference


class Engines:
    """Keeps the last network compiled, and the last course through time. It is for workers, several at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: Inference | None = None
        self._tracking = threading.Lock()
        self._course: tuple[Network, object, Course] | None = None

    def course(self, document: Document, progress: Progress) -> Course:
        network, evidence = document.network, document.evidence
        with self._tracking:
            if not (self._course and self._course[0] is network and self._course[1] == evidence):
                self._course = network, evidence, bn.track(network, evidence, progress=progress)
            return self._course[2]

    def of(self, network: Network) -> "Inference":
        refuse_if_dynamic(network)  # its engine would know the nodes by other names
        with self._lock:
            if self._last is None or self._last.network is not network:
                self._last = bn.Inference(network)
            return self._last


@dataclass(frozen=True)
class Answers:
    """An influence diagram also has a `solution`. A dynamic network has a `course`, and the posteriors of one slice.

    A continuous one has `densities`, and its posteriors only say how likely the evidence is.
    """

    posteriors: Posteriors
    solution: "Solution | None" = None
    course: Course | None = None
    densities: "Densities | None" = None

    @property
    def is_density(self) -> bool:
        return bool(self.densities and self.densities.is_density)


def answered(
    document: Document,
    engines: Engines,
    progress: Progress,
    samples: int = DEFAULT_SAMPLES,
    engine_of: "Callable[[Network], Inference] | None" = None,
) -> Answers:
    network = document.network
    if network.is_continuous:
        found = bn.densities(network, document.evidence, samples=samples, progress=progress)
        return Answers(
            Posteriors(network, found.log_evidence, np.ones(len(network)), found.approximation),
            densities=found,
        )
    if network.slices and len(network):
        course = engines.course(document, progress)
        return Answers(course.at(document.slice), course=course)
    engine = (engine_of or engines.of)(network if len(network) else Network())
    posteriors = engine.query(document.evidence, progress)
    is_solved = network.is_influence_diagram and not posteriors.impossible
    return Answers(posteriors, bn.solve(engine, document.evidence, progress) if is_solved else None)


def policy_rows(
    network: Network, decision: str, policy: Policy, most: int = 500
) -> tuple[list[str], list[list[str]]]:
    """Titles, and a row for each combination of what is known: that, the best option, and its lead on the next."""
    node, known = network[decision], [network[name] for name in policy.known]
    regrets, rows = policy.regrets.reshape(-1, len(node.states)), []
    telling = np.flatnonzero(
        regrets.any(axis=1)
    ).tolist()  # the others cannot occur, or leave nothing to choose
    for row in telling[:most]:
        states = np.unravel_index(row, policy.regrets.shape[:-1])
        lead = np.sort(regrets[row])[1]
        labels = (each.state_labels[state] for each, state in zip(known, states, strict=True))
        rows.append(
            [*labels, node.state_labels[regrets[row].argmin()], worth(lead) if 0 < lead < np.inf else ""]
        )
    if len(rows) < len(regrets):
        rest = f"{len(telling) - most:,} more rows" if len(telling) > most else "any"
        rows.append([*("otherwise" * (not place) for place in range(len(known))), rest, ""])
    return [
        *(f"If {each.label} is" for each in known),
        "Choose" if known else "Always choose",
        "Better by",
    ], rows
