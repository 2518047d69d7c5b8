"""What the graph as a whole implies: its essential graph and size, and whether the data agrees with it."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import bnengine as bn
from bnengine.errors import counted, listing
from bnengine.graph.comparison import essential_edges
from bnengine.graph.separation import v_structures
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Arc, Document, Look
from bnstudio.project.drawing.spotlight import Spotlight
from bnstudio.project.numbers import decimal
from bnstudio.ui.analyses.live import CanvasAnalysis, LiveAnalysis
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.text_list import TextList
from bnstudio.ui.widgets import column, label

if TYPE_CHECKING:
    from bnengine.learning.implications import Implication

_LEVEL = 0.05
_Essentials = tuple[set[Arc], list[tuple[int, int, int]]]


class EssentialPanel(CanvasAnalysis):
    NEEDS_STATES = False

    def __init__(self, workspace: Workspace, canvas: Surface) -> None:
        super().__init__(workspace, "Graph", canvas)
        self.size_text, self.summary, self.colliders = (
            label(wrap=True),
            label(wrap=True),
            TextList("v-structures"),
        )
        results = column(
            self.summary, self.colliders, label("Size", "strong"), self.size_text, grow=self.colliders
        )
        self.assemble(
            "Which arrows could data settle?", "Essential graph, and model statistics", column(), results
        )

    def task(self, document: Document) -> Callable[[Progress], _Essentials]:
        network = document.network

        def work(progress: Progress) -> _Essentials:
            loose = {frozenset((e.first, e.second)) for e in essential_edges(network) if e.start == e.end}
            arcs = {
                arc
                for arc, names in zip(network.arc_ids, network.arcs, strict=True)
                if frozenset(names) in loose
            }
            return arcs, list(v_structures(network))

        return work

    def present(self, document: Document, answer: _Essentials) -> str:
        (loose, colliders), network = answer, document.network
        meeting = {arc for one, child, other in colliders for arc in ((one, child), (other, child))}
        self.canvas.show_spotlight(
            self, Spotlight(dict.fromkeys(loose, Look.UNDIRECTED) | dict.fromkeys(meeting, Look.LIT))
        )
        self.summary.setText(
            f"{len(loose):,} of {counted(len(network.arc_ids), 'arc')} could point either way in an equivalent graph, "
            f"and are drawn without a head. The blue arrows form {counted(len(colliders), 'v-structure')}; "
            "any others follow from them."
        )
        lines = ("{} → {} ← {}".format(*(network.by_id[node].label for node in each)) for each in colliders)
        self.colliders.show_lines(lines, len(colliders))
        digits = sum(math.log10(len(node.states)) for node in network if node.is_chance)
        full = f"{round(10**digits) - 1:,}" if digits < 12 else f"about 10^{digits:.0f}"
        self.size_text.setText(
            f"{network.size_text}, with {counted(network.free_parameters, 'free parameter')}. "
            f"The full joint distribution{' of one slice' * bool(network.slices)} would need {full}."
        )
        if network.is_continuous:
            self.size_text.setText(f"{network.size_text}.")
        return "Only the arcs within a slice are considered." * bool(network.temporal_arc_ids)


class ImplicationsPanel(LiveAnalysis):
    WIDTH = 380
    WHEN_IDLE = "This needs cases. Choose Learn, then Attach data."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Tests")
        self.summary, self.statements = label(wrap=True), TextList("Implied independences")
        results = column(self.summary, self.statements, grow=self.statements)
        self.assemble(
            "Does the data agree with the graph?", "G tests of its implied independences", column(), results
        )

    def is_affected(self, before: Document, after: Document) -> bool:
        return before.network is not after.network or before.data is not after.data

    def task(self, document: Document) -> "Callable[[Progress], list[Implication]] | None":
        data = document.data
        return (
            None
            if data is None
            else lambda progress: bn.check_independences(document.network, data, progress)
        )

    def present(self, document: Document, answer: "list[Implication]") -> str:
        network, refuted = document.network, sum(each.adjusted < _LEVEL for each in answer)
        advice = (
            "An arc or a hidden cause may be missing between those at the top."
            if refuted
            else "That is no proof: rare combinations say little."
        )
        self.summary.setText(
            f"The data refutes {refuted or 'none'} of {counted(len(answer), 'statement')}, "
            f"at the 5% level for all together. {advice}"
            if answer
            else "The graph implies no independence among the nodes that have a column."
        )

        def line(each: "Implication") -> str:
            given = listing(network[name].label for name in each.given)
            claim = f"{network[each.first].label} is independent of {network[each.second].label}"
            verdict = "Refuted" if each.adjusted < _LEVEL else "Not refuted"
            figures = (
                f"p = {decimal(each.p_value, 2)}, or {decimal(each.adjusted, 2)} after Holm's correction"
            )
            return f"{claim}{given and f', given {given}'}\n{verdict}: {figures}"

        self.statements.show_lines(map(line, answer), len(answer))
        return ""
