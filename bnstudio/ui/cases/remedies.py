"""Offers the smallest changes that would meet an expectation."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bnengine.errors import BNError, counted, quoted
from bnengine.model.evidence import Case, Expectation
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import edits, sentences
from bnstudio.project.entries import cell_text
from bnstudio.project.numbers import decimal
from bnstudio.ui.dialogs import Form
from bnstudio.ui.text_list import TextList
from bnstudio.ui.widgets import column, configured, label

if TYPE_CHECKING:
    from bnengine.analysis.checks import Remedy


def suggest_fix(owner: QWidget, workspace: Workspace, case: Case, expected: Expectation) -> None:
    controller = workspace.controller
    network, cases = controller.document.network, controller.document.cases
    wish = quoted(sentences.expectation_text(network, expected))

    def search(progress: Progress) -> "list[Remedy]":
        from bnengine.analysis.checks import remedies  # loads numba

        progress.report("Looking for the smallest change")
        return remedies(workspace.engines.of(network), cases, case, expected, progress=progress)

    def offer(found: "list[Remedy]") -> None:
        if controller.document.network is not network:
            return
        if not found:
            controller.report(
                BNError(f"No change to a single number gives {wish}. The model may lack an arc.")
            )
            return
        cells = [sentences.cell_of(network, remedy.parameter) for remedy in found]
        choices = configured(TextList("Changes"), minimumWidth=480)
        for cell, remedy in zip(cells, found, strict=True):
            cost = (
                f"This breaks {counted(remedy.breaks, 'other check')}."
                if remedy.breaks
                else "No other check breaks."
            )
            choices.addItem(
                f"{cell_text(network, cell)}\nFrom {decimal(remedy.value)} to {decimal(remedy.wanted, 12)}. {cost}"
            )
        choices.setCurrentRow(0)

        def apply() -> None:
            cell, remedy = cells[choices.currentRow()], found[choices.currentRow()]
            controller.apply("Meet an expectation", partial(edits.set_number, cell=cell, value=remedy.wanted))
            controller.cell_requested.emit(cell)

        question = label(f"Any one of these changes gives {wish} for {quoted(case.name)}.", wrap=True)
        method = (
            "The smallest change in odds is first. The rest of the number's distribution is scaled to match."
        )
        Form(
            owner,
            "Smallest fixes",
            column(question, choices, label(method, "muted", wrap=True), grow=choices),
            apply,
            "Apply",
        ).open()

    workspace.jobs.run(search, offer)
