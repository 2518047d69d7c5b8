"""What the table editor is editing."""

from collections.abc import Callable
from functools import partial

from bnengine.errors import BNError
from bnengine.model.definition import Definition
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.unrolling import later_slice
from bnstudio.control.controller import Controller
from bnstudio.project import edits

Refusal = Callable[[BNError], None]


class Subject:
    """The selected node. Its transition is shown as the ordinary definition of a node with more parents."""

    def __init__(self, controller: Controller) -> None:
        self.controller, self.wants_later = controller, True
        self._views = Network(), Network()

    @property
    def is_later(self) -> bool:
        node = self.controller.selected_node
        return self.wants_later and node is not None and node.transition is not None

    @property
    def network(self) -> Network:
        network = self.controller.document.network
        if self.is_later and self._views[0] is not network:
            self._views = network, later_slice(network)[0]
        return self._views[1] if self.is_later else network

    @property
    def node(self) -> Node | None:
        node = self.controller.selected_node
        return node and self.network.by_id[node.id]

    def define(self, node: Node, text: str, make: Callable[[], Definition], refuse: Refusal) -> bool:
        later = self.is_later
        return self.controller.apply(
            text, lambda document: edits.set_definition(document, node.id, make(), later), refuse
        )

    def convert(self, node: Node, kind: str, refuse: Refusal) -> None:
        convert = partial(edits.set_kind, node=node.id, kind=kind, later=self.is_later)
        self.controller.apply("Change the kind of definition", convert, refuse)
