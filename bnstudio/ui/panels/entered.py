"""The list of the findings that have been entered."""

from PySide6.QtCore import QLine, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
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
from bnstudio.project.listing import Listing
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.panels.evidence_menu import retract
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    configured,
    paint_pair,
    tooltip,
)

_NODE, _FINDING = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_ROW_HEIGHT, _CROSS = 24, 26


class Entered(QListWidget):
    """The findings in the order entered. The cross or the Delete key takes one back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, accessibleName="Findings")
        self._controller = workspace.controller
        self.setItemDelegate(_EnteredRows(self, workspace.beliefs))
        self.setMinimumHeight(_ROW_HEIGHT)
        share(
            self,
            lambda: Listing.of_rows(
                ["Node", "Finding"],
                [(each.text(), each.data(_FINDING)) for each in map(self.item, range(self.count()))],
            ),
        )
        workspace.controller.document_changed.connect(self._follow)
        workspace.beliefs.changed.connect(self.viewport().update)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours.muted)
                painter.drawText(
                    self.viewport().rect(),
                    Qt.AlignmentFlag.AlignCenter,
                    f"Click a {'curve' if self._controller.document.network.is_continuous else 'state'} to enter one.",
                )

    def _follow(self, before: Document, document: Document) -> None:
        if before.network is document.network and before.findings is document.findings:
            return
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
