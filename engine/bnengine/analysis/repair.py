"""Troubleshooting: the order of repairs that costs least on average, if one thing is broken."""

import math
from dataclasses import dataclass

from bnengine.analysis.diagnosis import Fault, ranked_faults
from bnengine.analysis.situation import Situation, Subject
from bnengine.model.evidence import Evidence
from bnengine.progress import Progress


@dataclass(frozen=True)
class Repair:
    """`share` is the fault's probability, scaled so that those of all repairs sum to one."""

    fault: Fault
    share: float
    cost: float


@dataclass(frozen=True)
class RepairPlan:
    """`expected_faults` is the sum of the faults' probabilities, which the plan takes to be one."""

    repairs: list[Repair]
    expected_cost: float
    expected_faults: float


def repair_plan(
    subject: Subject, evidence: Evidence | None = None, progress: Progress | None = None
) -> RepairPlan:
    """Faults that are still possible, by falling probability over cost (Kalagnanam and Henrion)."""
    situation = Situation(subject, evidence, progress)
    faults = [fault for fault in ranked_faults(situation) if fault.probability]
    total = math.fsum(fault.probability for fault in faults)

    def repair(fault: Fault) -> Repair:
        node = situation.network[fault.node]
        costs = node.diagnosis.repair_costs
        return Repair(
            fault, fault.probability / total, costs[node.state_index(fault.state)] if costs else 0.0
        )

    repairs = sorted(map(repair, faults), key=lambda each: each.cost / each.share)
    spent = expected = 0.0
    for each in repairs:
        spent += each.cost
        expected += each.share * spent
    return RepairPlan(repairs, expected, total)
