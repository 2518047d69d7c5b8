"""Type to narrow a list, and press Enter: the command palette and find-node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from bnengine.data.spelling import natural_order
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnstudio.ui.widgets import column, configured, label

_MOST_SHOWN = 200
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class Choice:
    text: str
    detail: str
    run: Callable[[], object]


class Picker(QFrame):
    def __init__(self, owner: QWidget, prompt: str, choices: Sequence[Choice]) -> None:
        super().__init__(owner, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "floating")
        self._choices, self._shown = choices, list(choices)
        self.search = configured(QLineEdit(), placeholderText=prompt, accessibleName=prompt)
        self._list = configured(
            QTreeWidget(),
            columnCount=2,
            headerHidden=True,
            rootIsDecorated=False,
            focusPolicy=Qt.FocusPolicy.NoFocus,
        )
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, 150)
        self._nothing = label("Nothing matches.", "muted")
        self.setLayout(column(self.search, self._nothing, self._list, margin=8))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._choose)
        self.search.installEventFilter(self)
        self._list.itemClicked.connect(self._choose)
        self._narrow("")
        self.resize(520, 360)
        window = owner.window()
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        self.show()
        self.search.setFocus()

    def _narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        found = [
            choice
            for choice in self._choices
            if all(word in f"{choice.text} {choice.detail}".casefold() for word in words)
        ]
        start = " ".join(words)
        found.sort(
            key=lambda choice: (choice.text.casefold() != start, not choice.text.casefold().startswith(start))
        )
        self._shown = found[:_MOST_SHOWN]
        self._list.clear()
        for choice in self._shown:
            item = QTreeWidgetItem(self._list, [choice.text, choice.detail])
            item.setForeground(1, self.palette().placeholderText())
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._list.setCurrentIndex(self._list.model().index(0, 0))
        self._nothing.setVisible(not found)

    def _choose(self) -> None:
        if self._shown:
            choice = self._shown[self._list.currentIndex().row()]
            self.close()
            choice.run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            QApplication.sendEvent(self._list, event)
            return True
        return False


def pick_node(
    owner: QWidget,
    network: Network,
    prompt: str,
    then: Callable[[int], object],
    allowed: Callable[[Node], bool] = bool,
) -> None:
    nodes = sorted(filter(allowed, network), key=lambda node: natural_order(node.label))
    Picker(
        owner,
        prompt,
        [Choice(node.label, node.name if node.title else "", partial(then, node.id)) for node in nodes],
    )
