"""The live list of what is amiss in the tables, and its count and the checks' in the status bar."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QWidget

from bnengine.errors import counted
from bnstudio.control.workspace import Workspace
from bnstudio.project.problems import Problem
from bnstudio.ui.text_list import TextList
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import button, column, label, row, set_role

_MOST_LISTED = 300


class ProblemsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(windowTitle="Problems")
        self._controller, self._watch = workspace.controller, workspace.problems
        self._listed: list[Problem] = []
        self.summary = label(role="muted", wrap=True)
        self.list = TextList("Problems")
        layout = column(
            label("What is left to put right?", "strong"), self.summary, self.list, grow=self.list
        )
        layout.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout)
        for clicked in (self.list.clicked, self.list.activated):
            clicked.connect(lambda index: self._open(self._listed[index.row()]))
        for signal in (self._watch.changed, theme.changed):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        found, nodes = self._watch.value or [], self._watch.document.network.by_id
        self._listed, faults = found[:_MOST_LISTED], sum(problem.is_fault for problem in found)
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        for problem in self._listed:
            icon = (
                theme.icon("alert-circle-outline", "danger")
                if problem.is_fault
                else theme.icon("information-outline")
            )
            QListWidgetItem(icon, f"{nodes[problem.cell.node].label}\n{problem.text}", self.list)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        counts = f"{counted(faults, 'problem') if faults else 'No problem'}"
        notes = f", and {counted(len(found) - faults, 'table')} with zeros that may be meant" * (
            len(found) > faults
        )
        cut = f" The first {_MOST_LISTED} are listed." * (len(found) > _MOST_LISTED)
        self.summary.setText(f"{counts}{notes}.{cut}" + " Click one to go to its cell." * bool(found))

    def _open(self, problem: Problem) -> None:
        if self._watch.is_current:
            self._controller.cell_requested.emit(problem.cell)


class Health(QWidget):
    """A button for the problems if there are any, and one for the checks."""

    def __init__(
        self, workspace: Workspace, show_problems: Callable[[], object], show_checks: Callable[[], object]
    ) -> None:
        super().__init__()
        self._problems, self._checks = workspace.problems, workspace.checks
        self.problems, self.checks = button("", show_problems), button("", show_checks)
        set_role(self.problems, "warning")
        self.setLayout(row(self.problems, self.checks))
        for watch in (self._problems, self._checks):
            watch.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        faults = sum(problem.is_fault for problem in self._problems.value or ())
        self.problems.setText(counted(faults, "problem"))
        self.problems.setVisible(bool(faults))
        verdicts = [verdict.met for each in self._checks.value or () for verdict in each]
        failed = verdicts.count(False)
        total = counted(len(verdicts), "check")
        self.checks.setText(f"{failed} of {total} not met" if failed else f"{total} met")
        set_role(self.checks, "warning" if failed else "quiet")
        self.checks.setVisible(bool(verdicts))
