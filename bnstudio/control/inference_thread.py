"""The one long-lived thread that owns the compiled network."""

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QThread, Signal

import bnengine as bn
from bnengine.errors import CancelledError
from bnengine.inference.result import Posteriors
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.jobs import explained
from bnstudio.project.answers import Answers, Engines, answered
from bnstudio.project.document import Document

if TYPE_CHECKING:
    from bnengine.inference.engine import Inference

_IDLE_SECONDS = 0.05  # the window paints first; then a large network is compiled for the clicks to come


@dataclass(frozen=True)
class Request:
    number: int
    document: Document
    method: str
    samples: int
    progress: Progress


@dataclass(frozen=True)
class Answer:
    """What was `found`, or the `problem` that prevented it."""

    request: Request
    found: Answers | None = None
    seconds: float = 0.0
    problem: str = ""

    @property
    def posteriors(self) -> Posteriors | None:
        return self.found.posteriors if self.found else None


class InferenceThread(QThread):
    """Answers the newest request; the asker cancels those that it no longer needs."""

    answered = Signal(object)

    def __init__(self, parent: QObject, engines: Engines) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._waiting: Request | None = None
        self._closing = False
        self._engines = engines

    def ask(self, request: Request) -> None:
        with self._changed:
            self._waiting = request
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self.wait()

    def run(self) -> None:
        self._engine = _warmed_up_engine()
        while request := self._next():
            try:
                self.answered.emit(self._answer(request))
                if not self._is_wanted_within(_IDLE_SECONDS):
                    self._engine.prepare()
            except CancelledError:
                continue
            except Exception as error:
                self.answered.emit(Answer(request, problem=str(explained(error))))

    def _answer(self, request: Request) -> Answer:
        def engine_of(network: Network) -> "Inference":
            if (self._engine.method, self._engine.samples) != (request.method, request.samples):
                self._engine = bn.Inference(network, request.method, samples=request.samples)
            self._engine.update(network)
            return self._engine

        started = time.perf_counter()
        found = answered(request.document, self._engines, request.progress, request.samples, engine_of)
        return Answer(request, found, time.perf_counter() - started)

    def _is_wanted_within(self, seconds: float | None) -> bool:
        with self._changed:
            return bool(self._changed.wait_for(lambda: self._waiting or self._closing, seconds))

    def _next(self) -> Request | None:
        self._is_wanted_within(None)
        with self._changed:
            request, self._waiting = self._waiting, None
            return None if self._closing else request


def _warmed_up_engine() -> "Inference":
    """Load the kernels now, so that the time shown for the first answer is its own."""
    engine = bn.Inference(bn.build_network({"a": (["0", "1"], [], [1, 0]), "b": (["0", "1"], ["a"], None)}))
    engine.query()
    return engine
