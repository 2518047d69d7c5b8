"""What the analyses share: an answer that is recomputed while it can be seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QWidget

from bnengine.errors import BNError, ImpossibleEvidenceError
from bnengine.progress import Progress
from bnstudio.control.jobs import Latest
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.widgets import column, label, panel, set_role, show_text

_GREY_AFTER_MS = 80


class LiveAnalysis(QWidget):
    """Subclasses say what to compute and how to show it. An answer that is out of date is greyed or hidden."""

    WIDTH = 258
    WHEN_IDLE = ""
    NEEDS_STATES = True

    def __init__(self, workspace: Workspace, tab: str) -> None:
        super().__init__()
        self.setWindowTitle(tab)
        self.is_in_front = False
        self.controller, self.engines, self._latest = (
            workspace.controller,
            workspace.engines,
            Latest(workspace.jobs),
        )
        self.status = label(role="muted", wrap=True)
        self._results = QWidget()
        self._patience = QTimer(self, singleShot=True, interval=_GREY_AFTER_MS)
        self._patience.timeout.connect(self._wait)
        self.controller.document_changed.connect(self._follow)

    def assemble(
        self, question: str, technical_name: str, choice: QWidget | QLayout, results: QLayout
    ) -> None:
        self._results = panel(results)
        titles = column(
            label(question, "strong", wrap=True), label(technical_name, "muted", wrap=True), spacing=0
        )
        layout = column(titles, choice, self.status, self._results, spacing=8, grow=self._results)
        layout.addStretch(0)
        layout.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout)

    def task(self, document: Document) -> Callable[[Progress], Any] | None:
        """The work for another thread, or None if there is nothing to ask yet."""
        raise NotImplementedError

    def present(self, document: Document, answer: Any) -> str:
        """Show the answer, and return any remark on it."""
        raise NotImplementedError

    @property
    def is_current(self) -> bool:
        return not self._latest.is_busy

    def _follow(self, before: Document, after: Document) -> None:
        if self.is_affected(before, after):
            self.recompute()

    def is_affected(self, before: Document, after: Document) -> bool:
        return not after.has_beliefs_of(before)

    def come_forward(self, in_front: bool) -> None:
        """Qt counts a tab that is behind another as visible, so the dock says."""
        if in_front != self.is_in_front:
            self.is_in_front = in_front
            self.recompute()

    def _cancel(self) -> None:
        self._latest.cancel()
        self._patience.stop()

    def recompute(self) -> None:
        self._cancel()
        document = self.controller.document
        if self.NEEDS_STATES and document.network.is_continuous:
            self._settle(
                "This needs states. Choose Network, then Convert to a discrete network.",
                "muted",
                answered=False,
            )
        elif task := self.is_in_front and len(document.network) and self.task(document):
            self._patience.start()
            self._latest.run(task, partial(self._show, document), self._refuse).progressed.connect(
                self._report
            )
        else:
            self._settle(self.WHEN_IDLE, "muted", answered=False)

    def _wait(self) -> None:
        self._results.setEnabled(False)
        set_role(self.status, "muted")
        show_text(self.status, "Working it out…")

    def _report(self, activity: str, fraction: float | None) -> None:
        if fraction is not None and not self._results.isEnabled():
            self.status.setText(f"Working it out… {fraction:.0%}")

    def _show(self, document: Document, answer: Any) -> None:
        self._settle(self.present(document, answer), "caution", answered=True)

    def _refuse(self, error: BNError) -> None:
        impossible = isinstance(
            error, ImpossibleEvidenceError
        )  # the canvas names the findings, by their titles
        self._settle(
            "The evidence is impossible. Take a finding back." if impossible else str(error),
            "error",
            answered=False,
        )

    def _settle(self, remark: str, role: str, answered: bool) -> None:
        self._patience.stop()
        set_role(self.status, role)
        show_text(self.status, remark)
        self._results.setVisible(answered)
        self._results.setEnabled(True)


class TargetAnalysis(LiveAnalysis):
    """An analysis of the controller's target."""

    WIDTH = 380
    WHEN_IDLE = "Choose the node that you want to know about, or right-click one of its states on the canvas."

    def __init__(self, workspace: Workspace, tab: str) -> None:
        super().__init__(workspace, tab)
        self.controller.target_changed.connect(self.recompute)

    def task(self, document: Document) -> Callable[[Progress], Any] | None:
        if (target := self.controller.target) is None:
            return None
        node, state = target
        return self.task_for(document, node.name, node.states[state])

    def task_for(self, document: Document, node: str, state: str) -> Callable[[Progress], Any]:
        raise NotImplementedError


class CanvasAnalysis(LiveAnalysis):
    """One that also shows its answer on the canvas, for as long as it has one and is in front."""

    WIDTH = 360

    def __init__(self, workspace: Workspace, tab: str, canvas: Surface) -> None:
        super().__init__(workspace, tab)
        self.canvas = canvas

    def _settle(self, remark: str, role: str, answered: bool) -> None:
        super()._settle(remark, role, answered)
        if not answered:
            self.canvas.show_spotlight(self, None)
