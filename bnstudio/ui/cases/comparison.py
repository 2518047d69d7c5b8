"""Cases side by side."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from bnengine.errors import BNError
from bnengine.model.evidence import Case
from bnstudio.control.workspace import Workspace
from bnstudio.project.scenarios import MOST_COMPARED, Scenarios, compared
from bnstudio.ui.analyses.bar_table import BarTable
from bnstudio.ui.dialogs import Dialog, default_button
from bnstudio.ui.widgets import STRETCH, button, column, combo, label, row

_ORDERS = {
    "difference": "Largest differences first",
    "faults": "Faults only",
    "network": "In the network's order",
}


class Comparison(Dialog):
    def __init__(self, owner: QWidget, scenarios: Scenarios) -> None:
        super().__init__(owner, "Cases side by side")
        self._scenarios = scenarios
        self.table = BarTable("Beliefs by case", 320)
        orders = {key: text for key, text in _ORDERS.items() if key != "faults" or scenarios.is_fault.any()}
        self.order = combo("Rows", orders, self._arrange)
        export = button("Export…", self.table.actions()[1].trigger)
        remark = label(" ".join(["Orange is a finding.", *scenarios.notes]), "muted", wrap=True)
        titles = row(label("How do the cases differ?", "heading"), STRETCH, self.order)
        foot = row(remark, export, default_button("Close", self.accept), grow=remark)
        self.setLayout(column(titles, self.table, foot, margin=16, spacing=10, grow=self.table))
        self.fill_screen(max(360 + 150 * len(scenarios.names), 640), 560)
        self._arrange(self.order.currentData())

    def _arrange(self, order: str) -> None:
        found = self._scenarios
        rows = {"difference": found.by_difference, "faults": np.flatnonzero(found.is_fault)}.get(
            order, np.arange(len(found.labels))
        )
        self.table.show_figures(
            [found.labels[k] for k in rows], found.names, found.beliefs[rows], found.entered[rows]
        )


def compare_cases(owner: QWidget, workspace: Workspace, cases: Sequence[Case]) -> None:
    if not 2 <= len(cases) <= MOST_COMPARED:
        raise BNError(f"Select from 2 to {MOST_COMPARED} cases to compare, with Ctrl-click or Shift-click.")
    network = workspace.controller.document.network
    workspace.jobs.run(
        lambda progress: compared(workspace.engines.of(network), cases, progress),
        lambda scenarios: Comparison(owner, scenarios).show(),
    )
