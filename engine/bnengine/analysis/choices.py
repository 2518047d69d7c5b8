"""What each option of an influence diagram is worth, and what it would be worth to know more first."""

import math
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Subject, engine_of
from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.graph.separation import descendants
from bnengine.inference.decisions import decisions_in_order, optimise, set_states
from bnengine.inference.engine import Inference
from bnengine.inference.result import Policy
from bnengine.model.decisions import Utility, UtilitySum
from bnengine.model.evidence import Evidence
from bnengine.model.network import utility_weights
from bnengine.progress import Progress


@dataclass(frozen=True)
class Solution:
    """Utilities are expected ones, given all the findings, with every open decision made by its policy.

    `options` has, for each decision, that of committing to each option with the others made at their best.
    It is NaN for an option that the findings rule out. `utilities` has each utility node's own.
    """

    expected_utility: float
    policies: dict[str, Policy]
    options: dict[str, Floats]
    utilities: dict[str, float]


def _expected(engine: Inference, evidence: Evidence, progress: Progress) -> tuple[float, dict[str, float]]:
    network, found = engine.network, dict[int, float]()
    plain = engine.under(evidence, progress)
    plain.check_possible(evidence, progress)
    for node in map(network.by_id.__getitem__, network.order):
        if isinstance(node.definition, UtilitySum):
            found[node.id] = math.fsum(
                w * found[k] for w, k in zip(node.definition.weights, node.parents, strict=True)
            )
        elif isinstance(node.definition, Utility):
            names = [parent.name for parent in network.parents_of(node)]
            chances = plain.joint(names, evidence, progress).probabilities if names else np.ones(())
            found[node.id] = float(np.nansum(chances * node.definition.values[..., 0]))
    return math.fsum(weight * found[k] for k, weight in utility_weights(network).items()), {
        network.by_id[k].name: value for k, value in found.items()
    }


def solve(subject: Subject, evidence: Evidence | None = None, progress: Progress | None = None) -> Solution:
    """A finding on a decision makes it. It takes one elimination for each option of each decision."""
    engine, evidence, progress = engine_of(subject), dict(evidence or {}), progress or Progress()
    network = engine.network
    total, utilities = _expected(engine, evidence, progress)

    def committed(name: str, state: str) -> float:
        return optimise(network, {**evidence, name: state}, progress).expected_utility

    options = {
        node.name: np.array([committed(node.name, state) for state in node.states])
        for node in decisions_in_order(network)
    }
    return Solution(total, engine.under(evidence, progress).policies, options, utilities)


def values_of_information(
    subject: Subject, decision: str, evidence: Evidence | None = None, progress: Progress | None = None
) -> dict[str, float]:
    """By how much seeing each chance node before the decision would raise the expected utility, the most first.

    Nodes that are known by then, or that come after it or a later decision, are left out.
    """
    engine, progress = engine_of(subject), progress or Progress()
    network = engine.network
    if not network[decision].is_decision:
        raise BNError(f"{quoted(decision)} is not a decision.")
    engine.check_possible(evidence, progress)
    decisions, made = decisions_in_order(network), set_states(network, evidence)
    stage = decisions.index(network[decision])
    excluded = descendants(network, (node.id for node in decisions[stage:])).union(
        made, *(node.parents for node in decisions[: stage + 1])
    )
    candidates = [node for node in network if node.is_chance and node.id not in excluded]
    usual, gains = optimise(network, evidence, progress).expected_utility, {}
    for done, node in enumerate(candidates):
        progress.report("Trying each observation", done / len(candidates))
        gain = optimise(network, evidence, progress, (node.id, network[decision].id)).expected_utility - usual
        gains[node.name] = gain if gain > 1e-11 * abs(usual) else 0.0
    return dict(sorted(gains.items(), key=lambda pair: -pair[1]))
