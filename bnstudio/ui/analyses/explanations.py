"""The most probable explanation, its runners-up, and marginal MAP."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox

from bnengine.inference.result import Explanation
from bnengine.limits import MAX_EXPLANATIONS
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import findings, numbers
from bnstudio.project.document import Document
from bnstudio.project.rankings import Ranked, Row
from bnstudio.ui.analyses.choices import SetChoice
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.widgets import STRETCH, button, column, configured, label, row


class ExplanationsPanel(LiveAnalysis):
    WIDTH = 300

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Explain")
        self.choice = SetChoice(self.controller, "Over", "All nodes")
        self.choice.changed.connect(self.recompute)
        self.choice.setToolTip("Choose some nodes to sum the others out")
        self._found: list[Explanation] = []
        self._network = Network()
        self._observed: dict[str, str] = {}
        self._count = configured(
            QSpinBox(),
            minimum=1,
            maximum=MAX_EXPLANATIONS,
            value=5,
            accessibleName="How many",
            keyboardTracking=False,
        )
        self.ranking, self.states = Ranking("Explanations"), Ranking("States of the explanation")
        self._caption = label(role="muted", wrap=True)
        how_many = row(label("Show the", "muted"), self._count, label("most likely", "muted"), STRETCH)
        results = column(
            how_many,
            self.ranking,
            self._caption,
            self.states,
            button("Enter as evidence", self._enter),
            grow=self.states,
        )
        self.ranking.setFixedHeight(5 * 24 + 4)
        self.assemble(
            "What is the most likely story?",
            "Most probable explanation, or marginal MAP",
            self.choice,
            results,
        )
        self._count.valueChanged.connect(self.recompute)
        self.ranking.currentRowChanged.connect(self._spell_out)

    def task(self, document: Document) -> Callable[[Progress], list[Explanation]]:
        count, names = self._count.value(), [node.name for node in self.choice.nodes] or None
        return lambda progress: self.engines.of(document.network).most_probable(
            document.evidence, count, names, progress
        )

    def present(self, document: Document, answer: list[Explanation]) -> str:
        self._found, self._network = answer, document.network
        self._observed = {
            name: " (set)" if finding.is_intervention else " (observed)"
            for name, finding in document.evidence.items()
            if finding.state is not None
        }
        rows, tiny = [], answer[0].probability < 0.001
        for rank, found in enumerate(answer, 1):
            changes = ", ".join(": ".join(self._labels(found, name)) for name in self._changes(found)[:6])
            figure = numbers.from_log(found.log_probability) if tiny else numbers.percent(found.probability)
            rows.append(
                Row(
                    f"{rank}. {f'But {changes}' if changes else 'The most likely'}",
                    figure,
                    math.exp(found.log_probability - answer[0].log_probability),
                    exact=(
                        found.probability,
                        found.log_probability,
                        "; ".join(map("=".join, found.states.items())),
                    ),
                )
            )
        self.ranking.show_ranked(Ranked(("Explanation", "Probability", "Its logarithm", "States"), rows))
        self.ranking.setCurrentRow(0)
        return ""

    def _changes(self, found: Explanation) -> list[str]:
        changes = (name for name, state in found.states.items() if state != self._found[0].states[name])
        return sorted(changes, key=lambda name: not self._is_fault(found, name))

    def _is_fault(self, found: Explanation, name: str) -> bool:
        node = self._network[name]
        return node.state_index(found.states[name]) in fault_states(node)

    def _spell_out(self, rank: int) -> None:
        if rank < 0:
            return
        found = self._found[rank]
        changes = set(self._changes(found))
        names = sorted(
            found.states,
            key=lambda name: (not self._is_fault(found, name), name not in changes, name in self._observed),
        )
        self._caption.setText(
            f"Number {rank + 1} in full; • differs from the first."
            if rank
            else "The most likely, in full. Click another to see it."
        )
        labelled = ((name, *self._labels(found, name)) for name in names)
        rows = [
            Row(
                "• " * (name in changes) + node,
                state + self._observed.get(name, " (fault)" * self._is_fault(found, name)),
            )
            for name, node, state in labelled
        ]
        self.states.show_ranked(Ranked(("Node", "State"), rows))

    def _labels(self, found: Explanation, name: str) -> tuple[str, str]:
        node = self._network[name]
        return node.label, node.state_labels[node.state_index(found.states[name])]

    def _enter(self) -> None:
        states = self._found[self.ranking.currentRow()].states
        self.controller.apply("Enter an explanation", lambda document: findings.observe_all(document, states))
