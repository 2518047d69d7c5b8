"""Seeing against doing, and whether data could tell the two apart."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt

import bnengine as bn
from bnengine.arrays import Floats
from bnengine.errors import BNError, listing, quoted
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project.document import Document
from bnstudio.project.drawing.spotlight import Spotlight
from bnstudio.ui.analyses.bar_table import BarTable
from bnstudio.ui.analyses.choices import SetChoice
from bnstudio.ui.analyses.live import CanvasAnalysis
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.widgets import TextArea, column, configured, label, show_text

if TYPE_CHECKING:
    from bnengine.analysis.causes import Effect

_Answer = tuple[tuple[str, str], tuple[Floats, Floats], "Effect | str"]


def _sets(network: Network, sets: list[list[str]]) -> str:
    return "; or for ".join(listing((quoted(network[name].label) for name in each), 12) for each in sets)


def _verdict(network: Network, effect: "Effect", treatment: str) -> str:
    if not effect.formula:
        return (
            f"No. Hidden causes link {_sets(network, [effect.hedge])} (a hedge), so networks that fit any data "
            "equally well can differ in this effect. Observe one of those causes, or experiment."
        )
    if effect.back_doors:
        needs = (
            f"adjust for {_sets(network, effect.back_doors)}"
            if effect.back_doors[0]
            else "none is open, so seeing is doing"
        )
        front = f" {_sets(network, [effect.front_door])} is also a front door." * bool(effect.front_door)
        return f"Yes, by the back door: {needs}.{front}"
    if effect.front_door:
        return f"Yes, by the front door, through {_sets(network, [effect.front_door])}. No back door can be closed."
    if effect.formula.count("P(") == 1 and "|" not in effect.formula:
        return f"Yes. No directed path leads from {quoted(network[treatment].label)} to it, so there is no effect."
    free = f" The formula holds for any state of {_sets(network, [effect.free])}." * bool(effect.free)
    return f"Yes, by the ID algorithm, although neither door applies.{free}"


class CausesPanel(CanvasAnalysis):
    WIDTH = 400
    WHEN_IDLE = (
        "Choose a treatment and an outcome. Or select both on the canvas, and open this question again."
    )

    def __init__(self, workspace: Workspace, canvas: Surface) -> None:
        super().__init__(workspace, "Causes", canvas)
        self.treatment, self.outcome = (
            SetChoice(self.controller, name, single=True) for name in ("Treatment", "Outcome")
        )
        self.table, self.values = BarTable("Seeing and doing", 170), BarTable("Value of the formula", 170)
        self.verdict, self._caption = label(wrap=True), label(role="muted", wrap=True)
        self.formula = configured(TextArea(), readOnly=True, accessibleName="Formula", maximumHeight=74)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        question = label("Could data on the observed nodes show the effect?", "strong", wrap=True)
        results = column(self._caption, self.table, question, self.verdict, self.formula, self.values, None)
        self.assemble(
            "What if I set it, rather than see it?",
            "Intervention and identifiability",
            column(self.treatment, self.outcome, spacing=3),
            results,
        )
        for choice in (self.treatment, self.outcome):
            choice.changed.connect(self.recompute)

    def take_selection(self) -> None:
        """Of two nodes, the one that can cause the other is the treatment."""
        if len(selected := self.controller.selection.nodes) == 2:
            for choice, node in zip(
                (self.treatment, self.outcome),
                sorted(selected, key=self.controller.document.network.order.index),
                strict=True,
            ):
                choice.choose([node])

    def task(self, document: Document) -> Callable[[Progress], _Answer] | None:
        if not (self.treatment.nodes and self.outcome.nodes):
            return None
        names = self.treatment.nodes[0].name, self.outcome.nodes[0].name

        def work(progress: Progress) -> _Answer:
            engine = self.engines.of(document.network)
            both = bn.seeing_and_doing(engine, *names, document.evidence, progress)
            try:
                return names, both, bn.causal_effect(engine, *names, progress)
            except BNError as error:
                return names, both, str(error)

        return work

    def present(self, document: Document, answer: _Answer) -> str:
        (names, both, effect), network = answer, document.network
        treatment, outcome = map(network.__getitem__, names)
        rows = [f"{verb} {state}" for verb in ("See", "Do") for state in treatment.state_labels]
        others = ", under the other findings" * bool(document.evidence.keys() - set(names))
        self._caption.setText(
            f"{quoted(outcome.label)}, if {quoted(treatment.label)} is seen or set{others}:"
        )
        self.table.show_figures(rows, outcome.state_labels, np.vstack(both))
        tags = {treatment.id: ("treatment", "doing"), outcome.id: ("outcome", "accent")}
        values = None
        if isinstance(effect, str):
            self.verdict.setText(effect)
        else:
            values = effect.values
            gap = " A dash needs a combination that never occurs." * bool(
                values is not None and np.isnan(values).any()
            )
            hint = " Mark hidden nodes as unobserved in their context menu." * (
                not any(node.unobserved for node in network)
            )
            show_text(self.verdict, _verdict(network, effect, treatment.name) + gap + hint)
            self.formula.setText(f"P({outcome.label} | do({treatment.label})) = {effect.formula}")
            door = (
                ("adjust", effect.back_doors[0]) if effect.back_doors else ("front door", effect.front_door)
            )
            tags = (
                {network[name].id: (door[0], "evidence") for name in door[1]}
                | {network[name].id: ("hedge", "danger") for name in effect.hedge}
                | tags
            )
        if values is not None:
            self.values.show_figures(
                [f"Formula for {state}" for state in treatment.state_labels], outcome.state_labels, values
            )
        for table in (self.table, self.values):
            table.fit_height(6)
        for part in (self.formula, self.values):
            part.setVisible(values is not None)
        self.canvas.show_spotlight(self, Spotlight(tags=tags))
        return ""
