"""What an analysis is about: some nodes, or one target."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnengine.errors import listing
from bnengine.model.meanings import usual_state
from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.ui.picker import pick_node
from bnstudio.ui.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    combo,
    configured,
    label,
    menu_text,
    row,
    tool_button,
)

_LONGEST_NAME, _CAPTION_WIDTH = 26, 66


class SetChoice(QWidget):
    """Nodes that stay chosen while the selection moves on. Picking one that is chosen drops it."""

    changed = Signal()

    def __init__(
        self, controller: Controller, caption: str, when_empty: str = "Choose…", single: bool = False
    ) -> None:
        super().__init__()
        self._controller, self._when_empty, self._single = controller, when_empty, single
        self._ids: list[int] = []
        self._names = ElidedLabel()
        opener = configured(button("", self._pick), accessibleName=caption, minimumHeight=28)
        opener.setLayout(row(self._names, margin=5))
        self._names.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._take = tool_button("cursor-default-click-outline", "Use selected", self.take_selection)
        self._reset = tool_button("backspace-outline", "Forget these nodes", lambda: self.choose([]))
        title = label(caption, "muted")
        title.setMinimumWidth(_CAPTION_WIDTH)
        self.setLayout(row(title, opener, self._take, self._reset, spacing=3, grow=opener))
        controller.document_changed.connect(self._describe)
        controller.selection_changed.connect(self._describe)
        controller.document_opened.connect(lambda: self.choose([]))
        self._describe()

    @property
    def nodes(self) -> list[Node]:
        by_id = self._controller.document.network.by_id
        return [by_id[node] for node in self._ids if node in by_id]

    @property
    def ids(self) -> set[int]:
        return {node.id for node in self.nodes}

    def take_selection(self) -> None:
        self.choose(sorted(self._controller.selection.nodes)[: 1 if self._single else None])

    def _pick(self) -> None:
        def toggle(node: int) -> None:
            others = [] if self._single else [other for other in self._ids if other != node]
            self.choose(others if node in self._ids and not self._single else [*others, node])

        pick_node(
            self,
            self._controller.document.network,
            "Choose a node" if self._single else "Add or drop a node",
            toggle,
        )

    def choose(self, ids: list[int]) -> None:
        self._ids = ids
        self._describe()
        self.changed.emit()

    def _describe(self) -> None:
        self._names.setText(listing(node.label for node in self.nodes) or self._when_empty)
        self._take.setEnabled(bool(self._controller.selection.nodes))
        self._reset.setEnabled(bool(self.nodes))


def aim_at(controller: Controller, node: Node) -> None:
    """A node that is the target already keeps its state."""
    if not (controller.target and controller.target[0].id == node.id):
        controller.aim(node, usual_state(node))


class TargetChoice(QWidget):
    """Shows and changes the controller's target, which all analyses share."""

    def __init__(self, controller: Controller, with_state: bool = True) -> None:
        super().__init__()
        self._controller, self._with_state = controller, with_state
        self._node = button("", self._pick)
        self._node.setAccessibleName("Target")
        self._node.setToolTip("Choose another target")
        self._state = combo("State of the target", {}, self._choose_state)
        for widget in (self._node, self._state):
            widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            widget.setMinimumWidth(70)
        self.setLayout(row(label("Target", "muted"), self._node, self._state, STRETCH))
        controller.target_changed.connect(self._describe)
        controller.document_changed.connect(self._describe)
        self._described: object = self
        self._describe()

    def _pick(self) -> None:
        network = self._controller.document.network
        pick_node(
            self, network, "Choose the target", lambda node: aim_at(self._controller, network.by_id[node])
        )

    def _choose_state(self, state: int) -> None:
        assert self._controller.target
        self._controller.aim(self._controller.target[0], state)

    def _describe(self) -> None:
        node, state = self._controller.target or (None, 0)
        if (described := node and (node.label, node.state_labels, state)) == self._described:
            return
        self._described, name = described, node.label if node else "Choose a node…"
        self._node.setText(menu_text(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"))
        self._state.clear()
        for number, text in enumerate(node.state_labels if node else ()):
            self._state.addItem(text, number)
        self._state.setCurrentIndex(state)
        self._state.setVisible(self._with_state and node is not None)
