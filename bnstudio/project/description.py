"""A document as JSON beside a few arrays, and back. docs/project-format.md defines the fields."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnengine.arrays import Floats, frozen
from bnengine.data.table import Column, DataTable
from bnengine.learning.settings import LearningRecord
from bnengine.limits import check_data_size, check_network_size, check_slices
from bnengine.model.accuracy import Accuracy
from bnengine.model.continuous import Continuous
from bnengine.model.decisions import Decision, Utility, UtilitySum
from bnengine.model.definition import Definition
from bnengine.model.diagram import Diagram, Note, Placement
from bnengine.model.evidence import Case, Finding, Findings
from bnengine.model.gate import Gate
from bnengine.model.interpolation import Interpolation
from bnengine.model.network import Network
from bnengine.model.node import Node, Transition
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax
from bnengine.model.table import Deterministic, ProbabilityTable
from bnstudio.project.document import Arc, Document, History, Look, Remark
from bnstudio.project.records import Json, as_json, from_json

ArrayReader = Callable[[str, type, tuple[int, ...]], NDArray[Any]]
"""Reads the array of this name, type and shape."""

_CLASSES: tuple[type[Definition], ...] = (
    ProbabilityTable,
    Deterministic,
    NoisyMax,
    RisingNoisyMax,
    Gate,
    Interpolation,
    Accuracy,
    Decision,
    Utility,
    UtilitySum,
    Continuous,
)
_DEFINITIONS = {kind.KIND: kind for kind in _CLASSES}
_FARTHEST = 1e9


def parameters(network: Network) -> Floats:
    return np.concatenate([np.zeros(0), *(each.parameters for node in network for each in node.definitions)])


def number_rows(data: DataTable) -> list[Floats]:
    """The measurements of each column that has them, and then any weights."""
    return [row for row in (*(column.numbers for column in data.columns), data.weights) if row is not None]


def describe(document: Document) -> Json:
    network, diagram, data = document.network, document.diagram, document.data
    return {
        **as_json(network, without=["nodes"]),
        "nodes": [
            {
                **as_json(node, without=["definition", "transition"]),
                "definitions": [
                    {"kind": each.KIND, "size": each.parameters.size} for each in node.definitions
                ],
                "temporal_parents": node.temporal_parents,
                "placement": as_json(diagram.placements[node.id]),
            }
            for node in network
        ],
        "notes": [{"id": number, **as_json(note)} for number, note in diagram.notes.items()],
        "findings": _describe_findings(document.findings),
        "cases": [
            {**as_json(case, without=["findings"]), "findings": _describe_findings(case.findings)}
            for case in document.cases
        ],
        "data": None if data is None else _describe_data(data),
        "learning": document.learning and as_json(document.learning),
        "remarks": [{"arc": arc, **as_json(remark)} for arc, remark in document.remarks.items()],
        "history": as_json(document.history),
        "shows_strengths": document.shows_strengths,
        "slice": document.slice,
        "timeline": [
            {"slice": t, "findings": _describe_findings(own)} for t, own in document.timeline.items()
        ],
    }


def _describe_findings(findings: Findings) -> list[Json]:
    return [{"node": node, **as_json(finding)} for node, finding in findings.items()]


def _describe_data(data: DataTable) -> Json:
    return {
        **as_json(data, without=["columns", "weights"]),
        "rows": len(data),
        "weighted": data.weights is not None,
        "columns": [as_json(column, without=["codes", "numbers"]) for column in data.columns],
    }


def rebuild(described: Json, read: ArrayReader) -> Document:
    """The arrays are read only once their sizes are known to be within the limits.

    A description that makes no sense raises BNError, LookupError, TypeError or ValueError.
    """
    network = _network(described, read)
    diagram = Diagram(
        {node["id"]: _on_canvas(Placement, node["placement"]) for node in described["nodes"]},
        {from_json(int, note["id"]): _on_canvas(Note, note) for note in described["notes"]},
    )
    cases = tuple(
        from_json(Case, case, findings=_findings(network, case["findings"])) for case in described["cases"]
    )
    for expected in (each for case in cases for each in case.expectations):
        if not 0 <= expected.state < len(network.by_id[expected.node].states):
            raise ValueError("an expectation names no state")
    shown = from_json(int, described.get("slice", 0))
    timeline = {
        from_json(int, each["slice"]): _findings(network, each["findings"])
        for each in described.get("timeline", [])
    }
    if not all(0 <= number < check_slices(network.slices or 1) for number in (shown, *timeline)):
        raise ValueError("not a slice")
    return Document(
        network,
        diagram,
        _findings(network, described["findings"]),
        None if described["data"] is None else _data(described["data"], read),
        from_json(LearningRecord | None, described["learning"]),
        cases,
        _remarks(network, described["remarks"]),
        from_json(History, described["history"]),
        from_json(bool, described.get("shows_strengths", False)),
        shown,
        timeline,
    )


def _remarks(network: Network, entries: list[Json]) -> dict[Arc, Remark]:
    remarks = {
        from_json(Arc, entry["arc"]): from_json(Remark, entry, strength=None, look=Look.PLAIN)
        for entry in entries
    }
    if remarks.keys() - network.arc_ids or not all(
        0 <= (each.confidence or 0) <= 1 for each in remarks.values()
    ):
        raise ValueError("not a remark on an arc")
    return remarks


def _on_canvas(kind: type, entry: Json) -> Any:
    part = from_json(kind, entry)
    if not (
        abs(part.x) <= _FARTHEST >= abs(part.y) and re.fullmatch(r"(#[0-9a-f]{6})?", entry.get("colour", ""))
    ):
        raise ValueError("not a place or colour")
    return part


def _network(described: Json, read: ArrayReader) -> Network:
    entries = described["nodes"]
    sizes = {from_json(int, entry["id"]): len(entry["states"]) for entry in entries}
    plans, cells = [], 0
    for entry in entries:
        for earlier, each in zip(((), entry["temporal_parents"]), entry["definitions"], strict=False):
            shape = tuple(sizes[member] for member in (*entry["parents"], *earlier, entry["id"]))
            kind = _DEFINITIONS[each["kind"]]
            most = 0 if kind is Decision else kind.checked_cells(from_json(str, entry["name"]), shape)
            if not 0 <= from_json(int, each["size"]) <= 2 * most + shape[-1] * len(shape):
                raise ValueError("too many parameters")
            plans.append((kind, shape, each["size"]))
            cells += most
    check_network_size(len(entries), cells)
    ends = np.cumsum([0, *(size for *_, size in plans)])
    parts = np.split(frozen(read("parameters", np.float64, (int(ends[-1]),))), ends[1:])
    definitions = (
        kind.from_parameters(shape, part) for (kind, shape, _), part in zip(plans, parts, strict=False)
    )
    network: Network = from_json(
        Network, described, nodes=tuple(_node(entry, definitions) for entry in entries)
    )
    return network


def _node(entry: Json, definitions: Iterator[Definition]) -> Node:
    first, *later = [next(definitions) for _ in entry["definitions"][:2]]
    transition = (
        Transition(from_json(tuple[int, ...], entry["temporal_parents"]), later[0]) if later else None
    )
    node: Node = from_json(Node, entry, definition=first, transition=transition)
    return node


def _findings(network: Network, entries: list[Json]) -> Findings:
    findings = {}
    for entry in entries:
        node, finding = network.by_id[entry["node"]], from_json(Finding, entry)
        if node.is_continuous or finding.bounds:
            low, high = finding.bounds
            findings[node.id] = Finding.between(node, low, high, finding.is_intervention, finding.is_strict)
            continue
        findings[node.id] = finding = replace(
            finding, weights=Finding.likelihood(node, finding.weights).weights
        )
        if finding.state is not None and finding.weights != Finding.observed(node, finding.state).weights:
            raise ValueError("not an observation")
    return findings


def _data(entry: Json, read: ArrayReader) -> DataTable:
    rows, listed = from_json(int, entry["rows"]), entry["columns"]
    check_data_size(rows, len(listed))
    count = sum("intervals" in column for column in listed) + bool(entry["weighted"])
    numbers = list(frozen(read("numbers", np.float64, (count, rows))))
    columns = []
    for each, codes in zip(listed, frozen(read("data", np.int16, (len(listed), rows))), strict=True):
        column = from_json(Column, each, codes=codes, numbers=numbers.pop(0) if "intervals" in each else None)
        if codes.min(initial=0) < -1 - len(column.markers) or codes.max(initial=-1) >= len(column.states):
            raise ValueError("a code names no state")
        columns.append(column)
    table: DataTable = from_json(
        DataTable, entry, columns=tuple(columns), weights=numbers[0] if numbers else None
    )
    return table
