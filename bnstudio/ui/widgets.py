"""Small widgets that the whole window shares. Text given to them is never read as markup."""

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bnstudio.ui.theme import theme

STRETCH = None

_Object = TypeVar("_Object", bound=QObject)


def configured(target: _Object, **properties: object) -> _Object:
    """Set Qt properties. Constructors take them too, but PySide's stubs reject the inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise TypeError(f"{type(target).__name__} has no property {name} that takes {value!r}")
    return target


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def set_role(widget: QWidget, role: str) -> None:
    """Choose among the looks that the style sheet defines."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(1)  # or one long name would widen its panel
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, on_click: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.clicked.connect(lambda: on_click())
    return widget


def tool_button(icon: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    widget = configured(QToolButton(), toolTip=name, accessibleName=name, iconSize=QSize(18, 18))
    theme.set_icon(widget, icon)
    widget.clicked.connect(lambda: on_click())
    return widget


class _Combo(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change it


def combo(
    name: str, choices: Mapping[Any, str], on_choice: Callable[[Any], object] | None = None
) -> QComboBox:
    """`choices` are texts by value. Only a choice that the user makes is reported."""
    box = configured(_Combo(), accessibleName=name, maxVisibleItems=20, maximumWidth=240)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    for value, text in choices.items():
        box.addItem(text, value)
    if on_choice:
        box.activated.connect(lambda: on_choice(box.currentData()))
    return box


def add_action(menu: QMenu, text: str, run: Callable[[], object], enabled: bool = True) -> QAction:
    action = menu.addAction(menu_text(text))
    action.triggered.connect(lambda: run())
    action.setEnabled(enabled)
    return action


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def frame(role: str, layout: QLayout) -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int, grow: object
) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grow)
        else:
            layout.addWidget(part, part is grow)


def column(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6, grow: object = None
) -> QVBoxLayout:
    """The parts from top to bottom; the part `grow`, or a STRETCH, takes the spare room."""
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def row(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6, grow: object = None
) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def paint_pair(
    painter: QPainter, area: QRectF, left: str, left_colour: str, right: str, right_colour: str
) -> None:
    """Two texts at the ends of one line, shortened so that they never meet."""
    metrics, middle = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
    spare = max(area.width() - metrics.horizontalAdvance(left) - 10, area.width() * 0.45)
    right = metrics.elidedText(right, Qt.TextElideMode.ElideRight, int(spare))
    room = area.width() - metrics.horizontalAdvance(right) - (8 if right else 0)
    painter.setPen(QColor(right_colour))
    painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, right)
    painter.setPen(QColor(left_colour))
    painter.drawText(area, middle, metrics.elidedText(left, Qt.TextElideMode.ElideRight, int(room)))


class ElidedLabel(QLabel):
    """One line that ends in "…" rather than widening its layout."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


class TextArea(QPlainTextEdit):
    """Several lines of text, finished when the focus leaves, as in a QLineEdit."""

    editingFinished = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, tabChangesFocus=True)

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.editingFinished.emit()
