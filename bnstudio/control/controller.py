"""Holds the document and the selection, and turns edits into undo steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bnengine.errors import BNError
from bnengine.model.node import Node
from bnstudio.project.document import Document, Selection

Edit = Callable[[Document], Document]

_MANY_NODES = 400  # before and after together


@dataclass(frozen=True)
class Notice:
    """A message for the user, with an optional list behind it."""

    text: str
    kind: Literal["done", "note", "error"] = "note"
    details: tuple[str, ...] = ()


def noted(text: str, notes: list[str]) -> Notice:
    """A success, with what it changed: in full if that is short, otherwise behind a button."""
    if len(notes) > 1 or (notes and len(notes[0]) > 160):
        return Notice(
            f"{text} There {'is a remark' if len(notes) == 1 else f'are {len(notes)} remarks'} about it.",
            "note",
            tuple(notes),
        )
    return Notice(" ".join([text, *notes]), "note" if notes else "done")


class Controller(QObject):
    document_changed = Signal(object, object)  # before, after
    document_opened = Signal()
    selection_changed = Signal()
    target_changed = Signal()
    cell_requested = Signal(object)  # someone wants this Cell shown in the table editor
    noticed = Signal(object)
    holding = Signal()  # before an edit to a network so large that the views take a moment to follow

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.selection = Selection()
        self._target: tuple[int, str, int] | None = None
        self.undo_stack = QUndoStack(self)

    @property
    def selected_node(self) -> Node | None:
        node = self.selection.single_node
        return None if node is None else self.document.network.by_id[node]

    @property
    def target(self) -> tuple[Node, int] | None:
        """The state that the analyses are about. It is followed by name, or through a rename by place."""
        node = self._target and self.document.network.by_id.get(self._target[0])
        if not self._target or not node:
            return None
        _, name, place = self._target
        return node, node.states.index(name) if name in node.states else min(place, len(node.states) - 1)

    def aim(self, node: Node, state: int) -> None:
        if self._target != (target := (node.id, node.states[state], state)):
            self._target = target
            self.target_changed.emit()

    def open(self, document: Document) -> None:
        """Start afresh on another document."""
        self.undo_stack.clear()
        self._start_on(document)

    def apply(self, text: str, edit: Edit, on_error: Callable[[BNError], None] | None = None) -> bool:
        """Make the edit one undo step called `text`. False if it was refused, which is then reported."""
        try:
            after = edit(self.document)
        except BNError as error:
            (on_error or self.report)(error)
            return False
        if after != self.document:
            self.undo_stack.push(_Step(text, self._show, self.document, after))
        return True

    def amend(self, document: Document) -> None:
        """Make this the outcome of the last step, which was waiting for it."""
        step = self.undo_stack.command(self.undo_stack.index() - 1)
        if isinstance(step, _Step):
            step.after = document
        self._show(document)

    def replace(self, text: str, document: Document, alongside: Callable[[bool], None]) -> None:
        """Show an unrelated document, as one undo step. `alongside` hears whether that is being done or undone."""

        before = self.document

        def show(shown: Document) -> None:
            alongside(shown is not before)
            self._start_on(shown)

        self.undo_stack.push(_Step(text, show, self.document, document))

    def report(self, error: BNError) -> None:
        self.noticed.emit(Notice(str(error), "error"))

    def attempt(self, run: Callable[[], object]) -> None:
        """Report a refusal instead of raising it."""
        try:
            run()
        except BNError as error:
            self.report(error)

    def select(self, selection: Selection) -> None:
        selection = selection.within(self.document)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def _start_on(self, document: Document) -> None:
        self.select(Selection())
        self._target = None
        self._show(document)
        self.document_opened.emit()

    def _show(self, document: Document) -> None:
        before, self.document = self.document, document
        if (
            before.network is not document.network
            and len(before.network) + len(document.network) > _MANY_NODES
        ):
            self.holding.emit()
        selected, self.selection = self.selection, self.selection.within(document)
        self.document_changed.emit(before, document)
        if selected != self.selection:
            self.selection_changed.emit()


class _Step(QUndoCommand):
    def __init__(
        self, text: str, show: Callable[[Document], None], before: Document, after: Document
    ) -> None:
        super().__init__(text)
        self._show, self._before, self.after = show, before, after

    def undo(self) -> None:
        self._show(self._before)

    def redo(self) -> None:
        self._show(self.after)
