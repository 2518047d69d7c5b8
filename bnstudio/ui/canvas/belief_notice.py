"""Says, over the canvas, why its bars are empty or approximate."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bnengine.errors import quoted
from bnengine.inference.methods import DEFAULT_METHOD, obstacle_to_beliefs
from bnengine.inference.result import impossible_evidence
from bnstudio.control.workspace import Workspace
from bnstudio.project.problems import cautions
from bnstudio.ui.messages import Floating
from bnstudio.ui.panels.evidence_menu import retract
from bnstudio.ui.widgets import menu_text

_MOST_SAMPLES = 100_000_000
_PLENTY = 2000  # continuous beliefs are usually sampled, which the cards say; only too few samples are news


class BeliefNotice(Floating):
    """It floats rather than pushing the canvas down, which would move the state that was just clicked."""

    def __init__(self, canvas: QWidget, workspace: Workspace) -> None:
        super().__init__(canvas, at_top=True)
        self._controller, self._beliefs = workspace.controller, workspace.beliefs
        self._beliefs.changed.connect(self._refresh)

    def _refresh(self) -> None:
        beliefs, answer = self._beliefs, self._beliefs.answer
        remedy: Callable[[], object] = partial(beliefs.use, DEFAULT_METHOD)
        if answer is None or beliefs.stale:
            self.hide()
        elif conflict := beliefs.conflict:
            labels = [self._controller.document.network.by_id[node].label for node in conflict]
            undoing = menu_text(f"Take back {quoted(labels[-1])}")
            self.say(
                str(impossible_evidence(labels)),
                "error",
                undoing,
                partial(retract, self._controller, conflict[-1:]),
            )
        elif obstacle := obstacle_to_beliefs(answer.request.document.network):
            self.say(obstacle, "note", "", self.hide)
        elif (
            answer.posteriors is None
            and (last := list(answer.request.document.findings)[-1:])
            and answer.request.document.network.is_continuous
        ):
            self.say(
                answer.problem,
                "error",
                "Take the last finding back",
                partial(retract, self._controller, last),
            )
        elif answer.posteriors is None:
            self.say(
                answer.problem,
                "error",
                "" if beliefs.method == DEFAULT_METHOD else "Use the junction tree",
                remedy,
            )
        elif doubts := cautions(
            answer.request.document, beliefs.densities.extrapolated if beliefs.densities else ()
        ):
            few = answer.posteriors.approximation
            doubts += [few.sentence] if few and few.effective_samples <= _PLENTY else []
            self.say(" ".join(doubts), "note", "", self.hide)
        elif (sampled := answer.posteriors.approximation) and not (
            beliefs.densities and sampled.effective_samples > _PLENTY
        ):
            more = "More samples" if beliefs.samples < _MOST_SAMPLES else ""
            self.say(
                sampled.sentence, "note", more, partial(beliefs.use, beliefs.method, 10 * beliefs.samples)
            )
        else:
            self.hide()
