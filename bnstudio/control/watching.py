"""Answers that are worked out again, in the background, after each edit that bears on them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

import bnengine as bn
from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.control.beliefs import Beliefs
from bnstudio.control.controller import Controller
from bnstudio.control.jobs import Jobs, Latest
from bnstudio.project.answers import Engines
from bnstudio.project.document import Document
from bnstudio.project.problems import Problem, problems

if TYPE_CHECKING:
    from bnengine.analysis.checks import Verdict
    from bnengine.analysis.credible import CredibleIntervals

_T = TypeVar("_T")


class Watch(QObject, Generic[_T]):
    """`value` is for `document`, which lags behind while it is busy. It is None if there is an `error`.

    `inputs` gives the parts of a document that the value depends on, or nothing if no value is wanted.
    """

    changed = Signal()

    def __init__(
        self,
        controller: Controller,
        latest: Latest,
        inputs: Callable[[Document], tuple[object, ...]],
        work: Callable[[Document, Progress], _T],
    ) -> None:
        super().__init__(controller)
        self._controller, self._latest, self._inputs, self._work = controller, latest, inputs, work
        self._asked: tuple[object, ...] = ()
        self.document, self.error = controller.document, ""
        self.value: _T | None = None
        controller.document_changed.connect(self.follow)

    @property
    def is_current(self) -> bool:
        return not self._latest.is_busy

    def follow(self) -> None:
        document = self._controller.document
        asked, self._asked = self._asked, self._inputs(document)
        if list(map(id, asked)) == list(map(id, self._asked)):
            return
        if self._asked:
            self._latest.run(partial(self._work, document), partial(self._settle, document), self._fail)
        else:
            self._latest.cancel()
            self._settle(document, None)

    def _settle(self, document: Document, value: _T | None, error: str = "") -> None:
        self.document, self.value, self.error = document, value, error
        self.changed.emit()

    def _fail(self, error: BNError) -> None:
        self._settle(self._controller.document, None, str(error))


def watch_problems(controller: Controller, jobs: Jobs) -> Watch[list[Problem]]:
    return Watch(
        controller,
        Latest(jobs),
        lambda document: (document.network,) * bool(len(document.network)),
        lambda document, _: problems(document.network),
    )


def watch_checks(controller: Controller, jobs: Jobs, engines: Engines) -> "Watch[list[list[Verdict]]]":
    def inputs(document: Document) -> tuple[object, ...]:
        return (document.network, document.cases) * any(case.expectations for case in document.cases)

    def check(document: Document, progress: Progress) -> "list[list[Verdict]]":
        from bnengine.analysis.checks import check_cases  # loads numba

        return check_cases(engines.of(document.network), document.cases, progress)

    return Watch(controller, Latest(jobs), inputs, check)


class Intervals(Watch[Any]):
    """Credible intervals on the belief bars, for as long as they are asked for."""

    value: "CredibleIntervals | None"

    def __init__(self, controller: Controller, jobs: Jobs, engines: Engines, beliefs: Beliefs) -> None:
        super().__init__(
            controller,
            Latest(jobs, announce=True),
            lambda document: (document.network, document.findings) * self.is_on,
            lambda document, progress: bn.credible_intervals(
                engines.of(document.network), document.evidence, progress=progress
            ),
        )
        self.is_on = False
        self.changed.connect(lambda: beliefs.show_intervals(self.value))
        controller.document_opened.connect(lambda: self.switch(False))

    def switch(self, on: bool) -> None:
        self.is_on = on
        self.follow()
        self.changed.emit()
