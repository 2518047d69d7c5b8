"""Two graphs in one picture, with their differences listed."""

from collections.abc import Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from bnengine.errors import BNError
from bnengine.graph.comparison import Comparison, compare, essential_edges
from bnengine.graph.marks import Edge
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.jobs import Jobs
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.learning import remarks_of
from bnstudio.ui.dialogs import Dialog, FileChooser, default_button
from bnstudio.ui.picture_view import PictureView
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import STRETCH, column, frame, label, row, tooltip
from bnstudio.ui.wizards import fields

_EXPLANATION = (
    "Grey edges are in both. A direction counts only where data could tell; a hollow head marks the others."
)


def ask_to_compare(owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
    def use(other: Document) -> None:
        document = workspace.controller.document
        if document.network.by_name.keys().isdisjoint(other.network.by_name):
            workspace.controller.report(BNError("The two networks have no node's name in common."))
        else:
            titles = "this network", other.network.name
            show_comparison(
                owner, workspace.jobs, document, essential_edges(document.network), other.network, titles
            )

    fields.choose_network(owner, workspace, chooser, "Compare with another network", use)


def _spelled(edge: Edge) -> str:
    sign = {"->": "→", "<-": "←", "<->": "↔", "--": "–"}.get(edge.sign, edge.sign)
    return f"{edge.first} {sign} {edge.second}"


def _kinds(comparison: Comparison, titles: tuple[str, str]) -> list[tuple[str, Sequence[Edge], str]]:
    return [
        (f"Only in {titles[0]}", comparison.only_first, theme.colours.accent),
        (f"Only in {titles[1]}", comparison.only_second, theme.colours.danger),
        ("Directed differently", [edge for edge, _ in comparison.turned], theme.colours.evidence),
    ]


def show_comparison(
    owner: QWidget,
    jobs: Jobs,
    document: Document,
    ours: Sequence[Edge],
    theirs: Sequence[Edge] | Network,
    titles: tuple[str, str],
) -> None:
    """Both are drawn on the document's cards."""

    def work(progress: Progress) -> tuple[Comparison, Picture]:
        progress.report("Comparing the graphs")
        comparison = compare(ours, theirs)
        groups = [("", comparison.same, theme.colours.outline), *_kinds(comparison, titles)]
        arcs = {
            arc: (remark, colour)
            for _, edges, colour in groups
            for arc, remark in remarks_of(edges, document.network).items()
        }
        return comparison, picture(document, None, theme.colours, True, arcs)

    jobs.run(
        work, lambda outcome: ComparisonDialog(owner, *outcome, titles).open() if isValid(owner) else None
    )


class ComparisonDialog(Dialog):
    def __init__(
        self, owner: QWidget, comparison: Comparison, drawing: Picture, titles: tuple[str, str]
    ) -> None:
        super().__init__(owner, "Two graphs compared")
        self.comparison, view = comparison, PictureView("Both graphs")
        view.show_picture(drawing)
        self.differences = fields.listing_view("Differences", ["Differences"])
        self.differences.setFixedWidth(360)
        others = {
            edge: f", against {_spelled(other if other.first == edge.first else other.turned())}"
            for edge, other in comparison.turned
        }
        rows = [
            line
            for title, edges, colour in _kinds(comparison, titles)
            for line in (
                (f"{title}: {len(edges)}", colour),
                *((f"    {_spelled(edge)}{others.get(edge, '')}", "") for edge in edges),
            )
        ]
        for item, (_, colour) in zip(
            fields.fill(self.differences, ([text] for text, _ in rows)), rows, strict=True
        ):
            item.setToolTip(0, tooltip(item.text(0).strip()))
            if colour:
                font = item.font(0)
                font.setBold(True)
                item.setFont(0, font)
                item.setForeground(0, QColor(colour))
        framed = frame("card", column(view, margin=4))
        body = row(framed, self.differences, spacing=12, grow=framed)
        footer = row(label(_EXPLANATION, "muted"), STRETCH, default_button("Close", self.accept))
        self.setLayout(
            column(label(comparison.sentence, "heading"), body, footer, margin=18, spacing=12, grow=body)
        )
        self.fill_screen(1080, 660)
