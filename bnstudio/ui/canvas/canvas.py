"""The canvas under the mouse and keyboard: decides which gesture an input starts."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from bnengine.model.node import Node
from bnstudio.control.workspace import Workspace
from bnstudio.project import arrange, edits, findings, layout
from bnstudio.project.document import Selection
from bnstudio.project.drawing import cards
from bnstudio.project.drawing.shapes import Box, Point, Rect, Shape
from bnstudio.ui.canvas.belief_notice import BeliefNotice
from bnstudio.ui.canvas.camera import BARS_FROM
from bnstudio.ui.canvas.gestures import DrawArc, Gesture, Pan, PressOnPart, RubberBand
from bnstudio.ui.canvas.measuring import PressOnCurve, pointer_mark
from bnstudio.ui.canvas.overview import Overview
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.canvas.typing_in_place import TypingInPlace
from bnstudio.ui.theme import theme
from bnstudio.ui.widgets import tooltip

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_NUDGE = 8
_NEW_CARD = Rect(0, 0, 150, 76)


class Canvas(Surface):
    menu_requested = Signal(
        QPoint, object, object
    )  # on screen, in the diagram, and the state under it or None
    tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.arc_tool = False
        self.overview = Overview(self)
        self.notice = BeliefNotice(self, workspace)
        self.typing = TypingInPlace(self)
        self._gesture: Gesture | None = None
        self._space_held = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.controller.document_changed.connect(self._end_gesture)

    def set_arc_tool(self, on: bool) -> None:
        self.arc_tool = on
        self._end_gesture()
        self.tool_changed.emit()

    def add_node(self, at: Point | None = None, kind: str = "table") -> None:
        """Add a node at a point, or else in a free spot in view, and start typing its name."""
        x, y = at or self.middle
        corner = (round(x - _NEW_CARD.width / 2), round(y - cards.HEADER / 2))
        spot = corner if at else layout.free_spot(self.controller.document, Rect(*corner, *_NEW_CARD[2:]))
        node = self.controller.document.network.next_id
        if self.controller.apply(
            "Add node", lambda document: edits.add_node(document, spot[0], spot[1], kind=kind)
        ):
            self.controller.select(Selection.of_node(node))
            if not at:
                self.reveal(node)
            self.typing.rename(node)

    def add_note(self) -> None:
        x, y = self.middle
        self.typing.write_note(
            None, layout.free_spot(self.controller.document, Rect(x - 150, y - 30, 300, 60))
        )

    def rename_selected(self) -> None:
        selection = self.controller.selection
        if (node := selection.single_node) is not None:
            self.reveal(node)
            self.typing.rename(node)
        elif len(selection.notes) == 1:
            self.typing.write_note(min(selection.notes))

    def type_value(self, start: str = "") -> None:
        if (node := self.controller.selection.single_node) is not None:
            self.reveal(node)
            self.typing.enter_value(node, start)

    def _end_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.tidy()
        self.setCursor(Qt.CursorShape.CrossCursor if self.arc_tool else Qt.CursorShape.ArrowCursor)

    def _part_at(self, point: Point) -> Selection:
        return self.scene.part_at(point, 5 / self.camera.zoom)

    def _card_near(self, point: Point) -> int | None:
        node = self.scene.card_at(point)
        return self.scene.card_at(point, 10 / self.camera.zoom) if node is None else node

    def _on_handle(self, node: int, point: Point) -> bool:
        return any(handle.grown(2 / self.camera.zoom).contains(*point) for handle in self.handles(node))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            if event.button() != Qt.MouseButton.LeftButton:
                self._end_gesture()
            return
        position, point = event.position(), self.to_diagram(event.position())
        node = self._card_near(point)
        if event.button() != Qt.MouseButton.LeftButton or self._space_held:
            self._gesture = Pan(self, position)
        elif node is not None and (self.arc_tool or self._on_handle(node, point)):
            self._gesture = DrawArc(self, position, node)
        elif node is not None and not event.modifiers() and (plot := self.plot_at(node, point)):
            self._gesture = PressOnCurve(self, position, node, plot)
        elif part := self._part_at(point):
            self._gesture = PressOnPart(self, position, part, event.modifiers())
        else:
            extend = event.modifiers() & (
                Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
            )
            self._gesture = RubberBand(self, position, bool(extend))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.move(event.position())
        else:
            self._hover(self.to_diagram(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        if gesture is None:
            return
        gesture.move(event.position())
        if gesture.release(event.position()):
            self._end_gesture()
            self._hover(self.to_diagram(event.position()))
        if event.button() == Qt.MouseButton.RightButton and not gesture.dragged:
            self._ask_for_menu(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.arc_tool:
            self.mousePressEvent(event)
            return
        self._end_gesture()
        point = self.to_diagram(event.position())
        part = self._part_at(point)
        if (node := part.single_node) is not None:
            if self.camera.zoom < BARS_FROM:
                self.reveal(node)
            elif self.scene.document.network.is_continuous and cards.body_rect(
                self.scene.cards[node]
            ).contains(*point):
                self.type_value()
            elif (state := self.state_at(node, point)) is None:
                self.typing.rename(node)
            elif not event.modifiers():
                self.controller.apply("Change evidence", partial(findings.observe, node=node, state=state))
        elif part.notes:
            self.typing.write_note(min(part.notes))
        elif not part:
            self.add_node(point)

    def _hover(self, point: Point) -> None:
        colours, zoom, node = theme.colours, self.camera.zoom, self._card_near(point)
        shapes: list[Shape] = []
        cursor = Qt.CursorShape.OpenHandCursor if self._space_held else Qt.CursorShape.ArrowCursor
        if node is not None:
            shapes += [
                Box(dot, dot.width / 2, colours.surface, colours.accent, 1.5 / zoom)
                for dot in self.handles(node)
            ]
            if self._on_handle(node, point):
                cursor = Qt.CursorShape.CrossCursor
            elif not self.arc_tool and (plot := self.plot_at(node, point)):
                shapes += pointer_mark(self, node, plot, point[0])
                cursor = Qt.CursorShape.PointingHandCursor
            elif not self.arc_tool and (state := self.state_at(node, point)) is not None:
                shapes.insert(0, Box(self.state_rects(node)[state], 4, "", colours.outline))
                cursor = Qt.CursorShape.PointingHandCursor
        self.setCursor(Qt.CursorShape.CrossCursor if self.arc_tool else cursor)
        self.set_overlay(shapes)

    def leaveEvent(self, event: QEvent) -> None:
        if not self._gesture:
            self.set_overlay([])

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        steps = event.angleDelta()
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look(self.camera.panned(QPointF(event.pixelDelta())))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not steps.y():
            self.look(self.camera.panned(QPointF((steps.x() or steps.y()) / 2, 0)))
        else:
            self.look(self.camera.zoomed(1.18 ** (steps.y() / 120), event.position()))
        if not self._gesture:
            self._hover(self.to_diagram(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The mouse's menu opens on release instead, so that the right button can also pan."""
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            node = self.controller.selection.single_node
            point = self.scene.cards[node].centre if node in self.scene.cards else self.middle
            self.menu_requested.emit(self.mapToGlobal(self.camera.to_screen(point).toPoint()), point, None)

    def _ask_for_menu(self, position: QPointF) -> None:
        point = self.to_diagram(position)
        part = self._part_at(point)
        if not part or part - self.controller.selection:
            self.controller.select(part)
        node = self.controller.selection.single_node
        state = self.state_at(node, point) if node in self.scene.cards else None
        self.menu_requested.emit(self.mapToGlobal(position.toPoint()), point, state)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, node = Qt.Key(event.key()), self.controller.selected_node
        if key in _ARROWS:
            self._arrow_key(_ARROWS[key], event.modifiers())
        elif key == Qt.Key.Key_Escape:
            if not self._gesture and not self.arc_tool:
                self.controller.select(Selection())
            self.set_arc_tool(False)
        elif key == Qt.Key.Key_Space:
            self._space_held = True
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rename_selected()
        elif self._starts_a_value(event):
            self.type_value(event.text())
        elif node and 0 <= (state := key - Qt.Key.Key_1) < min(len(node.states), 9):
            self.controller.apply(
                "Change evidence", partial(findings.toggle_observed, node=node.id, state=state)
            )
        else:
            super().keyPressEvent(event)

    def _starts_a_value(self, event: QKeyEvent) -> bool:
        node, plain = (
            self.controller.selected_node,
            not event.modifiers() & Qt.KeyboardModifier.ControlModifier,
        )
        return bool(
            node and node.is_continuous and plain and event.text() and event.text() in "0123456789-.<>"
        )

    def _arrow_key(self, direction: Point, modifiers: Qt.KeyboardModifier) -> None:
        selection, (dx, dy) = self.controller.selection, direction
        if modifiers & Qt.KeyboardModifier.AltModifier and self.scene.cards:
            current = selection.single_node
            node = (
                self.scene.neighbour(current, direction)
                if current in self.scene.cards
                else min(self.scene.cards)
            )
            self.controller.select(Selection.of_node(node))
            self.reveal(node)
        elif selection.nodes or selection.notes:
            step = 1 if modifiers & Qt.KeyboardModifier.ShiftModifier else _NUDGE
            self.controller.apply(
                "Move", lambda document: arrange.move(document, selection, dx * step, dy * step)
            )
        else:
            self.look(self.camera.panned(QPointF(dx, dy) * -60))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self.unsetCursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._starts_a_value(event)
        ):
            event.accept()  # or 0 would take the finding back
            return True
        if isinstance(event, QHelpEvent):
            node = self.scene.card_at(self.to_diagram(QPointF(event.pos())))
            text = "" if node is None else self._summary(self.scene.document.network.by_id[node])
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.look(self.camera.zoomed(1 + event.value(), event.position()))
            return True
        return super().event(event)

    def _summary(self, node: Node) -> str:
        lines = [node.label, node.description[:400]]
        if (reading := self.beliefs.reading(node)).beliefs:
            lines += [
                f"{node.state_labels[k]}: {reading.text(k, True)}" for k in cards.shown_states(node, reading)
            ]
        if reading.curve and not (reading.finding and reading.finding.value is not None):
            lines.append(reading.curve.summary)
        if node.unfinished_count:
            lines.append("It is not fitted to data." if node.is_continuous else "Its table is unfinished.")
        return "\n".join(filter(None, lines))
