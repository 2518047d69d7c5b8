"""Saving, and the question that guards unsaved work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from bnengine.errors import quoted
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project.transfer import PROJECT
from bnstudio.ui.dialogs import FileChooser, decide


def finish_typing() -> None:
    """Make whatever is half typed part of the document, as leaving its field would."""
    if focused := QApplication.focusWidget():
        focused.clearFocus()
        if focused.isVisible():
            focused.setFocus()


class Saving:
    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
        self._owner, self._file, self._controller, self._chooser = (
            owner,
            workspace.file,
            workspace.controller,
            chooser,
        )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._file.path:
            self._write(self._file.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        self._chooser.to_save(
            "Save the project",
            {"BN Studio project": [PROJECT]},
            self._file.name,
            lambda path: self._write(path, then),
        )

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        finish_typing()
        if then is None:
            self._file.save(
                path, lambda: self._controller.noticed.emit(Notice(f"Saved {quoted(path.name)}.", "done"))
            )
        else:
            self._file.save(path, lambda: self.when_safe(then))

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once the work is saved, or the user has chosen to drop it."""
        finish_typing()
        if self._file.is_modified:
            question = f"Save the changes to {quoted(self._file.name)}?"
            decide(
                self._owner,
                question,
                "They are lost if you do not.",
                {"Don't save": then, "Save": lambda: self.save(then)},
            )
        else:
            then()
