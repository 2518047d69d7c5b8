"""The evidence dock: find a node, set its state, and see what has been entered."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QWidget,
)

from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.ui.panels.entered import Entered
from bnstudio.ui.panels.evidence_menu import clear
from bnstudio.ui.panels.evidence_tree import EvidenceTree
from bnstudio.ui.panels.verdict import Verdict
from bnstudio.ui.widgets import (
    STRETCH,
    button,
    column,
    configured,
    label,
    panel,
    row,
    show_text,
)

_OUTCOME_HEIGHT = 236


class EvidencePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(windowTitle="Evidence")
        controller = self._controller = workspace.controller
        self.search = configured(
            QLineEdit(),
            placeholderText="Search nodes and states",
            accessibleName="Search evidence",
            clearButtonEnabled=True,
        )
        self.tree = EvidenceTree(workspace)
        self.entered = Entered(workspace)
        self.verdict = Verdict(workspace)
        self._hint, self._count = label(role="muted", wrap=True), label(role="strong")
        self._clear = button("Clear all", lambda: clear(controller))
        configured(self._clear, styleSheet="padding: 2px 10px", focusPolicy=Qt.FocusPolicy.NoFocus)
        # Its height is fixed, or a click could move something else under the pointer.
        outcome = panel(
            column(
                row(self._count, STRETCH, self._clear),
                self.entered,
                self.verdict,
                spacing=5,
                grow=self.entered,
            )
        )
        outcome.setFixedHeight(_OUTCOME_HEIGHT)
        layout = column(self.search, self._hint, self.tree, outcome, spacing=8, grow=self.tree)
        layout.setContentsMargins(10, 2, 10, 10)
        self.setLayout(layout)
        self.search.textChanged.connect(self._search)
        self.search.installEventFilter(self)
        controller.document_changed.connect(self._follow)
        controller.document_opened.connect(self.search.clear)
        controller.document_opened.connect(lambda: self.tree.search(""))
        controller.selection_changed.connect(self.tree.follow_selection)
        workspace.beliefs.changed.connect(self.tree.viewport().update)
        self._follow(Document(), controller.document)

    def _follow(self, before: Document, after: Document) -> None:
        if before.network is not after.network:
            self.tree.refresh_nodes()
            show_text(
                self._hint,
                "" if len(after.network) else "Nodes will be listed here.",
            )
        elif after.has_beliefs_of(before):
            return
        self.tree.viewport().update()
        self._count.setText(
            f"In slice {after.slice}" if after.network.slices else f"Findings ({len(after.findings)})"
        )
        self._clear.setEnabled(bool(after.findings or after.timeline))

    def _search(self, text: str) -> None:
        show_text(self._hint, "" if self.tree.search(text) or not text else "No node or state matches.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return)
        ):
            self.tree.scrollToTop()
            self.tree.setCurrentIndex(self.tree.indexAt(self.tree.viewport().rect().topLeft()))
            self.tree.setFocus()
            return True
        return False
