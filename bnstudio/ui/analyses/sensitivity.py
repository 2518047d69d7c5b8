"""The tornado: which of the model's numbers a belief depends on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

import bnengine as bn
from bnengine.errors import counted, quoted
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import sentences
from bnstudio.project.document import Document
from bnstudio.project.entries import Cell, cell_text
from bnstudio.project.numbers import decimal, percent
from bnstudio.ui.analyses.choices import TargetChoice
from bnstudio.ui.analyses.live import TargetAnalysis
from bnstudio.ui.analyses.ranking import Ranking, Row
from bnstudio.ui.plot import Plot
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, column, combo, label, row

if TYPE_CHECKING:
    from bnengine.analysis.sensitivity import Tornado

_SPREADS = {
    "odds": "from half to twice its odds",
    "points": "by 10 percentage points",
    "whole": "from 0 to 1",
}
_MOST_BARS, _CURVE_HEIGHT, _POINTS = 100, 170, 200


class SensitivityPanel(TargetAnalysis):
    WIDTH = 440

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Numbers")
        self.found: Tornado | None = None
        self.spread = combo("How far each number moves", _SPREADS, lambda _: self.recompute())
        self.chart = Ranking("Tornado", "No number changes this belief.", chart=True)
        self._summary, self.sentence = label(role="muted", wrap=True), label(wrap=True)
        self.curve: Plot | None = None
        self._body = column(self._summary, self.chart, self.sentence, grow=self.chart)
        choices = column(
            TargetChoice(self.controller), row(label("Move each number", "muted"), self.spread, STRETCH)
        )
        self.assemble("Which numbers matter?", "Sensitivity to parameters, as a tornado", choices, self._body)
        self.chart.currentRowChanged.connect(self._draw_curve)
        self.chart.chosen.connect(lambda rank: self.controller.cell_requested.emit(self.chart.rows[rank].key))
        theme.changed.connect(self._repaint)

    def task_for(self, document: Document, node: str, state: str) -> "Callable[[Progress], Tornado]":
        spread = self.spread.currentData()
        return lambda progress: bn.tornado(
            self.engines.of(document.network), node, state, document.evidence, spread, _MOST_BARS, progress
        )

    def present(self, document: Document, answer: "Tornado") -> str:
        self.found, network, now = answer, document.network, answer.probability
        reached = [now, *(end for swing in answer.swings for end in (swing.at_low, swing.at_high))]
        least, width, rows = min(reached), max(reached) - min(reached) or 1, []
        target = quoted(sentences.hypothesis_text(network, answer.hypothesis))
        for swing in answer.swings:
            cell: Cell = sentences.cell_of(network, swing.parameter)
            name, ends = cell_text(network, cell), sorted((swing.at_low, swing.at_high))
            tip = (
                f"{name}: {decimal(swing.value, 4)}. At {decimal(swing.low, 3)}, {target} would be at "
                f"{percent(swing.at_low)}; at {decimal(swing.high, 3)}, at {percent(swing.at_high)}."
            )
            high, low = (swing.at_high - least) / width, (swing.at_low - least) / width
            rows.append(Row(name, " – ".join(map(percent, ends)), high, tip=tip, key=cell, counter=low))
        self.chart.axis = (now - least) / width
        self.chart.show_rows(rows)
        shown = f"; these are the first {len(rows)}" * (len(rows) < answer.moving)
        self._summary.setText(
            f"{target} is at {percent(now)}, and depends on {counted(answer.moving, 'number')}{shown}. "
            "Blue is a number raised, and orange a number lowered."
        )
        self._draw_curve(self.chart.currentRow())
        return ""

    def _draw_curve(self, rank: int) -> None:
        if self.curve:
            self.curve.setVisible(rank >= 0)
        if rank < 0 or not self.found:
            self.sentence.setText("Click a bar to open its cell and see its curve." * bool(self.chart.rows))
            return
        if self.curve is None:
            self.curve = Plot("This number", "Belief")
            self.curve.setFixedHeight(_CURVE_HEIGHT)
            self._body.addWidget(self.curve)
        swing = self.found.swings[rank]
        # On the whole scale, nothing could be seen near a number that is close to one of its ends.
        whole = np.linspace(max(1 - 10 * (1 - swing.low), 0), min(10 * swing.high, 1), _POINTS)
        moved = np.linspace(swing.low, swing.high, _POINTS)
        curve, stretch = (
            np.column_stack([values, swing.curve(values)]) for values in (np.union1d(whole, moved), moved)
        )
        self.curve.show_function(curve, stretch, (swing.value, swing.probability))
        self.sentence.setText(self.chart.rows[rank].tip)

    def _repaint(self) -> None:
        """A plot takes its colours when it is made."""
        if self.curve:
            self.curve.hide()
            self.curve.deleteLater()
            self.curve = None
            self._draw_curve(self.chart.currentRow())
