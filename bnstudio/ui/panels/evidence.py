"""The evidence dock: find a node, set its state, and see what has been entered."""

from PySide6.QtCore import QEvent, QLine, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bnstudio.control.beliefs import Beliefs
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document, Selection
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.panels.evidence_menu import retract
from bnstudio.ui.panels.evidence_tree import EvidenceTree
from bnstudio.ui.panels.verdict import Verdict
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    STRETCH,
    button,
    column,
    configured,
    label,
    paint_pair,
    panel,
    row,
    show_text,
    tooltip,
)

_NODE, _FINDING = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_ROW_HEIGHT, _CROSS, _OUTCOME_HEIGHT = 24, 26, 236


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
        self.entered = _Entered(workspace)
        self.verdict = Verdict(workspace)
        self._hint, self._count = label(role="muted", wrap=True), label(role="strong")
        self._clear = button("Clear all", lambda: retract(controller, list(controller.document.findings)))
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
        for view in (self.tree, self.entered):
            workspace.beliefs.changed.connect(view.viewport().update)
        self._follow(Document(), controller.document)

    def _follow(self, before: Document, after: Document) -> None:
        if before.network is not after.network:
            self.tree.refresh_nodes()
            show_text(
                self._hint,
                "" if len(after.network) else "Nodes will be listed here.",
            )
        elif before.findings is after.findings:
            return
        self.tree.viewport().update()
        self.entered.refresh()
        self._count.setText(f"Findings ({len(after.findings)})")
        self._clear.setEnabled(bool(after.findings))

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


class _Entered(QListWidget):
    """The findings in the order entered. The cross or the Delete key takes one back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, accessibleName="Findings")
        self._controller = workspace.controller
        self.setItemDelegate(_EnteredRows(self, workspace.beliefs))
        self.setMinimumHeight(_ROW_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours.muted)
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "Click a state to enter it."
                )

    def refresh(self) -> None:
        document = self._controller.document
        self.clear()
        for node_id, finding in document.findings.items():
            node = document.network.by_id[node_id]
            item = QListWidgetItem(node.label, self)
            item.setData(_NODE, node_id)
            item.setData(_FINDING, finding.text(node))
            item.setToolTip(tooltip(f"{node.label}: {finding.text(node)}"))
        self.scrollToBottom()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if item := self.itemAt(event.position().toPoint()):
            if event.position().x() > self.viewport().width() - _CROSS:
                retract(self._controller, [item.data(_NODE)])
            else:
                self._controller.select(Selection.of_node(item.data(_NODE)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentItem():
            retract(self._controller, [self.currentItem().data(_NODE)])
        else:
            super().keyPressEvent(event)


class _EnteredRows(QStyledItemDelegate):
    def __init__(self, parent: QWidget, beliefs: Beliefs) -> None:
        super().__init__(parent)
        self._beliefs = beliefs

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect = theme.colours, option.rect
        if index.data(_NODE) in self._beliefs.conflict:
            painter.fillRect(rect, colours.tint(colours.danger))
        elif option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(rect, colours.tint(colours.accent, 0.12))
        paint_pair(
            painter,
            QRectF(rect).adjusted(8, 0, -_CROSS, 0),
            index.data(),
            colours.text,
            index.data(_FINDING),
            colours.evidence,
        )
        x, y = rect.right() - 16, rect.center().y() - 3
        painter.setPen(colours.muted)
        painter.drawLines([QLine(x, y, x + 8, y + 8), QLine(x, y + 8, x + 8, y)])
