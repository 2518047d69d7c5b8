"""Entering a value or a range on a continuous node's curve with the pointer."""

import math
from functools import partial

from PySide6.QtCore import QPointF

from bnengine.copula.distribution import Axis
from bnengine.model.evidence import Finding
from bnstudio.project import findings
from bnstudio.project.document import Selection
from bnstudio.project.drawing.curves import stretch_of
from bnstudio.project.drawing.shapes import Box, Label, Rect, Shape, text_width
from bnstudio.ui.canvas.gestures import Gesture
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.theme import theme

_GRIP = 3  # how near a click must be to a value to take it back


def _axis(surface: Surface, node: int) -> Axis:
    curve = surface.beliefs.reading(surface.scene.document.network.by_id[node]).curve
    assert curve
    return curve.axis


def _value_at(axis: Axis, plot: Rect, x: float) -> float:
    """Rounded to what the pointer can tell apart."""
    place = min(max((x - plot.x) / plot.width, 0), 1)
    step = axis.value(place + 1 / plot.width) - (value := axis.value(place))
    return round(value, -math.floor(math.log10(step)))


def _marked(surface: Surface, node: int, finding: Finding, axis: Axis, plot: Rect) -> list[Shape]:
    colours, stretch = theme.colours, stretch_of(finding, axis, plot)
    text = finding.text(surface.scene.document.network.by_id[node])
    width = text_width(text, 12) + 12
    tag = Rect(stretch.centre[0] - width / 2, plot.y - 20, width, 18)
    return [
        Box(stretch, 0, "", colours.evidence, 1),
        Box(tag, 4, colours.surface, colours.evidence),
        Label(*tag.centre, text, 12, colours.text, 0.5),
    ]


def pointer_mark(surface: Surface, node: int, plot: Rect, x: float) -> list[Shape]:
    """The value that a click would enter."""
    value = _value_at(axis := _axis(surface, node), plot, x)
    return _marked(
        surface, node, Finding.between(surface.scene.document.network.by_id[node], value, value), axis, plot
    )


class PressOnCurve(Gesture):
    """A click enters a value, or takes back the one under it. A drag enters a range, left open past an end."""

    def __init__(self, surface: Surface, position: QPointF, node: int, plot: Rect) -> None:
        super().__init__(surface, position)
        self._node, self._plot = self.controller.document.network.by_id[node], plot
        self._axis = _axis(surface, node)
        self.controller.select(Selection.of_node(node))

    def _finding(self, position: QPointF) -> Finding | None:
        plot, x = self._plot, self.surface.to_diagram(position)[0] if self.dragged else self.origin[0]
        left, right = sorted((self.origin[0], x))
        low, high = (_value_at(self._axis, plot, end) for end in (left, right))
        if self.dragged:
            low, high = -math.inf if left < plot.x else low, math.inf if right > plot.x + plot.width else high
        return (
            None
            if (low, high) == (-math.inf, math.inf)
            else Finding.between(self._node, low, high, is_strict=math.isinf(high - low))
        )

    def drag(self, position: QPointF) -> None:
        finding = self._finding(position)
        self.surface.set_overlay(
            _marked(self.surface, self._node.id, finding, self._axis, self._plot) if finding else []
        )

    def release(self, position: QPointF) -> bool:
        node, finding = self._node.id, self._finding(position)
        entered = self.controller.document.findings.get(node)
        is_on_it = entered and stretch_of(entered, self._axis, self._plot).grown(_GRIP).contains(*self.origin)
        if finding is None or (is_on_it and entered and entered.value is not None and not self.dragged):
            self.controller.apply("Take back evidence", partial(findings.retract, nodes=[node]))
        else:
            self.controller.apply(
                "Change evidence", partial(findings.set_finding, node=node, finding=finding)
            )
        return True
