"""Nodes that open into their states, each of which can be clicked like a bar on the canvas."""

from functools import partial

from PySide6.QtCore import QAbstractItemModel, QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from bnengine.data.spelling import natural_order
from bnengine.model.node import Node
from bnstudio.control.workspace import Workspace
from bnstudio.project import findings
from bnstudio.project.continuous import type_finding
from bnstudio.project.document import Selection
from bnstudio.project.listing import Entry, Listing
from bnstudio.ui.cpt.model import Index
from bnstudio.ui.painting import pen, polygon
from bnstudio.ui.panels.evidence_menu import add_evidence_actions
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured, paint_pair, popup_menu, tooltip

_NODE = Qt.ItemDataRole.UserRole
_OPEN_WHEN_FEWER = 7
_ROW_HEIGHT = 24


class EvidenceTree(QTreeWidget):
    """Items hold only ids; what they show is read from the document and the beliefs when they are painted."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, accessibleName="Nodes and their beliefs", headerHidden=True, uniformRowHeights=True)
        self.controller, self.beliefs = workspace.controller, workspace.beliefs
        self._listed: list[tuple[int, str, str, tuple[str, ...]]] = []
        self._items: dict[int, QTreeWidgetItem] = {}
        self._words: list[str] = []
        self.setIndentation(0)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setExpandsOnDoubleClick(False)
        self.setItemDelegate(_Rows(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.itemExpanded.connect(self._add_states)
        share(self, self._listing, has_menu=True)

    def at(self, index: Index) -> tuple[Node, int | None]:
        is_state = index.parent().isValid()
        node = (index.parent() if is_state else index).data(_NODE)
        return self.controller.document.network.by_id[node], index.row() if is_state else None

    def refresh_nodes(self) -> None:
        listed = [
            (node.id, node.label, node.name, node.state_labels)
            for node in self.controller.document.network
            if not node.is_utility
        ]
        if listed == self._listed:
            return
        opened = {node for node, item in self._items.items() if item.isExpanded()} if self._listed else set()
        self._listed, self._items = listed, {}
        self.clear()
        for node, title, _, _ in sorted(listed, key=lambda entry: natural_order(entry[1])):
            item = self._items[node] = QTreeWidgetItem([title])
            item.setData(0, _NODE, node)
            if self.controller.document.network.is_continuous:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            else:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self.addTopLevelItems(list(self._items.values()))
        for node in opened.intersection(self._items) if len(listed) >= _OPEN_WHEN_FEWER else self._items:
            self._items[node].setExpanded(True)
        if self._words:
            self.search(" ".join(self._words))

    def follow_selection(self) -> None:
        if not self.hasFocus() and (node := self.controller.selected_node) and node.id in self._items:
            self.scrollToItem(self._items[node.id])
        self.viewport().update()

    def search(self, text: str) -> int:
        """Show the nodes that have every word in their name, title or states, and return how many."""
        self._words = text.casefold().split()
        found = {
            node
            for node, title, name, states in self._listed
            if all(word in " ".join((title, name, *states)).casefold() for word in self._words)
        }
        for node, item in self._items.items():
            item.setHidden(node not in found)
            item.setExpanded(node in found and len(found) < _OPEN_WHEN_FEWER)
        return len(found)

    def _add_states(self, item: QTreeWidgetItem) -> None:
        if not (item.childCount() or self.controller.document.network.is_continuous):
            item.addChildren(
                [
                    QTreeWidgetItem([state])
                    for state in self.controller.document.network.by_id[item.data(0, _NODE)].state_labels
                ]
            )

    def _activate(self, index: Index, modifiers: Qt.KeyboardModifier) -> None:
        node, state = self.at(index)
        self.controller.select(Selection.of_node(node.id))
        if node.is_continuous:
            if self.state() != self.State.EditingState:
                self.edit(index)
        elif state is None:
            self.setExpanded(index, not self.isExpanded(index))
        else:
            toggle = (
                findings.toggle_ruled_out
                if modifiers & Qt.KeyboardModifier.ShiftModifier
                else findings.toggle_observed
            )
            self.controller.apply("Change evidence", partial(toggle, node=node.id, state=state))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (
            index := self.indexAt(event.position().toPoint())
        ).isValid() and event.button() == Qt.MouseButton.LeftButton:
            self._activate(index, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid() and not event.modifiers():
            node, state = self.at(index)
            if state is not None:
                self.controller.apply("Change evidence", partial(findings.observe, node=node.id, state=state))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.currentIndex().isValid()
        ):
            self._activate(self.currentIndex(), event.modifiers())
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            hint = "" if self.at(index)[1] is None else "\nClick to observe, Shift-click to rule out."
            QToolTip.showText(event.globalPos(), tooltip(index.data() + hint), self)
            return True
        return super().viewportEvent(event)

    def _listing(self) -> Listing | None:
        """Every belief."""
        if found := self.beliefs.densities:
            shares = (0.05, 0.25, 0.5, 0.75, 0.95)
            rows: list[list[Entry]] = [
                [name, each.mean, each.deviation, *map(each.quantile, shares)] for name, each in found.items()
            ]
            return Listing.of_rows(["Node", "Mean", "Deviation", *(f"{share:.0%}" for share in shares)], rows)
        if not (self.beliefs.is_current and (posteriors := self.beliefs.posteriors)):
            return None
        nodes = (node for node in posteriors.network if not node.is_utility)
        rows = [
            [node.label, *pair]
            for node in nodes
            for pair in zip(node.state_labels, posteriors[node.name], strict=True)
        ]
        return Listing.of_rows(["Node", "State", "Belief"], rows)

    def _show_menu(self, position: QPoint) -> None:
        menu = popup_menu(self)
        if self.currentIndex().isValid() and not self.controller.document.network.is_continuous:
            add_evidence_actions(menu, self, self.controller, *self.at(self.currentIndex()))
            menu.addSeparator()
        menu.addActions(self.actions())
        menu.popup(self.viewport().mapToGlobal(position))


class _Rows(QStyledItemDelegate):
    def __init__(self, tree: EvidenceTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, placeholderText="1.5, or 1 to 2")

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(option.rect.width() * 2 // 5, 0, 0, 0))

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        node, _ = self._tree.at(index)
        finding = self._tree.controller.document.findings.get(node.id)
        editor.setProperty("text", finding.text(node) if finding else "")

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if editor.property("modified"):
            typed = partial(type_finding, node=self._tree.at(index)[0].id, text=editor.property("text"))
            self._tree.controller.apply("Change evidence", typed)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect = theme.colours, QRectF(option.rect)
        node, state = self._tree.at(index)
        reading, y = self._tree.beliefs.reading(node), rect.center().y()
        finding = reading.finding
        if option.state & QStyle.StateFlag.State_HasFocus or (
            state is None and node.id in self._tree.controller.selection.nodes
        ):
            painter.fillRect(rect, QColor(colours.tint(colours.accent, 0.12)))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if node.is_continuous:
            text = (
                finding.text(node)
                if finding
                else reading.curve.summary.removeprefix("mean ")
                if reading.curve
                else ""
            )
            paint_pair(
                painter,
                rect.adjusted(8, 0, -8, 0),
                node.label,
                colours.text,
                text,
                colours.evidence if finding else colours.muted,
            )
        elif state is None:
            chevron = (
                ((9, -2), (13, 2), (17, -2)) if self._tree.isExpanded(index) else ((11, -4), (15, 0), (11, 4))
            )
            painter.setPen(pen(colours.arc, 1.5))
            painter.drawPolyline(polygon((x, y + dy) for x, dy in chevron))
            paint_pair(
                painter,
                rect.adjusted(24, 0, -8, 0),
                node.label,
                colours.text,
                finding.text(node) if finding else "",
                colours.evidence,
            )
        else:
            observed, excluded = (
                bool(finding and finding.state == state),
                bool(finding and state in finding.excluded),
            )
            belief = reading.beliefs[state] if reading.beliefs else None
            bar = colours.outline if reading.stale else colours.evidence if observed else colours.bar
            if belief:
                painter.fillRect(
                    QRectF(42, rect.y() + 3, max((rect.width() - 46) * belief, 1), rect.height() - 6),
                    QColor(colours.tint(bar, 0.22)),
                )
            painter.setPen(pen(colours.evidence if observed or excluded else colours.arc, 1.3))
            painter.setBrush(QColor(colours.evidence if observed else colours.surface))
            painter.drawEllipse(QPointF(30, y), 5, 5)
            if excluded:
                painter.drawLine(QPointF(26.5, y + 3.5), QPointF(33.5, y - 3.5))
            ink = colours.muted if excluded else colours.text
            paint_pair(
                painter,
                rect.adjusted(46, 0, -8, 0),
                node.state_labels[state],
                ink,
                reading.text(state, True),
                colours.muted,
            )
        painter.restore()
