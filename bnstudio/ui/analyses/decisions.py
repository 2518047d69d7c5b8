"""The best policy of an influence diagram, and what it would be worth to know more."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

import bnengine as bn
from bnengine.errors import quoted
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.answers import policy_rows
from bnstudio.project.document import Document
from bnstudio.project.numbers import amount, worth
from bnstudio.project.rankings import Ranked, Row
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.widgets import STRETCH, column, combo, label, row
from bnstudio.ui.wizards import fields

if TYPE_CHECKING:
    from bnengine.analysis.choices import Solution

_Answer = tuple[str, "Solution", dict[str, float]]


class DecisionsPanel(LiveAnalysis):
    WIDTH = 400
    WHEN_IDLE = "Add a decision and a utility from the Network menu, and draw arcs to them."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Decisions")
        self.decision = combo("Decision", {}, lambda _: self.recompute())
        self.total, self._made = label(role="strong", wrap=True), label(wrap=True)
        self.options, self.policy = Ranking("Options"), fields.listing_view("Policy", ["Choose"])
        self.options.setFixedHeight(3 * 24 + 4)
        self.gains = Ranking("Value of information", "Nothing more can be known before it.")
        results = column(
            self.total,
            label("If you commit to one option", "muted"),
            self.options,
            label("Best policy", "muted"),
            self._made,
            self.policy,
            label("What seeing a node first would add", "muted"),
            self.gains,
            spacing=4,
        )
        self.assemble(
            "What should I decide?",
            "Influence diagram",
            row(label("Decision", "muted"), self.decision, STRETCH),
            results,
        )
        self.controller.selection_changed.connect(self._follow_selection)

    def _follow_selection(self) -> None:
        node = self.controller.selected_node
        if node and (place := self.decision.findData(node.id)) not in (-1, self.decision.currentIndex()):
            self.decision.setCurrentIndex(place)
            self.recompute()

    def task(self, document: Document) -> Callable[[Progress], _Answer] | None:
        network, chosen = document.network, self.decision.currentData()
        self.decision.clear()
        for node in (network.by_id[k] for k in network.order if network.by_id[k].is_decision):
            self.decision.addItem(node.label, node.id)
        self.decision.setCurrentIndex(max(self.decision.findData(chosen), 0))
        self.decision.setEnabled(bool(self.decision.count()))
        if not self.decision.count():
            return None
        name = network.by_id[self.decision.currentData()].name

        def work(progress: Progress) -> _Answer:
            engine = self.engines.of(network)
            return (
                name,
                bn.solve(engine, document.evidence, progress),
                bn.values_of_information(engine, name, document.evidence, progress),
            )

        return work

    def present(self, document: Document, answer: _Answer) -> str:
        (name, solution, gains), network = answer, document.network
        self.total.setText(
            f"Expected utility with the best policies: {amount(round(solution.expected_utility, 12) + 0)}"
        )
        worths = solution.options[name]
        lengths = np.nan_to_num((worths - np.nanmin(worths)) / (np.nanmax(worths) - np.nanmin(worths) or 1))
        options = [
            Row(state, worth(each), bar, exact=(each,))
            for state, each, bar in zip(
                network[name].state_labels, worths.tolist(), lengths.tolist(), strict=True
            )
        ]
        self.options.show_ranked(Ranked(("Option", "Expected utility"), options))
        policy = solution.policies.get(name)
        self._made.setText(
            f"{quoted(network[name].label)} has been made, as the findings show. Take them back to see its policy."
        )
        self._made.setVisible(policy is None)
        self.policy.setVisible(policy is not None)
        most = max(gains.values(), default=0) or 1
        worth_seeing = [
            Row(network[node].label, worth(gain), gain / most, exact=(gain,)) for node, gain in gains.items()
        ]
        self.gains.show_ranked(Ranked(("Node", "Value of seeing it"), worth_seeing))
        if policy:
            titles, rows = policy_rows(network, name, policy)
            fields.set_headings(self.policy, titles)
            fields.fill(self.policy, rows)
        return "" if solution.utilities else "There is no utility node yet, so every option is worth nothing."
