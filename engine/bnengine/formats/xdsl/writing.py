"""A network to XDSL."""

import json
from collections.abc import Iterable

import numpy as np

from bnengine.errors import listing, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.markup import branch, document, leaf
from bnengine.formats.outgoing import EXCHANGED, Identifiers, Outgoing, Part
from bnengine.formats.xdsl.reading import PLAIN_COLOUR, ROLES
from bnengine.model.decisions import UtilitySum
from bnengine.model.definition import Definition
from bnengine.model.diagram import Note
from bnengine.model.evidence import Case, Findings
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax

_HOLDS = EXCHANGED - {Part.CLONES, Part.COLLAPSED, Part.EXPERIENCE}
_FONT = leaf("font", color="000000", name="Arial", size=8)
_CURRENT_CASE = "Evidence"


def _text(text: str) -> str:
    return text.replace("\n", "\\n")


def _joined(numbers: Iterable[float]) -> str:
    return " ".join(map(repr, numbers))


def write(content: NetworkFile) -> tuple[str, list[str]]:
    out = Outgoing(content, "XDSL", _HOLDS, Identifiers(), Identifiers())
    network, nodes = out.network, out.parents_first
    transitions = [_transition(out, node) for node in nodes if node.transition]
    cases = list(out.content.cases)
    if out.content.findings:
        cases.append(Case(_CURRENT_CASE, out.content.findings))
        out.notes.append(f"The evidence is written as the case {quoted(_CURRENT_CASE)}.")
    genie = branch(
        "genie",
        leaf("comment", _text(network.description)),
        *(_look(out, node, place) for place, node in enumerate(nodes)),
        *(_text_box(out, note) for note in content.diagram.notes.values()),
        version="1.0",
        app="BN Studio",
        name=network.name or out.network_name,
    )
    root = branch(
        "smile",
        branch("nodes", *(_node(out, node) for node in nodes)),
        branch("dynamic", *transitions, numslices=network.slices) if network.slices else [],
        branch("cases", *(_case(out, case) for case in cases)) if cases else [],
        branch("extensions", genie),
        version="1.0",
        id=out.network_name,
        numsamples=10000,
    )
    return document(root), out.notes


def _numbers(out: Outgoing, node: Node, definition: Definition) -> tuple[str, list[str]]:
    """The element's tag, and its lines that follow the parents."""
    if node.is_decision:
        return "decision", []
    if isinstance(definition, UtilitySum):
        return "mau", leaf("weights", _joined(definition.weights))
    if not node.transition and (results := out.results(node)):
        return "deterministic", leaf("resultingstates", " ".join(results))
    if isinstance(definition, NoisyMax):
        # GeNIe wants each parent to have a state without effect, and lists that last.
        idle = [(effect == definition.no_effect).all(axis=1) for effect in definition.effects]
        if type(definition) is NoisyMax and all(map(np.any, idle)) and not definition.unfinished_count:
            orders = [np.argsort(flags, kind="stable") for flags in idle]
            rows = [
                *(effect[order] for effect, order in zip(definition.effects, orders, strict=True)),
                definition.leak,
            ]
            strengths = leaf("strengths", " ".join(_joined(order.tolist()) for order in orders))
            return "noisymax", strengths + leaf(
                "parameters", _joined(np.concatenate(rows, axis=None).tolist())
            )
        out.notes.append(f"{quoted(node.name)}: GeNIe cannot hold this noisy-MAX, so its table is written.")
    numbers = " ".join(map(" ".join, out.rows(node, definition)))
    return (
        ("utility", leaf("utilities", numbers))
        if node.is_utility
        else ("cpt", leaf("probabilities", numbers))
    )


def _node(out: Outgoing, node: Node) -> list[str]:
    tag, numbers = _numbers(out, node, node.definition)
    diagnosis, titles = node.diagnosis, out.state_titles(node)
    properties = {
        "source": _text(node.source),
        "levels": _joined(node.levels),
        "intervals": _joined(node.intervals.edges) if node.intervals else "",
        "closed": "right" if node.intervals and node.intervals.right_closed else "",
        "state_titles": json.dumps(titles, ensure_ascii=False).replace("\\n", "\\u000a") if titles else "",
        "cost": repr(diagnosis.cost) if diagnosis.cost else "",
        "repair_costs": _joined(diagnosis.repair_costs),
    }
    states = [] if node.is_utility else out.states[node.id]
    return branch(
        tag,
        *(leaf("state", id=state, fault="true" * (k in diagnosis.faults)) for k, state in enumerate(states)),
        leaf("parents", " ".join(out.parents(node))),
        numbers,
        *(leaf("property", text, id=key) for key, text in properties.items()),
        id=out.names[node.id],
        diagtype=next((word for word, role in ROLES.items() if role is diagnosis.role), ""),
        ranked="true" * bool(diagnosis.role),
        mandatory="true" * diagnosis.required,
        dynamic="plate" * bool(out.network.slices and not node.static),
    )


def _transition(out: Outgoing, node: Node) -> list[str]:
    tag, numbers = _numbers(out, node, node.definitions[-1])
    parents = leaf("parents", " ".join(out.names[parent] for parent in node.temporal_parents))
    return branch(tag, parents, numbers, id=out.names[node.id], order=1)


def _observations(out: Outgoing, case_name: str, findings: Findings) -> Iterable[list[str]]:
    if soft := [quoted(out.names[node]) for node, finding in findings.items() if finding.state is None]:
        out.notes.append(f"A case holds observations only, so {quoted(case_name)} lacks {listing(soft)}.")
    for node, finding in findings.items():
        if finding.state is not None:
            yield leaf("evidence", node=out.names[node], state=out.states[node][finding.state])


def _case(out: Outgoing, case: Case) -> list[str]:
    comment = leaf("comment", _text(case.description))
    return branch("case", comment, *_observations(out, case.name, case.findings), name=case.name)


def _look(out: Outgoing, node: Node, place: int) -> list[str]:
    x, y = out.centre(node) or (90 + 160 * (place % 8), 60 + 110 * (place // 8))
    return branch(
        "node",
        leaf("name", _text(node.label)),
        leaf("interior", color=out.colour(node) or PLAIN_COLOUR),
        leaf("outline", color="000080"),
        _FONT,
        leaf("position", f"{x - 55} {y - 22} {x + 55} {y + 22}"),
        leaf("comment", _text(node.description)),
        id=out.names[node.id],
    )


def _text_box(out: Outgoing, note: Note) -> list[str]:
    x, y = out.point(note.x, note.y)
    lines = sum(len(line) // 50 + 1 for line in note.text.split("\n"))
    return branch(
        "textbox",
        leaf("caption", _text(note.text)),
        _FONT,
        leaf("position", f"{x} {y} {x + 280} {y + 14 * lines}"),
    )
