"""The frame of every wizard: the data, the settings, the work with its progress, and a result to accept."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.jobs import Job
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.ui.dialogs import Dialog, FileChooser, default_button
from bnstudio.ui.importing.data_page import DataPage
from bnstudio.ui.messages import ProgressBar
from bnstudio.ui.widgets import STRETCH, button, column, label, menu_text, panel, row, show_text

DATA, SETTINGS, RUNNING, RESULT = range(4)
# Opens a new document in place of the old, and calls back unless the user stays with that.
Adopt = Callable[[Document, Callable[[], None]], None]


class Wizard(Dialog):
    """A subclass gives its pages to `build`, and fills in the four methods below that."""

    HEADINGS: tuple[str, str, str, str]
    VERBS: tuple[str, str, str]  # of the forward button: to start, to stop, and to accept

    def __init__(
        self, owner: QWidget, title: str, workspace: Workspace, chooser: FileChooser, network: Network | None
    ) -> None:
        """With a `network`, a file is matched to it, and any attached data is the default."""
        super().__init__(owner, title)
        self.workspace, self.document = workspace, workspace.controller.document
        self.job: Job | None = None
        self.data, self.attached = DataPage(workspace.jobs, chooser, network), QCheckBox()
        if (table := self.document.data) is not None:
            self.attached.setText(
                menu_text(f"Use the attached data: {counted(len(table), 'row')} of {table.source}")
            )
        self.attached.setHidden(table is None)
        self.attached.toggled.connect(self.data.setDisabled)
        self.attached.setChecked(table is not None and network is not None)
        self.activity, self._bar = label(role="muted", wrap=True), ProgressBar()
        self.activity.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._heading, self._step, self.problem = (
            label(role="heading"),
            label(role="muted"),
            label(role="error", wrap=True),
        )
        self.back, self.forward = button("Back", self._go_back), default_button("", self._go_forward)
        self.pages = QStackedWidget()

    @property
    def table(self) -> DataTable:
        return (
            self.document.data
            if self.document.data is not None and self.attached.isChecked()
            else self.data.table
        )

    def build(self, settings: QWidget, result: QWidget, watching: QWidget | None = None) -> None:
        running = (
            (watching, self.activity, self._bar) if watching else (STRETCH, self.activity, self._bar, STRETCH)
        )
        for page in (
            panel(column(self.attached, self.data, spacing=10, grow=self.data)),
            settings,
            panel(column(*running, margin=20 if watching else 120, spacing=12, grow=watching)),
            result,
        ):
            self.pages.addWidget(page)
        self.forward.setMinimumWidth(110)
        buttons = row(button("Cancel", self.reject), STRETCH, self.back, self.forward)
        heading = row(self._heading, STRETCH, self._step)
        self.setLayout(
            column(heading, self.pages, self.problem, buttons, margin=18, spacing=12, grow=self.pages)
        )
        self.fill_screen(1080, 680)
        self.data.source.changed.connect(self._enable)
        self.attached.toggled.connect(self._enable)
        self.finished.connect(self._cancel)
        self.turn_to(DATA)
        if self.attached.isChecked():
            self._go_forward()

    def show_table(self, table: DataTable) -> None:
        """Fit the settings to the data."""

    def work(self) -> Callable[[Progress], Any]:
        """What to run on a thread. Raises if the settings contradict each other."""
        raise NotImplementedError

    def show_outcome(self, outcome: Any) -> None:
        raise NotImplementedError

    def keep(self) -> None:
        raise NotImplementedError

    def turn_to(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        self._step.setText(f"Step {min(page + 1, 3)} of 3")
        self._heading.setText(self.HEADINGS[page])
        self.forward.setText(("Next", *self.VERBS)[page])
        self.forward.setVisible(bool(self.forward.text()))
        self.back.setVisible(page != DATA)
        self._enable()

    def _enable(self) -> None:
        self.forward.setEnabled(self.attached.isChecked() or self.data.source.is_ready)
        show_text(self.problem, "" if self.attached.isChecked() else self.data.source.obstacle)

    def _cancel(self) -> None:
        self.data.source.cancel()
        if self.job:
            self.job.cancel()

    def _go_back(self) -> None:
        self._cancel()
        self.turn_to(DATA if self.pages.currentIndex() == SETTINGS else SETTINGS)

    def _go_forward(self) -> None:
        page = self.pages.currentIndex()
        if page == DATA:
            if self.attached.isChecked() or self.data.source.is_ready:
                self.show_table(self.table)
                self.turn_to(SETTINGS)
        elif page == SETTINGS:
            try:
                self.run(self.work(), self._finish)
            except BNError as error:
                self._fail(error)
        elif page == RUNNING and self.job:
            self.job.progress.stop()
            self.forward.setEnabled(False)
        else:
            self.keep()

    def run(self, work: Callable[[Progress], Any], on_done: Callable[[Any], None]) -> None:
        self.turn_to(RUNNING)
        self.advance("Getting ready", None)
        self.job = self.workspace.jobs.run(work, on_done, self._fail, announce=False)
        self.job.progressed.connect(self.advance)

    @Slot(str, object)
    def advance(self, activity: str, fraction: float | None) -> None:
        self.activity.setText(activity)
        self._bar.show_fraction(fraction)

    def _fail(self, error: BNError) -> None:
        self.turn_to(SETTINGS)
        show_text(self.problem, str(error))

    def _finish(self, outcome: Any) -> None:
        self.show_outcome(outcome)
        self.turn_to(RESULT)
        self.forward.setFocus()
