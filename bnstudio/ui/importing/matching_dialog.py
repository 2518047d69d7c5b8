"""Reads a table for the open network."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bnstudio.control.workspace import Workspace
from bnstudio.ui.dialogs import Dialog, FileChooser, default_button
from bnstudio.ui.importing.data_page import DataPage
from bnstudio.ui.widgets import ElidedLabel, button, column, label, row

if TYPE_CHECKING:
    from bnengine.data.reading import Reading


class MatchingDialog(Dialog):
    """`settings` go beside the last button."""

    def __init__(
        self,
        owner: QWidget,
        workspace: Workspace,
        chooser: FileChooser,
        title: str,
        purpose: str,
        verb: str,
        use: Callable[["Reading"], object],
        *settings: QWidget,
    ) -> None:
        super().__init__(owner, title)
        self._use = use
        self.data = DataPage(workspace.jobs, chooser, workspace.controller.document.network)
        self._go = default_button(verb, self._finish)
        self._go.setEnabled(False)
        self._obstacle = ElidedLabel("error")
        titles = column(label(title, "heading"), label(purpose, "muted", wrap=True), spacing=2)
        buttons = row(
            button("Cancel", self.reject),
            self._obstacle,
            *settings,
            self._go,
            spacing=10,
            grow=self._obstacle,
        )
        self.setLayout(column(titles, self.data, buttons, margin=18, spacing=12, grow=self.data))
        self.fill_screen(1080, 680)
        self.data.source.changed.connect(self._enable)
        self.finished.connect(self.data.source.cancel)
        self.open()

    def _enable(self) -> None:
        self._go.setEnabled(self.data.source.is_ready)
        self._obstacle.setText(self.data.source.obstacle)

    def _finish(self) -> None:
        if (preview := self.data.source.preview) and self.data.source.is_ready:
            self.accept()
            self._use(preview.reading)
