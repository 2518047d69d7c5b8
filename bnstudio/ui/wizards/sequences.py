"""Learning a dynamic network, or only its tables, from sequences in long form."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bnengine.data.table import DataTable
from bnengine.errors import counted
from bnengine.learning.settings import ALGORITHMS, SEARCHES, Fitting, Method
from bnengine.limits import MAX_REPEATS
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import learning
from bnstudio.project.document import Document
from bnstudio.project.drawing.picture import picture
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, column, combo, frame, label, panel
from bnstudio.ui.wizards import fields
from bnstudio.ui.wizards.wizard import Adopt, Wizard

if TYPE_CHECKING:
    from bnengine.learning.parameters import Fitted

_ABOUT = "Each row is one subject at one time. A time that is skipped counts as unobserved."
_ID_WORDS = ("id", "subject", "patient", "unit", "case", "sequence")
_TIME_WORDS = ("time", "t", "slice", "step", "date", "day", "week", "month", "year", "visit")


class SequencesWizard(Wizard):
    """Without `adopt`, it fits the tables of the network that is open."""

    HEADINGS = (
        "Choose the sequences",
        "Which columns order the rows?",
        "Learning",
        "What the sequences show",
    )

    def __init__(
        self, owner: QWidget, workspace: Workspace, chooser: FileChooser, adopt: Adopt | None
    ) -> None:
        self.VERBS = (
            ("Learn", "Stop and keep", "Use this network")
            if adopt
            else ("Fit", "Stop and keep", "Use these tables")
        )
        super().__init__(
            owner,
            "Learn from sequences" if adopt else "Fit the tables to sequences",
            workspace,
            chooser,
            None,
        )
        self._adopt = adopt
        self.data.message.setText(
            "Choose a table with one row for each time of each sequence.\nIt needs a column for the time or "
            "the sequence's id, and one for each variable."
        )
        self.subject, self.time = combo("Id column", {}), combo("Time column", {})
        self.algorithm, self.seed = (
            combo("Search", fields.titled({key: ALGORITHMS[key] for key in SEARCHES})),
            fields.seed_field(),
        )
        self.estimator, self.runs = (
            fields.EstimatorFields(not adopt),
            fields.whole("Runs of EM", 1, 1, MAX_REPEATS),
        )
        settings = column(
            fields.card("The rows", label(_ABOUT, "muted", wrap=True), fields.form(self.subject, self.time)),
            fields.card(
                "The method",
                fields.form(self.algorithm if adopt else self.runs, self.seed),
                self.estimator.layout,
            ),
            STRETCH,
            spacing=12,
        )
        self.summary, self._preview = label(wrap=True), PictureView("The network")
        card = frame("card", column(self._preview, margin=4))
        self.build(panel(settings), panel(column(card, self.summary, grow=card)))

    def show_table(self, table: DataTable) -> None:
        for box, without, words in (
            (self.subject, "None: it is one sequence", _ID_WORDS),
            (self.time, "None: the rows are in order", _TIME_WORDS),
        ):
            box.clear()
            box.addItem(without, None)
            for name in table.by_name:
                box.addItem(name, name)
            named = (
                name
                for word in words
                for name in table.by_name
                if word in name.casefold().replace("_", " ").split()
            )
            box.setCurrentIndex(max(box.findData(next(named, None)), 0))

    def work(self) -> "Callable[[Progress], tuple[Document, Fitted]]":
        table, columns, document = (
            self.table,
            (self.subject.currentData(), self.time.currentData()),
            self.document,
        )
        estimator, seed = self.estimator.value, self.seed.value()
        plan = (
            Method(self.algorithm.currentData(), estimator=estimator, seed=seed)
            if self._adopt
            else Fitting(100, restarts=self.runs.value(), estimator=estimator, seed=seed)
        )
        return lambda progress: learning.from_sequences(document, table, columns, plan, progress)

    def show_outcome(self, outcome: "tuple[Document, Fitted]") -> None:
        self._result, fitted = outcome
        network = self._result.network
        self._preview.show_picture(
            picture(replace(self._result, findings={}), None, theme.colours, titles_only=True)
        )
        links = f"{network.size_text}, and {counted(len(network.temporal_arc_ids), 'dashed arc')} to the next slice."
        self.summary.setText(" ".join([links, fitted.record.sentence, *fitted.record.notes]))

    def keep(self) -> None:
        if self._adopt:
            self._adopt(self._result, self.accept)
        else:
            self.workspace.controller.apply("Fit the tables", lambda _: self._result)
            self.accept()
