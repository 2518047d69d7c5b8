"""Steps through the junction tree algorithm on the user's own network."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSlider, QWidget

from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.drawing.walkthrough import STAGES, Frame, Storyboard
from bnstudio.ui.dialogs import Dialog, default_button
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, button, column, configured, frame, label, row


class WalkthroughDialog(Dialog):
    def __init__(self, owner: QWidget, frames: list[Frame]) -> None:
        super().__init__(owner, "The junction tree, step by step")
        self._frames, self._view = frames, PictureView("This step")
        self.title, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.place = configured(
            QSlider(Qt.Orientation.Horizontal), maximum=len(frames) - 1, pageStep=1, accessibleName="Step"
        )
        stages = [each.stage for each in frames]
        self._stages = {
            name: button(name, partial(self.place.setValue, stages.index(name)))
            for name in STAGES
            if name in stages
        }
        self._back, self._next = (
            button("Back", partial(self._move, -1)),
            default_button("Next", partial(self._move, 1)),
        )
        card = frame("card", column(self._view, margin=4))
        foot = row(
            button("Close", self.reject), self.place, self._back, self._next, spacing=12, grow=self.place
        )
        self.setLayout(
            column(
                row(*self._stages.values(), STRETCH),
                card,
                self.title,
                self.text,
                foot,
                margin=16,
                spacing=8,
                grow=card,
            )
        )
        self.fill_screen(1000, 690)
        self.place.valueChanged.connect(self._show)
        for keys, by in (("Left", -1), ("Right", 1)):
            QShortcut(QKeySequence(keys), self, partial(self._move, by))
        self._show(0)
        self._next.setFocus()

    def _move(self, by: int) -> None:
        self.place.setValue(self.place.value() + by)

    def _show(self, place: int) -> None:
        shown = self._frames[place]
        self._view.show_picture(shown.picture)
        self.title.setText(shown.title)
        self.text.setText(shown.text)
        self._back.setEnabled(place > 0)
        self._next.setEnabled(place < self.place.maximum())
        for name, each in self._stages.items():
            configured(each, checkable=True, checked=name == shown.stage)


def show_walkthrough(owner: QWidget, workspace: Workspace) -> None:
    document, colours = workspace.controller.document, theme.colours

    def work(progress: Progress) -> list[Frame]:
        from bnengine.analysis.walkthrough import walk_through  # loads numba

        progress.report("Building the junction tree")
        return list(Storyboard(document, walk_through(document.network, document.evidence), colours).frames())

    workspace.jobs.run(work, lambda frames: WalkthroughDialog(owner, frames).open())
