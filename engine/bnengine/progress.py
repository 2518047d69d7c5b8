"""The one protocol by which long work reports progress and is interrupted."""

from collections.abc import Callable

from bnengine.errors import CancelledError


class Progress:
    """Shared by the thread that works and the one that watches.

    The worker calls `report` often. The watcher calls `cancel` to discard the work,
    or `stop` to keep the best result so far.
    """

    def __init__(self, listener: Callable[[str, float | None], None] | None = None) -> None:
        self._listener = listener
        self._requests: set[str] = set()

    def report(self, activity: str, fraction: float | None = None) -> None:
        """Say what is being done and, if known, how much of it is. Raises once cancelled."""
        self.check()
        if self._listener:
            self._listener(activity, fraction)

    def part(self, activity: str = "", fraction: float | None = None) -> "Progress":
        """Report a step whose own reports would confuse. It is given a silent `Progress` that ends with this one."""
        if activity:
            self.report(activity, fraction)
        part = Progress()
        part._requests = self._requests
        return part

    @property
    def cancelled(self) -> bool:
        return "cancel" in self._requests

    @property
    def stopped(self) -> bool:
        return "stop" in self._requests

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def cancel(self) -> None:
        self._requests.add("cancel")

    def stop(self) -> None:
        self._requests.add("stop")
