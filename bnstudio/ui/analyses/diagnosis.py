"""The four panes of a diagnosis: faults, tests, what is still required, and what has been entered."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLayout, QSlider, QWidget

import bnengine as bn
from bnengine.errors import counted, quoted
from bnengine.model.meanings import fault_states
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import findings, rankings, sentences
from bnstudio.project.document import Document
from bnstudio.project.numbers import percent
from bnstudio.project.rankings import Ranked, Row
from bnstudio.project.roles import has_faults
from bnstudio.ui.analyses.bar_table import ROW_HEIGHT, BarTable
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.analyses.roles_grid import ask_roles
from bnstudio.ui.panels.entered import Entered
from bnstudio.ui.widgets import (
    STRETCH,
    ElidedLabel,
    add_action,
    button,
    column,
    configured,
    label,
    popup_menu,
    row,
    show_text,
)

if TYPE_CHECKING:
    from bnengine.analysis.diagnosis import Assessment

_COST_WEIGHTS = (0, 0.1, 0.3, 1, 3, 10, 30)
_FAULTS_PREVIEWED, _MOST_STATES = 4, 100


def _pane(title: str, figures: str, content: QWidget) -> QLayout:
    return column(
        row(label(title, "strong"), STRETCH, label(figures, "muted")), content, spacing=3, grow=content
    )


class DiagnosisPanel(LiveAnalysis):
    WIDTH = 540
    WHEN_IDLE = "First say which nodes are faults and which can be observed: click “Roles and costs…”."
    why_asked = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Diagnosis")
        self._document = Document()
        self.found: Assessment | None = None
        self.faults = Ranking("Faults")
        self.faults.setSelectionMode(Ranking.SelectionMode.ExtendedSelection)
        self.tests = Ranking("Tests", "No observation is left to make.")
        self.tests.setMouseTracking(True)
        self.required = Ranking("Required observations", "Nothing.")
        self.entered, self.preview = Entered(workspace), BarTable("What each result would do", 190)
        self.preview.setFixedHeight((_FAULTS_PREVIEWED + 1) * ROW_HEIGHT + 9)
        self._previewed, self._pursuing = ElidedLabel("strong"), ElidedLabel("muted")
        self.conflict = label(role="caution", wrap=True)
        self._cost_caption = label(role="muted")
        self._cost_caption.setMinimumWidth(120)
        self._all = button("Pursue all", self.faults.clearSelection)
        self.cost_weight = configured(
            QSlider(Qt.Orientation.Horizontal),
            maximum=len(_COST_WEIGHTS) - 1,
            value=_COST_WEIGHTS.index(1),
            pageStep=1,
            accessibleName="How much cost counts",
            toolTip="A test's value is its bits of information, discounted by its cost. At the left, cost is ignored.",
        )
        panes = QGridLayout()
        for line, (left, right) in enumerate(
            (
                (_pane("Faults", "prior     now", self.faults), _pane("Tests", "cost    value", self.tests)),
                (
                    row(button("Why?", self._ask_why), self._all, STRETCH),
                    row(self._cost_caption, self.cost_weight),
                ),
                (column(self._previewed, self.preview, spacing=3), None),
                (_pane("Still required", "", self.required), _pane("Entered", "", self.entered)),
            )
        ):
            panes.addLayout(left, line, 0, 1, 1 if right else 2)
            if right:
                panes.addLayout(right, line, 1)
        for place in range(2):
            panes.setColumnStretch(place, 1)
        panes.setRowStretch(0, 1)
        panes.setSpacing(8)
        for pane in (self.required, self.entered):
            pane.setFixedHeight(3 * 24 + 4)
        controls = row(
            self._pursuing,
            button("Roles and costs…", lambda: ask_roles(self, self.controller)),
            grow=self._pursuing,
        )
        results = column(panes, self.conflict, grow=panes)
        self.assemble(
            "What is wrong, and what should I test next?",
            "Ranked faults, and the value of information",
            controls,
            results,
        )
        self.faults.itemSelectionChanged.connect(self.recompute)
        self.faults.doubleClicked.connect(self._ask_why)
        self.cost_weight.valueChanged.connect(self.recompute)
        self.tests.entered.connect(lambda index: self._preview(index.row()))
        self.tests.currentRowChanged.connect(self._preview)
        for pane in (self.tests, self.required):
            pane.chosen.connect(partial(self._offer_results, pane))

    def task(self, document: Document) -> "Callable[[Progress], tuple[Assessment, str]] | None":
        network, selected = document.network, set(self.faults.selected_keys)
        pursued = [
            (node.name, node.states[k])
            for node in network
            for k in fault_states(node)
            if (node.id, k) in selected
        ]
        cost_weight = _COST_WEIGHTS[self.cost_weight.value()]
        self._cost_caption.setText(f"Cost counts × {cost_weight:g}" if cost_weight else "Cost is ignored")
        self._all.setEnabled(bool(pursued))
        self._pursuing.setText(
            f"Tests are ranked for {counted(len(pursued), 'selected fault')}."
            if pursued
            else "Select faults to pursue only them." * has_faults(network)
        )

        def work(progress: Progress) -> "tuple[Assessment, str]":
            engine = self.engines.of(network)
            found = bn.diagnose(engine, document.evidence, pursued, cost_weight, progress)
            reasons = bn.reasons(engine, *found.faults[0].hypothesis, document.evidence, progress.part())
            return found, sentences.conflict_warning(document, reasons)

        return work if has_faults(network) else None

    def present(self, document: Document, answer: "tuple[Assessment, str]") -> str:
        (found, warning), network = answer, document.network
        self.found, self._document = found, document
        self.faults.show_ranked(rankings.faults(network, found))
        self.tests.show_ranked(rankings.tests(network, found))
        required = [Row(network[name].label, "enter…", key=network[name].id) for name in found.required]
        self.required.show_ranked(Ranked(("Observation", "To do"), required))
        self._preview(max(self.tests.currentRow(), 0))
        show_text(self.conflict, warning)
        return ""

    def _preview(self, rank: int) -> None:
        """The pursued faults come first, and then the likeliest."""
        if not self.found or not 0 <= rank < len(self.found.tests):
            self._previewed.setText("What each result would do")
            self.preview.show_figures([], [], np.zeros((0, 0)))
            return
        test, rows, selected = self.found.tests[rank], self.faults.rows, set(self.faults.selected_keys)
        node = self._document.network[test.node]
        shown = sorted(range(len(rows)), key=lambda k: rows[k].key not in selected)[:_FAULTS_PREVIEWED]
        possible = np.flatnonzero(test.outcomes).tolist()
        self._previewed.setText(f"What each result of {quoted(node.label)} would do")
        self.preview.show_figures(
            [rows[k].text for k in shown],
            ["Now", *(f"{node.state_labels[k]} ({percent(test.outcomes[k])})" for k in possible)],
            np.column_stack(
                [[self.found.faults[k].probability for k in shown], test.posteriors[np.ix_(shown, possible)]]
            ),
        )

    def _offer_results(self, pane: Ranking, rank: int) -> None:
        node_id, menu = pane.rows[rank].key, popup_menu(self)
        if isinstance(node_id, int) and (node := self.controller.document.network.by_id.get(node_id)):
            for state, text in enumerate(node.state_labels[:_MOST_STATES]):
                observe = partial(findings.observe, node=node_id, state=state)
                add_action(menu, text, partial(self.controller.apply, "Enter a result", observe))
            menu.popup(pane.viewport().mapToGlobal(pane.visualItemRect(pane.item(rank)).bottomLeft()))

    def _ask_why(self) -> None:
        assert self.found
        fault = self.found.faults[min((index.row() for index in self.faults.selectedIndexes()), default=0)]
        node = self._document.network[fault.node]
        self.controller.aim(node, node.state_index(fault.state))
        self.why_asked.emit()
