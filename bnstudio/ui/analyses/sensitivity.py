"""The tornado: which of the model's numbers a belief depends on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import bnengine as bn
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import rankings
from bnstudio.project.document import Document
from bnstudio.project.plots import swing_chart
from bnstudio.ui.analyses.choices import TargetChoice
from bnstudio.ui.analyses.live import TargetAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.plot import Plot
from bnstudio.ui.widgets import STRETCH, column, combo, label, row

if TYPE_CHECKING:
    from bnengine.analysis.sensitivity import Tornado

_SPREADS = {
    "odds": "from half to twice its odds",
    "points": "by 10 percentage points",
    "whole": "from 0 to 1",
}
_MOST_BARS, _CURVE_HEIGHT = 100, 170


class SensitivityPanel(TargetAnalysis):
    WIDTH = 440

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Numbers")
        self.found: Tornado | None = None
        self.spread = combo("How far each number moves", _SPREADS, lambda _: self.recompute())
        self.chart = Ranking("Tornado", "No number changes this belief.", chart=True)
        self._summary, self.sentence = label(role="muted", wrap=True), label(wrap=True)
        self.curve = Plot("Belief against this number")
        self.curve.setFixedHeight(_CURVE_HEIGHT)
        body = column(self._summary, self.chart, self.sentence, self.curve, grow=self.chart)
        choices = column(
            TargetChoice(self.controller), row(label("Move each number", "muted"), self.spread, STRETCH)
        )
        self.assemble("Which numbers matter?", "Sensitivity to parameters, as a tornado", choices, body)
        self.chart.currentRowChanged.connect(self._draw_curve)
        self.chart.chosen.connect(lambda rank: self.controller.cell_requested.emit(self.chart.rows[rank].key))

    def task_for(self, document: Document, node: str, state: str) -> "Callable[[Progress], Tornado]":
        spread = self.spread.currentData()
        return lambda progress: bn.tornado(
            self.engines.of(document.network), node, state, document.evidence, spread, _MOST_BARS, progress
        )

    def present(self, document: Document, answer: "Tornado") -> str:
        self.found = answer
        self.chart.show_ranked(rankings.tornado(document.network, answer))
        self._summary.setText(rankings.tornado_summary(document.network, answer))
        self._draw_curve(self.chart.currentRow())
        return ""

    def _draw_curve(self, rank: int) -> None:
        self.curve.setVisible(rank >= 0)
        if rank < 0 or not self.found:
            self.sentence.setText("Click a bar to open its cell and see its curve." * bool(self.chart.rows))
            return
        self.curve.show_chart(swing_chart(self.found.swings[rank]))
        self.sentence.setText(self.chart.rows[rank].tip)
