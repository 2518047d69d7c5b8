"""Whatever a kind of definition needs beside its grid."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from bnengine.edits import cells
from bnengine.errors import BNError
from bnengine.limits import MAX_RULE_PARENTS
from bnengine.model.accuracy import Accuracy
from bnengine.model.definition import Chance
from bnengine.model.gate import Gate, Logic
from bnengine.model.interpolation import Interpolation, merits_from
from bnengine.model.node import Node
from bnengine.model.noisy_max import NoisyMax
from bnstudio.project.entries import Showing, can_preview
from bnstudio.project.numbers import decimal, parse_amount
from bnstudio.ui.cpt.subject import Refusal, Subject
from bnstudio.ui.widgets import (
    STRETCH,
    ElidedLabel,
    add_action,
    button,
    column,
    combo,
    configured,
    label,
    menu_text,
    panel,
    popup_menu,
    row,
)

_ANY = 100_000
_WIDTH, _CHOICE_WIDTH, _NUMBER_WIDTH, _GATE_COLUMNS = 264, 96, 44, 2


class RuleOptions(QScrollArea):
    """It is rebuilt after each change, and hands the focus to the control of the same name."""

    showing_chosen = Signal(object)

    def __init__(self, subject: Subject, refuse: Refusal) -> None:
        super().__init__()
        configured(self, widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._subject, self._refuse = subject, refuse
        self.setStyleSheet("QComboBox, QLineEdit, QPushButton { padding-top: 1px; padding-bottom: 1px }")
        self._shown: object = None
        self.is_strip = False

    def show_node(self, node: Node, showing: Showing) -> None:
        parents = self._subject.network.parents_of(node)
        if (shown := (node, parents, showing)) == self._shown:
            return
        self._shown, self._node, self._parents, rule = shown, node, parents, node.definition
        focused = QApplication.focusWidget()
        name = focused.accessibleName() if focused and self.isAncestorOf(focused) else ""
        parts: list[QWidget | QLayout] = []
        if isinstance(rule, NoisyMax):
            parts = self._noisy(showing)
        elif isinstance(rule, Gate):
            parts = self._gate(rule, showing)
        elif isinstance(rule, Accuracy):
            parts = self._accuracy(rule)
        elif isinstance(rule, Interpolation):
            parts = self._interpolation(rule, showing)
        elif node.is_decision:
            about = "Its options are its states, and its parents are what is known when it is made."
            parts = [
                label(
                    f"{about} Click an option to make it, or ask “What should I decide?”.", "muted", wrap=True
                )
            ]
        scrolled, earlier = self.verticalScrollBar().value(), self.takeWidget()
        if earlier:
            earlier.deleteLater()  # one of its controls may be reporting this change
        self.setWidget(
            content := panel(column(*parts, *[STRETCH] * (not isinstance(rule, NoisyMax)), spacing=4))
        )
        self.setVisible(bool(parts))
        is_alone = node.is_decision or (isinstance(rule, Gate) and showing is not Showing.TABLE)
        self.is_strip = isinstance(rule, NoisyMax)
        configured(
            self,
            minimumWidth=_WIDTH,
            maximumWidth=_ANY if is_alone or self.is_strip else _WIDTH,
            maximumHeight=content.sizeHint().height() if self.is_strip else _ANY,
        )
        content.adjustSize()
        self.verticalScrollBar().setValue(scrolled)
        self.focus(name)

    def focus(self, name: str) -> bool:
        """False if it has no control of that name."""
        controls = [
            each
            for each in self.findChildren(QWidget)
            if name and each.accessibleName() == name and each.isVisible()
        ]
        for control in controls:
            control.setFocus(Qt.FocusReason.TabFocusReason)
        return bool(controls)

    def _change(self, text: str, make: Callable[[], Chance]) -> None:
        self._subject.define(self._node, text, make, self._refuse)

    def _states(self, name: str, node: Node, current: int, make: Callable[[int], Chance]) -> QComboBox:
        box = combo(
            name,
            dict(enumerate(node.state_labels)),
            lambda k: self._change("Change a rule", partial(make, k)),
        )
        box.setCurrentIndex(current)
        box.setFixedWidth(_CHOICE_WIDTH)
        return box

    def _typed(self, name: str, text: str, width: int, make: Callable[[str], Chance]) -> QLineEdit:
        field = configured(QLineEdit(text), accessibleName=name, alignment=Qt.AlignmentFlag.AlignRight)
        field.setFixedWidth(width)

        def keep() -> None:
            if field.isModified():
                field.setModified(False)
                self._change(f"Change {name.lower()}", partial(make, field.text()))

        field.editingFinished.connect(keep)
        if name == "Sensitivity":
            field.returnPressed.connect(keep)
            field.returnPressed.connect(lambda: self.focus("Specificity"))
        return field

    def _switch(self, text: str, showing: Showing, current: Showing) -> QCheckBox:
        box = configured(QCheckBox(text), checked=showing is current, accessibleName=text)
        box.setEnabled(showing is not Showing.TABLE or can_preview(self._node))
        box.clicked.connect(lambda on: self.showing_chosen.emit(showing if on else Showing.USUAL))
        return box

    def _noisy(self, showing: Showing) -> list[QWidget | QLayout]:
        meaning = "What each cause does on its own. The leak stands for all other causes."
        order = " The states must be in order of strength." * (len(self._node.states) > 2)
        hint = ElidedLabel("muted")
        hint.setText(meaning + order)
        switches = (
            self._switch("All states", Showing.ALL_ENTRIES, showing),
            self._switch("Show the full table", Showing.TABLE, showing),
        )
        return [row(hint, *switches, spacing=12, grow=hint)]

    def _accuracy(self, test: Accuracy) -> list[QWidget | QLayout]:
        def measured(cell: tuple[int, int], text: str) -> Chance:
            chosen = np.zeros((2, 2), bool)
            chosen[cell] = True
            return cells.set_cells(test, chosen, cells.parse_share(text))

        def percentage(cell: tuple[int, int]) -> str:
            return "" if math.isnan(value := test.values[cell]) else f"{decimal(100 * value, 12, 100)}%"

        fields = [
            column(
                label(name.capitalize(), "muted"),
                self._typed(name.capitalize(), percentage(cell), 112, partial(measured, cell)),
                spacing=1,
            )
            for name, cell in test.named_cells.items()
        ]
        positive = self._states(
            "Positive result", self._node, test.positive, lambda k: replace(test, positive=k)
        )
        condition = self._states(
            "Condition", self._parents[0], test.condition, lambda k: replace(test, condition=k)
        )
        return [
            row(*fields, STRETCH),
            _lines([("A positive result is", positive), ("The condition is", condition)]),
        ]

    def _gate(self, gate: Gate, showing: Showing) -> list[QWidget | QLayout]:
        def needing(text: str) -> Chance:
            if (least := parse_amount(text)) not in range(1, MAX_RULE_PARENTS + 1):
                raise BNError(f"Give a whole number of inputs, from 1 to {MAX_RULE_PARENTS}.")
            return replace(gate, least=int(least))

        how_many: list[QWidget] = [
            label(
                {Logic.AND: "with all of:", Logic.OR: "with any of:", Logic.NOT: "with none of:"}.get(
                    gate.logic, "with at least"
                )
            )
        ]
        if gate.logic is Logic.AT_LEAST:
            how_many += [
                self._typed("How many inputs", str(gate.least), _NUMBER_WIDTH, needing),
                label("of:"),
            ]
        output = self._states("Output", self._node, gate.on, lambda k: replace(gate, on=k))
        inputs = [
            (parent.label, self._input(gate, axis, parent)) for axis, parent in enumerate(self._parents)
        ]
        table = self._switch("Show the full table", Showing.TABLE, showing)
        if showing is Showing.TABLE:
            return [table, _lines([("The gate is", output)]), row(*how_many, STRETCH), _lines(inputs)]
        columns = [column(_lines(inputs[first::_GATE_COLUMNS]), STRETCH) for first in range(_GATE_COLUMNS)]
        holders = [configured(panel(each), maximumWidth=_WIDTH - 30) for each in columns]
        spread = row(*holders, STRETCH, spacing=14)
        for place in range(_GATE_COLUMNS):
            spread.setStretch(place, 100)
        heading = row(label("The gate is"), output, *how_many, STRETCH, table)
        return [heading, spread if inputs else label("Draw arcs from its inputs.", "muted")]

    def _input(self, gate: Gate, axis: int, parent: Node) -> QWidget:
        """Of two states one counts, and of more any can."""

        def counting(flags: tuple[bool, ...]) -> Chance:
            return replace(gate, inputs=(*gate.inputs[:axis], flags, *gate.inputs[axis + 1 :]))

        flags, name = gate.inputs[axis], f"State of {parent.label} that counts"
        if sorted(flags) == [False, True]:
            return self._states(name, parent, flags.index(True), lambda k: counting((k == 0, k == 1)))

        def offer() -> None:
            menu = popup_menu(self)
            for state, text in enumerate(parent.state_labels):
                toggled = tuple(flag != (k == state) for k, flag in enumerate(flags))
                action = add_action(
                    menu, text, partial(self._change, "Change a gate", partial(counting, toggled))
                )
                configured(action, checkable=True, checked=flags[state])
            menu.popup(opener.mapToGlobal(opener.rect().bottomLeft()))

        text = ", ".join(compress(parent.state_labels, flags)) or "no state"
        opener = button(
            menu_text(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _CHOICE_WIDTH - 30)),
            offer,
        )
        opener.setFixedWidth(_CHOICE_WIDTH)
        return configured(opener, accessibleName=name)

    def _interpolation(self, rule: Interpolation, showing: Showing) -> list[QWidget | QLayout]:
        def with_best(axis: int, best: int) -> Chance:
            merits = merits_from(best, len(rule.merits[axis]))
            return replace(rule, merits=(*rule.merits[:axis], merits, *rule.merits[axis + 1 :]))

        def with_weight(axis: int, text: str) -> Chance:
            if not (weight := parse_amount(text)):
                raise BNError("A weight must be above zero. To leave an input out, delete its arc.")
            return replace(rule, weights=(*rule.weights[:axis], weight, *rule.weights[axis + 1 :]))

        lines: list[tuple[str, *tuple[QWidget, ...]]] = [
            ("", label("Best state", "muted"), label("Weight", "muted"))
        ]
        for axis, (parent, merits) in enumerate(zip(self._parents, rule.merits, strict=True)):
            best = self._states(
                f"Best state of {parent.label}", parent, merits.index(max(merits)), partial(with_best, axis)
            )
            weight = self._typed(
                f"Weight of {parent.label}",
                f"{rule.weights[axis]:g}",
                _NUMBER_WIDTH,
                partial(with_weight, axis),
            )
            lines.append((parent.label, best, weight))
        return [self._switch("Show the full table", Showing.TABLE, showing), _lines(lines)]


def _lines(lines: Sequence[tuple[str, *tuple[QWidget, ...]]]) -> QLayout:
    """A caption, which gives way if it is long, and its controls."""
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 4, 0)
    grid.setHorizontalSpacing(6)
    grid.setVerticalSpacing(3)
    grid.setColumnStretch(0, 1)
    for line, (text, *controls) in enumerate(lines):
        caption = ElidedLabel()
        caption.setText(text)
        caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for place, widget in enumerate((caption, *controls)):
            grid.addWidget(widget, line, place)
    return grid
