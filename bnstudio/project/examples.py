"""The gallery of example networks."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

import bnengine as bn
from bnengine.copula.building import build_continuous
from bnengine.data.table import Column, DataTable
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import read_file
from bnengine.model.continuous import Gaussian, Marginal
from bnengine.model.diagram import Diagram, Placement
from bnengine.model.node import Role
from bnstudio.project import arrange, edits, roles, timeline
from bnstudio.project.case_files import cases_from
from bnstudio.project.document import Document, History
from bnstudio.project.drawing.colours import NODE_COLOURS
from bnstudio.project.fitting_in import by_corners
from bnstudio.project.saved_cases import add_cases
from bnstudio_resources import FOLDER

_EXAMPLES = FOLDER / "examples"
SAMPLE_DATA: Path = _EXAMPLES / "car_cases.csv"


@dataclass(frozen=True)
class Example:
    """A network file, with the note, colours, kinds, roles and cases that it does not hold."""

    file: str
    title: str
    summary: str
    note: str
    note_at: tuple[float, float]
    colours: dict[str, list[str]] = field(default_factory=dict)
    # Made-up data: the number of cases of each combination of the leaves' states, the last changing fastest.
    counts: list[int] = field(default_factory=list)

    kinds: dict[str, str] = field(default_factory=dict)
    # Roles, by name, each with its cost.
    faults: dict[str, float] = field(default_factory=dict)
    tests: dict[str, float] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    confidence: float = 0
    unobserved: list[str] = field(default_factory=list)
    timeline: dict[str, list[str]] = field(default_factory=dict)
    cases: list[dict[str, str]] = field(default_factory=list)

    # A continuous network: the file is its data, and each node has a centre and parents.
    measured: dict[str, dict[str, Any]] = field(default_factory=dict)

    def _drawn(self) -> NetworkFile:
        """The graph alone."""
        network = build_continuous(
            {
                name: (Marginal(), each["parents"], Gaussian((0.0,) * len(each["parents"])))
                for name, each in self.measured.items()
            }
        )
        network = network.with_nodes(
            replace(node, title=self.measured[node.name]["title"]) for node in network
        )
        return NetworkFile(
            network, Diagram({node.id: Placement(*self.measured[node.name]["at"]) for node in network})
        )

    def diagram(self) -> Document:
        """Enough for a thumbnail."""
        content = self._drawn() if self.measured else read_file(_EXAMPLES / self.file)
        document = by_corners(Document(replace(content.network, name=self.title), content.diagram))
        for colour, names in self.colours.items():
            document = arrange.set_colour(
                document, [content.network[name].id for name in names], NODE_COLOURS[colour]
            )
        return document

    def _with_roles(self, document: Document) -> Document:
        network = document.network
        for role, costs in ((Role.FAULT, self.faults), (Role.OBSERVATION, self.tests)):
            for name, cost in costs.items():
                node = [network[name].id]
                document = roles.set_costs(roles.set_role(document, node, role), node, [float(cost)])
        document = roles.set_required(document, [network[name].id for name in self.required], True)
        return roles.set_confidence(document, network.by_id, float(self.confidence))

    def document(self) -> Document:
        document = self._with_roles(self.diagram())
        if self.measured:
            from bnengine.learning.continuous import refitted  # loads scipy

            data = bn.read_table(_EXAMPLES / self.file)
            network, record = refitted(document.network, data, marginal="kernel")
            document = replace(document, network=network, data=data, history=History((record,)))
        for name, kind in self.kinds.items():
            document = edits.set_kind(document, document.network[name].id, kind)
        document = edits.set_unobserved(
            document, [document.network[name].id for name in self.unobserved], True
        )
        for name, states in self.timeline.items():
            document = timeline.type_findings(
                document, {(document.network[name].id, t): text for t, text in enumerate(states)}
            )
        for row in self.cases:
            document = add_cases(
                document, cases_from(document.network, {k: [text] for k, text in row.items()})[0]
            )
        if self.counts:
            leaves = [node for node in document.network if not document.network.children[node.id]]
            cells = np.arange(len(self.counts)).repeat(self.counts)
            codes = np.unravel_index(
                np.random.default_rng(0).permutation(cells), [len(node.states) for node in leaves]
            )
            columns = (
                Column(node.name, node.states, row.astype(np.int16))
                for node, row in zip(leaves, codes, strict=True)
            )
            document = replace(document, data=DataTable(tuple(columns), "made-up test results"))
        return arrange.write_note(document, 0, *self.note_at, self.note)


def gallery() -> list[Example]:
    return [
        Example(**entry)
        for entry in tomllib.loads((_EXAMPLES / "gallery.toml").read_text("utf-8"))["example"]
    ]
