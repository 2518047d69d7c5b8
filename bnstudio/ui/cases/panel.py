"""The cases dock: saved findings, each with what is expected of it and whether that is met."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget

from bnengine.data.choices import EXTENSIONS
from bnengine.errors import BNError, counted, quoted
from bnengine.model.evidence import Case, Expectation
from bnstudio.control.controller import noted
from bnstudio.control.workspace import Workspace
from bnstudio.project import case_files, findings, saved_cases, sentences
from bnstudio.project.document import Document
from bnstudio.ui.cases import forms
from bnstudio.ui.cases.comparison import compare_cases
from bnstudio.ui.cases.remedies import suggest_fix
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import (
    STRETCH,
    add_action,
    button,
    column,
    configured,
    label,
    panel,
    popup_menu,
    row,
    show_text,
    tool_button,
    tooltip,
)

if TYPE_CHECKING:
    from bnengine.analysis.checks import Verdict

_EMPTY = "Save findings as a case, and a click brings them back. A case can also say what answer it expects."
_MARKS = {
    True: ("check-circle-outline", "accent"),
    False: ("close-circle", "danger"),
    None: ("circle-outline", "muted"),
}


class CasesPanel(QWidget):
    numbers_asked = Signal()

    def __init__(self, workspace: Workspace, exporting: Exporting) -> None:
        super().__init__(windowTitle="Cases")
        self._workspace, self._exporting, self._checks = workspace, exporting, workspace.checks
        controller = self._controller = workspace.controller
        self.tree = configured(
            QTreeWidget(),
            headerHidden=True,
            accessibleName="Cases",
            indentation=14,
            rootIsDecorated=False,
            itemsExpandable=False,
            uniformRowHeights=True,
        )
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._hint, self.detail = label(_EMPTY, "muted", wrap=True), label(wrap=True)
        self._expect, self._compare = (
            button("Expect…", self._add_expectation),
            button("Compare", self.compare),
        )
        self._expect.setToolTip(
            "Say what answer the selected case should get. It is checked after every edit."
        )
        self._compare.setToolTip("Show the selected cases, or else all, side by side")
        self._fixing = panel(
            column(button("Suggest a fix…", self._fix), button("Which numbers matter?", self._ask_numbers))
        )
        self._export = tool_button("export-variant", "Export the cases…", self.export)
        top = row(
            button("Save findings…", lambda: forms.ask_to_save(self, controller)),
            STRETCH,
            tool_button("import", "Import cases…", self.import_file),
            self._export,
            spacing=2,
        )
        layout = column(
            top,
            self._hint,
            self.tree,
            self.detail,
            self._fixing,
            row(self._expect, self._compare),
            spacing=8,
            grow=self.tree,
        )
        layout.setContentsMargins(10, 2, 10, 10)
        self.setLayout(layout)
        for keys, run in (("Del", self._delete), ("F2", self._edit), ("Return", self._enter)):
            action = QAction(
                self.tree, shortcut=QKeySequence(keys), shortcutContext=Qt.ShortcutContext.WidgetShortcut
            )
            action.triggered.connect(run)
            self.tree.addAction(action)
        self.tree.itemClicked.connect(self._on_click)
        self.tree.itemDoubleClicked.connect(self._edit)
        self.tree.itemSelectionChanged.connect(self._describe)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        controller.document_changed.connect(self._follow)
        controller.document_opened.connect(lambda: self.tree.setCurrentIndex(self.tree.rootIndex()))
        for signal in (self._checks.changed, theme.changed):
            signal.connect(self._mark)

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def _follow(self, before: Document, after: Document) -> None:
        if before.cases is not after.cases or before.network is not after.network:
            self._list(newest=len(after.cases) == len(before.cases) + 1)
        elif before.findings is not after.findings:
            self._mark()

    def _list(self, newest: bool = False) -> None:
        if not self.isVisible():
            return
        document, (place, number) = self._controller.document, self._current
        with QSignalBlocker(self.tree):
            self.tree.clear()
            for case in document.cases:
                item = QTreeWidgetItem(self.tree, [case.name])
                item.setToolTip(0, tooltip("\n".join(filter(None, [case.name, case.description[:400]]))))
                for text in (
                    sentences.expectation_text(document.network, each) for each in case.expectations
                ):
                    QTreeWidgetItem(item, [text]).setToolTip(0, tooltip(text))
            self.tree.expandAll()
            if current := self.tree.topLevelItem(len(document.cases) - 1 if newest else place):
                self.tree.setCurrentItem(
                    (not newest and number is not None and current.child(number)) or current
                )
        self._hint.setVisible(not document.cases)
        self._mark()

    def _verdict(self, place: int, number: int) -> "Verdict | None":
        """None until the checks are for the document as it is."""
        checks = self._checks
        return checks.value[place][number] if checks.value and checks.is_current else None

    def _mark(self) -> None:
        """The case whose findings are entered is bold."""
        document = self._controller.document
        for place, case in enumerate(document.cases if self.isVisible() else ()):
            if item := self.tree.topLevelItem(place):
                font = item.font(0)
                font.setBold(case.findings == document.findings)
                item.setFont(0, font)
                for number in range(item.childCount()):
                    verdict, child = self._verdict(place, number), item.child(number)
                    assert child
                    child.setIcon(0, theme.icon(*_MARKS[verdict.met if verdict else None]))
        self._describe()

    @property
    def _current(self) -> tuple[int, int | None]:
        """The place of the current case, or -1, and the number of its expectation if that is what is current."""
        index = self.tree.currentIndex()
        return (index.parent().row(), index.row()) if index.parent().isValid() else (index.row(), None)

    @property
    def _chosen(self) -> tuple[Case | None, Expectation | None]:
        (place, number), cases = self._current, self._controller.document.cases
        case = cases[place] if self.isVisible() and 0 <= place < len(cases) else None
        # The checks can report on an edit before the tree has been listed again.
        expectations = case.expectations if case else ()
        return case, expectations[number] if number is not None and number < len(expectations) else None

    @property
    def _selected_places(self) -> list[int]:
        return sorted(index.row() for index in self.tree.selectedIndexes() if not index.parent().isValid())

    def _describe(self) -> None:
        (place, number), (case, expected), document = self._current, self._chosen, self._controller.document
        verdict = self._verdict(place, number) if expected and number is not None else None
        if verdict:
            text = (
                f"{'Met' if verdict.met else 'Not met'}. {sentences.verdict_text(document.network, verdict)}"
            )
        else:
            text = self._checks.error or (
                f"{counted(len(case.findings), 'finding')}. {case.description[:200]}" if case else ""
            )
        show_text(self.detail, text)
        self._fixing.setVisible(bool(verdict and not verdict.met))
        self._expect.setEnabled(case is not None and not document.network.is_continuous)
        self._compare.setEnabled(len(document.cases) > 1 and not document.network.is_continuous)
        self._export.setEnabled(bool(document.cases))

    def show_failure(self) -> None:
        """Make the first expectation that is not met current."""
        for place, verdicts in enumerate(self._checks.value or ()):
            for number in (number for number, verdict in enumerate(verdicts) if not verdict.met):
                self.tree.setCurrentIndex(
                    self.tree.model().index(number, 0, self.tree.model().index(place, 0))
                )
                return

    def _on_click(self) -> None:
        if QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self._enter()

    def _enter(self) -> None:
        case, expected = self._chosen
        if case:
            self._controller.apply("Enter a case", partial(findings.apply_case, case=case))
        if expected:
            self._controller.aim(self._controller.document.network.by_id[expected.node], expected.state)

    def _add_expectation(self) -> None:
        self._controller.attempt(partial(forms.ask_expectation, self, self._controller, self._current[0]))

    def _edit(self) -> None:
        case, expected = self._chosen
        if expected:
            forms.ask_expectation(self, self._controller, self._current[0], expected)
        elif case:
            forms.ask_to_rename(self, self._controller, self._current[0])

    def _delete(self) -> None:
        case, expected = self._chosen
        if case and expected:
            kept = [each for each in case.expectations if each != expected]
            self._controller.apply(
                "Delete an expectation",
                partial(saved_cases.set_expectations, place=self._current[0], expectations=kept),
            )
        else:
            self._controller.apply(
                "Delete cases", partial(saved_cases.remove_cases, places=set(self._selected_places))
            )

    def _ask_numbers(self) -> None:
        """Of the check itself, whatever has been entered or asked about since it was clicked."""
        self._enter()
        self.numbers_asked.emit()

    def _fix(self) -> None:
        case, expected = self._chosen
        if case and expected:
            suggest_fix(self, self._workspace, case, expected)

    def _show_menu(self, position: QPoint) -> None:
        case, expected = self._chosen
        if case and self.tree.itemAt(position):
            menu, update = popup_menu(self), partial(saved_cases.update_case, place=self._current[0])
            add_action(menu, "Enter its findings", self._enter)
            add_action(
                menu,
                "Replace its findings with those entered",
                partial(self._controller.apply, "Update a case", update),
            )
            add_action(menu, "Expect an answer…", self._add_expectation, self._expect.isEnabled())
            menu.addSeparator()
            add_action(menu, "Change the expectation…" if expected else "Rename…", self._edit)
            add_action(menu, "Delete the expectation" if expected else "Delete", self._delete)
            menu.addSeparator()
            add_action(menu, "Export the cases…", self.export)
            menu.popup(self.tree.viewport().mapToGlobal(position))

    def compare(self) -> None:
        cases = self._controller.document.cases
        selected = [cases[place] for place in self._selected_places if self.isVisible()]
        self._controller.attempt(
            partial(
                compare_cases,
                self,
                self._workspace,
                selected if len(selected) > 1 else cases,
            )
        )

    def export(self) -> None:
        self._exporting.ask(
            {"Cases": [".csv", ".xlsx"]},
            lambda document, path, progress: case_files.write_cases(
                document.network, document.cases, path, progress
            ),
            f"{self._workspace.file.name} cases",
        )

    def import_file(self) -> None:
        controller, network = self._controller, self._controller.document.network

        def add(path: Path, read: tuple[list[Case], list[str]]) -> None:
            cases, notes = read
            if controller.document.network is not network:
                controller.report(
                    BNError("The network changed while the cases were read. Import them again.")
                )
            elif controller.apply("Import cases", partial(saved_cases.add_cases, cases=cases)):
                controller.noticed.emit(
                    noted(f"Imported {counted(len(cases), 'case')} from {quoted(path.name)}.", notes)
                )

        self._exporting.chooser.to_open(
            "Import cases",
            {"Tables": EXTENSIONS},
            lambda path: self._workspace.jobs.run(
                partial(case_files.read_cases, network, path), partial(add, path)
            ),
        )
