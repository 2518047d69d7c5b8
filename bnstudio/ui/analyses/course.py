"""A dynamic network's beliefs, plotted through time above its findings."""

import html
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel

import bnengine as bn
from bnengine.arrays import Floats
from bnengine.errors import BNError, counted, quoted
from bnengine.limits import MAX_SLICES
from bnengine.model.meanings import usual_state
from bnengine.progress import Progress
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project import timeline
from bnstudio.project.document import Document
from bnstudio.project.drawing.charts import series_colour
from bnstudio.project.numbers import from_log, percent
from bnstudio.project.plots import course_chart
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.time_grid import TimeGrid
from bnstudio.ui.plot import Plot
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, column, combo, configured, label, panel, row
from bnstudio.ui.wizards import fields

_MODES = {
    "smoothed": "With hindsight (smoothing)",
    "filtered": "As known then (filtering)",
    "likeliest": "Most probable sequence",
}
_MOST_CURVES, _ALL = 8, -1
_Answer = tuple[Mapping[str, Floats], str]


class CoursePanel(LiveAnalysis):
    WIDTH = 520
    WHEN_IDLE = "Give the network some slices. Then right-click a node, and draw an arc to the next slice."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Time")
        self.slices = fields.whole(
            "Slices", 0, 0, MAX_SLICES, keyboardTracking=False, specialValueText="none"
        )
        self.shown = fields.whole("Slice on the canvas", 0, 0, 0, keyboardTracking=False)
        self.mode = combo("Beliefs", _MODES, lambda _: self.recompute())
        self.node, self.state = (
            combo(name, {}, lambda _: self._draw()) for name in ("Node to plot", "State to plot")
        )
        self.grid = TimeGrid(self.controller)
        self.plot = Plot("Probability against slice")
        self.legend = configured(QLabel(), textFormat=Qt.TextFormat.RichText, wordWrap=True, minimumWidth=1)
        self._remark = label(role="muted", wrap=True)
        self.curves: Mapping[str, Floats] = {}
        body = column(
            row(self.node, self.state, STRETCH, self.mode),
            self.plot,
            self.legend,
            self._remark,
            spacing=4,
            grow=self.plot,
        )
        settings = row(
            label("Slices", "muted"),
            self.slices,
            label("The canvas shows slice", "muted"),
            self.shown,
            STRETCH,
        )
        self.assemble("What happens over time?", "Dynamic network", settings, body)
        self._findings = panel(
            column(
                label("Findings: type or paste states, or double-click a cell", "muted"), self.grid, spacing=3
            )
        )
        self._findings.setFixedHeight(190)
        layout = self.layout()
        assert layout
        layout.addWidget(self._findings)
        self.slices.valueChanged.connect(self._set_slices)
        self.shown.valueChanged.connect(self._go_to)
        self.grid.horizontalHeader().sectionClicked.connect(self._go_to)
        self.controller.document_changed.connect(self._reflect)
        self.controller.selection_changed.connect(self._follow_selection)
        theme.changed.connect(self._draw)

    def _apply(self, text: str, edit: Callable[[Document], Document]) -> None:
        if not self.controller.apply(text, edit):
            self._reflect()

    def _set_slices(self, count: int) -> None:
        before = len(self.controller.document.evidence)
        self._apply("Change the slices", partial(timeline.set_slices, slices=count))
        if lost := before - len(self.controller.document.evidence):
            text = f"Took back {counted(lost, 'finding')} past the last slice. Undo brings them back."
            self.controller.noticed.emit(Notice(text))

    def _go_to(self, number: int) -> None:
        self._apply("Go to a slice", partial(timeline.go_to, shown=number))

    def _reflect(self) -> None:
        document = self.controller.document
        with QSignalBlocker(self.slices), QSignalBlocker(self.shown):
            self.slices.setValue(document.network.slices)
            self.shown.setMaximum(max(document.network.slices - 1, 0))
            self.shown.setValue(document.slice)
        self._findings.setVisible(bool(document.network.slices))
        self.grid.show_document(document)

    def is_affected(self, before: Document, after: Document) -> bool:
        if affected := before.network is not after.network or (
            self.is_in_front and before.evidence != after.evidence
        ):
            return affected
        self._draw()
        return False

    def task(self, document: Document) -> Callable[[Progress], _Answer] | None:
        network, mode = document.network, self.mode.currentData()

        def work(progress: Progress) -> _Answer:
            if mode == "likeliest":
                best = bn.likeliest_sequence(network, document.evidence, progress=progress)
                remark = (
                    f"This sequence, of all nodes together, has probability {from_log(best.log_probability)}."
                )
                return {
                    name: np.eye(len(network[name].states))[states] for name, states in best.states.items()
                }, remark
            course = self.engines.course(document, progress)
            if (curves := course.smoothed if mode == "smoothed" else course.filtered) is None:
                raise BNError("There is no filtering under do(), or when so many nodes link the slices.")
            return (
                curves,
                course.approximation.sentence
                if course.approximation
                else "Past the last finding, it is a forecast.",
            )

        return work if network.slices else None

    def present(self, document: Document, answer: _Answer) -> str:
        self.curves, chosen = answer[0], self.node.currentData()
        self._remark.setText(answer[1])
        self._network = document.network
        self.node.clear()
        for node in document.network:
            self.node.addItem(node.label, node.id)
        selected = self.controller.selected_node
        self.node.setCurrentIndex(
            max(self.node.findData(selected.id if selected and chosen is None else chosen), 0)
        )
        self._draw()
        return ""

    def _follow_selection(self) -> None:
        node = self.controller.selected_node
        if node and (place := self.node.findData(node.id)) >= 0:
            self.node.setCurrentIndex(place)
            self._draw()

    def _draw(self) -> None:
        if not (self.curves and self.is_in_front):
            return
        node, document = self._network.by_id[self.node.currentData()], self.controller.document
        usual = (
            usual_state(node) if len(node.states) == 2 else _ALL
        )  # one curve can be scaled to fill the plot
        chosen = self.state.currentData() if self.state.property("node") == node.id else usual
        self.state.clear()
        for state, text in enumerate(("All states", *node.state_labels), _ALL):
            self.state.addItem(text, state)
        self.state.setProperty("node", node.id)
        self.state.setCurrentIndex(max(self.state.findData(chosen), 0))
        states = (
            list(range(len(node.states)))[:_MOST_CURVES] if self.state.currentData() == _ALL else [chosen]
        )
        curves = self.curves[node.name]
        now = min(document.slice, len(curves) - 1)
        self.plot.show_chart(course_chart(curves[:, states], [node.state_labels[k] for k in states], now))
        keys = (
            f"<span style='color: {series_colour(k, theme.colours)}'>■</span>&nbsp;"
            + html.escape(f"{node.state_labels[state]}\N{NO-BREAK SPACE}{percent(curves[now, state])}")
            for k, state in enumerate(states)
        )
        self.legend.setText(
            f"{html.escape(quoted(node.label))} in slice {now}: &nbsp;{' &nbsp; '.join(keys)}"
        )
