"""Everything that a project holds, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from bnengine.data.table import DataTable
from bnengine.graph.marks import Mark
from bnengine.learning.assessment import Validation
from bnengine.learning.settings import FitRecord, LearningRecord, Method
from bnengine.model.diagram import Diagram
from bnengine.model.evidence import Case, Finding, Findings, by_name
from bnengine.model.network import Network
from bnengine.model.unrolling import slice_name

Arc = tuple[int, int]
"""A parent's id and a child's. A temporal arc has `~parent` in the parent's place."""


def ends(arc: Arc) -> tuple[int, int]:
    return max(arc[0], ~arc[0]), arc[1]


def drawn_arcs(network: Network) -> tuple[Arc, ...]:
    return (*network.arc_ids, *((~parent, child) for parent, child in network.temporal_arc_ids))


class Look(StrEnum):
    PLAIN = ""
    TEMPORAL = "temporal"
    INFORMS = "informs"  # a decision
    FADED = "faded"
    IDLE = "idle"  # its child's copula makes no use of it
    UNDIRECTED = "undirected"
    LIT = "lit"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Remark:
    """What learning found about an arc: the marks at its parent's and child's ends, and its bootstrap confidence.

    Its `strength` of influence and its `look` are worked out for drawing, and never stored.
    """

    start: Mark = Mark.TAIL
    end: Mark = Mark.ARROW
    confidence: float | None = None
    strength: float | None = None
    look: Look = Look.PLAIN


@dataclass(frozen=True)
class History:
    """What has been done with data since the graph was learned or drawn. `resampling` describes any confidences."""

    fits: tuple[FitRecord, ...] = ()
    resampling: str = ""
    validation: Validation | None = None
    shows_remarks: bool = True


@dataclass(frozen=True)
class Document:
    """The undo state, a worker's input and what is saved.

    In a dynamic network the `findings` are those of static nodes and of the `slice` that is shown.
    The `timeline` has those of the other slices.
    """

    network: Network = field(default_factory=Network)
    diagram: Diagram = field(default_factory=Diagram)
    findings: Findings = field(default_factory=dict)
    data: DataTable | None = None
    learning: LearningRecord | None = None
    cases: tuple[Case, ...] = ()
    remarks: Mapping[Arc, Remark] = field(default_factory=dict)
    history: History = History()
    shows_strengths: bool = False
    slice: int = 0
    timeline: Mapping[int, Findings] = field(default_factory=dict)

    @property
    def method(self) -> Method:
        """The way the network was learned, or the default."""
        return self.learning.method if self.learning else Method()

    @cached_property
    def shown_remarks(self) -> Mapping[Arc, Remark]:
        network, remarks = self.network, dict(self.remarks if self.history.shows_remarks else {})
        for arc, strength in network.influences.items() if self.shows_strengths else ():
            remarks[arc] = replace(remarks.get(arc, Remark()), strength=strength)
        for node in network if network.is_continuous else ():
            idle = () if node.continuous.stale else node.continuous.idle_parents
            remarks |= {(node.parents[axis], node.id): Remark(look=Look.IDLE) for axis in idle}
        looks = (
            (
                Look.INFORMS,
                [node for node in network if node.is_decision] if network.is_influence_diagram else [],
            ),
            (
                Look.FADED,
                [network.by_id[k] for k, finding in self.findings.items() if finding.is_intervention],
            ),
        )
        for look, nodes in looks:
            remarks |= {(parent, node.id): Remark(look=look) for node in nodes for parent in node.parents}
        for parent, child in network.temporal_arc_ids:
            is_cut = child in self.findings and self.findings[child].is_intervention
            remarks[~parent, child] = Remark(look=Look.FADED if is_cut else Look.TEMPORAL)
        return remarks

    @property
    def all_slices(self) -> Mapping[int, Findings]:
        return {**self.timeline, self.slice: self.findings}

    @cached_property
    def evidence(self) -> dict[str, Finding]:
        """By name, which in a dynamic network includes the slice."""
        if not self.network.slices:
            return by_name(self.network, self.findings)
        nodes = self.network.by_id
        return {
            slice_name(nodes[k], t): each
            for t, own in sorted(self.all_slices.items())
            for k, each in own.items()
        }

    def has_beliefs_of(self, other: "Document") -> bool:
        return self.network is other.network and (self.findings, self.slice, self.timeline) == (
            other.findings,
            other.slice,
            other.timeline,
        )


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
            self.arcs and self.arcs.intersection(drawn_arcs(document.network)),
            self.notes.intersection(document.diagram.notes),
        )
