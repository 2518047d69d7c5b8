"""Commands that ask more of the network than its beliefs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bnengine.inference.methods import METHODS, SAMPLING
from bnstudio.control.workspace import Workspace
from bnstudio.ui.analyses.explanations import ExplanationsPanel
from bnstudio.ui.analyses.joint import JointPanel
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.data_grid import show_data
from bnstudio.ui.docks import Docks
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.wizards.cases import ask_to_attach, ask_to_predict, ask_to_simulate


def analysis_commands(
    owner: QWidget,
    workspace: Workspace,
    docks: Docks,
    explanations: ExplanationsPanel,
    joint: JointPanel,
    exporting: Exporting,
) -> list[Command]:
    controller, beliefs = workspace.controller, workspace.beliefs

    def show(analysis: ExplanationsPanel | JointPanel) -> None:
        if len(controller.selection.nodes) > 1:
            analysis.choice.take_selection()
        docks.focus(analysis.windowTitle(), analysis)

    def method_command(method: str) -> Command:
        text = f"Beliefs by {METHODS[method].lower()}{' (approximate)' * (method == SAMPLING)}"
        return Command(
            f"method.{method}",
            text,
            partial(beliefs.use, method),
            checked=lambda: beliefs.method == method,
            needs=Needs.DISCRETE,
        )

    return [
        Command(
            "explain",
            "What is the most likely story? (MPE, MAP)",
            partial(show, explanations),
            "lightbulb-on-outline",
            ("Ctrl+M",),
            needs=Needs.STATES,
        ),
        Command(
            "joint",
            "How likely is each combination? (joint)",
            partial(show, joint),
            "set-center",
            ("Ctrl+J",),
            needs=Needs.STATES,
        ),
        Command(
            "simulate",
            "Simulate cases…",
            partial(ask_to_simulate, owner, workspace, exporting),
            "dice-multiple-outline",
            needs=Needs.NODES,
        ),
        Command(
            "predict",
            "Score a file of cases…",
            partial(ask_to_predict, owner, workspace, exporting),
            "table-check",
            needs=Needs.STATES,
        ),
        Command(
            "attach",
            "Attach data…",
            partial(ask_to_attach, owner, workspace, exporting.chooser),
            "table-plus",
            needs=Needs.NODES,
        ),
        Command(
            "data",
            "View the attached data",
            lambda: show_data(owner, controller.document.data),
            "table",
            (),
            lambda: controller.document.data is not None,
        ),
        *map(method_command, METHODS),
    ]
