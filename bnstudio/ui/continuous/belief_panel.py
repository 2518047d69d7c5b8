"""The selected continuous node's belief in full, where a discrete node has its table."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from bnengine.errors import BNError
from bnstudio.control.jobs import Latest
from bnstudio.control.workspace import Workspace
from bnstudio.project import continuous
from bnstudio.project.drawing.charts import Chart
from bnstudio.project.numbers import belief_figures, estimate
from bnstudio.ui.panels.inspector import Field
from bnstudio.ui.plot import Plot
from bnstudio.ui.widgets import STRETCH, column, configured, label, panel, row, set_role
from bnstudio.ui.wizards import fields


class BeliefPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._controller, self._beliefs, self._latest = (
            workspace.controller,
            workspace.beliefs,
            Latest(workspace.jobs),
        )
        self.finding = Field(self._controller, "Finding", "1.5, 1 to 2, >1 or do(1.5)")
        self.question = configured(
            QLineEdit(), accessibleName="Probability of", placeholderText="A range, such as >1"
        )
        self.answer = label(role="strong", wrap=True)
        self.figures, self.plot = fields.listing_view("Summary", ["Figure", "Value"]), Plot("Belief")
        room = self.plot.sizePolicy()
        room.setRetainSizeWhenHidden(True)
        self.plot.setSizePolicy(room)
        self.figures.setHeaderHidden(True)
        self.figures.setFixedWidth(236)
        self._key = label("Grey is before the evidence.", "muted")
        asking = column(label("Probability of", "muted"), self.question, self.answer, spacing=3)
        side = panel(column(self.finding, asking, STRETCH, self._key, spacing=6))
        side.setFixedWidth(180)
        layout = row(side, self.plot, self.figures, spacing=10, grow=self.plot)
        layout.setContentsMargins(10, 0, 10, 8)
        self.setLayout(layout)
        self.setFocusProxy(self.finding.editor)
        self._shown: int | None = None
        self.question.textChanged.connect(self._answer)
        for signal in (
            self._beliefs.changed,
            self._controller.selection_changed,
            self._controller.document_changed,
        ):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        node, document, found = (
            self._controller.selected_node,
            self._controller.document,
            self._beliefs.densities,
        )
        self._latest.cancel()
        if not (node and node.is_continuous):
            return
        same, self._shown, finding = self._shown == node.id, node.id, document.findings.get(node.id)
        self.finding.show_value(
            finding.text(node) if finding else "", partial(continuous.type_finding, node=node.id), same
        )
        if not same:
            self.question.clear()
        self._key.setVisible(bool(document.findings))
        self._answer()
        if self._beliefs.is_current or not same or self._beliefs.stale:
            fields.fill(self.figures, belief_figures(found[node.name]) if found else [], numbers=True)
            self.plot.setVisible(found is not None or not self._beliefs.is_current)
        if found:

            def draw_up(_: object) -> Chart:
                from bnstudio.project.portraits import belief_chart  # loads scipy

                return belief_chart(found, node, bool(document.findings))

            self._latest.run(draw_up, self.plot.show_chart, self._controller.report)

    def _answer(self) -> None:
        node, found, text = self._controller.selected_node, self._beliefs.densities, ""
        set_role(self.answer, "strong")
        if node and found and self.question.text().strip():
            try:
                asked = continuous.parse_measurement(node, self.question.text())
                belief = found[node.name]
                if asked.value is not None and not belief.probability(*asked.limits):
                    raise BNError("A single value has no probability.")
                text = estimate(belief.probability(*asked.limits), belief.probability_error(*asked.limits))
            except BNError:
                set_role(self.answer, "muted")
                text = "Type a range, such as 1 to 2."
        self.answer.setText(text)
