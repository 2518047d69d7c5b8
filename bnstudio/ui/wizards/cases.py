"""Asks how to simulate cases, or which file of cases to score."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from bnengine.data.dialect import EXTENSIONS
from bnengine.data.spelling import natural_order
from bnengine.errors import counted
from bnengine.files import stem
from bnengine.limits import check_data_size
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.ui.dialogs import Form
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.widgets import column, configured, label

_OUTPUTS = (".csv", ".tsv")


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
        QCheckBox(f"Given the evidence ({counted(len(current.findings), 'finding')})"),
        checked=bool(current.findings),
        enabled=bool(current.findings),
    )
    form = QFormLayout()
    for field in (rows, gaps, seed):
        form.addRow(field.accessibleName(), field)

    def start() -> None:
        check_data_size(rows.value(), len(current.network))
        settings, conditioned = (rows.value(), gaps.value() / 100, seed.value()), given.isChecked()

        def write(document: Document, path: Path, progress: Progress) -> list[str]:
            from bnstudio.project.cases import write_simulated  # loads pyarrow

            return write_simulated(
                document if conditioned else replace(document, findings={}), *settings, path, progress
            )

        exporting.ask("Simulated cases", _OUTPUTS, write, f"{workspace.file.name} cases")

    intro = label("Draws random cases from the network into a table, one row each.", "muted", wrap=True)
    Form(owner, "Simulate cases", column(intro, form, given, spacing=12), start, "Save as…").open()
    rows.selectAll()


def ask_to_predict(owner: QWidget, workspace: Workspace, exporting: Exporting) -> None:
    controller = workspace.controller
    nodes = sorted(controller.document.network, key=lambda node: natural_order(node.label))
    targets = configured(QComboBox(), accessibleName="Node to predict", maxVisibleItems=20)
    targets.addItems([node.label for node in nodes])
    targets.setCurrentIndex(nodes.index(controller.selected_node) if controller.selected_node else 0)
    form = QFormLayout()
    form.addRow("Node to predict", targets)

    def start() -> None:
        target = nodes[targets.currentIndex()].name

        def score(source: Path) -> None:
            def write(document: Document, path: Path, progress: Progress) -> list[str]:
                from bnstudio.project.cases import write_predictions  # loads pyarrow

                return write_predictions(document.network, source, target, path, progress)

            exporting.ask("Scored cases", _OUTPUTS, write, f"{stem(source)} scored")

        exporting.chooser.to_open("Choose the cases to score", {"Tables": EXTENSIONS}, score)

    intro = label(
        "Takes a table whose columns are named after nodes, and writes a copy with this node's probabilities "
        "in every row. Each row is its own evidence; the findings on the canvas are not used.",
        "muted",
        wrap=True,
    )
    Form(owner, "Score a file of cases", column(intro, form, spacing=12), start, "Choose the file…").open()
