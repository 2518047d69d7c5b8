"""Which file the document belongs to, and whether it differs from it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

from bnstudio.control.controller import Controller
from bnstudio.control.jobs import Job, Jobs
from bnstudio.project import transfer
from bnstudio.project.document import Document

_MOST_RECENT = 8


class ProjectFile(QObject):
    changed = Signal()
    recent_changed = Signal()

    def __init__(self, controller: Controller, jobs: Jobs, settings: QSettings) -> None:
        super().__init__(controller)
        self._controller, self._jobs, self._settings = controller, jobs, settings
        self.path: Path | None = None
        self._saved: Document | None = controller.document
        self._saving: Job | None = None
        self._openings = 0
        controller.document_changed.connect(self.changed)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self._controller.document.network.name or "Untitled"

    @property
    def is_modified(self) -> bool:
        return self._controller.document is not self._saved

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in str(self._settings.value("recent", "")).splitlines()]

    def adopt(self, document: Document, origin: Path | None = None, modified: bool = False) -> None:
        """Show a document. Only a project is saved back to the file that it came from."""
        self.path = origin if origin and transfer.is_project(origin) else None
        self._saved = None if modified else document
        self._openings += 1
        self._controller.open(document)
        if origin:
            self._remember(origin)

    def save(self, path: Path, then: Callable[[], object]) -> None:
        document, opening = self._controller.document, self._openings

        def finish(_notes: list[str]) -> None:
            if opening == self._openings:
                self.path, self._saved = path, document
            self._remember(path)
            self.changed.emit()
            then()

        self._saving = self._jobs.run(
            lambda progress: transfer.write_document(document, path, progress), finish, after=self._saving
        )

    def parting(self) -> Callable[[bool], None]:
        """For an undo step that replaces the whole network, which must not be saved over the old one."""
        paths = [self.path, None]

        def switch(done: bool) -> None:
            paths[not done], self.path = self.path, paths[done]

        return switch

    def forget(self, path: Path) -> None:
        self._set_recent([other for other in self.recent if other != path])

    def _remember(self, path: Path) -> None:
        self._set_recent(list(dict.fromkeys([path.absolute(), *self.recent]))[:_MOST_RECENT])

    def _set_recent(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", "\n".join(map(str, paths)))
        self.recent_changed.emit()
