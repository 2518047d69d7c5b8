"""Asks for an order of some nodes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from bnengine.model.node import Node
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import STRETCH, column, configured, label, row, tool_button


def ask_order(
    owner: QWidget, title: str, about: str, nodes: Sequence[Node], then: Callable[[list[int]], None]
) -> None:
    listed = configured(
        QListWidget(), accessibleName="Order", dragDropMode=QAbstractItemView.DragDropMode.InternalMove
    )
    for node in nodes:
        QListWidgetItem(node.label, listed).setData(Qt.ItemDataRole.UserRole, node.id)
    listed.setCurrentRow(0)

    def shift(by: int) -> None:
        place = listed.currentRow()
        if 0 <= place + by < listed.count():
            listed.insertItem(place + by, listed.takeItem(place))
            listed.setCurrentRow(place + by)

    arrows = column(
        tool_button("arrow-up", "Move up", lambda: shift(-1)),
        tool_button("arrow-down", "Move down", lambda: shift(1)),
        STRETCH,
    )
    body = column(label(about, "muted", wrap=True), row(listed, arrows))
    Form(
        owner,
        title,
        body,
        lambda: then([listed.item(k).data(Qt.ItemDataRole.UserRole) for k in range(listed.count())]),
    ).open()
