"""A list of sentences, which wrap."""

import itertools
from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from bnstudio.ui.cpt.model import Index
from bnstudio.ui.sharing import as_shown, share
from bnstudio.ui.widgets import configured

MOST_LISTED = 300
_PADDING, _ICON = 20, 30


class TextList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name, wordWrap=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setItemDelegate(_Rows(self))
        share(self, lambda: as_shown(self))

    def show_lines(self, lines: Iterable[str], total: int) -> None:
        """Only the first are listed, and the last line counts the others."""
        self.clear()
        self.addItems(list(itertools.islice(lines, MOST_LISTED)))
        if total > self.count():
            self.addItem(f"… and {total - self.count():,} more.")


class _Rows(QStyledItemDelegate):
    """Qt measures a row without the style sheet's padding, and so cuts off its last line."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        has_icon = index.data(Qt.ItemDataRole.DecorationRole) is not None
        room = QRect(0, 0, self._view.viewport().width() - _PADDING - _ICON * has_icon, 0)
        text = option.fontMetrics.boundingRect(room, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(room.width(), text.height() + 10)
