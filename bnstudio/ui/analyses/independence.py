"""d-separation on the canvas: the paths between two sets of nodes, and what one set can reach."""

import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass

from PySide6.QtWidgets import QListWidgetItem

from bnengine.errors import BNError, counted, listing, quoted
from bnengine.graph import separation
from bnengine.graph.separation import Path
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Arc, Document, Look
from bnstudio.project.drawing.spotlight import Spotlight
from bnstudio.project.independence import graph_under, path_reason, path_text
from bnstudio.ui.analyses.choices import SetChoice
from bnstudio.ui.analyses.live import CanvasAnalysis
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.text_list import MOST_LISTED, TextList
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import button, column, combo, label

_MOST_PATHS = 30
_QUESTIONS = {
    "reach": "What it can reach, given the findings",
    "blanket": "Its Markov blanket",
    "local": "Its local Markov statement",
}


def _names(network: Network, nodes: Collection[int]) -> str:
    return listing((quoted(node.label) for node in network if node.id in nodes), 12)


def _tags(nodes: Collection[int], text: str, colour: str) -> dict[int, tuple[str, str]]:
    return dict.fromkeys(nodes, (text, colour))


@dataclass(frozen=True)
class _Paths:
    graph: Network
    sets: tuple[set[int], set[int], set[int]]
    separated: bool
    paths: list[Path]
    complete: bool
    separator: set[int] | None


class PathsPanel(CanvasAnalysis):
    NEEDS_STATES = False
    WHEN_IDLE = "Choose the two sides. Or select two nodes on the canvas, and open this question again."

    def __init__(self, workspace: Workspace, canvas: Surface) -> None:
        super().__init__(workspace, "Paths", canvas)
        self.first, self.second = SetChoice(self.controller, "Between"), SetChoice(self.controller, "and")
        self.given = SetChoice(self.controller, "given", "The findings")
        self.verdict, self._separator = label(role="strong", wrap=True), label(wrap=True)
        self.paths, self._use = TextList("Paths"), button("Use it as given", self._use_separator)
        self._found: _Paths | None = None
        results = column(self.verdict, self.paths, self._separator, self._use, grow=self.paths)
        self.assemble(
            "Are these independent?",
            "d-separation",
            column(self.first, self.second, self.given, spacing=3),
            results,
        )
        for choice in (self.first, self.second, self.given):
            choice.changed.connect(self.recompute)
        self.paths.currentRowChanged.connect(self._light)

    def take_selection(self) -> None:
        if len(selected := sorted(self.controller.selection.nodes)) > 1:
            self.first.choose(selected[:1])
            self.second.choose(selected[1:])

    def task(self, document: Document) -> Callable[[Progress], _Paths] | None:
        first, second, chosen = self.first.ids, self.second.ids, self.given.ids

        def work(progress: Progress) -> _Paths:
            graph, given = graph_under(document, chosen, first | second)
            separated = separation.are_separated(graph, first, second, given)
            found = separation.paths(graph, first, second, given, _MOST_PATHS)
            return _Paths(
                graph,
                (first, second, given),
                separated,
                *found,
                separation.minimal_separator(graph, first, second),
            )

        return work if first and second else None

    def present(self, document: Document, answer: _Paths) -> str:
        self._found, network, (first, second, given) = answer, document.network, answer.sets
        condition = f", given {names}" if (names := _names(network, given)) else ""
        verdict = "is independent of" if answer.separated else "may depend on"
        self.verdict.setText(
            f"{_names(network, first)} {verdict} {_names(network, second)}{condition}.".replace(
                " is ind", " are ind", len(first) > 1
            )
        )
        self.paths.clear()
        for path in answer.paths:
            icon = theme.icon("cancel", "danger") if path.blockers else theme.icon("flash", "accent")
            QListWidgetItem(
                icon, f"{path_text(answer.graph, path)}\n{path_reason(answer.graph, path, given)}", self.paths
            )
        if not answer.paths:
            self.paths.addItem("No path joins them.")
        if answer.separator is None:
            self._separator.setText("No set can separate them, as an arc joins them.")
        else:
            self._separator.setText(
                f"A minimal separating set: {_names(network, answer.separator) or 'the empty one'}."
            )
        self._use.setVisible(bool(answer.separator))
        self._light(-1)
        return "" if answer.complete else "There are more paths. These are the shortest."

    def _light(self, rank: int) -> None:
        """All the paths, or only the one that is chosen."""
        if not (found := self._found):
            return
        looks: dict[Arc, Look] = dict.fromkeys(self.controller.document.network.arc_ids, Look.FADED)
        (first, second, given), shown = found.sets, found.paths[rank : rank + 1] if rank >= 0 else found.paths
        tags = _tags(given, "given", "evidence") | _tags(first, "A", "accent") | _tags(second, "B", "accent")
        for path in reversed(shown):
            for a, b in itertools.pairwise(path.nodes):
                looks[(a, b) if (a, b) in looks else (b, a)] = Look.BLOCKED if path.blockers else Look.LIT
            for node in path.blockers if rank >= 0 or found.separated else ():
                tags[node] = ("given: blocks" if node in given else "collider: blocks", "danger")
        self.canvas.show_spotlight(self, Spotlight(looks, tags))

    def _use_separator(self) -> None:
        if self._found and self._found.separator:
            self.given.choose(sorted(self._found.separator))


class ReachPanel(CanvasAnalysis):
    NEEDS_STATES = False
    WHEN_IDLE = "Select a node on the canvas."

    def __init__(self, workspace: Workspace, canvas: Surface) -> None:
        super().__init__(workspace, "Reach", canvas)
        self.question = combo("Question", _QUESTIONS, lambda _: self.recompute())
        self.question.setMaximumWidth(400)
        self.sentence, self.statements = label(wrap=True), TextList("Local Markov statements")
        results = column(
            self.sentence,
            label("Every node's local Markov statement", "muted"),
            self.statements,
            grow=self.statements,
        )
        self.assemble(
            "What does this node bear on?", "Reachability and Markov properties", self.question, results
        )
        self.controller.selection_changed.connect(self.recompute)

    def task(self, document: Document) -> Callable[[Progress], tuple[str, Spotlight, list[str]]] | None:
        nodes, question, network = (
            self.controller.selection.nodes,
            self.question.currentData(),
            document.network,
        )

        def statement(node: int) -> str:
            others, parents = (
                _names(network, each)
                for each in (separation.local_markov(network, node), network.by_id[node].parents)
            )
            claim = (
                f"is independent of {others}{parents and f', given {parents}'}"
                if others
                else "has no such statement"
            )
            return f"{_names(network, [node])} {claim}."

        def work(progress: Progress) -> tuple[str, Spotlight, list[str]]:
            graph, given = graph_under(document, (), nodes)
            tags, own = _tags(nodes, "this", "accent"), _names(network, nodes)
            if question == "reach":
                found = separation.reachable(graph, nodes, given) & network.by_id.keys()
                text = f"A finding on {own} could change {counted(len(found), 'other node')}, and no more."
                tags |= _tags(given, "given", "evidence") | _tags(found, "reached", "doing")
            elif question == "blanket":
                found = separation.markov_blanket(network, nodes)
                text = f"Once {_names(network, found) or 'nothing'} is known, no other node tells anything about {own}."
                tags |= _tags(found, "blanket", "doing")
            elif len(nodes) > 1:
                raise BNError("Select one node.")
            else:
                (node,) = nodes
                text = statement(node)
                tags |= _tags(network.by_id[node].parents, "parent", "evidence")
                tags |= _tags(separation.local_markov(network, node), "independent", "doing")
            return text, Spotlight(tags=tags), [statement(node) for node in network.order[:MOST_LISTED]]

        return work if nodes else None

    def present(self, document: Document, answer: tuple[str, Spotlight, list[str]]) -> str:
        self.sentence.setText(answer[0])
        self.canvas.show_spotlight(self, answer[1])
        self.statements.show_lines(answer[2], len(document.network))
        return ""
