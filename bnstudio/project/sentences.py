"""The analyses' answers in words, for the window, the command line and the report alike."""

import math
from typing import TYPE_CHECKING

from bnengine.errors import listing, quoted
from bnengine.model.evidence import Claim, Expectation
from bnengine.model.network import Network
from bnstudio.project.document import Document
from bnstudio.project.entries import Cell, state_text
from bnstudio.project.numbers import amount, decimal, percent

if TYPE_CHECKING:  # these load numba
    from bnengine.analysis.checks import Verdict
    from bnengine.analysis.reasons import Reason, Reasons
    from bnengine.analysis.repair import RepairPlan
    from bnengine.analysis.slopes import Parameter

REPAIR_ASSUMPTIONS = (
    "The plan assumes that exactly one thing is broken, that a repair always mends it, that you see at once whether "
    "all works again, and that costs do not depend on the order."
)
_NEGLIGIBLE = 0.005


def hypothesis_text(network: Network, hypothesis: tuple[str, str]) -> str:
    node = network[hypothesis[0]]
    return state_text(node, node.state_index(hypothesis[1]))


def cell_of(network: Network, parameter: "Parameter") -> Cell:
    return Cell(network[parameter.node].id, parameter.row, parameter.state)


def finding_text(document: Document, name: str) -> str:
    node = document.network[name]
    return f"{node.label}: {document.findings[node.id].text(node)}"


def factor(weight: float) -> str:
    """A weight of evidence as what it does to the odds."""
    if math.isinf(weight):
        return "proves it" if weight > 0 else "rules it out"
    return (
        "no effect"
        if abs(weight) < _NEGLIGIBLE
        else f"{'×' if weight > 0 else '÷'} {amount(math.exp(abs(weight)), 3)}"
    )


def bar_length(found: "Reasons", reason: "Reason") -> float:
    """From -1 to 1, in proportion to its weight. A finding that settles the matter fills its side."""
    weights = [abs(each.weight) for each in found.findings]
    longest = max([math.log(2), *filter(math.isfinite, weights)]) * (1.25 if math.inf in weights else 1)
    return min(max(reason.weight / longest, -1), 1)


def _effect(weight: float) -> str:
    if math.isinf(weight):
        return factor(weight)
    return f"{'multiplies' if weight > 0 else 'divides'} the odds by {factor(weight)[2:]}"


def reason_sentence(document: Document, reason: "Reason") -> str:
    subject, weight, alone = quoted(finding_text(document, reason.node)), reason.weight, reason.weight_alone
    if abs(weight) < _NEGLIGIBLE:
        if abs(alone) < _NEGLIGIBLE:
            return f"{subject} makes no difference."
        return f"{subject} adds nothing to the other findings, although alone it {_effect(alone)}."
    strength = (
        "strongly " if abs(weight) >= math.log(10) else "slightly " if abs(weight) < math.log(2) else ""
    )
    side = "" if math.isinf(weight) else f"speaks {strength}{'for' if weight > 0 else 'against'} it, and "
    without = percent(reason.probability_without)
    return f"{subject} {side}{_effect(weight)}. Without it, the probability would be {without}."


def reasons_summary(document: Document, found: "Reasons") -> str:
    subject = (
        f"{quoted(hypothesis_text(document.network, found.hypothesis))} is at {percent(found.probability)}"
    )
    made = [
        quoted(finding_text(document, name))
        for name in document.evidence.keys() - {each.node for each in found.findings}
    ]
    under = f" under {listing(sorted(made))}" * bool(made)  # interventions and decisions
    if not found.findings:
        return f"{subject}, its prior{under}. Observe something to see what speaks for and against it."
    parts = [f"{subject}, from a prior of {percent(found.prior)}{under}."]
    for sign, side in ((1, "for"), (-1, "against")):
        if strongest := [each for each in found.findings if sign * each.weight >= _NEGLIGIBLE][:1]:
            parts.append(
                f"The weightiest finding {side} it is {quoted(finding_text(document, strongest[0].node))}."
            )
    return " ".join(parts)


def conflict_warning(document: Document, found: "Reasons") -> str:
    if not (odd := found.odd_one_out):
        return ""
    pair = len(found.findings) == 2
    names = listing(quoted(finding_text(document, each.node)) for each in (found.findings if pair else [odd]))
    times = amount(math.exp(min(odd.surprise, 700)), 2)
    clash = f"{names} are {times} times less likely together than if they were unrelated"
    if not pair:
        clash = f"the others make {names} {times} times less likely"
    return f"The findings conflict: {clash}. Check them; this may also be a rare case, or one that the model lacks."


def repair_caution(plan: "RepairPlan") -> str:
    if abs(plan.expected_faults - 1) < 0.05:
        return ""
    doubt = "more than one may be present" if plan.expected_faults > 1 else "nothing may be broken"
    total = decimal(100 * plan.expected_faults, 3)
    return f"The faults' chances add up to {total}%, so {doubt}. The expected cost scales them to 100%."


def expectation_text(network: Network, expected: Expectation) -> str:
    subject = state_text(network.by_id[expected.node], expected.state)
    if expected.claim is Claim.FIRST:
        return f"{subject} ranks first"
    return f"{subject} is {expected.claim} {decimal(100 * expected.bound, 6, 100)}%"


def verdict_text(network: Network, verdict: "Verdict") -> str:
    if math.isnan(verdict.probability):
        return "The findings of this case cannot all be true."
    text = f"It is at {percent(verdict.probability)}"
    if verdict.leader and not verdict.met:
        leader = quoted(hypothesis_text(network, verdict.leader))
        return f"{text}, and {leader} at {percent(verdict.leading_probability)}."
    return f"{text}."
