"""The commands that only a continuous network has."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bnengine.errors import counted
from bnengine.limits import MAX_BINS
from bnengine.model.continuous import COPULAS, Bernstein
from bnengine.progress import Progress
from bnstudio.control.controller import Notice, noted
from bnstudio.control.workspace import Workspace
from bnstudio.project import continuous
from bnstudio.project.document import Document
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.dialogs import FileChooser, Form
from bnstudio.ui.importing.matching_dialog import MatchingDialog
from bnstudio.ui.widgets import column, combo, label
from bnstudio.ui.wizards import fields

_ABOUT_INTERVALS = (
    "Cuts each node into about equally likely intervals, and makes its table from its copula. "
    "Diagnosis, sensitivity and the other analyses then apply. The continuous project's file is left as it is."
)
_ABOUT_CLIQUES = (
    "Joins the nodes into cliques, and fits one copula to each. Every node then keeps its marginal exactly, "
    "at the price of more arcs, whose directions mean nothing. Gaussian copulas lose any curved dependence."
)


def _refit(workspace: Workspace, text: str, work: Callable[[Document, Progress], Document]) -> None:
    def use(after: Document) -> None:
        workspace.controller.apply(text, lambda _: after)
        record = after.history.fits[-1]
        workspace.controller.noticed.emit(
            noted(f"Fitted {counted(len(record.nodes), 'node')}.", list(record.notes))
        )

    workspace.derive(work, use)


def ask_to_fit(owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
    purpose = "Fits every marginal and copula again, keeping their kinds, and attaches the data."
    MatchingDialog(
        owner,
        workspace,
        chooser,
        "Fit the network to data",
        purpose,
        "Fit",
        lambda reading: _refit(
            workspace,
            "Fit to data",
            lambda document, progress: continuous.fitted_to(document, reading.table, progress),
        ),
    )


def _ask_to_convert(owner: QWidget, workspace: Workspace) -> None:
    bins = fields.whole("Intervals for each node", 1, 1, MAX_BINS, specialValueText="five, or as many as fit")

    def use(converted: Document) -> None:
        workspace.controller.replace("Convert to discrete", converted, workspace.file.parting())
        workspace.controller.noticed.emit(
            Notice("The network is now discrete. Undo brings the continuous one back.", "done")
        )

    def start() -> None:
        count = bins.value() if bins.value() > 1 else None
        workspace.derive(lambda document, progress: continuous.discretised(document, count, progress), use)

    body = column(label(_ABOUT_INTERVALS, "muted", wrap=True), fields.form(bins), spacing=12)
    Form(owner, "Convert to a discrete network", body, start, "Convert").open()


def _ask_for_cliques(owner: QWidget, workspace: Workspace) -> None:
    kind = combo("Copula of each clique", {key: COPULAS[key] for key in ("gaussian", "bernstein")})
    network = workspace.controller.document.network
    kind.setCurrentIndex(any(isinstance(node.continuous.copula, Bernstein) for node in network))

    def start() -> None:
        copula = kind.currentData()
        _refit(
            workspace,
            "Rebuild on the junction tree",
            lambda document, progress: continuous.on_junction_tree(document, copula, progress),
        )

    body = column(label(_ABOUT_CLIQUES, "muted", wrap=True), fields.form(kind), spacing=12)
    Form(owner, "Copula junction tree", body, start, "Rebuild").open()


def continuous_commands(owner: QWidget, workspace: Workspace, canvas: Canvas) -> list[Command]:
    command, controller = partial(Command, needs=Needs.NUMBERS), workspace.controller
    return [
        command(
            "value",
            "Enter a value or range…",
            canvas.type_value,
            "",
            ("=",),
            lambda: controller.selected_node,
            on_canvas=True,
        ),
        command(
            "discretise",
            "Convert to a discrete network…",
            partial(_ask_to_convert, owner, workspace),
            "chart-histogram",
        ),
        command(
            "cliques", "Rebuild on the copula junction tree…", partial(_ask_for_cliques, owner, workspace)
        ),
    ]
