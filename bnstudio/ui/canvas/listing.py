"""Asks for a list of names to make nodes of."""

from bnengine.errors import BNError, counted
from bnstudio.project.document import Selection
from bnstudio.project.node_list import add_listed_nodes, listed_nodes
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import TextArea, column, configured, label

_HOW = "One name on each line. A node has the states yes and no, unless others follow a colon."


def ask_for_list(surface: Surface, text: str = "") -> None:
    controller, summary = surface.controller, label(role="muted")
    names = configured(
        TextArea(),
        accessibleName="Names",
        placeholderText="Flu\nCough\nFever: none, mild, high",
        minimumHeight=220,
    )

    def count() -> None:
        try:
            summary.setText(counted(len(listed_nodes(controller.document.network, names.text())), "node"))
        except BNError:
            summary.setText("")  # it is explained if the list is kept like that

    def keep() -> None:
        before = controller.document
        after = add_listed_nodes(before, names.text(), surface.middle)
        controller.apply("Add nodes", lambda _: after)
        controller.select(Selection.everything(after) - Selection.everything(before))
        surface.reveal_selection()

    names.textChanged.connect(count)
    names.setText(text)
    Form(
        surface,
        "Add nodes from a list",
        column(label(_HOW, wrap=True), names, summary, grow=names),
        keep,
        "Add",
    ).open()
