"""Autosave, and finding what a crashed window left behind."""

import datetime
import json
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from bnengine import files
from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.control.controller import Controller, Notice
from bnstudio.control.jobs import Job, Jobs
from bnstudio.control.project_file import ProjectFile
from bnstudio.project import transfer
from bnstudio.project.document import Document

AUTOSAVE_MS = 10_000


class Draft:
    """An autosaved copy. Whoever holds its lock owns it, and a crash frees the lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._label = path.with_suffix(".json")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, document: Document, name: str, origin: Path | None, progress: Progress) -> None:
        files.write_text(self._label, json.dumps({"name": name, "origin": origin and str(origin)}))
        transfer.write_document(document, self.path, progress)

    def label(self) -> "DraftLabel":
        try:
            entry = json.loads(self._label.read_bytes())
            written = datetime.datetime.fromtimestamp(self.path.stat().st_mtime)
            return DraftLabel(entry["name"], entry["origin"] and Path(entry["origin"]), written)
        except (OSError, ValueError, LookupError, TypeError):
            return DraftLabel("Untitled", None, None)

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._label.unlink(missing_ok=True)


@dataclass(frozen=True)
class DraftLabel:
    name: str
    origin: Path | None
    written: datetime.datetime | None


class Recovery(QObject):
    """Keeps a draft of unsaved work, at most `AUTOSAVE_MS` old."""

    def __init__(self, controller: Controller, file: ProjectFile, jobs: Jobs, folder: Path) -> None:
        super().__init__(controller)
        self._controller, self._file, self._jobs, self._folder = controller, file, jobs, folder
        self._draft = Draft(folder / f"{uuid.uuid4().hex}{transfer.PROJECT}")
        self._writing: Job | None = None
        self._warned = False
        self.timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self.timer.timeout.connect(self._autosave)
        file.changed.connect(self._follow)

    def abandoned(self) -> Draft | None:
        """The newest draft whose window is gone, now claimed by this one."""
        with suppress(OSError):
            paths = sorted(self._folder.glob(f"*{transfer.PROJECT}"), key=lambda path: -path.stat().st_mtime)
            return next((draft for draft in map(Draft, paths) if draft.claim()), None)
        return None

    def restore(self, draft: Draft, document: Document) -> None:
        """Show a draft's document, and go on autosaving to that draft."""
        self._file.adopt(document, draft.label().origin, modified=True)
        self.close()
        self._draft = draft

    def close(self) -> None:
        if self._writing:
            self._writing.wait()
        self._draft.delete()
        self._draft.release()

    def _follow(self) -> None:
        if not self._file.is_modified:
            self.timer.stop()
            self._tidy(None)
        elif not self.timer.isActive():
            self.timer.start()

    def _autosave(self) -> None:
        with suppress(OSError):  # writing the draft reports it
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft, content = self._draft, (self._controller.document, self._file.name, self._file.path)
        draft.claim()
        self._writing = self._jobs.run(
            lambda progress: draft.write(*content, progress),
            self._tidy,
            self._warn,
            after=self._writing,
            announce=False,
        )

    def _tidy(self, _: None) -> None:
        if not self._file.is_modified:
            self._draft.delete()

    def _warn(self, error: BNError) -> None:
        if not self._warned:
            self._warned = True
            self._controller.noticed.emit(Notice(f"Autosave is not working, so save often. {error}", "error"))
