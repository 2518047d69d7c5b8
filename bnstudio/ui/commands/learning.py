"""Commands that bring data to bear on the open network."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bnstudio.control.workspace import Workspace
from bnstudio.project.learning import toggle_remarks
from bnstudio.project.methods import has_methods, methods
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.continuous.commands import ask_to_fit
from bnstudio.ui.dialogs import FileChooser, show_list
from bnstudio.ui.wizards.comparison import ask_to_compare
from bnstudio.ui.wizards.confidence import ConfidenceWizard
from bnstudio.ui.wizards.fit import FitWizard
from bnstudio.ui.wizards.sequences import SequencesWizard
from bnstudio.ui.wizards.validate import ValidationWizard
from bnstudio.ui.wizards.wizard import Adopt


def learning_commands(
    owner: QWidget, workspace: Workspace, chooser: FileChooser, adopt: Adopt
) -> list[Command]:
    controller = workspace.controller

    def fit_tables() -> None:
        if controller.document.network.is_continuous:
            ask_to_fit(owner, workspace, chooser)
        elif controller.document.network.slices:
            SequencesWizard(owner, workspace, chooser, None).open()
        else:
            FitWizard(owner, workspace, chooser).open()

    return [
        Command(
            "fit_tables",
            "Fit the tables to data…",
            fit_tables,
            "table-sync",
            needs=Needs.NODES,
        ),
        Command(
            "sequences",
            "Learn a dynamic network from sequences…",
            lambda: SequencesWizard(owner, workspace, chooser, adopt).open(),
            needs=Needs.NOTHING,
        ),
        Command(
            "confidence",
            "How sure is each arc? (bootstrap)…",
            lambda: ConfidenceWizard(owner, workspace, chooser, adopt).open(),
            "percent-outline",
            needs=Needs.STATES,
        ),
        Command(
            "validate",
            "How well does it predict? (validation)…",
            lambda: ValidationWizard(owner, workspace, chooser).open(),
            "chart-line",
            needs=Needs.STATES,
        ),
        Command(
            "compare",
            "Compare with another network…",
            partial(ask_to_compare, owner, workspace, chooser),
            "compare-horizontal",
            needs=Needs.NODES,
        ),
        Command(
            "remarks",
            "Show marks and confidence on the arcs",
            lambda: controller.apply("Show or hide marks", toggle_remarks),
            enabled=lambda: controller.document.remarks,
            checked=lambda: bool(controller.document.shown_remarks),
        ),
        Command(
            "methods",
            "How was this network learned?",
            lambda: show_list(owner, "How this network was learned", methods(controller.document)),
            enabled=lambda: has_methods(controller.document),
        ),
    ]
