"""P(evidence), the method and the time taken."""

from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from bnengine.errors import counted
from bnengine.inference.methods import METHODS, SAMPLING, obstacle_to_beliefs
from bnstudio.control.workspace import Workspace
from bnstudio.project import numbers
from bnstudio.project.problems import unfinished_notice
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import ElidedLabel, column, configured, label, row, set_role, show_text, tooltip


class Verdict(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Result of the evidence")
        self._controller, self._beliefs = workspace.controller, workspace.beliefs
        self.headline, self.logarithm, self.detail = (
            ElidedLabel("strong"),
            ElidedLabel("muted"),
            ElidedLabel("muted"),
        )
        self._caveat = label(role="caution", wrap=True)
        self.methods = QMenu(self)
        chooser = configured(
            QToolButton(),
            toolTip="Choose the method",
            accessibleName="Choose the method",
            styleSheet="padding: 0",
        )
        chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        chooser.setMenu(self.methods)
        theme.set_icon(chooser, "tune-variant")
        self.setLayout(
            column(
                self.headline,
                self.logarithm,
                row(self.detail, chooser, spacing=2, grow=self.detail),
                self._caveat,
                margin=9,
                spacing=1,
            )
        )
        self._beliefs.changed.connect(self._refresh)
        self._refresh()

    def _texts(self) -> tuple[str, str, str]:
        answer, is_continuous = self._beliefs.answer, self._controller.document.network.is_continuous
        method = "Copulas" if is_continuous else METHODS[self._beliefs.method]
        if answer is None or self._beliefs.stale:
            return "Computing the beliefs…", "" if answer else "A first launch takes a few seconds.", method
        posteriors = answer.posteriors
        if posteriors is None:
            return "No beliefs", "", method
        document = answer.request.document
        method = METHODS[SAMPLING] if posteriors.approximate else "Closed form" if is_continuous else method
        timing = f"{method}, {numbers.duration(answer.seconds)}"
        if posteriors.impossible:
            return (
                "Impossible evidence",
                f"Take back one of {counted(len(posteriors.conflict), 'red finding')}.",
                timing,
            )
        if not (document.findings or document.timeline):
            return (
                "No evidence yet",
                f"The beliefs are {'approximate' if posteriors.approximate else 'exact'} priors.",
                timing,
            )
        sampled, is_density = posteriors.approximation, bool(answer.found and answer.found.is_density)
        logarithm = (
            f"≈ {posteriors.log_evidence:.4g} ± {sampled.log_evidence_error:.2g}"
            if sampled and sampled.log_evidence_error > 1e-7
            else f"= {posteriors.log_evidence:.6g}"
        )
        return (
            numbers.evidence_probability(posteriors.log_evidence, bool(sampled), is_density),
            f"ln {'density' if is_density else 'P(evidence)'} {logarithm}",
            timing,
        )

    def _refresh(self) -> None:
        for widget, text in zip((self.headline, self.logarithm, self.detail), self._texts(), strict=True):
            widget.setText(text)
        failed = self._beliefs.answer is not None and (
            self._beliefs.posteriors is None or self._beliefs.posteriors.impossible
        )
        set_role(
            self, "alert" if failed and not obstacle_to_beliefs(self._controller.document.network) else "card"
        )
        notice = unfinished_notice(self._controller.document.network)
        show_text(self._caveat, notice and "Some nodes are unfinished, so the beliefs are provisional.")
        self._caveat.setToolTip(tooltip(notice))
