"""Edits to a document's time: its slices, their findings, templates and unrolling."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from bnengine.edits import timing
from bnengine.errors import BNError, quoted
from bnengine.model.diagram import Diagram, Placement
from bnengine.model.evidence import Finding, Findings
from bnengine.model.network import build_network
from bnengine.model.node import Transition
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import node_and_slice, unroll
from bnstudio.project.case_files import parse_finding
from bnstudio.project.document import Document, Selection
from bnstudio.project.drawing.picture import extent

Place = tuple[int, int]
"""A node's id, and a slice."""

_GAP = 70  # between unrolled slices


def _with_slices(document: Document, slices: Mapping[int, Findings], shown: int) -> Document:
    """Findings of static nodes go with the slice that is shown, and those past the last slice are dropped."""
    nodes, count = document.network.by_id, document.network.slices or 1
    static = {k: each for own in slices.values() for k, each in own.items() if nodes[k].static}
    kept = {
        t: {k: each for k, each in own.items() if k not in static} for t, own in slices.items() if t < count
    }
    findings = {**static, **kept.pop(shown := min(shown, count - 1), {})}
    return replace(
        document, findings=findings, slice=shown, timeline={t: own for t, own in kept.items() if own}
    )


def go_to(document: Document, shown: int) -> Document:
    return _with_slices(document, document.all_slices, shown)


def set_slices(document: Document, slices: int) -> Document:
    return go_to(replace(document, network=timing.set_slices(document.network, slices)), document.slice)


def set_static(document: Document, nodes: Collection[int], static: bool) -> Document:
    return go_to(
        replace(document, network=timing.set_static(document.network, nodes, static)), document.slice
    )


def add_temporal_arc(document: Document, parent: int, child: int) -> Document:
    return replace(document, network=timing.add_temporal_arc(document.network, parent, child))


def finding_at(document: Document, node: int, time: int) -> Finding | None:
    is_shown = time == document.slice or document.network.by_id[node].static
    return (document.findings if is_shown else document.timeline.get(time, {})).get(node)


def set_findings(document: Document, changes: Mapping[Place, Finding | None]) -> Document:
    slices, last = (
        {t: dict(own) for t, own in document.all_slices.items()},
        (document.network.slices or 1) - 1,
    )
    for (node_id, time), finding in changes.items():
        node = document.network.by_id[node_id]
        if node.is_utility or time > last:
            why = "is a utility" if node.is_utility else f"has no slice {time:,}; the last is {last:,}"
            raise BNError(f"{quoted(node.label)} {why}.")
        own = slices.setdefault(document.slice if node.static else time, {})
        own.pop(node_id, None)
        own |= {node_id: finding} if finding else {}
    return _with_slices(document, slices, document.slice)


def type_findings(document: Document, texts: Mapping[Place, str]) -> Document:
    """Each text is as in a file of cases. Slices are added if they are needed."""
    nodes, last = (
        document.network.by_id,
        max((time for (_, time), text in texts.items() if text.strip()), default=0),
    )
    parsed = {
        key: parse_finding(nodes[key[0]], key[1].strip())
        for key in {(node, text) for (node, _), text in texts.items()}
    }
    document = set_slices(document, last + 1) if last >= document.network.slices else document
    return set_findings(
        document,
        {
            place: parsed[place[0], text]
            for place, text in texts.items()
            if place[1] < document.network.slices
        },
    )


def unrolled(document: Document) -> Document:
    """The slices stand side by side, after the static nodes, and keep their findings."""
    network, places = unroll(document.network), document.diagram.placements
    stride = extent(document, Selection(frozenset(document.network.by_id))).width + _GAP
    has_static = any(node.static for node in document.network)

    def place(name: str) -> Placement:
        node, time = node_and_slice(document.network, name)
        return replace(places[node.id], x=places[node.id].x + stride * (time - (has_static and node.static)))

    lift = extent(document, Selection.everything(document)).height + _GAP
    notes = {number: replace(note, y=note.y - lift) for number, note in document.diagram.notes.items()}
    findings = {network[name].id: finding for name, finding in document.evidence.items()}
    return Document(
        network, Diagram({node.id: place(node.name) for node in network}, notes), findings, document.data
    )


def template(hidden: bool) -> Document:
    """A Markov chain, or a hidden Markov model, with numbers to start from."""
    states = ["a", "b", "c"]
    nodes = {"State": (states, list[str](), np.full(3, 1 / 3))}
    if hidden:
        nodes["Observation"] = (states, ["State"], np.where(np.eye(3), 0.7, 0.15))
    network = replace(build_network(nodes), slices=timing.USUAL_SLICES)
    staying = Transition((0,), ProbabilityTable.of(np.where(np.eye(3), 0.8, 0.1)))
    network = network.with_nodes([replace(network["State"], transition=staying)])
    return Document(network, Diagram({node.id: Placement(0, 160 * node.id) for node in network}, {}))
