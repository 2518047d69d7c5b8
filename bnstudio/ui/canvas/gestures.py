"""One small object per drag. Each previews as the pointer moves and makes at most one edit at the end."""

from PySide6.QtCore import QPointF, Qt

from bnengine.edits.structure import check_arc
from bnengine.errors import BNError, CycleError
from bnstudio.project import arrange, edits, findings
from bnstudio.project.document import Selection
from bnstudio.project.drawing.routing import arrow, straight
from bnstudio.project.drawing.shapes import Box, Rect, Shape, Stroke
from bnstudio.ui.canvas.scene import spanning
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.theme import theme

_DRAG_FROM = 4  # pixels
_SNAP_WITHIN = 5


class Gesture:
    def __init__(self, surface: Surface, position: QPointF) -> None:
        self.surface, self.controller = surface, surface.controller
        self.pressed_at, self.origin = position, surface.to_diagram(position)
        self.dragged = False

    def move(self, position: QPointF) -> None:
        self.dragged = self.dragged or (position - self.pressed_at).manhattanLength() > _DRAG_FROM
        if self.dragged:
            self.drag(position)

    def drag(self, position: QPointF) -> None:
        raise NotImplementedError

    def release(self, position: QPointF) -> bool:
        """Finish. False if the gesture goes on until another click."""
        return True

    def tidy(self) -> None:
        """Take any preview away, whether finished or cancelled."""
        self.surface.set_overlay([])
        self.surface.preview(self.controller.document)


class Pan(Gesture):
    def __init__(self, surface: Surface, position: QPointF) -> None:
        super().__init__(surface, position)
        self._last = position

    def drag(self, position: QPointF) -> None:
        self.surface.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.surface.look(self.surface.camera.panned(position - self._last))
        self._last = position


class RubberBand(Gesture):
    def __init__(self, surface: Surface, position: QPointF, extend: bool) -> None:
        super().__init__(surface, position)
        self._kept = self.controller.selection if extend else Selection()
        self.controller.select(self._kept)

    def drag(self, position: QPointF) -> None:
        area = spanning(self.origin, self.surface.to_diagram(position))
        self.controller.select(self._kept | self.surface.scene.parts_in(area))
        self.surface.set_overlay(
            [Box(area, 0, "", theme.colours.accent, 1.2 / self.surface.camera.zoom, dashed=True)]
        )


class PressOnPart(Gesture):
    """A drag moves the selection. A click selects, or sets evidence if it is on a state."""

    def __init__(
        self, surface: Surface, position: QPointF, part: Selection, modifiers: Qt.KeyboardModifier
    ) -> None:
        super().__init__(surface, position)
        self._part, self._node = part, part.single_node
        self._shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        toggles = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
        self._state = None if self._node is None or toggles else surface.state_at(self._node, self.origin)
        self._extends = toggles or (self._shift and self._state is None)
        self._was_selected = not part - self.controller.selection
        self._shift_by = (0.0, 0.0)
        if not self._was_selected:
            self.controller.select(self.controller.selection | part if self._extends else part)
        self._start = None if self._node is None else surface.scene.cards[self._node]

    def drag(self, position: QPointF) -> None:
        x, y = self.surface.to_diagram(position)
        shift = [float(round(x - self.origin[0])), float(round(y - self.origin[1]))]
        guides = self._snap(shift)
        self._shift_by = (shift[0], shift[1])
        self.surface.preview(
            arrange.move(self.controller.document, self.controller.selection, *self._shift_by)
        )
        self.surface.set_overlay(guides)

    def _snap(self, shift: list[float]) -> list[Shape]:
        """Adjust the shift to line the card's middle or top up with a visible card's, and return guide lines."""
        if self._start is None:
            return []
        surface, zoom = self.surface, self.surface.camera.zoom
        visible = set(surface.scene.card_index.touching(surface.camera.seen(surface.size())))
        others = [
            (rect.centre[0], rect.y)
            for rect in map(surface.scene.cards.__getitem__, visible - self.controller.selection.nodes)
        ]
        own, matched = (self._start.centre[0], self._start.y), []
        for axis in (0, 1) if others else ():
            gap, nearest = min((abs(other[axis] - own[axis] - shift[axis]), other) for other in others)
            if gap <= min(_SNAP_WITHIN / zoom, 12):
                shift[axis] = nearest[axis] - own[axis]
                matched.append(nearest)
        here = (own[0] + shift[0], own[1] + shift[1])
        return [Stroke((here, other), theme.colours.accent, 0.6 / zoom) for other in matched]

    def release(self, position: QPointF) -> bool:
        controller, node, state = self.controller, self._node, self._state
        if self.dragged:
            controller.apply(
                "Move", lambda document: arrange.move(document, controller.selection, *self._shift_by)
            )
        elif self._extends:
            controller.select(
                controller.selection - self._part if self._was_selected else controller.selection
            )
        else:
            controller.select(self._part)
            if node is not None and state is not None:
                toggle = findings.toggle_ruled_out if self._shift else findings.toggle_observed
                controller.apply("Change evidence", lambda document: toggle(document, node, state))
        return True


class DrawArc(Gesture):
    """Ends on release over another card, or on a second click if the pointer has not left the first."""

    def __init__(self, surface: Surface, position: QPointF, parent: int) -> None:
        super().__init__(surface, position)
        self._parent = parent
        self._child: int | None = None
        self._refused = False
        self._first_click = True

    def drag(self, position: QPointF) -> None:
        surface, point = self.surface, self.surface.to_diagram(position)
        child = self._target(position)
        if child != self._child:
            self._child, self._refused = child, False
            surface.light_up(())
            try:
                if child is not None:
                    check_arc(self.controller.document.network, self._parent, child)
            except BNError as error:
                self._refused = True
                surface.light_up(error.path if isinstance(error, CycleError) else ())
        colour = theme.colours.danger if self._refused else theme.colours.accent
        end = Rect(*point, 0, 0) if child is None else surface.scene.cards[child]
        shapes: list[Shape] = [*arrow(straight(surface.scene.cards[self._parent], end), colour, 2)]
        surface.set_overlay(shapes if child is None else [*shapes, surface.ring(end, colour)])

    def _target(self, position: QPointF) -> int | None:
        child = self.surface.scene.card_at(self.surface.to_diagram(position), 6 / self.surface.camera.zoom)
        return None if child == self._parent else child

    def release(self, position: QPointF) -> bool:
        child = self._target(position)
        waits, self._first_click = self._first_click and not self.dragged, False
        if child is not None and not waits:
            connect(self.surface, self._parent, child)
        return not waits


def connect(surface: Surface, parent: int, child: int) -> None:
    """Add an arc. If it would close a cycle, the path lights up."""

    def refuse(error: BNError) -> None:
        surface.light_up(error.path if isinstance(error, CycleError) else ())
        surface.controller.report(error)

    if surface.controller.apply("Add arc", lambda document: edits.add_arc(document, parent, child), refuse):
        surface.controller.select(Selection.of_node(child))
