"""The grid: its headers, its selection and the order in which typing moves through it."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QTableView, QWidget

from bnengine.arrays import Flags
from bnstudio.project.entries import Level
from bnstudio.ui.cpt.delegate import CellDelegate
from bnstudio.ui.cpt.header import LEVEL_HEIGHT, Corner, StackedHeader
from bnstudio.ui.cpt.model import Index, TableModel
from bnstudio.ui.widgets import configured

_NARROWEST_CELL = 84


class TableView(QTableView):
    def __init__(self, model: TableModel) -> None:
        super().__init__()
        configured(self, accessibleName="Probability table")
        self.table = model
        self._corner = Corner(self)
        self._corner.clicked.connect(self.selectAll)
        self._top = StackedHeader(Qt.Orientation.Horizontal, self)
        self._side = StackedHeader(Qt.Orientation.Vertical, self)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._side)
        self._side.setDefaultSectionSize(LEVEL_HEIGHT + 2)
        self._top.picked.connect(
            lambda first, last, extend: self._pick(0, first, model.rowCount() - 1, last, extend)
        )
        self._side.picked.connect(
            lambda first, last, extend: self._pick(first, 0, last, model.columnCount() - 1, extend)
        )
        self.setModel(model)
        self.setItemDelegate(CellDelegate(model, self))
        self.clicked.connect(lambda index: model.pick(index) if model.is_choice else None)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)

    @property
    def state_header(self) -> StackedHeader:
        return self._side if self.table.in_columns else self._top

    def refresh(self) -> None:
        node = self.table.node
        if node is None:
            return
        parents = self.table.sheet.levels or [Level("", ("Probability" if self.table.has_sums else "Value",))]
        self._corner.header = self._top if self.table.in_columns else self._side
        self._corner.header.set_levels(parents, 60)
        self.state_header.set_levels(
            [Level("", (*node.state_labels, "Sum"))], self._side.width_for([level.title for level in parents])
        )
        self._top.setDefaultSectionSize(
            max(self._top.width_for(self._top.levels[-1].labels), _NARROWEST_CELL)
        )
        if not self.currentIndex().isValid():
            self.selectionModel().setCurrentIndex(
                self.table.index(0, 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.updateGeometries()
        self._corner.update()
        self.viewport().update()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._corner.setGeometry(self.frameWidth(), self.frameWidth(), self._side.width(), self._top.height())
        self._corner.raise_()

    def chosen(self, whole_if_none: bool = False) -> Flags:
        """The selected cells, or else the current one or the whole table."""
        selection = self.selectionModel().selection()
        chosen = self.table.chosen(selection.at(k) for k in range(selection.count()))
        if not chosen.any():
            chosen[... if whole_if_none else self.table.cell(self.currentIndex())] = True
        return chosen

    def go_to(self, row: int, state: int) -> None:
        self.selectionModel().setCurrentIndex(
            self.table.index_of(row, state), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def _pick(self, top: int, left: int, bottom: int, right: int, extend: bool) -> None:
        flag, corner = QItemSelectionModel.SelectionFlag, self.table.index(top, left)
        if self.table.is_sum(corner):
            return
        self.setFocus()
        self.selectionModel().setCurrentIndex(corner, flag.NoUpdate)
        self.selectionModel().select(
            QItemSelection(corner, self.table.index(bottom, right)),
            flag.Select if extend else flag.ClearAndSelect,
        )

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        for header, section in ((self._top, current.column()), (self._side, current.row())):
            header.current = section
            header.viewport().update()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """After typing, go on to the next cell that needs typing: a two-state row has only one."""
        super().closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        (row, state), (rows, states) = self.table.cell(self.currentIndex()), self.table.shape
        if hint == QAbstractItemDelegate.EndEditHint.EditNextItem:
            row, state = (row + 1, state) if states == 2 else divmod(row * states + state + 1, states)
        elif hint == QAbstractItemDelegate.EndEditHint.EditPreviousItem:
            row, state = divmod(row * states + state - 1, states)
        else:
            return
        if 0 <= row < rows:
            self.go_to(row, state)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.table.is_choice and (enters or event.key() == Qt.Key.Key_Space):
            self.table.pick(self.currentIndex())
            row, state = self.table.cell(self.currentIndex())
            self.go_to(min(row + 1, self.table.shape[0] - 1), state)
        elif enters and self.currentIndex() != QModelIndex() and self.table.is_editable:
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
