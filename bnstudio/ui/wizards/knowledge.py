"""What the user knows before learning: time tiers, arcs, limits, and where a gap means something."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem

from bnengine.data.table import Column
from bnengine.errors import counted
from bnengine.learning.settings import Arc, Method
from bnengine.limits import MAX_PARENTS
from bnstudio.control.workspace import Workspace
from bnstudio.project.learning import arcs_among
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.widgets import STRETCH, button, column, combo, label, row, show_text, tool_button
from bnstudio.ui.wizards import fields

_NAME, _TIER, _GAPS = range(3)
_TIERS = 9
_TIERS_NOTE = "Tiers are an order in time: no arc runs back to an earlier one. No tier means last."
_GAPS_NOTE = "Gaps are assumed to be missing at random. If a gap says something of its own, tick it to make it a state."


class KnowledgeCard(QFrame):
    def __init__(self, workspace: Workspace, chooser: FileChooser) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._tiers: dict[str, int] = {}
        self._arcs: dict[Arc, bool] = {}  # whether each is required or forbidden
        self._items: list[QTreeWidgetItem] = []
        self.columns = fields.listing_view("Columns", ["Column", "Tier", "Gap is a state"])
        self.columns.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.columns.setMinimumWidth(300)
        tiers = {0: "No tier", **{tier: f"Tier {tier}" for tier in range(1, _TIERS + 1)}}
        self.tier = combo("Time tier", tiers, self._put_in_tier)
        self.parent_column, self.child_column = combo("From", {}), combo("To", {})
        self.arcs = fields.listing_view("Known arcs", ["Arc", "Is"])
        self.arcs.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.max_parents = fields.whole(
            "Most parents of a node", 0, 0, MAX_PARENTS, specialValueText="No limit"
        )
        self.start = fields.NetworkChoice("Starting graph", workspace, chooser)
        self.gaps_note = label(role="muted", wrap=True)
        verdicts = row(
            button("Require", lambda: self._state(True)),
            button("Forbid", lambda: self._state(False)),
            STRETCH,
            tool_button("delete-outline", "Remove the selected arcs", self._remove),
        )
        ends = fields.form(self.parent_column, self.child_column, caption_width=0)
        halves = row(spacing=14)
        halves.addLayout(column(row(label("Put the selected in"), self.tier, STRETCH), self.columns), 6)
        halves.addLayout(column(ends, verdicts, self.arcs), 5)
        limits = fields.form(self.max_parents, self.start)
        title = row(label("What do you know already?", "strong"), label("Optional", "muted"), STRETCH)
        self.setLayout(
            column(
                title,
                halves,
                label(_TIERS_NOTE, "muted", wrap=True),
                self.gaps_note,
                limits,
                margin=14,
                spacing=8,
                grow=halves,
            )
        )
        self.columns.itemSelectionChanged.connect(self._show_tier)

    def show_columns(self, columns: Sequence[Column], has_states: bool = True) -> None:
        """What was said of the columns that are still there is kept."""
        names, ticked = [each.name for each in columns], self._gaps_as_state()
        self._tiers = {name: tier for name, tier in self._tiers.items() if name in names}
        self._arcs = {arc: required for arc, required in self._arcs.items() if {*arc} <= {*names}}
        self._items = fields.fill(
            self.columns,
            (
                [
                    c.name,
                    str(self._tiers.get(c.name) or ""),
                    counted(c.gaps, "gap") if c.gaps and has_states else "",
                ]
                for c in columns
            ),
        )
        for item in self._items:
            if item.text(_GAPS):
                item.setCheckState(
                    _GAPS, Qt.CheckState.Checked if item.text(_NAME) in ticked else Qt.CheckState.Unchecked
                )
        has_gaps = any(item.text(_GAPS) for item in self._items)
        self.columns.setColumnHidden(_GAPS, not has_gaps)
        show_text(self.gaps_note, _GAPS_NOTE * has_gaps)
        for place, box in enumerate((self.parent_column, self.child_column)):
            box.clear()
            box.addItems(names)
            box.setCurrentIndex(min(place, len(names) - 1))
        self._show_arcs()
        self._show_tier()

    def _gaps_as_state(self) -> tuple[str, ...]:
        return tuple(
            item.text(_NAME) for item in self._items if item.checkState(_GAPS) == Qt.CheckState.Checked
        )

    def _show_tier(self) -> None:
        chosen = self.columns.selectedItems()
        self.tier.setEnabled(bool(chosen))
        self.tier.setCurrentIndex(self._tiers.get(chosen[0].text(_NAME), 0) if chosen else 0)

    def _put_in_tier(self, tier: int) -> None:
        for item in self.columns.selectedItems():
            self._tiers[item.text(_NAME)] = tier
            item.setText(_TIER, str(tier or ""))

    def _state(self, required: bool) -> None:
        self._arcs[self.parent_column.currentText(), self.child_column.currentText()] = required
        self._show_arcs()

    def _remove(self) -> None:
        gone = set(map(self.arcs.indexOfTopLevelItem, self.arcs.selectedItems()))
        self._arcs = {arc: required for k, (arc, required) in enumerate(self._arcs.items()) if k not in gone}
        self._show_arcs()

    def _show_arcs(self) -> None:
        fields.fill(
            self.arcs,
            (
                [" → ".join(arc), "required" if required else "forbidden"]
                for arc, required in self._arcs.items()
            ),
        )

    def method(self) -> Method:
        names = [item.text(_NAME) for item in self._items]
        tiers = (
            tuple(name for name in names if self._tiers.get(name) == tier) for tier in range(1, _TIERS + 1)
        )
        return Method(
            required=tuple(arc for arc, required in self._arcs.items() if required),
            forbidden=tuple(arc for arc, required in self._arcs.items() if not required),
            tiers=tuple(filter(None, tiers)),
            max_parents=self.max_parents.value() or MAX_PARENTS,
            start=arcs_among(self.start.network, names) if self.start.network else (),
            gaps_as_state=self._gaps_as_state(),
        )
