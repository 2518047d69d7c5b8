"""The wizard that fits the open network's tables to data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from bnengine.data.matching import matched_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted
from bnengine.learning.settings import Fitting
from bnengine.limits import MAX_REPEATS
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project.learning import with_fit
from bnstudio.project.plots import em_chart
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.plot import Plot
from bnstudio.ui.widgets import STRETCH, button, column, combo, label, panel, row
from bnstudio.ui.wizards import fields
from bnstudio.ui.wizards.wizard import Wizard

if TYPE_CHECKING:
    from bnengine.learning.parameters import Fitted

_STARTS = {"auto": "What the data shows", "current": "The current tables", "random": "Random tables"}
_ABOUT_EM = (
    "EM fills in gaps and hidden nodes, assuming that values are missing at random. "
    "It can settle on a poor answer, so it keeps the best of its runs."
)
_RUNS_WITH_HIDDEN_NODES = 5


def _is_rule(node: Node) -> bool:
    """A plain table of only zeros and ones is a rule too, such as an OR."""
    return node.chance.IS_LAW or bool(np.isin(node.chance.entries.values, (0, 1)).all())


class FitWizard(Wizard):
    HEADINGS = (
        "Which data should the tables be fitted to?",
        "Which tables, and how?",
        "Fitting…",
        "The tables are fitted",
    )
    VERBS = ("Fit", "Stop and keep", "Use these tables")

    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__(
            owner, "Fit the tables to data", workspace, chooser, workspace.controller.document.network
        )
        self._items: dict[str, QTreeWidgetItem] = {}
        self.curves: list[list[tuple[float, float]]] = []
        self.nodes, self.estimator = (
            fields.listing_view("Nodes to fit", ["Node", "In the data"]),
            fields.EstimatorFields(True),
        )
        self.rounds, self.runs = (
            fields.whole("Most rounds", 100, 1, MAX_REPEATS),
            fields.whole("Runs", 1, 1, MAX_REPEATS),
        )
        self.start, self.seed = combo("First run starts from", _STARTS), fields.seed_field()
        self._em = fields.card(
            "What was not seen",
            label(_ABOUT_EM, "muted", wrap=True),
            fields.form(self.rounds, self.runs, self.start, self.seed),
        )
        self._em.setFixedWidth(440)
        chosen = set(workspace.controller.selection.nodes)
        ticks = row(
            button("All", partial(self._tick, lambda name: True)),
            button("None", partial(self._tick, lambda name: False)),
            *[
                button(
                    "Those selected on the canvas",
                    partial(self._tick, lambda name: self.document.network[name].id in chosen),
                )
            ][: len(chosen)],
            STRETCH,
        )
        nodes = fields.card("The ticked nodes get new tables", self.nodes, ticks, grow=self.nodes)
        how = column(
            fields.card("From counts to probabilities", self.estimator.layout), self._em, STRETCH, spacing=12
        )
        self.live, self.plot = (Plot("Log-likelihood by round of EM") for _ in range(2))
        self._summary, self._notes = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.fitted_nodes = fields.listing_view(
            "Fitted tables", ["Table", "Distributions", "With no data", "Largest change"]
        )
        details = row(self.fitted_nodes, self.plot, spacing=12)
        details.setStretch(0, 1)
        details.setStretch(1, 1)
        result = panel(column(self._summary, self._notes, details, spacing=8, grow=details))
        self.build(panel(row(nodes, how, spacing=12, grow=nodes)), result, self.live)

    def show_table(self, table: DataTable) -> None:
        """Nodes that the data can teach are ticked, except those defined by a rule."""
        network = self.document.network
        columns = matched_columns(network, list(table.by_name))
        informed = network.ancestors(network[name].id for name in columns)
        nodes = [node for node in network if node.is_chance and node.id in informed]
        gaps = {name: table[heading].gaps for name, heading in columns.items()}
        texts = {name: counted(count, "gap") if count else "complete" for name, count in gaps.items()}
        items = fields.fill(
            self.nodes, ([node.label, texts.get(node.name, "hidden: no column")] for node in nodes)
        )
        self._items = {node.name: item for node, item in zip(nodes, items, strict=True)}
        self._tick(lambda name: not _is_rule(network[name]))
        hidden = len(informed) > len(columns)
        self.runs.setValue(_RUNS_WITH_HIDDEN_NODES if hidden else 1)
        self._em.setEnabled(hidden or any(gaps.values()))

    def _tick(self, wanted: Callable[[str], bool]) -> None:
        for name, item in self._items.items():
            item.setCheckState(0, Qt.CheckState.Checked if wanted(name) else Qt.CheckState.Unchecked)

    def work(self) -> Callable[[Progress], "Fitted"]:
        if not (
            names := [
                name for name, item in self._items.items() if item.checkState(0) == Qt.CheckState.Checked
            ]
        ):
            raise BNError("Tick at least one node.")
        fitting = Fitting(
            self.rounds.value(),
            Fitting.tolerance,
            self.runs.value(),
            self.estimator.value,
            names,
            self.start.currentData(),
            self.seed.value(),
        )
        network, table = self.document.network, self.table
        curves = self.curves = []

        def watch(run: int, likelihood: float) -> None:
            if run == len(curves):
                curves.append([])
            curves[run].append((len(curves[run]) + 1, likelihood))

        def fit(progress: Progress) -> "Fitted":
            from bnengine.learning.parameters import fitted  # loads numba

            return fitted(network, table, fitting, progress, watch)

        return fit

    @Slot(str, object)
    def advance(self, activity: str, fraction: float | None) -> None:
        super().advance(activity, fraction)
        self.live.show_chart(em_chart([list(curve) for curve in self.curves[-12:]]))

    def show_outcome(self, outcome: "Fitted") -> None:
        self._outcome, rows = outcome, []
        self._summary.setText(outcome.record.sentence)
        self._notes.setText(" ".join(outcome.record.notes))
        for node in map(outcome.network.__getitem__, outcome.record.nodes):
            cases, before = node.table.experience, self.document.network[node.name].table
            assert cases is not None
            change = abs(node.table.probabilities - before.probabilities).max()
            rows.append([node.label, f"{cases.size:,}", f"{(cases == 0).sum():,}", f"{change:.3f}"])
        fields.fill(self.fitted_nodes, rows, numbers=True)
        self.plot.setVisible(bool(self.curves))
        self.plot.show_chart(em_chart(self.curves))

    def keep(self) -> None:
        controller = self.workspace.controller
        controller.apply("Fit tables", partial(with_fit, fitted=self._outcome))
        controller.noticed.emit(
            Notice(f"Fitted {counted(len(self._outcome.record.nodes), 'table')}.", "done")
        )
        self.accept()
