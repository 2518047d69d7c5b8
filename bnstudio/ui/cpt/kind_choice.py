"""Shows and changes the kind of a node's definition."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import (
    QPushButton,
)

from bnengine.edits.kinds import kind_of
from bnengine.model.gate import Gate
from bnengine.model.node import Node
from bnstudio.control.controller import Notice
from bnstudio.project.entries import can_preview
from bnstudio.ui.cpt.subject import Refusal, Subject
from bnstudio.ui.widgets import (
    add_action,
    configured,
    popup_menu,
)

_KINDS = {
    "table": "Table",
    "noisy": "Noisy-OR",
    "accuracy": "Sensitivity, specificity",
    "interpolation": "Best and worst case",
    "deterministic": "Deterministic",
    "and": "AND gate",
    "or": "OR gate",
    "not": "NOT gate",
    "at_least": "k-of-n gate",
    "decision": "Decision",
    "utility": "Utility",
}


class KindChoice(QPushButton):
    """A menu rather than a combo box, whose arrow keys would convert the node at every step."""

    def __init__(self, subject: Subject, refuse: Refusal) -> None:
        super().__init__()
        configured(
            self,
            accessibleName="Kind of definition",
            toolTip="How this node is defined",
            styleSheet="padding: 3px 10px",
        )
        self._subject, self._refuse = subject, refuse
        self.clicked.connect(self._offer)

    def show_kind(self, node: Node) -> None:
        self._node = node
        self._names = _KINDS | ({} if len(node.states) == 2 else {"noisy": "Noisy-MAX"})
        self.setText(f"{self._names[kind_of(node.definition)]}  ▾")

    def _offer(self) -> None:
        menu = popup_menu(self)
        for kind, name in self._names.items():
            action = add_action(menu, name, partial(self._convert, kind))
            configured(action, checkable=True, checked=kind == kind_of(self._node.definition))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _convert(self, kind: str) -> None:
        before = self._node
        self._subject.convert(before, kind, self._refuse)
        after, is_drawn_up = self._subject.node, before.is_chance and not before.unfinished_count
        if (
            after
            and after is not before
            and after.is_chance
            and is_drawn_up
            and {type(before.definition), type(after.definition)} != {Gate}
        ):
            kept = can_preview(before) and np.allclose(
                before.table.probabilities, after.table.probabilities, atol=1e-9
            )
            if not kept:
                self._subject.controller.noticed.emit(
                    Notice(
                        "That kind cannot hold the same probabilities, so they changed. Undo brings them back."
                    )
                )
