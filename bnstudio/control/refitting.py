"""Fits a continuous node to the attached data again after its arcs have changed."""

from dataclasses import replace

from bnengine.model.network import Network
from bnstudio.control.controller import Controller, Notice
from bnstudio.control.jobs import Jobs, Latest
from bnstudio.control.watching import Watch
from bnstudio.project.continuous import awaiting_fit, refitted


class Refitting(Watch[Network]):
    """The new copulas join the undo step of the edit that called for them."""

    def __init__(self, controller: Controller, jobs: Jobs) -> None:
        super().__init__(
            controller,
            Latest(jobs, announce=True),
            lambda document: (document.network, document.data) * bool(awaiting_fit(document)),
            lambda document, progress: refitted(document, awaiting_fit(document), progress),
        )
        self.changed.connect(self._use)

    def _use(self) -> None:
        controller = self._controller
        if self.error:
            controller.noticed.emit(Notice(self.error, "error"))
        elif self.value and controller.document.network is self.document.network:
            controller.amend(replace(controller.document, network=self.value))
