"""Why a belief is what it is: the findings for and against."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

import bnengine as bn
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import rankings, sentences
from bnstudio.project.document import Document
from bnstudio.ui.analyses.choices import TargetChoice
from bnstudio.ui.analyses.live import TargetAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.widgets import STRETCH, column, label, row

if TYPE_CHECKING:
    from bnengine.analysis.reasons import Reasons


class ReasonsPanel(TargetAnalysis):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Why?")
        self.summary, self.sentence = label(wrap=True), label(wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.chart = Ranking("Weight of each finding", "Nothing is observed.", chart=True)
        sides = row(label("◀ against", "muted"), STRETCH, label("for ▶", "muted"))
        method = label(
            "Each weight is what that finding does to the odds, given all the others.", "muted", wrap=True
        )
        results = column(self.summary, sides, self.chart, self.sentence, method, grow=self.chart)
        self.assemble(
            "Why does it believe that?", "Weight of evidence", TargetChoice(self.controller), results
        )
        self.chart.currentRowChanged.connect(self._spell_out)

    def task_for(self, document: Document, node: str, state: str) -> "Callable[[Progress], Reasons]":
        return lambda progress: bn.reasons(
            self.engines.of(document.network), node, state, document.evidence, progress
        )

    def present(self, document: Document, answer: "Reasons") -> str:
        self.summary.setText(sentences.reasons_summary(document, answer))
        self.chart.show_ranked(rankings.reasons(document, answer))
        self.chart.setCurrentRow(0)
        self._spell_out(self.chart.currentRow())
        return sentences.conflict_warning(document, answer)

    def _spell_out(self, rank: int) -> None:
        self.sentence.setText(self.chart.rows[rank].tip if rank >= 0 else "")
