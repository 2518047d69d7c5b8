"""What the analyses share: a choice of nodes, and an answer that is recomputed while it can be seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from bnengine.errors import BNError, ImpossibleEvidenceError, listing
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.control.controller import Controller
from bnstudio.control.jobs import Job
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.ui.picker import pick_node
from bnstudio.ui.widgets import STRETCH, button, column, label, panel, row, set_role, show_text, tool_button

_GREY_AFTER_MS = 80


class NodeChoice(QWidget):
    """Nodes that stay chosen while the selection moves on."""

    changed = Signal()

    def __init__(self, controller: Controller, when_empty: str) -> None:
        super().__init__()
        self._controller, self._when_empty = controller, when_empty
        self._ids: list[int] = []
        self._summary = label(wrap=True)
        self._take = button("Use selected", self.take_selection)
        self._take.setToolTip("Use the nodes that are selected on the canvas")
        self._reset = tool_button("backspace-outline", "Forget these nodes", lambda: self._choose([]))
        self.setLayout(
            column(
                self._summary, row(self._take, button("Add…", self._pick), self._reset, STRETCH), spacing=4
            )
        )
        controller.document_changed.connect(self._describe)
        controller.selection_changed.connect(self._describe)
        controller.document_opened.connect(lambda: self._choose([]))
        self._describe()

    @property
    def nodes(self) -> list[Node]:
        by_id = self._controller.document.network.by_id
        return [by_id[node] for node in self._ids if node in by_id]

    def take_selection(self) -> None:
        self._choose(sorted(self._controller.selection.nodes))

    def _pick(self) -> None:
        network = self._controller.document.network
        pick_node(
            self,
            network,
            "Add a node",
            lambda node: self._choose([*self._ids, node]),
            lambda node: node.id not in self._ids,
        )

    def _choose(self, ids: list[int]) -> None:
        self._ids = ids
        self._describe()
        self.changed.emit()

    def _describe(self) -> None:
        self._summary.setText(
            f"Over {listing(node.label for node in self.nodes)}." if self.nodes else self._when_empty
        )
        self._take.setEnabled(bool(self._controller.selection.nodes))
        self._reset.setEnabled(bool(self.nodes))


class LiveAnalysis(QWidget):
    """Subclasses say what to compute and how to show it. An answer that is out of date is greyed or hidden."""

    def __init__(self, workspace: Workspace, tab: str, when_empty: str) -> None:
        super().__init__()
        self.setWindowTitle(tab)
        self.controller, self._jobs = workspace.controller, workspace.jobs
        self.choice = NodeChoice(self.controller, when_empty)
        self.status = label(role="muted", wrap=True)
        self._results = QWidget()
        self._job: Job | None = None
        self._patience = QTimer(self, singleShot=True, interval=_GREY_AFTER_MS)
        self._patience.timeout.connect(self._wait)
        self.choice.changed.connect(self.recompute)
        self.controller.document_changed.connect(self._follow)

    def assemble(self, question: str, technical_name: str, results: QLayout) -> None:
        self._results = panel(results)
        titles = column(
            label(question, "strong", wrap=True), label(technical_name, "muted", wrap=True), spacing=0
        )
        layout = column(titles, self.choice, self.status, self._results, spacing=8, grow=self._results)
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
        return self._job is None

    def _follow(self, before: Document, after: Document) -> None:
        if before.network is not after.network or before.findings != after.findings:
            self.recompute()

    def showEvent(self, event: QShowEvent) -> None:
        self.recompute()

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()

    def _cancel(self) -> Job | None:
        job, self._job = self._job, None
        self._patience.stop()
        if job:
            job.cancel()
        return job

    def recompute(self) -> None:
        earlier, document = self._cancel(), self.controller.document
        if task := self.isVisible() and len(document.network) and self.task(document):
            self._patience.start()
            self._job = self._jobs.run(
                task, partial(self._show, document), self._refuse, after=earlier, announce=False
            )
        else:
            self._settle("", "muted", answered=False)

    def _wait(self) -> None:
        self._results.setEnabled(False)
        set_role(self.status, "muted")
        show_text(self.status, "Working it out…")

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
        self._job = None
        self._patience.stop()
        set_role(self.status, role)
        show_text(self.status, remark)
        self._results.setVisible(answered)
        self._results.setEnabled(True)
