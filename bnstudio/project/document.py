"""Everything that a project holds, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bnengine.data.table import DataTable
from bnengine.graph.marks import Mark
from bnengine.learning.assessment import Validation
from bnengine.learning.settings import FitRecord, LearningRecord, Method
from bnengine.model.diagram import Diagram
from bnengine.model.evidence import Case, Finding, Findings, by_name
from bnengine.model.network import Network

Arc = tuple[int, int]


@dataclass(frozen=True)
class Remark:
    """What learning found about an arc: the marks at its parent's and child's ends, and its bootstrap confidence.

    `strength` is its influence, which is worked out for drawing and never stored.
    """

    start: Mark = Mark.TAIL
    end: Mark = Mark.ARROW
    confidence: float | None = None
    strength: float | None = None


@dataclass(frozen=True)
class History:
    """What has been done with data since the graph was learned or drawn. `resampling` describes any confidences."""

    fits: tuple[FitRecord, ...] = ()
    resampling: str = ""
    validation: Validation | None = None
    shows_remarks: bool = True


@dataclass(frozen=True)
class Document:
    """The undo state, a worker's input and what is saved."""

    network: Network = field(default_factory=Network)
    diagram: Diagram = field(default_factory=Diagram)
    findings: Findings = field(default_factory=dict)
    data: DataTable | None = None
    learning: LearningRecord | None = None
    cases: tuple[Case, ...] = ()
    remarks: Mapping[Arc, Remark] = field(default_factory=dict)
    history: History = History()
    shows_strengths: bool = False

    @property
    def method(self) -> Method:
        """The way the network was learned, or the default."""
        return self.learning.method if self.learning else Method()

    @cached_property
    def shown_remarks(self) -> Mapping[Arc, Remark]:
        remarks = self.remarks if self.history.shows_remarks else {}
        if not self.shows_strengths:
            return remarks
        return {
            arc: replace(remarks[arc], strength=strength) if arc in remarks else Remark(strength=strength)
            for arc, strength in self.network.influences.items()
        }

    @property
    def evidence(self) -> dict[str, Finding]:
        return by_name(self.network, self.findings)


@dataclass(frozen=True)
class Selection:
    """Parts of a document, by id."""

    nodes: frozenset[int] = frozenset()
    arcs: frozenset[Arc] = frozenset()
    notes: frozenset[int] = frozenset()

    @classmethod
    def of_node(cls, node: int) -> "Selection":
        return cls(nodes=frozenset([node]))

    @classmethod
    def of_note(cls, note: int) -> "Selection":
        return cls(notes=frozenset([note]))

    @classmethod
    def everything(cls, document: Document) -> "Selection":
        return cls(nodes=frozenset(document.network.by_id), notes=frozenset(document.diagram.notes))

    def __bool__(self) -> bool:
        return bool(self.nodes or self.arcs or self.notes)

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.nodes | other.nodes, self.arcs | other.arcs, self.notes | other.notes)

    def __sub__(self, other: "Selection") -> "Selection":
        return Selection(self.nodes - other.nodes, self.arcs - other.arcs, self.notes - other.notes)

    @property
    def single_node(self) -> int | None:
        return next(iter(self.nodes)) if len(self.nodes) == 1 else None

    def within(self, document: Document) -> "Selection":
        """Without the parts that the document does not have."""
        return Selection(
            self.nodes.intersection(document.network.by_id),
            self.arcs.intersection(document.network.arc_ids),
            self.notes.intersection(document.diagram.notes),
        )
