"""Long work on threads of its own, with progress and cancelling."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal, Slot

from bnengine.errors import BNError, CancelledError
from bnengine.progress import Progress

_T = TypeVar("_T")
_SECONDS_BETWEEN_REPORTS = 0.04


def explained(error: BaseException) -> BNError:
    """The error as a sentence for the user. One that was not foreseen is also logged."""
    if isinstance(error, BNError):
        return error
    if isinstance(error, MemoryError):
        return BNError("There is not enough memory for this.")
    logging.getLogger("bnstudio").error("Unexpected error", exc_info=error)
    return BNError(
        f"Something unexpected went wrong ({type(error).__name__}: {error}). Your work can still be saved. "
        "Help > Error log has the details."
    )


class Job(QThread):
    """Runs `work`, which must touch no widget. `on_done` and `on_error` run on the window's thread."""

    progressed = Signal(str, object)  # the activity, and its fraction or None
    ended = Signal()

    def __init__(
        self,
        work: Callable[[Progress], Any],
        on_done: Callable[[Any], object],
        on_error: Callable[[BNError], None],
        after: "Job | None",
    ) -> None:
        super().__init__()
        self.progress = Progress(self._report)
        self._work, self._on_done, self._on_error, self._after = work, on_done, on_error, after
        self._outcome: Any = None
        self._reported = 0.0
        self.finished.connect(self._deliver)

    def cancel(self) -> None:
        self.progress.cancel()

    def _report(self, activity: str, fraction: float | None) -> None:
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.progressed.emit(activity, fraction)

    def run(self) -> None:
        if self._after:
            self._after.wait()
        try:
            self.progress.check()
            self._outcome = self._work(self.progress)
        except CancelledError:
            pass
        except Exception as error:
            self._outcome = explained(error)

    @Slot()
    def _deliver(self) -> None:
        self.wait()
        outcome, self._outcome, self._after = self._outcome, None, None
        self.ended.emit()
        if not self.progress.cancelled:
            (self._on_error if isinstance(outcome, BNError) else self._on_done)(outcome)


class Jobs(QObject):
    """Keeps every running job alive, and ends them all before the application does."""

    started = Signal(object)

    def __init__(self, parent: QObject, on_error: Callable[[BNError], None]) -> None:
        super().__init__(parent)
        self._on_error = on_error
        self.running: list[Job] = []

    def run(
        self,
        work: Callable[[Progress], _T],
        on_done: Callable[[_T], object],
        on_error: Callable[[BNError], None] | None = None,
        *,
        after: Job | None = None,
        announce: bool = True,
    ) -> Job:
        """Start a job, once `after` has ended. Its progress goes to the status bar if it is announced."""
        job = Job(work, on_done, on_error or self._on_error, after)
        job.ended.connect(self._drop)
        self.running.append(job)
        if announce:
            self.started.emit(job)
        job.start()
        return job

    @Slot()
    def _drop(self) -> None:
        self.running = [job for job in self.running if job is not self.sender()]

    def close(self) -> None:
        for job in self.running:
            job.cancel()
        for job in self.running:
            job.wait()


class Latest:
    """Runs one task at a time, and cancels each for the next."""

    def __init__(self, jobs: Jobs, announce: bool = False) -> None:
        self._jobs, self._announce = jobs, announce
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job in self._jobs.running and not (self._job and self._job.progress.cancelled)

    def run(
        self,
        work: Callable[[Progress], _T],
        on_done: Callable[[_T], object],
        on_error: Callable[[BNError], None],
    ) -> Job:
        self.cancel()
        earlier = self._job if self._job in self._jobs.running else None
        self._job = self._jobs.run(work, on_done, on_error, after=earlier, announce=self._announce)
        return self._job

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
