"""Small dialogs. None runs an event loop of its own: each calls back when it is answered."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QToolButton,
    QTreeView,
    QWidget,
)

from bnengine.errors import BNError, quoted
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, button, column, configured, label, row, show_text

_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class Dialog(QDialog):
    def __init__(self, owner: QWidget, title: str) -> None:
        super().__init__(owner)
        configured(self, windowTitle=title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def fill_screen(self, width: int, height: int) -> None:
        """Take this size, or as much of it as the screen has."""
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - QSize(20, 70)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In a large dialog, Enter in a field finishes that field and not the dialog."""
        typing = isinstance(self.focusWidget(), QLineEdit | QAbstractSpinBox) and not isinstance(self, Form)
        if not (typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)


def default_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    made = button(text, on_click)
    made.setDefault(True)
    return made


class Form(Dialog):
    """Stays open, and says why, if `keep` raises."""

    def __init__(
        self, owner: QWidget, title: str, body: QLayout, keep: Callable[[], object], verb: str = "OK"
    ) -> None:
        super().__init__(owner, title)
        self._keep = keep
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        buttons = row(STRETCH, button("Cancel", self.reject), default_button(verb, self._try))
        self.setLayout(column(body, self.problem, buttons, margin=16, spacing=12, grow=body))
        self.setMinimumWidth(380)

    def _try(self) -> None:
        try:
            self._keep()
        except BNError as error:
            show_text(self.problem, str(error))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            self.accept()


def decide(
    owner: QWidget, question: str, explanation: str, choices: Mapping[str, Callable[[], object]]
) -> None:
    """Ask for a decision. The last choice is the default, and Cancel does nothing."""
    dialog = Dialog(owner, "BN Studio")

    def choose(text: str) -> Callable[[], None]:
        def run() -> None:
            dialog.accept()
            choices[text]()

        return run

    *others, last = choices
    buttons = [*(button(text, choose(text)) for text in others), STRETCH, button("Cancel", dialog.reject)]
    preferred = default_button(last, choose(last))
    texts = column(label(question, "heading", wrap=True), label(explanation, "muted", wrap=True))
    dialog.setLayout(column(texts, row(*buttons, preferred), margin=20, spacing=20))
    dialog.setMinimumWidth(440)
    preferred.setFocus()
    dialog.open()


def show_list(owner: QWidget, title: str, lines: Sequence[str]) -> None:
    dialog = Dialog(owner, title)
    text = configured(QPlainTextEdit("\n\n".join(lines)), readOnly=True, accessibleName=title)
    dialog.setLayout(
        column(text, row(STRETCH, default_button("Close", dialog.accept)), margin=16, spacing=12)
    )
    dialog.resize(600, 380)
    dialog.show()


def _filters(kinds: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})" for kind, suffixes in kinds.items()]


class FileChooser:
    """File dialogs that start in the folder last used."""

    def __init__(self, owner: QWidget, settings: QSettings) -> None:
        self._owner, self._settings = owner, settings

    def to_open(
        self,
        title: str,
        kinds: Mapping[str, Sequence[str]],
        then: Callable[[Path], object],
        owner: QWidget | None = None,
    ) -> None:
        dialog = self._dialog(owner or self._owner, title, [*_filters(kinds), "All files (*)"], then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def to_save(
        self,
        title: str,
        kinds: Mapping[str, Sequence[str]],
        name: str,
        then: Callable[[Path], object],
        owner: QWidget | None = None,
    ) -> None:
        """Ask for a path with a suffix of one of the kinds. If none is typed, the chosen kind's is added."""
        filters, holder = dict(zip(_filters(kinds), kinds.values(), strict=True)), owner or self._owner

        def complete(path: Path) -> None:
            if path.name.lower().endswith(
                tuple(suffix for suffixes in kinds.values() for suffix in suffixes)
            ):
                then(path)
            elif (whole := path.with_name(path.name + chosen[0])).exists():
                decide(
                    holder,
                    f"Replace {quoted(whole.name)}?",
                    "A file of that name is already there.",
                    {"Replace": lambda: then(whole)},
                )
            else:
                then(whole)

        def follow(text: str) -> None:
            chosen[:] = filters.get(text, chosen)

        chosen = list(next(iter(kinds.values())))
        dialog = self._dialog(holder, title, list(filters), complete)
        dialog.filterSelected.connect(follow)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("".join("_" if sign in '\\/:*?"<>|' else sign for sign in name[:80]) + chosen[0])
        dialog.open()

    def _dialog(
        self, owner: QWidget, title: str, filters: list[str], then: Callable[[Path], object]
    ) -> QFileDialog:
        dialog = QFileDialog(owner, title, str(self._settings.value("folder", str(Path.home()))))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(filters)
        if listed := dialog.findChild(QTreeView):  # Qt's own, where the system has none
            dialog.resize(820, 500)
            listed.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            listed.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            listed.header().setStretchLastSection(False)
        for name, icon in _ARROWS.items():  # Qt's own are black in any theme
            if arrow := dialog.findChild(QToolButton, name):
                arrow.setIcon(theme.icon(icon))
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails, max(map(len, filters)) > 60)

        def chosen() -> None:
            path = Path(dialog.selectedFiles()[0])
            self._settings.setValue("folder", str(path.parent))
            then(path)

        dialog.accepted.connect(chosen)
        return dialog
