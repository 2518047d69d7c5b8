"""The commands of the diagnosis workbench, and the panels that they open."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from bnengine.errors import BNError
from bnengine.model.meanings import fault_states
from bnengine.model.node import Role
from bnengine.model.table import ProbabilityTable
from bnstudio.control.workspace import Workspace
from bnstudio.project import roles
from bnstudio.project.numbers import parse_amount
from bnstudio.ui.analyses.choices import aim_at
from bnstudio.ui.analyses.diagnosis import DiagnosisPanel
from bnstudio.ui.analyses.information import InformationPanel
from bnstudio.ui.analyses.reasons import ReasonsPanel
from bnstudio.ui.analyses.repairs import RepairsPanel
from bnstudio.ui.analyses.roles_grid import ask_roles
from bnstudio.ui.analyses.sensitivity import SensitivityPanel
from bnstudio.ui.canvas.keys import show_strengths
from bnstudio.ui.cases.forms import ask_to_save
from bnstudio.ui.cases.panel import CasesPanel
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.dialogs import Form
from bnstudio.ui.docks import Area, Docks
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.panels.problems import Health, ProblemsPanel
from bnstudio.ui.widgets import column, configured, label, row


class Workbench:
    def __init__(self, owner: QWidget, workspace: Workspace, docks: Docks, exporting: Exporting) -> None:
        self._owner, self._workspace, self._docks, self._controller = (
            owner,
            workspace,
            docks,
            workspace.controller,
        )
        self.cases, self.problems = CasesPanel(workspace, exporting), ProblemsPanel(workspace)
        self.diagnosis, self.repairs = DiagnosisPanel(workspace), RepairsPanel(workspace)
        self.reasons, self.information = ReasonsPanel(workspace), InformationPanel(workspace)
        self.sensitivity = SensitivityPanel(workspace)
        docks.add("Cases", self.cases, Area.LeftDockWidgetArea, 244)
        docks.add("Problems", self.problems, Area.RightDockWidgetArea, 300, shown=False)
        for analysis in (self.diagnosis, self.repairs, self.reasons, self.information, self.sensitivity):
            docks.add(analysis.windowTitle(), analysis, Area.RightDockWidgetArea, analysis.WIDTH, shown=False)
        self.health = Health(workspace, partial(self._show, self.problems), self._show_checks)
        self.diagnosis.why_asked.connect(partial(self._show, self.reasons))
        self.cases.numbers_asked.connect(partial(self._show, self.sensitivity))

    def _show(self, panel: QWidget) -> None:
        self._docks.focus(panel.windowTitle(), panel)

    def _show_for_selection(self, panel: QWidget) -> None:
        """A click on a state also selects its node, but what has been observed is no question."""
        controller, beliefs = self._controller, self._workspace.beliefs
        node, document = controller.selected_node, controller.document
        if node and node.id not in document.findings:
            aim_at(controller, node)
        elif controller.target is None and beliefs.posteriors:
            faults = [
                (node, state)
                for node in document.network
                for state in fault_states(node)
                if beliefs.reading(node).beliefs
            ]
            if faults:
                controller.aim(*max(faults, key=lambda fault: beliefs.reading(fault[0]).beliefs[fault[1]]))
        self._show(panel)

    def _show_checks(self) -> None:
        self._show(self.cases)
        self.cases.show_failure()

    def _save_case(self) -> None:
        self._show(self.cases)
        ask_to_save(self._owner, self._controller)

    def _import_cases(self) -> None:
        self._show(self.cases)
        self.cases.import_file()

    def _toggle_intervals(self) -> None:
        intervals, network = self._workspace.intervals, self._controller.document.network
        counted = (
            isinstance(node.definition, ProbabilityTable) and node.definition.experience is not None
            for node in network
        )
        if intervals.is_on or any(counted) or any(node.confidence for node in network):
            intervals.switch(not intervals.is_on)
            return
        cases = configured(QLineEdit("20"), accessibleName="Cases", maximumWidth=90)
        cases.selectAll()

        def keep() -> None:
            if not (worth := parse_amount(cases.text())):
                raise BNError("Give a number of cases above zero.")
            self._controller.apply(
                "State a confidence", partial(roles.set_confidence, nodes=network.by_id, cases=worth)
            )
            intervals.switch(True)

        question = "No table comes from counted cases. How sure are you of the numbers?"
        answer = row(label("As sure as if each distribution came from"), cases, label("cases"))
        later = label("The inspector can set this for each node.", "muted")
        Form(
            self._owner, "Credible intervals", column(label(question, wrap=True), answer, later), keep
        ).open()

    def _role_command(self, role: Role) -> Command:
        controller = self._controller

        def has_role() -> bool:
            nodes = controller.document.network.by_id
            return {nodes[node].diagnosis.role for node in controller.selection.nodes} == {role}

        return Command(
            f"role.{role.name.lower()}",
            {Role.FAULT: "Mark as a fault", Role.OBSERVATION: "Mark as an observation"}.get(
                role, "Mark as neither"
            ),
            lambda: controller.apply(
                "Change roles", partial(roles.set_role, nodes=controller.selection.nodes, role=role)
            ),
            enabled=lambda: controller.selection.nodes,
            checked=has_role,
            needs=Needs.STATES,
        )

    def commands(self) -> list[Command]:
        controller, workspace, aimed = self._controller, self._workspace, self._show_for_selection
        command = partial(Command, needs=Needs.STATES)
        return [
            command(
                "diagnose",
                "What is wrong, and what should I test next? (diagnosis)",
                partial(self._show, self.diagnosis),
                "stethoscope",
                ("Ctrl+G",),
            ),
            command(
                "repairs",
                "What should I repair first? (troubleshooting)",
                partial(self._show, self.repairs),
                "wrench-outline",
            ),
            command(
                "roles",
                "Roles and costs…",
                partial(ask_roles, self._owner, controller),
                "tag-multiple-outline",
            ),
            *map(self._role_command, roles.ROLE_NAMES),
            command(
                "ask.why",
                "Why? (weight of evidence)",
                partial(aimed, self.reasons),
                "help-circle-outline",
                ("Ctrl+Shift+Y",),
            ),
            command(
                "ask.observe",
                "What should I observe? (mutual information)",
                partial(aimed, self.information),
                "eye-outline",
            ),
            command(
                "ask.numbers",
                "Which numbers matter? (tornado)",
                partial(aimed, self.sensitivity),
                "tune-variant",
            ),
            command(
                "strengths",
                "Strength of influence on the arcs",
                lambda: show_strengths(workspace, not controller.document.shows_strengths),
                checked=lambda: controller.document.shows_strengths,
            ),
            command(
                "intervals",
                "Credible intervals on the bars",
                self._toggle_intervals,
                checked=lambda: workspace.intervals.is_on,
            ),
            command(
                "problems",
                "What is left to put right? (problems)",
                partial(self._show, self.problems),
                "alert-circle-outline",
                needs=Needs.NODES,
            ),
            command(
                "cases.save",
                "Save the findings as a case…",
                self._save_case,
                "bookmark-plus-outline",
                ("Ctrl+Shift+B",),
                needs=Needs.NODES,
            ),
            Command(
                "cases.compare",
                "Compare cases side by side",
                self.cases.compare,
                needs=Needs.STATES,
                enabled=lambda: controller.document.cases,
            ),
            command("cases.import", "Import cases…", self._import_cases, needs=Needs.NODES),
            Command(
                "cases.export",
                "Export the cases…",
                self.cases.export,
                enabled=lambda: controller.document.cases,
            ),
        ]
