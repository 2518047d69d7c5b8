"""The wizard that turns a table of cases into a network."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QStackedWidget, QWidget

import bnengine as bn
from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.control.jobs import Job, Jobs
from bnstudio.project import transfer
from bnstudio.project.document import Document
from bnstudio.project.drawing.picture import Picture, picture
from bnstudio.ui.dialogs import Dialog, FileChooser, default_button
from bnstudio.ui.importing.data_page import DataPage
from bnstudio.ui.messages import ProgressBar
from bnstudio.ui.painting import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, button, column, frame, label, panel, row, set_role
from bnstudio.ui.wizards.method_page import MethodPage

_DATA, _METHOD, _RUNNING, _RESULT = range(4)
_PAGES = (  # step, heading, and the text of the forward button
    (1, "Which data should it learn from?", "Next"),
    (2, "How will it learn?", "Learn"),
    (3, "Learning…", "Stop and keep"),
    (3, "Is this the network you want?", "Use this network"),
)
_DIRECTIONS = (
    "An arc shows a dependence. The data alone seldom settles its direction, so do not read it as a cause."
)


@dataclass(frozen=True)
class _Outcome:
    document: Document
    notes: tuple[str, ...]
    picture: Picture


@dataclass(frozen=True)
class _Specification:
    table: DataTable
    max_parents: int
    smoothing: float

    def run(self, progress: Progress) -> _Outcome:
        progress.report("Getting ready")
        learned = bn.learn_structure(
            self.table,
            max_parents=self.max_parents,
            smoothing=self.smoothing,
            progress=progress,
        )
        document = transfer.learned_document(learned.network, learned.record, self.table, progress)
        return _Outcome(document, learned.notes, picture(document, None, theme.colours, titles_only=True))


class LearnWizard(Dialog):
    def __init__(
        self,
        owner: QWidget,
        jobs: Jobs,
        chooser: FileChooser,
        use: Callable[[Document, Callable[[], None]], None],
    ) -> None:
        super().__init__(owner, "Learn a network from data")
        self._jobs, self._use = jobs, use
        self._job: Job | None = None
        self._outcome: _Outcome | None = None
        self.data, self.method = DataPage(jobs, chooser), MethodPage()
        self.activity, self._bar = label(role="muted", wrap=True), ProgressBar()
        self.activity.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._summary, self._remarks, self._preview = (
            label(role="strong"),
            label(role="muted", wrap=True),
            PictureView("Learned network"),
        )
        framed = frame("card", column(self._preview, margin=4))
        self.pages = QStackedWidget()
        for page in (
            self.data,
            self.method,
            panel(column(STRETCH, self.activity, self._bar, STRETCH, margin=120, spacing=12)),
            panel(column(self._summary, framed, self._remarks, spacing=8, grow=framed)),
        ):
            self.pages.addWidget(page)
        self._heading, self._step = label(role="heading"), label(role="muted")
        self.back, self.forward = button("Back", self._go_back), default_button("", self._go_forward)
        self.forward.setMinimumWidth(110)
        buttons = row(button("Cancel", self.reject), STRETCH, self.back, self.forward)
        self.setLayout(
            column(
                row(self._heading, STRETCH, self._step),
                self.pages,
                buttons,
                margin=18,
                spacing=14,
                grow=self.pages,
            )
        )
        self.fill_screen(1080, 680)
        self.data.source.changed.connect(self._enable)
        self.finished.connect(self._cancel)
        self._turn_to(_DATA)

    def _turn_to(self, page: int) -> None:
        step, heading, forward = _PAGES[page]
        self.pages.setCurrentIndex(page)
        self._step.setText(f"Step {step} of 3")
        self._heading.setText(heading)
        self.forward.setText(forward)
        self.back.setVisible(page != _DATA)
        self._enable()

    def _enable(self) -> None:
        self.forward.setEnabled(self.data.source.is_ready)

    def _cancel(self) -> None:
        self.data.source.cancel()
        if self._job:
            self._job.cancel()

    def _go_back(self) -> None:
        self._cancel()
        self._turn_to(_DATA if self.pages.currentIndex() == _METHOD else _METHOD)

    def _go_forward(self) -> None:
        page = self.pages.currentIndex()
        if page == _DATA:
            self._turn_to(_METHOD if self.data.source.is_ready else _DATA)
        elif page == _METHOD:
            self._start()
        elif page == _RUNNING and self._job:
            self._job.progress.stop()
            self.forward.setEnabled(False)
        elif self._outcome:
            self._use(self._outcome.document, self.accept)

    def _start(self) -> None:
        specification = _Specification(
            self.data.table,
            self.method.max_parents.value(),
            self.method.smoothing.value(),
        )
        set_role(self.activity, "muted")
        self._bar.show()
        self._advance("Getting ready", None)
        self._turn_to(_RUNNING)
        self._job = self._jobs.run(specification.run, self._show, self._fail, announce=False)
        self._job.progressed.connect(self._advance)

    @Slot(str, object)
    def _advance(self, activity: str, fraction: float | None) -> None:
        self.activity.setText(activity)
        self._bar.show_fraction(fraction)

    def _fail(self, error: BNError) -> None:
        self._heading.setText("Learning did not finish")
        set_role(self.activity, "error")
        self.activity.setText(str(error))
        self._bar.hide()
        self.forward.setEnabled(False)

    def _show(self, outcome: _Outcome) -> None:
        self._outcome, network = outcome, outcome.document.network
        self._summary.setText(network.size_text)
        self._remarks.setText(" ".join([network.description, *outcome.notes, _DIRECTIONS]))
        self._preview.show_picture(outcome.picture)
        self._turn_to(_RESULT)
