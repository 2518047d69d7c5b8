"""The commands for independence, causes, decisions and time, and the panels that they open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bnengine.data.spelling import natural_order
from bnengine.edits.reshaping import minimal_i_map
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project import edits, findings, timeline
from bnstudio.project.document import Document, Selection
from bnstudio.ui.analyses.causes import CausesPanel
from bnstudio.ui.analyses.course import CoursePanel
from bnstudio.ui.analyses.decisions import DecisionsPanel
from bnstudio.ui.analyses.independence import PathsPanel, ReachPanel
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.structure import EssentialPanel, ImplicationsPanel
from bnstudio.ui.canvas import clipboard
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.docks import Area, Docks
from bnstudio.ui.ordering import ask_order
from bnstudio.ui.picker import Choice, Picker
from bnstudio.ui.walkthrough import show_walkthrough


class Reasoning:
    def __init__(self, owner: QWidget, workspace: Workspace, docks: Docks, canvas: Canvas) -> None:
        self._owner, self._workspace, self._docks, self._canvas = owner, workspace, docks, canvas
        self._controller = workspace.controller
        self.paths, self.reach = PathsPanel(workspace, canvas), ReachPanel(workspace, canvas)
        self.essential, self.implications = EssentialPanel(workspace, canvas), ImplicationsPanel(workspace)
        self.causes, self.decisions = CausesPanel(workspace, canvas), DecisionsPanel(workspace)
        self.course = CoursePanel(workspace)
        for each in (
            self.paths,
            self.reach,
            self.essential,
            self.implications,
            self.causes,
            self.decisions,
            self.course,
        ):
            docks.add(each.windowTitle(), each, Area.RightDockWidgetArea, each.WIDTH, shown=False)
        self._controller.document_opened.connect(self._show_what_fits)

    def _show(self, analysis: LiveAnalysis) -> None:
        if isinstance(analysis, PathsPanel | CausesPanel):
            analysis.take_selection()
        self._docks.focus(analysis.windowTitle(), analysis)

    def _show_what_fits(self) -> None:
        """The findings of a dynamic network can be seen in full only in its panel."""
        if self._controller.document.network.slices:
            self._docks.bring_out()
            self._docks.focus(self.course.windowTitle(), self._canvas)

    @property
    def _node(self) -> Node:
        assert self._controller.selected_node
        return self._controller.selected_node

    def _all_selected(self, field: str) -> bool:
        nodes = self._controller.document.network.by_id
        return {getattr(nodes[node], field) for node in self._controller.selection.nodes} == {True}

    def _intervene(self) -> None:
        node = self._node
        if node.is_continuous:
            self._canvas.type_value("do: ")
            return
        do = partial(findings.toggle_intervened, node=node.id)
        choices = [
            Choice(text, "", partial(self._controller.apply, "Intervene", partial(do, state=state)))
            for state, text in enumerate(node.state_labels)
        ]
        Picker(self._canvas, f"Set {node.label} to…", choices)

    def _reverse(self) -> None:
        (arc,) = self._controller.selection.arcs
        if self._controller.apply("Reverse an arc", partial(edits.reverse_arc, arc=arc)):
            self._controller.select(Selection(arcs=frozenset([arc[::-1]])))

    def _reorder(self) -> None:
        controller, network = self._controller, self._controller.document.network

        def use(mapped: Network) -> None:
            if controller.document.network is network and controller.apply(
                "Reorder the graph", partial(edits.reshaped, network=mapped)
            ):
                sizes = f"{len(mapped.arc_ids):,} arcs and {mapped.free_parameters:,} free parameters"
                before = f"{len(network.arc_ids):,} and {network.free_parameters:,}"
                controller.noticed.emit(Notice(f"The same distribution now has {sizes}, against {before}."))

        def start(order: list[int]) -> None:
            self._workspace.jobs.run(
                partial(minimal_i_map, network, [network.by_id[node].name for node in order]), use
            )

        about = "Every arc will point down this list, with as few as keep the joint distribution."
        ask_order(self._owner, "Minimal I-map", about, [network.by_id[node] for node in network.order], start)

    def _temporal_arc(self) -> None:
        controller, parent = self._controller, self._node

        def draw(child: int) -> None:
            if controller.apply(
                "Add a temporal arc", partial(timeline.add_temporal_arc, parent=parent.id, child=child)
            ):
                controller.select(Selection.of_node(child))
                self._docks.focus(self.course.windowTitle(), self._canvas)

        nodes = sorted(
            controller.document.network, key=lambda node: (node is not parent, natural_order(node.label))
        )
        choices = [
            Choice(node.label, "itself" * (node is parent), partial(draw, node.id))
            for node in nodes
            if parent.id not in node.temporal_parents
        ]
        Picker(self._canvas, f"From {parent.label} to the next slice's…", choices)

    def _add_template(self, hidden: bool) -> None:
        part = timeline.template(hidden)
        clipboard.add_copies(
            self._canvas, "Add a template", part, Selection.everything(part), self._canvas.middle
        )
        self._show_what_fits()

    def _unroll(self) -> None:
        self._workspace.derive(
            lambda document, _: timeline.unrolled(document),
            lambda unrolled: self._controller.replace("Unroll", unrolled, self._workspace.file.parting()),
        )

    def commands(self) -> list[Command]:
        controller, canvas = self._controller, self._canvas
        command = partial(Command, needs=Needs.STATES)
        selected = partial(Command, enabled=lambda: controller.selection.nodes, needs=Needs.STATES)
        single = partial(
            Command, enabled=lambda: controller.selected_node and not controller.selected_node.is_utility
        )

        def opens(name: str, text: str, analysis: LiveAnalysis, icon: str = "") -> Command:
            return Command(
                name,
                text,
                partial(self._show, analysis),
                icon,
                needs=Needs.STATES if analysis.NEEDS_STATES else Needs.NODES,
            )

        def marks(
            name: str, text: str, edit: Callable[[Document, frozenset[int], bool], Document]
        ) -> Command:
            def toggle() -> None:
                nodes, value = controller.selection.nodes, not self._all_selected(name)
                controller.apply(f"Change what is {name}", lambda document: edit(document, nodes, value))

            return selected(name, text, toggle, checked=partial(self._all_selected, name))

        return [
            opens("graph.paths", "Are these independent? (d-separation)", self.paths, "vector-polyline"),
            opens("graph.reach", "What does this node bear on? (Markov blanket)", self.reach),
            opens(
                "graph.essential",
                "Which arrows could data settle? (essential graph, statistics)",
                self.essential,
            ),
            opens(
                "graph.tests",
                "Does the data agree with the graph? (implied independences)",
                self.implications,
            ),
            Command(
                "reverse",
                "Reverse the arc, keeping the distribution",
                self._reverse,
                "swap-horizontal",
                enabled=lambda: len(arcs := controller.selection.arcs) == 1 and min(arcs)[0] >= 0,
                needs=Needs.STATES,
            ),
            command("i_map", "Minimal I-map for another order…", self._reorder),
            command(
                "walkthrough",
                "Step through the junction tree…",
                partial(show_walkthrough, self._owner, self._workspace),
                "debug-step-over",
            ),
            single(
                "intervene",
                "Set by intervention, do()…",
                self._intervene,
                "hand-pointing-right",
                ("D",),
                on_canvas=True,
            ),
            opens(
                "causes",
                "What if I set it, rather than see it? (causal effect)",
                self.causes,
                "compare-horizontal",
            ),
            marks("unobserved", "Mark as unobserved", edits.set_unobserved),
            Command(
                "add_decision",
                "Add a decision",
                partial(canvas.add_node, kind="decision"),
                "rectangle-outline",
                needs=Needs.DISCRETE,
            ),
            Command(
                "add_utility",
                "Add a utility",
                partial(canvas.add_node, kind="utility"),
                "rhombus-outline",
                needs=Needs.DISCRETE,
            ),
            opens("decide", "What should I decide? (influence diagram)", self.decisions, "source-branch"),
            opens(
                "time.course",
                "What happens over time? (dynamic network)",
                self.course,
                "chart-timeline-variant",
            ),
            single(
                "time.arc",
                "Draw an arc to the next slice…",
                self._temporal_arc,
                "update",
                ("Shift+T",),
                needs=Needs.STATES,
                on_canvas=True,
            ),
            marks("static", "Mark as static", timeline.set_static),
            Command(
                "template.chain",
                "Add a Markov chain",
                partial(self._add_template, False),
                needs=Needs.DISCRETE,
            ),
            Command(
                "template.hmm",
                "Add a hidden Markov model",
                partial(self._add_template, True),
                needs=Needs.DISCRETE,
            ),
            Command(
                "unroll",
                "Unroll to an ordinary network",
                self._unroll,
                enabled=lambda: controller.document.network.slices and len(controller.document.network),
            ),
        ]
