"""Puts a node's parents in another order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from bnengine.model.node import Node
from bnstudio.ui.dialogs import Form
from bnstudio.ui.widgets import STRETCH, column, configured, label, row, tool_button


def ask_parent_order(owner: QWidget, parents: Sequence[Node], then: Callable[[list[int]], None]) -> None:
    listed = configured(
        QListWidget(), accessibleName="Parents", dragDropMode=QAbstractItemView.DragDropMode.InternalMove
    )
    for parent in parents:
        QListWidgetItem(parent.label, listed).setData(Qt.ItemDataRole.UserRole, parent.id)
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
    body = column(
        label("The first parent changes slowest. No probability changes.", "muted"), row(listed, arrows)
    )
    Form(
        owner,
        "Order of the parents",
        body,
        lambda: then([listed.item(k).data(Qt.ItemDataRole.UserRole) for k in range(listed.count())]),
    ).open()
