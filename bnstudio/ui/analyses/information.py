"""Which observation would tell most about a target."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import bnengine as bn
from bnengine.data.levels import numeric_levels
from bnengine.errors import quoted
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document, Selection
from bnstudio.project.numbers import bits, decimal, percent
from bnstudio.project.rankings import Ranked, Row
from bnstudio.ui.analyses.choices import TargetChoice
from bnstudio.ui.analyses.live import TargetAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.widgets import STRETCH, column, combo, label, row

if TYPE_CHECKING:
    from bnengine.analysis.information import Informant

_MEASURES = {"bits": "Mutual information", "variance": "Variance reduction"}


class InformationPanel(TargetAnalysis):
    WIDTH = 340

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Observe")
        self.ranking = Ranking("Nodes to observe", "No other node is still in doubt.")
        self.measure = combo("Measure", _MEASURES, lambda _: self.recompute())
        self._figures, self._meaning = label(role="muted"), label(role="muted", wrap=True)
        results = column(
            row(self.measure, STRETCH, self._figures), self.ranking, self._meaning, grow=self.ranking
        )
        self.assemble(
            "What should I observe?",
            "Sensitivity to findings",
            TargetChoice(self.controller, with_state=False),
            results,
        )
        self.ranking.chosen.connect(self._select)

    def task_for(self, document: Document, node: str, state: str) -> "Callable[[Progress], list[Informant]]":
        return lambda progress: bn.informants(
            self.engines.of(document.network), node, document.evidence, progress
        )

    def present(self, document: Document, answer: "list[Informant]") -> str:
        assert self.controller.target
        target, in_bits, rows = self.controller.target[0], self.measure.currentData() == "bits", []
        shares = [each.entropy_share if in_bits else each.variance_share for each in answer]
        most = max(shares, default=0) or 1
        for share, each in sorted(zip(shares, answer, strict=True), key=lambda pair: -pair[0]):
            node = document.network[each.node]
            figure = bits(each.bits) if in_bits else decimal(each.variance_reduction, 3)
            rows.append(
                Row(
                    node.label,
                    percent(share),
                    share / most,
                    figure,
                    key=node.id,
                    exact=(each.bits, each.entropy_share, each.variance_reduction, each.variance_share),
                )
            )
        self.ranking.show_ranked(
            Ranked(("Node", "Bits", "Share of entropy", "Variance removed", "Share of variance"), rows)
        )
        doubt = (
            "entropy"
            if in_bits
            else "variance"
            if numeric_levels(target)
            else "variance, summed over its states,"
        )
        self._figures.setText(f"{'bits' if in_bits else 'amount'}     share")
        self._meaning.setText(
            f"The share is how much of the {doubt} of {quoted(target.label)} an observation would remove, on average."
        )
        return (
            ""
            if any(shares) or not answer
            else f"Nothing would change the beliefs about {quoted(target.label)}."
        )

    def _select(self, rank: int) -> None:
        if isinstance(node := self.ranking.rows[rank].key, int):
            self.controller.select(Selection.of_node(node))
