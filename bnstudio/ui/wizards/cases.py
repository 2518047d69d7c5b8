"""Asks how to simulate cases, or which file of cases to score or attach."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from bnengine.data.choices import WRITTEN_EXTENSIONS
from bnengine.data.spelling import natural_order
from bnengine.errors import counted
from bnengine.files import stem
from bnengine.limits import check_data_size
from bnengine.progress import Progress
from bnstudio.control.controller import Notice
from bnstudio.control.workspace import Workspace
from bnstudio.project import edits
from bnstudio.project.document import Document
from bnstudio.project.findings import clear
from bnstudio.ui.dialogs import FileChooser, Form
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.importing.matching_dialog import MatchingDialog
from bnstudio.ui.widgets import column, combo, configured, label
from bnstudio.ui.wizards.fields import rule_choice

if TYPE_CHECKING:
    from bnengine.data.reading import Reading


def ask_to_simulate(owner: QWidget, workspace: Workspace, exporting: Exporting) -> None:
    current = workspace.controller.document
    rows = configured(
        QSpinBox(), minimum=1, maximum=10**9, value=5000, showGroupSeparator=True, accessibleName="Cases"
    )
    gaps = configured(QSpinBox(), maximum=99, suffix="%", accessibleName="Cells left empty")
    seed = configured(
        QSpinBox(), maximum=10**9, accessibleName="Seed", toolTip="The same seed gives the same cases"
    )
    given = configured(
        QCheckBox(f"Given the evidence ({counted(len(current.evidence), 'finding')})"),
        enabled=bool(current.evidence),
    )
    form = QFormLayout()
    for field in (rows, gaps, seed):
        form.addRow(field.accessibleName(), field)

    def start() -> None:
        check_data_size(rows.value(), len(current.network))
        settings, conditioned = (rows.value(), gaps.value() / 100, seed.value()), given.isChecked()

        def write(document: Document, path: Path, progress: Progress) -> list[str]:
            from bnstudio.project.cases import write_simulated  # loads pyarrow

            return write_simulated(document if conditioned else clear(document), *settings, path, progress)

        exporting.ask({"Simulated cases": WRITTEN_EXTENSIONS}, write, f"{workspace.file.name} cases")

    intro = label("Draws random cases from the network into a table, one row each.", "muted", wrap=True)
    Form(owner, "Simulate cases", column(intro, form, given, spacing=12), start, "Save as…").open()
    rows.selectAll()


def ask_to_predict(owner: QWidget, workspace: Workspace, exporting: Exporting) -> None:
    controller = workspace.controller
    nodes = sorted(controller.document.network, key=lambda node: natural_order(node.label))
    targets = combo("Node to predict", {node.name: node.label for node in nodes})
    targets.setCurrentIndex(nodes.index(controller.selected_node) if controller.selected_node else 0)

    rules = rule_choice()

    def score(reading: "Reading") -> None:
        target, rule = targets.currentData(), rules.currentData()

        def write(document: Document, path: Path, progress: Progress) -> list[str]:
            from bnstudio.project.cases import write_predictions  # loads pyarrow

            return write_predictions(document.network, reading, target, rule, path, progress)

        exporting.ask({"Scored cases": WRITTEN_EXTENSIONS}, write, f"{stem(reading.sheet.path)} scored")

    purpose = (
        "Writes a copy of a table with one node's probabilities in every row. "
        "Each row is its own evidence; the findings on the canvas are not used."
    )
    settings = label("Node to predict", "muted"), targets, rules
    MatchingDialog(
        owner, workspace, exporting.chooser, "Score a file of cases", purpose, "Save as…", score, *settings
    )


def ask_to_attach(owner: QWidget, workspace: Workspace, chooser: FileChooser) -> None:
    def attach(reading: "Reading") -> None:
        workspace.controller.apply("Attach data", partial(edits.attach_data, data=reading.table))
        workspace.controller.noticed.emit(
            Notice(f"Attached {counted(len(reading.table), 'row')} to the project.", "done")
        )

    purpose = "Keeps a table of cases in the project, with its columns and values matched to the nodes."
    MatchingDialog(owner, workspace, chooser, "Attach data", purpose, "Attach", attach)
