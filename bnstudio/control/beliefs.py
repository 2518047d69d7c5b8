"""Keeps the beliefs in step with the document."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from bnengine.inference.methods import DEFAULT_METHOD
from bnengine.inference.result import Posteriors
from bnengine.model.approximation import DEFAULT_SAMPLES
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.control.controller import Controller
from bnstudio.control.inference_thread import Answer, InferenceThread, Request
from bnstudio.project.answers import Answers, Engines
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import Reading, is_long

if TYPE_CHECKING:
    from bnengine.analysis.credible import CredibleIntervals
    from bnengine.copula.inference import Densities

_GREY_AFTER_MS = 80  # a quicker answer needs no sign that it was awaited


def _read(answers: Answers | None, node: Node) -> Reading:
    """The node is found by id, because the answers may be from before an edit."""
    then = answers.posteriors.network.by_id.get(node.id) if answers else None
    is_alike = then and (len(then.states), then.is_continuous) == (len(node.states), node.is_continuous)
    return Reading.of(answers, then.name, None) if then and is_alike else Reading()


class Beliefs(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, engines: Engines) -> None:
        super().__init__(controller)
        self._controller = controller
        self._request = Request(0, controller.document, DEFAULT_METHOD, DEFAULT_SAMPLES, Progress())
        self.method, self.samples = DEFAULT_METHOD, DEFAULT_SAMPLES
        self.answer: Answer | None = None
        self.stale = False
        self._before: Answers | None = None
        self._intervals: CredibleIntervals | None = None
        self._rankings: dict[int, tuple[float, ...]] = {}
        self._readings: dict[int, Reading] = {}
        self._thread = InferenceThread(self, engines)
        self._thread.answered.connect(self._receive)
        self._patience = QTimer(self, singleShot=True, interval=_GREY_AFTER_MS)
        self._patience.timeout.connect(self._go_stale)
        controller.document_changed.connect(self._follow)
        controller.document_opened.connect(self._start_over)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._request.progress.cancel()
        self._thread.close()

    def use(self, method: str, samples: int = DEFAULT_SAMPLES) -> None:
        self.method, self.samples = method, samples
        self._ask()

    @property
    def is_current(self) -> bool:
        """Whether `answer` is for the document as it is now."""
        return self.answer is not None and self.answer.request is self._request

    @property
    def posteriors(self) -> Posteriors | None:
        """The latest, which may be for the document as it was a moment ago."""
        return self.answer.posteriors if self.answer else None

    @property
    def found(self) -> Answers | None:
        return self.answer.found if self.answer else None

    @property
    def densities(self) -> "Densities | None":
        """Only if they are for the document as it is now."""
        return self.found.densities if self.found and self.is_current else None

    @property
    def conflict(self) -> list[int]:
        """The nodes whose findings clash, in the order entered."""
        if self.posteriors is None or not self.posteriors.conflict:
            return []
        clashing = {self.posteriors.network[name].id for name in self.posteriors.conflict}
        return [node for node in self._controller.document.findings if node in clashing]

    def reading(self, node: Node) -> Reading:
        if node.id not in self._readings:
            now, before = _read(self.found, node), _read(self._before, node)
            self._readings[node.id] = Reading(
                now.beliefs,
                now.errors,
                self._controller.document.findings.get(node.id),
                before.beliefs,
                self._rankings.get(node.id, ()),
                self.stale,
                tuple(map(tuple, self._intervals[node.name].tolist())) if self._intervals else (),
                now.worth,
                now.curve,
                before.curve,
            )
        return self._readings[node.id]

    def show_intervals(self, intervals: "CredibleIntervals | None") -> None:
        """They must be for the document as it is, and go when its beliefs change."""
        self._intervals = intervals
        self._announce()

    def _follow(self, before: Document, after: Document) -> None:
        if not after.has_beliefs_of(before):
            self._intervals = None
            self._ask()

    def _start_over(self) -> None:
        self.answer, self._before, self._rankings = None, None, {}
        self.use(DEFAULT_METHOD)
        self._announce()

    def _ask(self) -> None:
        self._readings.clear()
        self._request.progress.cancel()
        self._request = Request(
            self._request.number + 1, self._controller.document, self.method, self.samples, Progress()
        )
        self._thread.ask(self._request)
        if not self._patience.isActive():
            self._patience.start()

    def _go_stale(self) -> None:
        self.stale = True
        self._announce()

    @Slot(object)
    def _receive(self, answer: Answer) -> None:
        if answer.request.number != self._request.number:
            return
        self._patience.stop()
        document, previous = answer.request.document, self.found
        self._before = previous if previous and previous.posteriors.network is document.network else None
        self.answer, self.stale = answer, False
        for node in filter(is_long, document.network) if answer.posteriors else ():
            if node.id not in document.findings:
                self._rankings[node.id] = _read(answer.found, node).beliefs
        self._announce()

    def _announce(self) -> None:
        self._readings.clear()
        self.changed.emit()
