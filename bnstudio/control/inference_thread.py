"""The one long-lived thread that owns the compiled network."""

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QThread, Signal

import bnengine as bn
from bnengine.inference.result import Posteriors
from bnstudio.control.jobs import explained
from bnstudio.project.document import Document

if TYPE_CHECKING:
    from bnengine.inference.engine import Inference


@dataclass(frozen=True)
class Request:
    number: int
    document: Document


@dataclass(frozen=True)
class Answer:
    """Posteriors, or the `problem` that prevented them."""

    request: Request
    posteriors: Posteriors | None = None
    seconds: float = 0.0
    problem: str = ""


class InferenceThread(QThread):
    """Answers the newest request; one that is still waiting when the next arrives is dropped."""

    answered = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._waiting: Request | None = None
        self._closing = False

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
        engine = _warmed_up_engine()
        while request := self._next():
            self.answered.emit(_answer(engine, request))

    def _next(self) -> Request | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing)
            request, self._waiting = self._waiting, None
            return None if self._closing else request


def _warmed_up_engine() -> "Inference":
    """Load the kernels now, so that the time shown for the first answer is its own."""
    engine = bn.Inference(bn.build_network({"a": (["0", "1"], [], None), "b": (["0", "1"], ["a"], None)}))
    engine.query()
    return engine


def _answer(engine: "Inference", request: Request) -> Answer:
    started = time.perf_counter()
    try:
        engine.update(request.document.network)
        posteriors = engine.query(request.document.evidence)
    except Exception as error:
        return Answer(request, problem=str(explained(error)))
    return Answer(request, posteriors, time.perf_counter() - started)
