"""Puts the parts of the window together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QStackedWidget

from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document, Selection
from bnstudio.project.entries import Cell
from bnstudio.ui.analyses.explanations import ExplanationsPanel
from bnstudio.ui.analyses.joint import JointPanel
from bnstudio.ui.busy import show_busy
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.canvas.keys import Keys
from bnstudio.ui.commands import menus
from bnstudio.ui.commands.analysis import analysis_commands
from bnstudio.ui.commands.edit import edit_commands
from bnstudio.ui.commands.file import file_commands
from bnstudio.ui.commands.learning import learning_commands
from bnstudio.ui.commands.registry import Command, Needs, Registry
from bnstudio.ui.commands.view import arrange_commands, view_commands
from bnstudio.ui.continuous.belief_panel import BeliefPanel
from bnstudio.ui.continuous.commands import continuous_commands
from bnstudio.ui.continuous.fit_editor import FitEditor
from bnstudio.ui.cpt.editor import TableEditor
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.docks import Area, Docks
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.help import help_commands
from bnstudio.ui.messages import Banner, JobStatus, Toast
from bnstudio.ui.opening import Opening
from bnstudio.ui.panels.evidence import EvidencePanel
from bnstudio.ui.panels.inspector import Inspector
from bnstudio.ui.picker import Picker
from bnstudio.ui.reasoning import Reasoning
from bnstudio.ui.saving import Saving, finish_typing
from bnstudio.ui.sharing import Sharing
from bnstudio.ui.start_page import StartPage
from bnstudio.ui.status import CanvasStatus
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import column, configured, panel
from bnstudio.ui.workbench import Workbench
from bnstudio_resources import FOLDER

_USUAL_SIZE = QSize(1440, 900)
_WARM_UP_AFTER_MS = 1500


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, windowIcon=QIcon(str(FOLDER / "icon.svg")), acceptDrops=True)
        self.workspace = workspace
        self._may_close = False
        controller, settings = workspace.controller, workspace.settings
        theme.choose(str(settings.value("theme", "system")))
        chooser = FileChooser(self, settings)
        self.saving = Saving(self, workspace, chooser)
        self.opening = Opening(self, workspace, chooser, self.saving)
        self.exporting = Exporting(workspace, chooser)
        Sharing(self, workspace, self.exporting)
        self.canvas = Canvas(workspace)
        self.evidence, self.inspector = EvidencePanel(workspace), Inspector(controller, FitEditor(workspace))
        self.table = TableEditor(controller, settings, BeliefPanel(workspace))
        self.start_page = StartPage(workspace.file, self.opening)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.canvas)
        self._part_shown = Banner({"Show everything": lambda: self.canvas.show_neighbourhood(None)})
        self.keys = Keys(workspace)
        centre = panel(
            column(
                self.opening.recovery_banner,
                self._part_shown,
                self.keys,
                self._pages,
                spacing=0,
                grow=self._pages,
            )
        )
        self.setCentralWidget(centre)
        self.toast = Toast(centre)
        self.docks = Docks(self, settings)
        # Connected before the panels are, since some of them open themselves for the new project.
        workspace.controller.document_opened.connect(self.docks.close_analyses)
        self.docks.add("Evidence", self.evidence, Area.LeftDockWidgetArea, 244)
        self.docks.add("Inspector", self.inspector, Area.RightDockWidgetArea, 258)
        self.docks.add("Probability table", self.table, Area.BottomDockWidgetArea, 222)
        self.explanations, self.joint = ExplanationsPanel(workspace), JointPanel(workspace)
        for analysis in (self.explanations, self.joint):
            self.docks.add(
                analysis.windowTitle(), analysis, Area.RightDockWidgetArea, analysis.WIDTH, shown=False
            )
        self.workbench = Workbench(self, workspace, self.docks, self.exporting)
        self.reasoning = Reasoning(self, workspace, self.docks, self.canvas)
        self.commands = Registry(
            self,
            self.canvas,
            lambda: controller.document.network if self.is_open else None,
            controller.attempt,
        )
        self._add_commands()
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(CanvasStatus(self.canvas), 1)
        self.statusBar().addPermanentWidget(JobStatus(workspace.jobs))
        self.statusBar().addPermanentWidget(self.workbench.health)
        self._connect()
        self._show_start_page()
        geometry = settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_USUAL_SIZE))
            if room.height() <= _USUAL_SIZE.height() or room.width() <= _USUAL_SIZE.width():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.opening.offer_recovery()
        QTimer.singleShot(0, self, workspace.beliefs.start)
        QTimer.singleShot(_WARM_UP_AFTER_MS, self, workspace.warm_up)

    @property
    def is_open(self) -> bool:
        return self._pages.currentWidget() is self.canvas

    def _add_commands(self) -> None:
        workspace, commands = self.workspace, self.commands
        anytime = partial(Command, needs=Needs.NOTHING)
        commands.add(
            file_commands(
                self, workspace, self.canvas, self.opening, self.saving, self.exporting, self._close_project
            )
        )
        commands.add(edit_commands(self.canvas))
        commands.add(arrange_commands(self.canvas, workspace.jobs))
        commands.add(view_commands(self.canvas, workspace.settings))
        commands.add(
            analysis_commands(self, workspace, self.docks, self.explanations, self.joint, self.exporting)
        )
        commands.add([*self.workbench.commands(), *self.reasoning.commands()])
        commands.add(learning_commands(self, workspace, self.exporting.chooser, self.opening.use_learned))
        commands.add(continuous_commands(self, workspace, self.canvas))
        commands.fill(self.evidence.verdict.methods, "method.*")
        commands.add(self.docks.commands())
        commands.add(
            [
                Command("focus.canvas", "Go to the canvas", self.canvas.setFocus, keys=("F6",)),
                Command(
                    "focus.evidence",
                    "Search the evidence",
                    partial(self.docks.focus, "Evidence", self.evidence.search),
                    keys=("Ctrl+E",),
                ),
                Command(
                    "focus.table",
                    "Type the table",
                    self._type_table,
                    "table-edit",
                    ("Ctrl+T",),
                    lambda: workspace.controller.selected_node,
                ),
                anytime(
                    "palette",
                    "All commands…",
                    lambda: Picker(self, "Type a command", commands.choices()),
                    "apple-keyboard-command",
                    ("Ctrl+K",),
                ),
                *help_commands(self, workspace),
            ]
        )
        menus.fill_menu_bar(self.menuBar(), commands, workspace.file, self.opening)
        self._toolbar = menus.make_toolbar(commands)
        self.addToolBar(self._toolbar)

    def _connect(self) -> None:
        controller = self.workspace.controller
        controller.holding.connect(show_busy)
        controller.noticed.connect(self.toast.tell)
        controller.document_changed.connect(self.toast.withdraw_error)
        controller.document_opened.connect(self._show_canvas)
        controller.cell_requested.connect(self._show_cell)
        self.canvas.menu_requested.connect(partial(menus.show_canvas_menu, self.canvas, self.commands))
        self.canvas.narrowed.connect(self._part_shown.say)
        for signal in (
            self.workspace.file.changed,
            controller.undo_stack.indexChanged,
            controller.selection_changed,
            self.canvas.tool_changed,
            self.canvas.narrowed,
        ):
            signal.connect(self._refresh)
        for menu in self.findChildren(QMenu):
            menu.aboutToShow.connect(self._refresh)

    def _refresh(self) -> None:
        file, stack = self.workspace.file, self.workspace.controller.undo_stack
        self.setWindowTitle(
            f"{file.name}{' •' if file.is_modified else ''} – BN Studio" if self.is_open else "BN Studio"
        )
        self.commands.actions["undo"].setText(f"Undo {stack.undoText().lower()}")
        self.commands.actions["redo"].setText(f"Redo {stack.redoText().lower()}")
        self.commands.refresh()

    def _show_canvas(self) -> None:
        self.toast.hide()
        self._pages.setCurrentWidget(self.canvas)
        self.docks.bring_out()
        self._toolbar.show()
        self.canvas.setFocus()
        self._refresh()

    def _type_table(self) -> None:
        self.docks.focus("Probability table", self.table)
        self.table.start_typing()

    def _show_cell(self, cell: Cell) -> None:
        self.workspace.controller.select(Selection.of_node(cell.node))
        self.canvas.reveal(cell.node)
        self.docks.focus("Probability table", self.table.view)
        self.table.go_to(cell)

    def _show_start_page(self) -> None:
        self.docks.put_away()
        self._toolbar.hide()
        self._pages.setCurrentWidget(self.start_page)
        self.start_page.setFocus()
        self._refresh()

    def _close_project(self) -> None:
        def close() -> None:
            self.workspace.file.adopt(Document())
            self._show_start_page()

        self.saving.when_safe(close)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self.workspace.file.is_modified and not self._may_close:
            event.ignore()
            self.saving.when_safe(self._close_for_good)
            return
        self.workspace.settings.setValue("geometry", self.saveGeometry())
        self.docks.put_away()
        for dialog in self.findChildren(QDialog):
            dialog.close()
