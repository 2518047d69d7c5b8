"""Ranked outcomes, each with a figure and a bar, for the window and the report alike."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bnengine.errors import counted, quoted
from bnengine.model.network import Network
from bnstudio.project import sentences
from bnstudio.project.document import Document
from bnstudio.project.drawing.colours import LIGHT
from bnstudio.project.drawing.shapes import (
    Box,
    Label,
    Picture,
    Point,
    Rect,
    Shape,
    elided,
    text_width,
    wrapped,
)
from bnstudio.project.entries import cell_text
from bnstudio.project.listing import Entry, Listing
from bnstudio.project.numbers import amount, bits, decimal, percent

if TYPE_CHECKING:  # these load numba
    from bnengine.analysis.diagnosis import Assessment
    from bnengine.analysis.reasons import Reasons
    from bnengine.analysis.repair import RepairPlan
    from bnengine.analysis.sensitivity import Tornado

_MOST_DRAWN, _BARS, _LINE = 100, 260, 22


class Row(NamedTuple):
    """Tabs set the `text` in columns. `note` is a fainter figure before the main one. Lengths run from 0 to 1.

    `bar` is where a blue bar ends and `counter` where an orange one does; both start at the axis.
    A selected row stays selected for as long as a row has its `key`. `exact` is what a spreadsheet gets.
    """

    text: str
    figure: str
    bar: float | None = None
    note: str = ""
    tip: str = ""
    key: Hashable = None
    counter: float | None = None
    exact: tuple[Entry, ...] = ()


class Ranked(NamedTuple):
    """The `headings` are over the columns of each row's text, and then over its exact figures.

    A picture of it has the `caption`. If the rows are only the first, `whole` gives all of them.
    """

    headings: Sequence[str]
    rows: Sequence[Row]
    axis: float = 0.0
    caption: str = ""
    whole: Callable[[], Listing] | None = None

    def listing(self) -> Listing:
        if self.whole:
            return self.whole()
        width = len(self.headings)
        figures = ((row, row.exact or (row.figure,)) for row in self.rows)
        return Listing.of_rows(
            self.headings, [(*row.text.split("\t", width - len(own) - 1), *own) for row, own in figures]
        )

    def picture(self) -> Picture:
        rows, colours = self.rows[:_MOST_DRAWN], LIGHT
        names = [elided(row.text.replace("\t", " · "), 420, 12) for row in rows]
        left = 24 + max((text_width(name, 12) for name in names), default=0)
        right = left + _BARS + 24 + max((text_width(row.figure, 12) for row in rows), default=0)
        shapes: list[Shape] = []
        for rank, (row, name) in enumerate(zip(rows, names, strict=True)):
            y = 20 + _LINE * rank
            shapes += [
                Label(12, y, name, 12, colours.text),
                Label(right - 12, y, row.figure, 12, colours.text, 1),
            ]
            for end, colour in ((row.bar, colours.bar), (row.counter, colours.evidence)):
                if end is not None and end != self.axis:
                    length = max(_BARS * abs(end - self.axis), 1)
                    shapes.append(Box(Rect(left + _BARS * min(end, self.axis), y - 6, length, 12), 0, colour))
        shapes.append(
            Box(Rect(left + _BARS * self.axis - 0.5, 10, 1, _LINE * len(rows) - 2), 0, colours.muted)
        )
        lines = wrapped(self.caption, right - 24, 12) if self.caption else ()
        caption = [Label(12, 18 + 17 * number, line, 12, colours.muted) for number, line in enumerate(lines)]
        groups: list[tuple[Point, Sequence[Shape]]] = [
            ((0, 0), caption),
            ((0, top := 17 * len(lines) + 6 * bool(lines)), shapes),
        ]
        return Picture(Rect(0, 0, right, top + 18 + _LINE * len(rows)), groups, colours.surface)


def faults(network: Network, found: "Assessment") -> Ranked:
    rows = [
        Row(
            sentences.hypothesis_text(network, fault.hypothesis),
            percent(fault.probability),
            fault.probability,
            percent(fault.prior),
            key=(network[fault.node].id, network[fault.node].state_index(fault.state)),
            exact=(fault.probability, fault.prior),
        )
        for fault in found.faults
    ]
    return Ranked(("Fault", "Probability", "Prior"), rows)


def tests(network: Network, found: "Assessment") -> Ranked:
    best = max((test.value for test in found.tests), default=0) or 1
    rows = [
        Row(
            network[test.node].label,
            bits(test.value),
            test.value / best,
            amount(test.cost, 4) if test.cost else "",
            f"{network[test.node].label}: {bits(test.bits)} bits before its cost. Click to enter its result.",
            network[test.node].id,
            exact=(test.value, test.cost, test.bits),
        )
        for test in found.tests
    ]
    return Ranked(("Test", "Bits, after cost", "Cost", "Information, bits"), rows)


def repairs(network: Network, plan: "RepairPlan") -> Ranked:
    rows = [
        Row(
            f"{rank}. {sentences.hypothesis_text(network, each.fault.hypothesis)}",
            percent(each.fault.probability),
            each.share,
            amount(each.cost, 4),
            exact=(each.fault.probability, each.cost),
        )
        for rank, each in enumerate(plan.repairs, 1)
    ]
    return Ranked(("Repair", "Probability", "Cost"), rows)


def reasons(document: Document, found: "Reasons") -> Ranked:
    rows = []
    for reason in found.findings:
        end = (1 + sentences.bar_length(found, reason)) / 2
        rows.append(
            Row(
                sentences.finding_text(document, reason.node),
                sentences.factor(reason.weight),
                max(end, 0.5),
                tip=sentences.reason_sentence(document, reason),
                counter=min(end, 0.5),
                exact=(
                    math.exp(reason.weight) if reason.weight < 700 else "certain",
                    reason.probability_without,
                ),
            )
        )
    return Ranked(
        ("Finding", "Factor on the odds", "Probability without it"),
        rows,
        0.5,
        sentences.reasons_summary(document, found),
    )


def _span(low: float, high: float) -> str:
    """With the further digits that tell its ends apart."""
    texts = ([f"{100 * end:.{digits}f}%" for end in (low, high)] for digits in range(2, 5))
    usual = [percent(low), percent(high)]
    return " – ".join(next((each for each in (usual, *texts) if each[0] != each[1]), usual))


def tornado(network: Network, found: "Tornado") -> Ranked:
    reached = [found.probability, *(end for swing in found.swings for end in (swing.at_low, swing.at_high))]
    least, width, rows = min(reached), max(reached) - min(reached) or 1, []
    target = quoted(sentences.hypothesis_text(network, found.hypothesis))
    for swing in found.swings:
        cell = sentences.cell_of(network, swing.parameter)
        name, ends = cell_text(network, cell), sorted((swing.at_low, swing.at_high))
        tip = (
            f"{name}: {decimal(swing.value, 4)}. At {decimal(swing.low, 3)}, {target} would be at "
            f"{percent(swing.at_low)}; at {decimal(swing.high, 3)}, at {percent(swing.at_high)}."
        )
        high, low = (swing.at_high - least) / width, (swing.at_low - least) / width
        exact = (swing.value, swing.low, swing.high, swing.at_low, swing.at_high)
        rows.append(Row(name, _span(*ends), high, tip=tip, key=cell, counter=low, exact=exact))
    headings = ("Number", "Value", "Lowered to", "Raised to", "Belief if lowered", "Belief if raised")
    return Ranked(headings, rows, (found.probability - least) / width, tornado_summary(network, found))


def tornado_summary(network: Network, found: "Tornado") -> str:
    target = quoted(sentences.hypothesis_text(network, found.hypothesis))
    shown = f"; these are the first {len(found.swings)}" * (len(found.swings) < found.moving)
    return (
        f"{target} is at {percent(found.probability)}, and depends on {counted(found.moving, 'number')}{shown}. "
        "Blue is a number raised, and orange a number lowered."
    )
