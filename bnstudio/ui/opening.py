"""Every way by which a network reaches the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bnengine import files
from bnengine.data.choices import EXTENSIONS as TABLE_EXTENSIONS
from bnengine.errors import BNError, quoted
from bnengine.formats.registry import CLOSED
from bnstudio.control.controller import noted
from bnstudio.control.recovery import Draft
from bnstudio.control.workspace import Workspace
from bnstudio.project import transfer
from bnstudio.project.document import Document
from bnstudio.project.examples import Example
from bnstudio.ui.dialogs import FileChooser, decide
from bnstudio.ui.messages import Banner
from bnstudio.ui.saving import Saving
from bnstudio.ui.wizards.learn import LearnWizard


class Opening:
    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser, saving: Saving) -> None:
        self._owner, self._workspace, self._chooser, self._saving = owner, workspace, chooser, saving
        self._controller, self._file = workspace.controller, workspace.file
        self._draft: Draft | None = None
        self.recovery_banner = Banner({"Restore": self._restore, "Discard": self._ask_to_discard})

    def new(self) -> None:
        self._saving.when_safe(lambda: self._file.adopt(Document()))

    def example(self, example: Example) -> None:
        self._workspace.jobs.run(
            lambda _: example.document(),
            lambda document: self._saving.when_safe(lambda: self._file.adopt(document)),
        )

    def choose(self) -> None:
        kinds = {
            "Projects and networks": [*transfer.EXTENSIONS, *CLOSED],
            "Tables to learn from": TABLE_EXTENSIONS,
        }
        self._chooser.to_open("Open", kinds, self.open)

    def open(self, path: Path) -> None:
        """Read first and ask afterwards, so that a file that cannot be read changes nothing."""
        if files.extension(path) in TABLE_EXTENSIONS:
            self.learn(path)
            return

        def offer(outcome: tuple[Document, list[str]]) -> None:
            was_modified = self._file.is_modified

            def show() -> None:
                if was_modified and not self._file.is_modified and self._file.path == path:
                    return  # just saved over the version that was read
                self._file.adopt(outcome[0], path)
                if outcome[1]:
                    self._controller.noticed.emit(noted(f"Opened {quoted(path.name)}.", outcome[1]))

            self._saving.when_safe(show)

        def refuse(error: BNError) -> None:
            if not path.exists():
                self._file.forget(path)
            self._controller.report(error)

        self._workspace.jobs.run(lambda progress: transfer.read_document(path, progress), offer, refuse)

    def learn(self, path: Path | None = None) -> None:
        wizard = LearnWizard(self._owner, self._workspace, self._chooser, self.use_learned)
        wizard.show()
        if path:
            wizard.data.read(path)

    def use_learned(self, document: Document, close_wizard: Callable[[], None]) -> None:
        def use() -> None:
            close_wizard()
            self._controller.replace("Learn network", document, self._file.parting())

        self._saving.when_safe(use)

    def offer_recovery(self) -> None:
        self._draft = self._workspace.recovery.abandoned()
        text = ""
        if self._draft:
            label = self._draft.label()
            when = f" from {label.written:%d %B, %H:%M}" if label.written else ""
            text = f"BN Studio did not close properly. It kept unsaved work on {quoted(label.name)}{when}."
        self.recovery_banner.say(text)

    def _restore(self) -> None:
        draft = self._draft
        assert draft

        def show(document: Document) -> None:
            self._workspace.recovery.restore(draft, document)
            self.offer_recovery()

        self._workspace.jobs.run(
            lambda progress: transfer.read_document(draft.path, progress)[0],
            lambda document: self._saving.when_safe(lambda: show(document)),
        )

    def _ask_to_discard(self) -> None:
        decide(
            self._owner, "Discard the recovered work?", "This cannot be undone.", {"Discard": self._discard}
        )

    def _discard(self) -> None:
        assert self._draft
        self._draft.delete()
        self._draft.release()
        self.offer_recovery()
