"""The wizard that turns a table of cases into a network."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bnengine.data.table import DataTable
from bnengine.graph.comparison import essential_edges
from bnengine.graph.marks import Edge
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.project.drawing.arcs import legend
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.learning import learned_document
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    STRETCH,
    button,
    column,
    combo,
    configured,
    frame,
    label,
    panel,
    row,
    show_text,
)
from bnstudio.ui.wizards.comparison import show_comparison
from bnstudio.ui.wizards.method_page import ALGORITHMS, MethodPage
from bnstudio.ui.wizards.wizard import Adopt, Wizard

_DIRECTIONS = "An arc shows a dependence; the data alone does not make it a cause."


@dataclass(frozen=True)
class _Outcome:
    document: Document
    edges: tuple[Edge, ...]
    score: float | None
    picture: Picture


class LearnWizard(Wizard):
    HEADINGS = (
        "Which data should it learn from?",
        "How will it learn?",
        "Learning…",
        "Is this the network you want?",
    )
    VERBS = ("Learn", "Stop and keep", "Use this network")

    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser, use: Adopt) -> None:
        super().__init__(owner, "Learn a network from data", workspace, chooser, None)
        self._use, self._outcomes = use, list[_Outcome]()
        self.method = MethodPage(workspace, chooser)
        self.runs, self.rival = combo("Run", {}, self._show_run), combo("Graph to compare with", {})
        if len(self.document.network):
            self.rival.addItem("the open network", -1)
        self._comparing = panel(row(button("Compare with", self._compare), self.rival))
        self._summary, self._legend, self._preview = (
            label(role="strong"),
            label(role="muted", wrap=True),
            PictureView("Learned network"),
        )
        self.remarks = configured(QPlainTextEdit(), readOnly=True, accessibleName="Remarks", maximumHeight=84)
        framed = frame("card", column(self._preview, margin=4))
        top = row(self.runs, self._summary, STRETCH, self._comparing, spacing=10)
        self.build(
            self.method, panel(column(top, framed, self._legend, self.remarks, spacing=8, grow=framed))
        )

    def show_table(self, table: DataTable) -> None:
        self.method.show_table(table)

    def work(self) -> Callable[[Progress], _Outcome]:
        table, method, prior_network = self.table, self.method.method(), self.method.prior_network.network

        columns, remark = self.method.columns()

        def learn(progress: Progress) -> _Outcome:
            from bnengine.learning.structure import Study  # loads numba

            learned = Study(table, method, progress, columns, prior_network).learn()
            if remark:
                learned = replace(learned, record=replace(learned.record, notes=(remark, *learned.notes)))
            document = learned_document(learned, table, progress)
            return _Outcome(
                document, learned.edges, learned.score, picture(document, None, theme.colours, True)
            )

        return learn

    def show_outcome(self, outcome: _Outcome) -> None:
        """Earlier runs stay, to be compared or chosen."""
        number = len(self._outcomes)
        self._outcomes.append(outcome)
        for box in (self.runs, self.rival):
            box.addItem(f"Run {number + 1}: {ALGORITHMS[self.method.algorithm.currentData()][0]}", number)
        self.runs.setCurrentIndex(number)
        self.rival.setCurrentIndex(self.rival.count() - 2)
        self.runs.setVisible(number > 0)
        self._comparing.setVisible(self.rival.count() > 1)
        self._show_run(number)

    def _show_run(self, number: int) -> None:
        outcome = self._outcomes[number]
        document, score = outcome.document, "" if outcome.score is None else f", score {outcome.score:,.1f}"
        assert document.learning
        self._summary.setText(f"{document.network.size_text}{score}")
        show_text(self._legend, f"{legend(document.shown_remarks.values())} {_DIRECTIONS}".strip())
        self.remarks.setPlainText("\n".join([document.learning.sentence, *document.learning.notes]))
        self._preview.show_picture(outcome.picture)

    def _compare(self) -> None:
        outcome, rival = self._outcomes[self.runs.currentIndex()], self.rival.currentData()
        other = essential_edges(self.document.network) if rival < 0 else self._outcomes[rival].edges
        titles = self.runs.currentText(), self.rival.currentText()
        show_comparison(self, self.workspace.jobs, outcome.document, outcome.edges, other, titles)

    def keep(self) -> None:
        self._use(self._outcomes[self.runs.currentIndex()].document, self.accept)
