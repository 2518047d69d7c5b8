"""Typing a node's name or a note where it stands on the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from bnengine.model.diagram import Note
from bnstudio.project import arrange, edits
from bnstudio.project.continuous import type_finding
from bnstudio.project.document import Selection
from bnstudio.project.drawing import cards
from bnstudio.project.drawing.notes import NOTE_WIDTH, note_rect
from bnstudio.project.drawing.shapes import Point, Rect
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.widgets import TextArea, configured


class TypingInPlace(QObject):
    """Enter or a click elsewhere keeps the text, and Escape drops it. Shift+Enter breaks a note's line."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface)
        self._surface, self._controller = surface, surface.controller
        self._line = configured(QLineEdit(surface), accessibleName="Node name")
        self._area = TextArea(surface)
        self._area.setAccessibleName("Note")
        self._area.setPlaceholderText("Type a note")
        self._editor: QLineEdit | TextArea = self._line
        self._keep: Callable[[str], bool] | None = None
        self._anchor = Rect(0, 0, 0, 0)
        for editor in (self._line, self._area):
            editor.hide()
            editor.installEventFilter(self)
        surface.view_changed.connect(self._place)
        self._controller.document_changed.connect(self._close)

    def rename(self, node_id: int) -> None:
        node = self._controller.document.network.by_id[node_id]
        field = "title" if node.title else "name"

        def keep(text: str) -> bool:
            return self._controller.apply(
                "Rename node", lambda document: edits.describe_node(document, node_id, field, text)
            )

        self._open(
            self._line, self._surface.scene.cards[node_id]._replace(height=cards.HEADER), node.label, keep
        )
        configured(self._line, accessibleName="Node name", placeholderText="")

    def enter_value(self, node_id: int, start: str) -> None:
        """Type a continuous node's finding, going on from `start` or else from the one that it has."""
        document, card = self._controller.document, self._surface.scene.cards[node_id]
        finding = document.findings.get(node_id)

        def keep(text: str) -> bool:
            return self._controller.apply("Change evidence", lambda now: type_finding(now, node_id, text))

        foot = card._replace(y=card.y + card.height - cards.HEADER, height=cards.HEADER)
        self._open(
            self._line,
            foot,
            start or (finding.text(document.network.by_id[node_id]) if finding else ""),
            keep,
        )
        configured(self._line, accessibleName="Value or range", placeholderText="1.5, or 1 to 2")
        if start:
            self._line.end(False)

    def write_note(self, number: int | None, at: Point = (0, 0)) -> None:
        """Edit a note, or with None start a new one."""
        diagram = self._controller.document.diagram
        note_id = diagram.next_note_id if number is None else number
        note = diagram.notes.get(note_id, Note(round(at[0]), round(at[1]), ""))

        def keep(text: str) -> bool:
            self._controller.apply(
                "Write note", lambda document: arrange.write_note(document, note_id, note.x, note.y, text)
            )
            self._controller.select(Selection.of_note(note_id))
            return True

        height = max(note_rect(note).height + 30, 90)
        self._open(self._area, Rect(note.x, note.y, NOTE_WIDTH + 2 * cards.PAD, height), note.text, keep)

    def _open(
        self, editor: QLineEdit | TextArea, anchor: Rect, text: str, keep: Callable[[str], bool]
    ) -> None:
        self._finish(insist=False)
        self._editor, self._anchor, self._keep = editor, anchor, keep
        editor.setText(text)
        self._place()
        editor.show()
        editor.setFocus()
        editor.selectAll()

    def _place(self) -> None:
        if self._keep:
            area = self._surface.camera.on_screen(self._anchor).toRect()
            least_height = self._line.sizeHint().height() * (1 if self._editor is self._line else 3)
            self._editor.setGeometry(
                area.x(), area.y(), max(area.width(), 150), max(area.height(), least_height)
            )

    def _finish(self, insist: bool) -> None:
        """Keep the text. If it is refused and we `insist`, the editor stays open to correct it."""
        keep, self._keep = self._keep, None
        if keep and not keep(self._editor.text()) and insist:
            self._keep = keep
        else:
            self._close()

    def _close(self) -> None:
        self._keep = None
        if self._editor.hasFocus():
            self._surface.setFocus()
        self._editor.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and event.reason() != Qt.FocusReason.PopupFocusReason:  # type: ignore[attr-defined]
            if self._keep:
                self._finish(insist=False)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            breaks_line = watched is self._area and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not breaks_line:
                self._finish(insist=True)
                return True
            if event.key() == Qt.Key.Key_Escape:
                self._close()
                return True
        return False
