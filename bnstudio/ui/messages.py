"""Messages that do not interrupt: a toast, a banner and the progress of jobs."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Slot
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QWidget

from bnstudio.control.controller import Notice
from bnstudio.control.jobs import Job, Jobs
from bnstudio.ui.dialogs import show_list
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import ElidedLabel, button, configured, label, row, set_role, tool_button

_LOOKS = {  # icon, its colour, and milliseconds shown
    "done": ("check-circle-outline", "accent", 3500),
    "note": ("information-outline", "accent", 12_000),
    "error": ("alert-circle-outline", "danger", 20_000),
}
_SHOW_PROGRESS_AFTER_MS = 100


class Floating(QFrame):
    """A message with at most one remedy, floating at the top or the foot of its parent."""

    def __init__(self, parent: QWidget, at_top: bool) -> None:
        super().__init__(parent)
        self.setAccessibleName("Message")
        self._room, self._at_top = parent, at_top
        self._remedy: Callable[[], object] = self.hide
        self._icon, self.text = QLabel(), label(wrap=True)
        self._button = button("", lambda: self._remedy())
        dismiss = tool_button("close", "Dismiss", self.hide)
        for control in (self._button, dismiss):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self._icon, self.text, self._button, dismiss, spacing=8, grow=self.text)
        layout.setContentsMargins(12, 7, 6, 7)
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        parent.installEventFilter(self)
        self.hide()

    def say(self, text: str, kind: str, remedy_text: str, remedy: Callable[[], object]) -> None:
        icon, colour, _ = _LOOKS[kind]
        set_role(self, "alert" if kind == "error" else "floating")
        self._icon.setPixmap(theme.icon(icon, colour).pixmap(QSize(20, 20), self.devicePixelRatioF()))
        self.text.setText(text)
        self._remedy = remedy
        self._button.setText(remedy_text)
        self._button.setVisible(bool(remedy_text))
        self.show()
        self._place()
        self.raise_()

    def _place(self) -> None:
        room = self._room.size()
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 100
        width = min(
            wanted + (self._button.sizeHint().width() + 8) * self._button.isVisible(), 820, room.width() - 24
        )
        height = self.heightForWidth(width)
        self.setGeometry(
            (room.width() - width) // 2, 8 if self._at_top else room.height() - height - 12, width, height
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False


class Toast(Floating):
    """Shows a notice for a while."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, at_top=False)
        self.notice = Notice("")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def tell(self, notice: Notice) -> None:
        self.notice = notice
        self.say(
            notice.text,
            notice.kind,
            "Details" if notice.details else "",
            lambda: show_list(self._room, "Details", notice.details),
        )
        self._timer.start(_LOOKS[notice.kind][2])

    def withdraw_error(self) -> None:
        """An error is out of date once an edit succeeds."""
        if self.notice.kind == "error":
            self.hide()


class Banner(QFrame):
    """A strip above the canvas that stays until its matter is settled."""

    def __init__(self, choices: Mapping[str, Callable[[], object]], *leading: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.text = ElidedLabel()
        layout = row(
            *leading, self.text, *(button(text, run) for text, run in choices.items()), grow=self.text
        )
        layout.setContentsMargins(14, 5, 8, 5)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        configured(self, textVisible=False, accessibleName="Progress")

    def show_fraction(self, fraction: float | None) -> None:
        self.setRange(0, 0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


class JobStatus(QWidget):
    """The newest running job, in the status bar."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.jobs: list[Job] = []
        self._activity, self._bar = label(), ProgressBar()
        self._bar.setFixedWidth(140)
        cancel = self.cancel = tool_button("close-circle-outline", "Cancel", lambda: self.jobs[-1].cancel())
        cancel.setStyleSheet("padding: 0")
        self.setLayout(row(self._activity, self._bar, cancel))
        self._delay = QTimer(self, singleShot=True, interval=_SHOW_PROGRESS_AFTER_MS)
        self._delay.timeout.connect(lambda: self.setVisible(bool(self.jobs)))
        self.hide()
        jobs.started.connect(self._watch)

    def _watch(self, job: Job) -> None:
        self.jobs.append(job)
        job.progressed.connect(self._advance)
        job.ended.connect(self._drop)
        self._advance("Working", None)
        self._delay.start()

    @Slot(str, object)
    def _advance(self, activity: str, fraction: float | None) -> None:
        self._activity.setText(f"{activity[:80]}…")
        self._bar.show_fraction(fraction)

    @Slot()
    def _drop(self) -> None:
        self.jobs = [job for job in self.jobs if job is not self.sender()]
        if not self.jobs:
            self.hide()
