"""The wizard that learns again from resampled rows, to see which arcs hold."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

import bnengine as bn
from bnengine.data.matching import matched_columns
from bnengine.data.spelling import natural_order
from bnengine.errors import counted
from bnengine.limits import MAX_REPEATS
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.project.drawing.arcs import legend
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.learning import columns_for, learned_document, method_for, with_confidence
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, button, column, frame, label, panel, row
from bnstudio.ui.wizards import fields
from bnstudio.ui.wizards.wizard import RESULT, Adopt, Wizard

if TYPE_CHECKING:
    from bnengine.learning.resampling import Confidence

_Outcome = tuple["Confidence", Document, Picture]
_ABOUT = (
    "Draws the rows again at random, with repeats, and learns a graph from each such resample. "
    "An edge that is found nearly every time does not hang on a few rows."
)
_MOST_PAIRS = 2000


class ConfidenceWizard(Wizard):
    HEADINGS = (
        "Which data should be resampled?",
        "How sure is each arc?",
        "Resampling…",
        "How often each edge was found",
    )
    VERBS = ("Resample", "Stop and keep", "Show on the arcs")

    def __init__(self, owner: QWidget, workspace: Workspace, chooser: FileChooser, adopt: Adopt) -> None:
        super().__init__(
            owner, "Confidence in the arcs", workspace, chooser, workspace.controller.document.network
        )
        self._method = self.document.method
        self._adopt, self.prior_network = adopt, fields.NetworkChoice("Prior network", workspace, chooser)
        self.resamples, self.seed = (
            fields.whole("Resamples", 100, 1, MAX_REPEATS),
            fields.seed_field(self._method.seed),
        )
        how = label(
            " ".join([f"Each graph is learned by {self._method.phrase}.", *self._method.knowledge]), wrap=True
        )
        settings = fields.card(
            "The bootstrap",
            label(_ABOUT, "muted", wrap=True),
            how,
            fields.form(self.resamples, self.seed, *[self.prior_network] * self._method.needs_prior_network),
        )
        self._summary, self._preview = label(role="strong"), PictureView("Confidence in the arcs")
        self._kept = label()
        self._legend = label(role="muted", wrap=True)
        self.pairs = fields.listing_view("Edges", ["Edge, the most doubtful first", "Found", "With a head"])
        self.pairs.setFixedWidth(440)
        self.threshold = fields.whole("Threshold", 50, 1, 100, suffix="%")
        self.threshold.valueChanged.connect(self._count_kept)
        framed = frame("card", column(self._preview, margin=4))
        averaging = row(
            STRETCH,
            self._kept,
            self.threshold,
            button("Open the averaged network", self._average),
            spacing=10,
        )
        body = row(framed, self.pairs, spacing=12, grow=framed)
        self.build(
            panel(column(settings, STRETCH)),
            panel(column(self._summary, body, self._legend, averaging, spacing=8, grow=body)),
        )

    def work(self) -> Callable[[Progress], _Outcome]:
        document, resamples, method = (
            self.document,
            self.resamples.value(),
            replace(method_for(self.document, self.table), seed=self.seed.value()),
        )
        table, prior_network = columns_for(document.network, self.table), self.prior_network.network

        def resample(progress: Progress) -> _Outcome:
            confidence = bn.bootstrap(
                table, method, resamples, prior_network=prior_network, progress=progress
            )
            marked = with_confidence(document, confidence)
            return confidence, marked, picture(marked, None, theme.colours, True)

        return resample

    def show_outcome(self, outcome: _Outcome) -> None:
        self._confidence, self._marked, drawing = outcome
        shares = [
            remark.confidence for remark in self._marked.remarks.values() if remark.confidence is not None
        ]
        sure = sum(share >= 0.5 for share in shares)
        self._summary.setText(
            f"{sure} of {counted(len(shares), 'arc')} held in at least half of "
            f"{counted(self._confidence.resamples, 'resample')}"
        )
        self._count_kept()
        self._legend.setText(legend(self._marked.remarks.values()))
        self._preview.show_picture(drawing)
        pairs = sorted(
            self._confidence.pairs(), key=lambda pair: (round(abs(pair[2] - 0.5), 6), natural_order(pair[0]))
        )[:_MOST_PAIRS]
        network = self._marked.network
        columns = matched_columns(network, self._confidence.study.names)
        joined = {frozenset(map(columns.get, arc)) for arc in network.arcs}
        fields.fill(
            self.pairs,
            (
                [
                    f"{a} {'→' if arrows > edges / 2 else '–'} {b}{'' if {a, b} in joined else ' (not drawn)'}",
                    f"{edges:.0%}",
                    f"{arrows:.0%}",
                ]
                for a, b, edges, arrows in pairs
            ),
            numbers=True,
        )

    def _count_kept(self) -> None:
        kept = int(self._confidence.kept(self.threshold.value() / 100).sum()) // 2
        self._kept.setText(f"A new network can have the {counted(kept, 'edge')} found in at least")

    def keep(self) -> None:
        self.workspace.controller.apply("Show confidence", lambda _: self._marked)
        self.accept()

    def _average(self) -> None:
        confidence, threshold, table = self._confidence, self.threshold.value() / 100, self.table

        def average(progress: Progress) -> Document:
            document = learned_document(confidence.averaged(threshold, progress), table, progress)
            return with_confidence(document, confidence)

        self.run(average, self._offer)

    def _offer(self, averaged: Document) -> None:
        self.turn_to(RESULT)
        self._adopt(averaged, self.accept)
