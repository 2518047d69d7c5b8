"""Troubleshooting: what to repair first."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import bnengine as bn
from bnengine.errors import quoted
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import findings, rankings, sentences
from bnstudio.project.document import Document
from bnstudio.project.numbers import amount
from bnstudio.project.roles import has_faults
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.analyses.roles_grid import ask_roles
from bnstudio.ui.widgets import STRETCH, button, column, label, row, show_text

if TYPE_CHECKING:
    from bnengine.analysis.repair import RepairPlan

_CERTAIN = 1 - 1e-12


class RepairsPanel(LiveAnalysis):
    WIDTH = 340
    WHEN_IDLE = "First say which nodes are faults and what each costs to repair: click “Roles and costs…”."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Repairs")
        self.plan: RepairPlan | None = None
        self.steps = Ranking("Order of repairs", "No fault that the model knows is still possible.")
        self.total, self._advice = label(role="strong", wrap=True), label(wrap=True)
        self._still_broken = button("Repaired, still broken", self._rule_out)
        results = column(
            row(label("In this order", "strong"), STRETCH, label("cost   chance", "muted")),
            self.steps,
            self.total,
            label(sentences.REPAIR_ASSUMPTIONS, "muted", wrap=True),
            self._advice,
            self._still_broken,
            grow=self.steps,
        )
        costs = row(button("Roles and costs…", lambda: ask_roles(self, self.controller)), STRETCH)
        self.assemble(
            "What should I repair first?", "Troubleshooting, by probability over cost", costs, results
        )
        self.steps.currentRowChanged.connect(self._advise)

    def task(self, document: Document) -> "Callable[[Progress], RepairPlan] | None":
        if not has_faults(document.network):
            return None
        return lambda progress: bn.repair_plan(self.engines.of(document.network), document.evidence, progress)

    def present(self, document: Document, answer: "RepairPlan") -> str:
        self.plan, self._network = answer, document.network
        self.steps.show_ranked(rankings.repairs(document.network, answer))
        is_priced = any(each.cost for each in answer.repairs)
        self.total.setText(
            f"Expected cost: {amount(answer.expected_cost, 4)}"
            if is_priced
            else "With no costs, the likeliest comes first."
        )
        self.total.setVisible(bool(answer.repairs))
        self.steps.setCurrentRow(0)
        self._advise(self.steps.currentRow())
        return sentences.repair_caution(answer) if answer.repairs else ""

    def _advise(self, rank: int) -> None:
        fault = self.plan.repairs[rank].fault if self.plan and rank >= 0 else None
        name = quoted(sentences.hypothesis_text(self._network, fault.hypothesis)) if fault else ""
        self._still_broken.setEnabled(bool(fault and fault.probability < _CERTAIN))
        show_text(
            self._advice,
            f"If repairing {name} does not help, it is ruled out:"
            if self._still_broken.isEnabled()
            else name
            and f"{name} is certain. If repairing it does not help, clear the findings and observe afresh.",
        )

    def _rule_out(self) -> None:
        assert self.plan
        fault = self.plan.repairs[self.steps.currentRow()].fault
        node = self._network[fault.node]
        self.controller.apply(
            "Note a repair",
            lambda document: findings.exclude(document, node.id, node.state_index(fault.state)),
        )
