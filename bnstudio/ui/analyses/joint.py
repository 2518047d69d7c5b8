"""The joint posterior of chosen nodes."""

from collections.abc import Callable

import numpy as np

from bnengine.inference.result import Joint
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import numbers
from bnstudio.project.document import Document
from bnstudio.project.listing import Listing
from bnstudio.project.rankings import Ranked, Row
from bnstudio.ui.analyses.choices import SetChoice
from bnstudio.ui.analyses.live import LiveAnalysis
from bnstudio.ui.analyses.ranking import Ranking
from bnstudio.ui.widgets import column, configured

_MOST_ROWS = 1000


def _likeliest_first(document: Document, joint: Joint) -> list[Row]:
    values = joint.probabilities.ravel()
    errors = joint.approximation.errors.ravel() if joint.approximation else np.zeros(len(values))
    places = np.argsort(-values, kind="stable")[:_MOST_ROWS]
    columns = [
        [document.network[name].state_labels[k] for k in states]
        for name, states in zip(joint.names, np.unravel_index(places, joint.probabilities.shape), strict=True)
    ]
    return [
        Row(
            "\t".join(states),
            numbers.estimate(values[place], errors[place]),
            float(values[place]),
            exact=(values[place],),
        )
        for place, *states in zip(places.tolist(), *columns, strict=True)
    ]


class JointPanel(LiveAnalysis):
    WIDTH = 300
    WHEN_IDLE = "Choose two or more nodes. Or select them on the canvas, and open this question again."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Together")
        self.choice = SetChoice(
            self.controller,
            "Over",
        )
        self.choice.changed.connect(self.recompute)
        self.ranking, self._heading = Ranking("Combinations of states"), Ranking("Nodes")
        configured(self._heading, enabled=False, maximumHeight=26, minimumHeight=26).setStyleSheet(
            "border: 0; background: transparent"
        )
        self.assemble(
            "How likely is each combination?",
            "Joint posterior",
            self.choice,
            column(self._heading, self.ranking, spacing=3, grow=self.ranking),
        )

    def task(self, document: Document) -> Callable[[Progress], tuple[Joint, list[Row]]] | None:
        names = [node.name for node in self.choice.nodes]

        def work(progress: Progress) -> tuple[Joint, list[Row]]:
            joint = self.engines.of(document.network).joint(names, document.evidence, progress)
            return joint, _likeliest_first(document, joint)

        return work if names else None

    def present(self, document: Document, answer: tuple[Joint, list[Row]]) -> str:
        joint, rows = answer
        headings = [*(document.network[name].label for name in joint.names), "Probability"]
        self._heading.show_ranked(Ranked(headings, [Row("\t".join(headings[:-1]), "")]))

        def whole() -> Listing:
            codes = np.unravel_index(np.arange(joint.probabilities.size), joint.probabilities.shape)
            states = (
                (document.network[name].state_labels, own)
                for name, own in zip(joint.names, codes, strict=True)
            )
            return Listing(headings, [*states, joint.probabilities.ravel()])

        self.ranking.show_ranked(
            Ranked(headings, rows, whole=whole if len(rows) < joint.probabilities.size else None)
        )
        cut = f"The {len(rows):,} likeliest of {joint.probabilities.size:,}. " * (
            len(rows) < joint.probabilities.size
        )
        return cut + (joint.approximation.sentence if joint.approximation else "")
