"""Edits to a document's evidence."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Case, Finding, FindingKind
from bnstudio.project.document import Document


def set_finding(document: Document, node: int, finding: Finding) -> Document:
    """Findings stay in the order entered, so a changed one goes last."""
    if (subject := document.network.by_id[node]).is_utility:
        raise BNError(f"{quoted(subject.label)} is a utility, so it cannot be observed.")
    return replace(document, findings={**retract(document, [node]).findings, node: finding})


def retract(document: Document, nodes: Collection[int]) -> Document:
    return replace(
        document, findings={k: finding for k, finding in document.findings.items() if k not in nodes}
    )


def apply_case(document: Document, case: Case) -> Document:
    return replace(document, findings=dict(case.findings))


def observe(document: Document, node: int, state: int) -> Document:
    return set_finding(document, node, Finding.observed(document.network.by_id[node], state))


def observe_all(document: Document, states: Mapping[str, str]) -> Document:
    """Observe states given by name."""
    nodes = [(document.network[name], state) for name, state in states.items()]
    observed = {node.id: Finding.observed(node, node.state_index(state)) for node, state in nodes}
    return replace(document, findings={**document.findings, **observed})


def toggle_observed(document: Document, node: int, state: int) -> Document:
    current = document.findings.get(node)
    return retract(document, [node]) if current and current.state == state else observe(document, node, state)


def toggle_intervened(document: Document, node: int, state: int) -> Document:
    finding = Finding.intervened(document.network.by_id[node], state)
    return (
        retract(document, [node])
        if document.findings.get(node) == finding
        else set_finding(document, node, finding)
    )


def clear(document: Document) -> Document:
    """In every slice."""
    return replace(document, findings={}, timeline={})


def toggle_ruled_out(document: Document, node: int, state: int) -> Document:
    current = document.findings.get(node)
    excluded = (current.excluded if current else frozenset()) ^ {state}
    if not excluded:
        return retract(document, [node])
    return set_finding(document, node, Finding.ruled_out(document.network.by_id[node], excluded))


def exclude(document: Document, node: int, state: int) -> Document:
    """Rule a state out on top of any finding that the node has."""
    subject, current = document.network.by_id[node], document.findings.get(node)
    if current and current.kind is FindingKind.LIKELIHOOD:
        return set_likelihood(
            document, node, [weight * (k != state) for k, weight in enumerate(current.weights)]
        )
    return set_finding(
        document, node, Finding.ruled_out(subject, {state, *(current.excluded if current else ())})
    )


def set_likelihood(document: Document, node: int, weights: Iterable[float]) -> Document:
    return set_finding(document, node, Finding.likelihood(document.network.by_id[node], weights))
