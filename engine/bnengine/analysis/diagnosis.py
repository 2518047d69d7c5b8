"""The faults ranked by probability, and the tests by what they would tell for their cost."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.information import mutual_information
from bnengine.analysis.situation import Hypothesis, Situation, Subject
from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Evidence, as_finding
from bnengine.model.meanings import fault_states
from bnengine.model.node import Node, Role
from bnengine.progress import Progress


@dataclass(frozen=True)
class Fault:
    node: str
    state: str
    prior: float
    probability: float

    @property
    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.node, self.state)


@dataclass(frozen=True)
class RankedTest:
    """`outcomes` is each result's probability. `posteriors` has a row for each ranked fault, given each result."""

    node: str
    value: float
    bits: float
    cost: float
    outcomes: Floats
    posteriors: Floats


@dataclass(frozen=True)
class Assessment:
    """`required` names the observations that must be made and have not been."""

    faults: list[Fault]
    tests: list[RankedTest]
    required: list[str]


def ranked_faults(situation: Situation) -> list[Fault]:
    hypotheses = [
        Hypothesis(node.name, node.states[state])
        for node in situation.network
        for state in fault_states(node)
    ]
    if not hypotheses:
        raise BNError("No node is marked as a fault, so there is nothing to diagnose.")
    variables, places = map(list, zip(*map(situation.locate, hypotheses), strict=True))
    priors = situation.given(situation.flat.no_evidence, variables)[1][places].tolist()
    posteriors = situation.posteriors(variables)[places].tolist()
    faults = [Fault(*each, *odds) for each, *odds in zip(hypotheses, priors, posteriors, strict=True)]
    return sorted(faults, key=lambda fault: -fault.probability)


def diagnose(
    subject: Subject,
    evidence: Evidence | None = None,
    pursued: Collection[tuple[str, str]] = (),
    cost_weight: float = 1.0,
    progress: Progress | None = None,
) -> Assessment:
    """A test's `bits` are its mutual information with each node of a `pursued` fault, summed; none pursues all.

    Its `value` is bits / (1 + cost_weight × cost / the observations' mean cost).
    """
    if not 0 <= cost_weight < math.inf:
        raise BNError("The weight of cost must be a number of zero or more.")
    situation = Situation(subject, evidence, progress)
    faults = ranked_faults(situation)
    known = {fault.hypothesis for fault in faults}
    for node_name, state in set(pursued) - known:
        raise BNError(f"{quoted(node_name)} being {quoted(state)} is not marked as a fault.")
    observations = [node for node in situation.network if node.diagnosis.role is Role.OBSERVATION]
    required = [
        node.name for node in observations if node.diagnosis.required and node.name not in (evidence or {})
    ]
    usual_cost = sum(max(node.diagnosis.cost, 0) for node in observations) / (len(observations) or 1)
    untested = [node for node in observations if _is_open(situation, node)]
    tests = _tests(situation, faults, set(pursued) or set(known), untested, cost_weight / (usual_cost or 1))
    return Assessment(faults, sorted(tests, key=lambda test: (-test.value, test.cost)), required)


def _is_open(situation: Situation, node: Node) -> bool:
    """A test whose result is only narrowed down can still be made."""
    given = (situation.evidence or {}).get(node.name)
    return given is None or sum(map(bool, as_finding(node, given).weights)) > 1


def _tests(
    situation: Situation, faults: list[Fault], pursued: set[tuple[str, str]], nodes: list[Node], price: float
) -> list[RankedTest]:
    if not nodes:
        return []
    network, sizes = situation.network, [len(node.states) for node in nodes]
    suspects = [network[name] for name in dict.fromkeys(fault.node for fault in faults)]
    pairs = situation.pairs(list(map(situation.variable, suspects)), list(map(situation.variable, nodes)))
    bits, rows, first = np.zeros(len(nodes)), dict[tuple[str, str], int](), 0
    for suspect in suspects:
        rows |= {(suspect.name, state): row for row, state in enumerate(suspect.states, first)}
        block = pairs[first : (first := first + len(suspect.states))]
        chosen = np.array([(suspect.name, state) in pursued for state in suspect.states])
        if chosen.any():  # its other states count as one
            bits += mutual_information(np.vstack([block[chosen], block[~chosen].sum(axis=0)]), sizes)
    outcomes = pairs[: len(suspects[0].states)].sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        posteriors = np.minimum(pairs[[rows[fault.hypothesis] for fault in faults]] / outcomes, 1)
    ends = np.cumsum(sizes).tolist()
    return [
        RankedTest(
            node.name,
            gain / (1 + price * max(node.diagnosis.cost, 0)),
            gain,
            node.diagnosis.cost,
            outcomes[end - size : end],
            posteriors[:, end - size : end],
        )
        for node, gain, size, end in zip(nodes, bits.tolist(), sizes, ends, strict=True)
    ]
