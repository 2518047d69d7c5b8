"""A continuous node in the inspector: its marginal and its copula, each against the data."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from bnengine.errors import BNError
from bnengine.model.continuous import COPULAS, MARGINALS, Bernstein
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.jobs import Latest
from bnstudio.control.watching import Watch
from bnstudio.control.workspace import Workspace
from bnstudio.project.continuous import refitted
from bnstudio.project.document import Document
from bnstudio.project.drawing.charts import Chart
from bnstudio.ui.plot import Plot
from bnstudio.ui.widgets import STRETCH, column, combo, label, panel, row, show_text
from bnstudio.ui.wizards.fields import titled

_Charts = tuple[Chart, Chart | None]


class FitEditor(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._controller, self._fitting = workspace.controller, Latest(workspace.jobs, announce=True)
        self.marginal = combo("Marginal", titled(MARGINALS), lambda kind: self._refit(marginal=kind))
        self.copula = combo("Copula", titled(COPULAS), lambda kind: self._refit(copula=kind))
        self.other = combo("Plot against", {}, lambda _: self._follow())
        self.density, self.scatter = Plot("Marginal and data"), Plot("Dependence")
        self.density.setFixedHeight(124)
        self.scatter.setFixedHeight(176)
        self._key, self.problem = label(role="muted", wrap=True), label(role="error", wrap=True)

        def line(box: QComboBox) -> QWidget:
            box.setFixedWidth(140)
            return panel(row(label(box.accessibleName(), "muted"), STRETCH, box))

        self._copula_line, self._other_line = line(self.copula), line(self.other)
        parts = (
            line(self.marginal),
            self.problem,
            self.density,
            self._copula_line,
            self._other_line,
            self.scatter,
        )
        self.setLayout(column(*parts, self._key, spacing=5))
        self._subject: tuple[int, int | None] | None = None
        self.charts = Watch(self._controller, Latest(workspace.jobs), self._inputs, self._draw_up)
        self.charts.changed.connect(self._show)
        self._controller.document_changed.connect(self._follow)
        self._controller.selection_changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        node, document = self._controller.selected_node, self._controller.document
        self.setVisible(bool(node and node.is_continuous))
        subject = None
        if node and node.is_continuous:
            network, chosen = document.network, self.other.currentData()
            self.other.clear()
            for other in (*node.parents, *network.children[node.id]):
                self.other.addItem(network.by_id[other].label, other)
            same = self._subject and self._subject[0] == node.id
            self.other.setCurrentIndex(max(self.other.findData(chosen), 0) if same else 0)
            for box, kind in (
                (self.marginal, node.continuous.marginal.kind),
                (self.copula, node.continuous.choice),
            ):
                box.setCurrentIndex(box.findData(kind))
            won = "Bernstein" if isinstance(node.continuous.copula, Bernstein) else "Gaussian"
            self.copula.setItemText(0, f"Best: {won}" if node.continuous.choice == "auto" else "Best fit")
            self._copula_line.setVisible(bool(node.parents))
            for part in (self._other_line, self.scatter):
                part.setVisible(bool(self.other.count()))
            self.problem.hide()
            subject = node.id, self.other.currentData()
        if subject != self._subject:
            self._subject = subject
        self.charts.follow()

    def _inputs(self, document: Document) -> tuple[object, ...]:
        nodes = document.network.by_id
        is_there = self._subject and document.network.is_continuous and {*self._subject} <= {None, *nodes}
        return (document.network, document.data, self._subject) if is_there else ()

    def _draw_up(self, document: Document, progress: Progress) -> _Charts | None:
        from bnstudio.project.portraits import dependence_chart, marginal_chart  # loads scipy

        node, other = (
            document.network.by_id.get(-1 if k is None else k) for k in self._subject or (None, None)
        )
        if node is None:
            return None
        return marginal_chart(document, node), dependence_chart(document, node, other) if other else None

    def _show(self) -> None:
        if charts := self.charts.value:
            for plot, chart in zip((self.density, self.scatter), charts, strict=True):
                if chart:
                    plot.show_chart(chart)
            names = {series.name for series in charts[0].series}
            differs = " Orange is the marginal as fitted, which the parents do not quite give."
            self._key.setText(
                "Grey is the data. " * ("Data" in names)
                + "Blue is the network."
                + differs * ("As fitted alone" in names)
            )
        if self.charts.error:
            show_text(self.problem, self.charts.error)

    def _refit(self, **kinds: str) -> None:
        document, node = self._controller.document, self._controller.selected_node
        assert node

        def use(network: Network) -> None:
            if self._controller.document.network is document.network:
                self._controller.apply(
                    f"Change the {', '.join(kinds)}", lambda now: replace(now, network=network)
                )

        self._fitting.run(
            lambda progress: refitted(document, [node.name], progress, **kinds), use, self._refuse
        )

    def _refuse(self, error: BNError) -> None:
        self._follow()
        show_text(self.problem, str(error))
