"""P(evidence) and the time taken, or why there are no beliefs."""

from PySide6.QtWidgets import QFrame

from bnengine.inference.result import IMPOSSIBLE
from bnstudio.control.workspace import Workspace
from bnstudio.project import numbers
from bnstudio.project.problems import unfinished_notice
from bnstudio.ui.panels.evidence_menu import retract
from bnstudio.ui.widgets import button, column, configured, label, set_role, show_text


class Verdict(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        configured(self, accessibleName="Result of the evidence")
        self._controller, self._beliefs = workspace.controller, workspace.beliefs
        self.headline, self.detail = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self._caveat = label(role="caution", wrap=True)
        self.take_back = button("Take back the last finding", self._take_back)
        self.setLayout(column(self.headline, self.detail, self._caveat, self.take_back, margin=10, spacing=3))
        self._beliefs.changed.connect(self._refresh)
        self._refresh()

    def _take_back(self) -> None:
        retract(self._controller, list(self._controller.document.findings)[-1:])

    def _refresh(self) -> None:
        answer, document = self._beliefs.answer, self._controller.document
        posteriors = answer.posteriors if answer and not self._beliefs.overdue else None
        impossible = posteriors is not None and posteriors.impossible
        if answer is None or self._beliefs.overdue:
            texts = (
                "Computing the beliefs…",
                "The very first start takes a few seconds." if answer is None else "",
            )
        elif posteriors is None:
            texts = "No beliefs", answer.problem
        elif impossible:
            texts = "Impossible evidence", IMPOSSIBLE
        else:
            headline = (
                f"P(evidence) = {numbers.from_log(posteriors.log_evidence)}"
                if document.findings
                else "No evidence yet"
            )
            texts = headline, f"Exact beliefs in {numbers.duration(answer.seconds)}"
        set_role(self, "alert" if impossible or (answer and answer.problem) else "card")
        self.headline.setText(texts[0])
        show_text(self.detail, texts[1])
        show_text(self._caveat, unfinished_notice(document.network))
        self.take_back.setVisible(impossible)
