"""A table cell: its number over a bar, and its editor."""

import math

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bnengine.errors import BNError
from bnstudio.ui.cpt.model import Index, TableModel
from bnstudio.ui.painting import pen
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import configured

_FINISHING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, model, rect = theme.colours, self._model, QRectF(option.rect)
        value, is_sum = model.value(index), model.is_sum(index)
        wrong_sum = is_sum and model.is_unfinished(index) and not math.isnan(value)
        fill = colours.tint(colours.danger) if wrong_sum else colours.window if is_sum else colours.surface
        if unseen := model.cases(index) == 0:
            fill = colours.tint(colours.evidence)
        painter.fillRect(
            rect,
            QColor(colours.tint(colours.accent) if option.state & QStyle.StateFlag.State_Selected else fill),
        )
        if model.is_choice and not is_sum:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours.bar if value > 0 else colours.outline, 1.4))
            painter.setBrush(QColor(colours.bar) if value > 0 else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(rect.center(), 5, 5)
            painter.restore()
        elif model.has_sums and not is_sum and value > 0:
            bar = QColor(colours.bar)
            bar.setAlpha(70)
            painter.fillRect(
                QRectF(rect.x() + 2, rect.y() + 4, max((rect.width() - 4) * value, 1), rect.height() - 8), bar
            )
        faint = is_sum or math.isnan(value)
        painter.setPen(QColor(colours.danger if wrong_sum else colours.muted if faint else colours.text))
        text = "no data" if unseen and is_sum else index.data() or ("" if is_sum else "–")
        text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width()) - 8)
        painter.drawText(
            rect.adjusted(2, 0, -6, 0),
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            text * (is_sum or not model.is_choice),
        )
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(pen(colours.accent, 2))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return configured(
            QLineEdit(parent), alignment=Qt.AlignmentFlag.AlignRight, accessibleName="Probability"
        )

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Keep the editor open on text that is no probability, so that it can be corrected."""
        if (
            isinstance(editor, QLineEdit)
            and isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _FINISHING_KEYS
        ):
            try:
                self._model.parse(editor.text())
            except BNError as error:
                self._model.refuse(error)
                editor.selectAll()
                return True
            if event.key() != Qt.Key.Key_Backtab:
                # At once, where Qt would queue it and lose the next key of a fast typist.
                self.commitData.emit(editor)
                self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.EditNextItem)
                return True
        return super().eventFilter(editor, event)
