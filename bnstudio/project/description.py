"""A document as JSON beside two arrays, and back. docs/project-format.md defines the fields."""

import math
import re
from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, TypeVar

import numpy as np

from bnengine.arrays import Codes, Floats, frozen
from bnengine.data.table import Column, DataTable
from bnengine.learning.settings import LearningRecord
from bnengine.limits import check_data_size, check_network_size, check_table_size
from bnengine.model.diagram import Diagram, Note, Placement
from bnengine.model.evidence import Finding, FindingKind
from bnengine.model.network import Network, Node
from bnengine.model.table import ProbabilityTable
from bnstudio.project.document import Document

Json = dict[str, Any]
_T = TypeVar("_T")

_FARTHEST = 1e9


def describe(document: Document) -> Json:
    network, diagram, data = document.network, document.diagram, document.data
    return {
        "name": network.name,
        "description": network.description,
        "nodes": [
            {
                "id": node.id,
                "name": node.name,
                "states": node.states,
                "parents": node.parents,
                "title": node.title,
                "description": node.description,
                "source": node.source,
                "placement": asdict(diagram.placements[node.id]),
            }
            for node in network
        ],
        "notes": [{"id": number, **asdict(note)} for number, note in diagram.notes.items()],
        "findings": [{"node": node, **asdict(finding)} for node, finding in document.findings.items()],
        "data": None
        if data is None
        else {
            "source": data.source,
            "notes": data.notes,
            "rows": len(data),
            "columns": [{"name": c.name, "states": c.states, "markers": c.markers} for c in data.columns],
        },
        "learning": document.learning and asdict(document.learning),
    }


def rebuild(
    described: Json, read_tables: Callable[[int], Floats], read_data: Callable[[int, int], Codes]
) -> Document:
    """The arrays are read only once their sizes are known to be within the limits.

    A description that makes no sense raises BNError, LookupError, TypeError or ValueError.
    """
    network = _network(described, read_tables)
    diagram = Diagram(
        {node["id"]: _placement(node["placement"]) for node in described["nodes"]},
        {_typed(note["id"], int): _record(Note, note) for note in described["notes"]},
    )
    findings = {
        entry["node"]: _finding(network.by_id[entry["node"]], entry) for entry in described["findings"]
    }
    data, learning = described["data"], described["learning"]
    return Document(
        network,
        diagram,
        findings,
        None if data is None else _data(data, read_data),
        None if learning is None else _record(LearningRecord, learning),
    )


def _typed(value: Any, kind: type[_T]) -> _T:
    if kind is float and isinstance(value, int | float) and abs(value) <= _FARTHEST:
        return value  # type: ignore[return-value]
    if kind is float or not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _record(kind: Any, entry: Json) -> Any:
    """A dataclass whose fields are all plain values."""
    return kind(**{field.name: _typed(entry[field.name], field.type) for field in fields(kind)})  # type: ignore[arg-type]


def _placement(entry: Json) -> Placement:
    placement: Placement = _record(Placement, entry)
    if not re.fullmatch(r"(#[0-9a-f]{6})?", placement.colour):
        raise ValueError("not a colour")
    return placement


def _network(described: Json, read_tables: Callable[[int], Floats]) -> Network:
    entries = described["nodes"]
    sizes = {_typed(entry["id"], int): len(entry["states"]) for entry in entries}
    shapes = [[sizes[member] for member in (*entry["parents"], entry["id"])] for entry in entries]
    for entry, shape in zip(entries, shapes, strict=True):
        check_table_size(_typed(entry["name"], str), shape)
    cells = [math.prod(shape) for shape in shapes]
    check_network_size(len(entries), sum(cells))
    parts = np.split(frozen(read_tables(sum(cells))), np.cumsum(cells, dtype=np.int64))
    nodes = tuple(
        Node(
            entry["id"],
            entry["name"],
            _texts(entry["states"]),
            tuple(entry["parents"]),
            ProbabilityTable(part.reshape(shape)),
            *_texts([entry["title"], entry["description"], entry["source"]]),
        )
        for entry, shape, part in zip(entries, shapes, parts, strict=False)
    )
    return Network(nodes, *_texts([described["name"], described["description"]]))


def _finding(node: Node, entry: Json) -> Finding:
    finding = Finding(FindingKind(entry["kind"]), Finding.likelihood(node, entry["weights"]).weights)
    if finding.state is not None and finding != Finding.observed(node, finding.state):
        raise ValueError("not an observation")
    return finding


def _data(entry: Json, read_data: Callable[[int, int], Codes]) -> DataTable:
    rows = _typed(entry["rows"], int)
    check_data_size(rows, len(entry["columns"]))
    columns = []
    for column, codes in zip(entry["columns"], frozen(read_data(len(entry["columns"]), rows)), strict=True):
        states, markers = _texts(column["states"]), _texts(column["markers"])
        if codes.min(initial=0) < -1 - len(markers) or codes.max(initial=-1) >= len(states):
            raise ValueError("a code names no state")
        columns.append(Column(_typed(column["name"], str), states, codes, markers))
    return DataTable(tuple(columns), _typed(entry["source"], str), _texts(entry["notes"]))
