"""Findings through time: a row for each node and a column for each slice."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from bnengine.errors import BNError
from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.project import timeline
from bnstudio.project.case_files import finding_cell
from bnstudio.project.document import Document
from bnstudio.project.listing import Listing
from bnstudio.ui.cpt.model import NO_PARENT, Index
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import add_action, configured, popup_menu

_MOST_STATES = 100


class _Findings(QAbstractTableModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self.document = controller, Document()
        self.nodes: list[Node] = []

    def show(self, document: Document) -> None:
        nodes = [node for node in document.network if not node.is_utility]
        if reshaped := (len(nodes), document.network.slices) != (self.rowCount(), self.columnCount()):
            self.beginResetModel()
        self.document, self.nodes = document, nodes
        if reshaped:
            self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.nodes)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return self.document.network.slices

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return str(section) if orientation == Qt.Orientation.Horizontal else self.nodes[section].label

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        node, roles, colours = self.nodes[index.row()], Qt.ItemDataRole, theme.colours
        finding = timeline.finding_at(self.document, node.id, index.column())
        if role == roles.BackgroundRole and (finding or index.column() == self.document.slice):
            return QColor(colours.tint(colours.evidence) if finding else colours.header)
        if finding and role in (roles.DisplayRole, roles.EditRole):
            return finding.text(node) if role == roles.DisplayRole else finding_cell(node, finding)
        return Qt.AlignmentFlag.AlignCenter if role == roles.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        return self.enter({(index.row(), index.column()): value or ""})

    def enter(self, texts: dict[tuple[int, int], str]) -> bool:
        """By row and column."""
        places = {(self.nodes[row].id, time): text for (row, time), text in texts.items()}
        return self._controller.apply("Change evidence", partial(timeline.type_findings, texts=places))


class TimeGrid(QTableView):
    """Cells take a state's name. A double-click or the context menu lists the states."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        configured(self, accessibleName="Findings through time", cornerButtonEnabled=False, wordWrap=False)
        self._controller, self.findings = controller, _Findings(controller)
        self.setModel(self.findings)
        self.setEditTriggers(self.EditTrigger.AnyKeyPressed | self.EditTrigger.EditKeyPressed)
        for header, size in ((self.horizontalHeader(), 54), (self.verticalHeader(), 24)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            configured(header, defaultSectionSize=size, highlightSections=False)
        self.verticalHeader().setMaximumWidth(150)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_states)
        share(self, self._listing, has_menu=True)
        self.doubleClicked.connect(lambda index: self._offer_states(self.visualRect(index).bottomLeft()))

    def show_document(self, document: Document) -> None:
        self.findings.show(document)
        for part in (self, self.verticalHeader()):
            part.viewport().update()

    def _fill(self, text: str, only_row: int | None = None) -> None:
        blocks = self.selectionModel().selection()
        cells = (
            (row, time)
            for block in map(blocks.at, range(blocks.count()))
            for row in range(block.top(), block.bottom() + 1)
            for time in range(block.left(), block.right() + 1)
        )
        self.findings.enter({cell: text for cell in cells if only_row in (None, cell[0])})

    def _offer_states(self, position: QPoint) -> None:
        if (row := self.currentIndex().row()) >= 0:
            node, menu = self.findings.nodes[row], popup_menu(self)
            for state, text in zip(node.states[:_MOST_STATES], node.state_labels, strict=False):
                add_action(menu, text, partial(self._fill, state, row))
            menu.addSeparator()
            add_action(menu, "No finding", partial(self._fill, ""))
            menu.addSeparator()
            menu.addActions(self.actions())
            menu.popup(self.viewport().mapToGlobal(position))

    def _listing(self) -> Listing:
        document = self._controller.document
        nodes, slices = document.network.by_id, sorted(document.all_slices.items())
        rows = [
            (time, nodes[k].label, each.text(nodes[k])) for time, own in slices for k, each in own.items()
        ]
        return Listing.of_rows(["Slice", "Node", "Finding"], rows)

    def _paste(self) -> None:
        """A single column is one node through time, as a spreadsheet would have it."""
        lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
        lines = [[line[0] for line in lines]] if all(len(line) == 1 for line in lines) else lines
        top, left = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
        if top + len(lines) > len(self.findings.nodes):
            self._controller.report(
                BNError("The block has more rows than there are nodes from here. Rows are nodes.")
            )
        else:
            self.findings.enter(
                {
                    (row, time): text
                    for row, line in enumerate(lines, top)
                    for time, text in enumerate(line, left)
                }
            )

    def closeEditor(self, editor: Any, hint: Any) -> None:
        """Enter goes on to the next slice."""
        super().closeEditor(editor, hint)
        following = self.currentIndex().siblingAtColumn(self.currentIndex().column() + 1)
        if hint == self.itemDelegate().EndEditHint.SubmitModelCache and following.isValid():
            self.setCurrentIndex(following)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._fill("")
        else:
            super().keyPressEvent(event)
