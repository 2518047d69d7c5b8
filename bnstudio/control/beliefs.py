"""Keeps the beliefs in step with the document."""

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from bnengine.inference.result import Posteriors
from bnengine.model.network import Network, Node
from bnstudio.control.controller import Controller
from bnstudio.control.inference_thread import Answer, InferenceThread, Request
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import Reading

_GREY_AFTER_MS = 80  # a quicker answer needs no sign that it was awaited


class Beliefs(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._asked = 0
        self.answer: Answer | None = None
        self.overdue = False
        self._shown: Posteriors | None = None
        self._before: Posteriors | None = None
        self._thread = InferenceThread(self)
        self._thread.answered.connect(self._receive)
        self._patience = QTimer(self, singleShot=True, interval=_GREY_AFTER_MS)
        self._patience.timeout.connect(self._become_overdue)
        controller.document_changed.connect(self._follow)
        controller.document_opened.connect(self._forget)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._thread.close()

    @property
    def is_current(self) -> bool:
        """Whether `answer` is for the document as it is now."""
        return self.answer is not None and self.answer.request.number == self._asked

    @property
    def stale(self) -> bool:
        """Whether the bars show an earlier state of the document, and are therefore greyed."""
        return self.overdue or (self.answer is not None and self.answer.posteriors is not self._shown)

    def reading(self, node: Node) -> Reading:
        finding = self._controller.document.findings.get(node.id)
        return Reading(_beliefs(self._shown, node), _beliefs(self._before, node), finding, self.stale)

    def _follow(self, before: Document, after: Document) -> None:
        if before.findings != after.findings or before.network is not after.network:
            self._ask()

    def _forget(self) -> None:
        self.answer = self._shown = self._before = None
        self._ask()
        self.changed.emit()

    def _ask(self) -> None:
        self._asked += 1
        self._thread.ask(Request(self._asked, self._controller.document))
        if not self._patience.isActive():
            self._patience.start()

    def _become_overdue(self) -> None:
        self.overdue = True
        self.changed.emit()

    @Slot(object)
    def _receive(self, answer: Answer) -> None:
        if answer.request.number != self._asked:
            return
        self._patience.stop()
        self.answer, self.overdue = answer, False
        if answer.posteriors is not None and not answer.posteriors.impossible:
            self._before = self._shown if _same_model(self._shown, answer.posteriors.network) else None
            self._shown = answer.posteriors
        self.changed.emit()


def _same_model(posteriors: Posteriors | None, network: Network) -> bool:
    return posteriors is not None and posteriors.network is network


def _beliefs(posteriors: Posteriors | None, node: Node) -> tuple[float, ...]:
    """The node's beliefs, found by id because they may be from before an edit."""
    then = posteriors.network.by_id.get(node.id) if posteriors else None
    if posteriors is None or then is None or len(then.states) != len(node.states):
        return ()
    return tuple(posteriors[then.name].tolist())
