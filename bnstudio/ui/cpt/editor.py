"""The table dock: the grid, its tools and its status line."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QToolBar, QWidget

from bnengine.arrays import Flags
from bnengine.edits import cells
from bnengine.errors import counted
from bnengine.model.table import ProbabilityTable
from bnstudio.control.controller import Controller
from bnstudio.project import edits
from bnstudio.project.document import Document
from bnstudio.project.entries import Cell, Showing
from bnstudio.project.facts import definition_text
from bnstudio.ui.cpt import spreadsheet
from bnstudio.ui.cpt.kind_choice import KindChoice
from bnstudio.ui.cpt.model import TableModel
from bnstudio.ui.cpt.rule_options import RuleOptions
from bnstudio.ui.cpt.state_menu import add_state_actions, rename_state
from bnstudio.ui.cpt.subject import Subject
from bnstudio.ui.cpt.view import TableView
from bnstudio.ui.ordering import ask_order
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    ElidedLabel,
    add_action,
    button,
    column,
    combo,
    label,
    panel,
    popup_menu,
    row,
    set_role,
    show_text,
)

_MOST_PARENTS_ACROSS = 4  # more header lines would leave no room for the numbers
_ROOM_FOR_NAMES = 800
_NO_NODE = "Select a node to see and edit its probabilities."

Tool = Callable[[ProbabilityTable, Flags], ProbabilityTable]

_TOOLS: tuple[tuple[str, str, str, Tool, bool], ...] = (
    # name, icon, explanation, function, and whether it takes the whole table when nothing is selected
    ("Normalise", "scale-balance", "Scale the selected distributions to sum to one", cells.normalise, True),
    (
        "Complement",
        "plus-minus-variant",
        "Give the selected cell what the others lack of one",
        cells.complement,
        False,
    ),
    ("Uniform", "equal", "Make all states equally likely in the selected distributions", cells.uniform, True),
    ("Randomise", "dice-5-outline", "Draw the selected distributions at random", cells.randomise, True),
    ("Fill", "format-color-fill", "Copy the first selected distribution to the others", cells.fill, True),
)


class TableEditor(QStackedWidget):
    def __init__(self, controller: Controller, settings: QSettings, beliefs: QWidget) -> None:
        """A continuous node has no table, so `beliefs` are shown for it."""
        super().__init__()
        self._controller, self._settings = controller, settings
        self._subject = Subject(controller)
        self.model = TableModel(self._subject)
        self.model.in_columns = not settings.value("table/transposed", False, bool)
        self.model.percent = bool(settings.value("table/percent", False, bool))
        self.view = TableView(self.model)
        self.status, self._sum = ElidedLabel("muted"), label()
        self._unfinished = button("", self._go_to_unfinished)
        self._unfinished.setToolTip(
            "Go to the next one. Until they are finished, blank cells share what is left and the rest is scaled to one."
        )
        self._unfinished.setProperty("role", "warning")
        self.tools = QToolBar(
            iconSize=QSize(16, 16), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        self.tools.setProperty("inner", True)
        self._add_tools()
        self._hint = label(_NO_NODE, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._hint)
        footer = row(self.status, self._sum, self._unfinished, grow=self.status)
        self.options = RuleOptions(self._subject, self.model.refuse)
        self.options.showing_chosen.connect(self._show)
        self._levels = 0
        middle = self._middle = row(self.options, self.view, spacing=6, grow=self.view)
        body = column(self.tools, middle, footer, spacing=3, grow=middle)
        body.setContentsMargins(8, 0, 8, 4)
        self.addWidget(panel(body))
        self._beliefs = beliefs
        self.addWidget(beliefs)
        for widget in (self.view, self.view.horizontalHeader(), self.view.verticalHeader()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(partial(self._show_menu, widget.viewport().mapToGlobal))
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.viewport().installEventFilter(self)
        self.view.installEventFilter(self)
        share(self.view, lambda: spreadsheet.whole(self.model), has_menu=True)
        self.view.selectionModel().currentChanged.connect(self._read_out)
        self.model.refused.connect(self._complain)
        controller.document_changed.connect(self._follow)
        controller.selection_changed.connect(self._refresh)

    def _add_tools(self) -> None:
        self.kind = KindChoice(self._subject, self.model.refuse)
        self._kind_action = self.tools.addWidget(self.kind)
        self._slices = combo("Table of", {False: "First slice", True: "Later slices"}, self._show_slice)
        self._slices_action = self.tools.addWidget(self._slices)
        self._cell_actions = [
            self._action(name, icon, tip, partial(self._use, name, tool, whole))
            for name, icon, tip, tool, whole in _TOOLS
        ]
        self.tools.addSeparator()
        self._reorder = self._action("Parents", "swap-vertical", "Reorder the parents", self._reorder_parents)
        self._transposed = self._action(
            "Transpose",
            "table-pivot",
            "Show distributions as rows instead of columns",
            self._transpose,
            not self.model.in_columns,
        )
        self._action(
            "Percent",
            "percent-outline",
            "Show and type percentages",
            self._toggle_percent,
            self.model.percent,
        )
        for action in self.tools.actions()[-3:]:
            action.setPriority(QAction.Priority.LowPriority)  # an icon alone, to leave room for the rest

    def _action(
        self, name: str, icon: str, tip: str, run: Callable[[], None], checked: bool | None = None
    ) -> QAction:
        action = QAction(
            name,
            self,
            toolTip=f"{name}: {tip[0].lower()}{tip[1:]}",
            checkable=checked is not None,
            checked=bool(checked),
        )
        theme.set_icon(action, icon)
        action.triggered.connect(lambda: run())
        self.tools.addAction(action)
        return action

    def _follow(self, before: Document, after: Document) -> None:
        if before.network is not after.network:
            self._refresh()

    def _refresh(self) -> None:
        earlier = self.model.node
        self.model.refresh()
        node, selected = self.model.node, self._subject.node
        if node and (
            earlier is None or (earlier.id, len(self.model.sheet.levels)) != (node.id, self._levels)
        ):
            transposed = self._settings.value("table/transposed", False, bool) or self._has_many_levels
            if transposed == self.model.in_columns:
                self.model.set_in_columns(not transposed)
        self._levels = len(self.model.sheet.levels)
        self._transposed.setChecked(not self.model.in_columns)
        if self._subject.network.is_continuous:
            self.setCurrentWidget(self._beliefs if selected else self._hint)
            self._hint.setText("Select a node to see its distribution in full.")
            self.setWindowTitle(f"Distribution of {selected.label}" if selected else "Distribution")
            return
        subject = selected if node or (selected and not selected.is_utility) else None
        self.setCurrentIndex(subject is not None)
        self._hint.setText(definition_text(self._subject.network, selected) if selected else _NO_NODE)
        title = "Utilities" if node and node.is_utility else "Probability table"
        self.setWindowTitle(f"{title} of {subject.label}" if subject and not subject.is_decision else title)
        if subject:
            self._kind_action.setVisible(not subject.is_utility)
            self.kind.show_kind(subject)
            self._slices_action.setVisible(self._subject.is_later or subject.transition is not None)
            self._slices.setCurrentIndex(self._subject.is_later)
            self.options.show_node(subject, self.model.showing)
            directions = QBoxLayout.Direction
            self._middle.setDirection(
                directions.TopToBottom if self.options.is_strip else directions.LeftToRight
            )
            self.view.setVisible(node is not None)
            self.view.refresh()
            self._reorder.setEnabled(len(subject.parents) > 1 and not self._subject.is_later)
            for action in self._cell_actions:
                action.setEnabled(self.model.is_editable and self.model.has_sums)
            unfinished = self.model.grid.unfinished_count * self.model.has_sums
            self._unfinished.setText(f"{counted(unfinished, 'distribution')} unfinished")
            self._unfinished.setVisible(bool(unfinished))
            self._read_out()

    @property
    def _has_many_levels(self) -> bool:
        return len(self.model.sheet.levels) > _MOST_PARENTS_ACROSS

    def _show(self, showing: Showing) -> None:
        self.model.showing = showing
        self._refresh()

    def _show_slice(self, later: bool) -> None:
        self._subject.wants_later = later
        self._refresh()

    def start_typing(self) -> None:
        if self.currentWidget() is self._beliefs:
            self._beliefs.setFocus()
        elif not self.options.focus("Sensitivity"):
            (self.view if self.view.isVisible() else self.kind).setFocus()

    def go_to(self, cell: Cell) -> None:
        """The cell's node must be selected."""
        self._subject.wants_later = cell.later
        if self._subject.network.is_continuous:
            return
        for showing in (Showing.USUAL, Showing.ALL_ENTRIES):
            self._show(showing)
            rows = self.model.sheet.rows
            if rows is None or cell.row in rows:
                self.view.go_to(cell.row if rows is None else rows.tolist().index(cell.row), cell.state)
                return

    def _read_out(self) -> None:
        set_role(self.status, "muted")
        show_text(self.status, self.model.sentence(self.view.currentIndex()) or " ")
        total = self.model.index_of(self.model.cell(self.view.currentIndex())[0], self.model.shape[1])
        text = (
            total.data() if total.isValid() else ""
        )  # repeated here, as the line of sums may be out of view
        set_role(self._sum, "error" if text and self.model.is_unfinished(total) else "muted")
        show_text(self._sum, text and f"Sum {text}")

    def _complain(self, text: str) -> None:
        set_role(self.status, "error")
        self.status.setText(text)

    def _go_to_unfinished(self) -> None:
        assert isinstance(self.model.grid, ProbabilityTable)
        rows = np.flatnonzero(self.model.grid.unfinished_rows)
        later = (
            rows[rows > self.model.cell(self.view.currentIndex())[0]]
            if self.view.selectionModel().hasSelection()
            else rows
        )
        self.view.go_to(int((later if len(later) else rows)[0]), 0)
        self.view.setFocus()

    def _use(self, name: str, tool: Tool, whole_if_none: bool) -> None:
        self.view.setFocus()  # keeps a cell that is being typed
        before = self._controller.document
        done = self.model.edit(name, lambda table: tool(table, self.view.chosen(whole_if_none)))
        if done and self._controller.document is before:
            purpose = next(
                (
                    f" It is there to {tip[0].lower()}{tip[1:]}."
                    for each, _, tip, *_ in _TOOLS
                    if each == name
                ),
                "",
            )
            self.status.setText(f"{name} found nothing to change.{purpose}")

    def _transpose(self) -> None:
        self.model.set_in_columns(not self.model.in_columns)
        if not self._has_many_levels:
            self._settings.setValue("table/transposed", not self.model.in_columns)
        self._refresh()

    def _toggle_percent(self) -> None:
        self.view.setFocus()
        self.model.percent = not self.model.percent
        self._settings.setValue("table/percent", self.model.percent)
        self._refresh()

    def _reorder_parents(self) -> None:
        node = self._controller.selected_node
        assert node

        def reorder(parents: list[int]) -> None:
            self._controller.apply(
                "Reorder parents", lambda document: edits.reorder_parents(document, node.id, parents)
            )

        about = "The first parent changes slowest. No probability changes."
        ask_order(
            self, "Order of the parents", about, self._controller.document.network.parents_of(node), reorder
        )

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(spreadsheet.copied(self.model, self.view.chosen()))

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self.model.edit(
            "Paste", lambda table: spreadsheet.pasted(self.model, table, self.view.chosen(), text)
        )

    def _clear(self) -> None:
        self._use("Clear", cells.clear, False)

    def _cut(self) -> None:
        self._copy()
        self._clear()

    def _show_menu(self, to_screen: Callable[[QPoint], QPoint], position: QPoint) -> None:
        menu = popup_menu(self)
        for text, run in (
            ("Cut", self._cut),
            ("Copy", self._copy),
            ("Paste", self._paste),
            ("Clear", self._clear),
        ):
            add_action(menu, text, run)
        menu.addActions(self.view.actions())
        menu.addSeparator()
        menu.addActions(self._cell_actions)
        menu.addSeparator()
        if self.model.has_sums:
            add_state_actions(menu, self._controller, self.view)
        menu.popup(to_screen(position))

    def resizeEvent(self, event: QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        self.tools.setToolButtonStyle(
            styles.ToolButtonIconOnly if self.width() < _ROOM_FOR_NAMES else styles.ToolButtonTextBesideIcon
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick and watched is self.view.state_header.viewport():
            rename_state(self._controller, self.view)
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and watched is self.view:
            key = QKeySequence.StandardKey
            for sequence, run in (
                (key.Copy, self._copy),
                (key.Cut, self._cut),
                (key.Paste, self._paste),
                (key.Delete, self._clear),
            ):
                if event.matches(sequence) or (
                    sequence == key.Delete and event.key() == Qt.Key.Key_Backspace
                ):
                    run()
                    return True
        return False
