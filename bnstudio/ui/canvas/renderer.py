"""Paints a scene. What beliefs do not change is kept as pixmaps, so a click repaints only bars."""

import math
from collections import defaultdict
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF, QTransform

from bnengine.model.node import Node
from bnstudio.project.document import Arc
from bnstudio.project.drawing import cards
from bnstudio.project.drawing.arcs import marked_arc
from bnstudio.project.drawing.colours import mix
from bnstudio.project.drawing.notes import note_shapes
from bnstudio.project.drawing.routing import Route, arrow
from bnstudio.project.drawing.shapes import Rect, Shape
from bnstudio.ui.canvas.camera import BARS_FROM, TITLES_FROM, Camera
from bnstudio.ui.canvas.scene import Scene
from bnstudio.ui.painting import ShapePainter, pen, polygon
from bnstudio.ui.theme import theme

_GRID = 32
_FACE_MARGIN = 4
_MOST_FACES = 600
MOST_BOLD_ARCS = 60  # past this, arcs are hairlines, which Qt draws many times faster
_MANY_ARCS = 200


def _blank(size: QSize, ratio: float, fill: QColor) -> QPixmap:
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(fill)
    return pixmap


def _transform(camera: Camera) -> QTransform:
    return QTransform(camera.zoom, 0, 0, camera.zoom, camera.dx, camera.dy)


class Renderer:
    def __init__(self, scene: Scene, reading: Callable[[Node], cards.Reading]) -> None:
        self._scene, self._reading = scene, reading
        self._shapes = ShapePainter()
        self._backdrop, self._backdrop_key = QPixmap(), object()
        self._faces: dict[int, tuple[object, QPixmap]] = {}
        self._arrows: dict[Arc, tuple[Route, QPolygonF, QPolygonF]] = {}

    def paint(
        self,
        painter: QPainter,
        camera: Camera,
        size: QSize,
        ratio: float,
        above_arcs: list[Shape],
        on_top: list[Shape],
    ) -> None:
        seen = camera.seen(size)
        key = (self._scene.revision, camera, size, ratio, theme.colours)
        if key != self._backdrop_key:
            self._backdrop, self._backdrop_key = self._paint_backdrop(camera, size, ratio), key
        painter.drawPixmap(0, 0, self._backdrop)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(_transform(camera))
        self._shapes.paint(painter, above_arcs)
        visible = self._scene.card_index.touching(seen.grown(_FACE_MARGIN))
        if camera.zoom < TITLES_FROM:
            self._paint_blocks(painter, visible)
        else:
            if len(self._faces) > max(_MOST_FACES, len(visible)):
                self._faces.clear()
            for node in visible:
                self._paint_card(painter, self._scene.document.network.by_id[node], camera, ratio)
        painter.setTransform(_transform(camera))
        self._shapes.paint(painter, on_top)
        painter.resetTransform()

    def _paint_backdrop(self, camera: Camera, size: QSize, ratio: float) -> QPixmap:
        colours, seen = theme.colours, camera.seen(size)
        pixmap = _blank(size, ratio, QColor(colours.canvas))
        with QPainter(pixmap) as painter:
            if camera.zoom >= BARS_FROM:
                _paint_grid(painter, camera, size)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, rect in self._scene.notes.items():
                painter.setTransform(_transform(camera).translate(rect.x, rect.y))
                self._shapes.paint(painter, note_shapes(self._scene.document.diagram.notes[number], colours))
            painter.setTransform(_transform(camera))
            self._paint_arcs(painter, self._scene.arcs_touching(seen), camera.zoom)
        return pixmap

    def _paint_arcs(self, painter: QPainter, arcs: list[Arc], zoom: float) -> None:
        colours = theme.colours
        if len(self._arrows) > 2 * len(self._scene.routes):
            self._arrows.clear()
        remarks = self._scene.remarks if zoom >= TITLES_FROM else {}
        for arc in (arc for arc in arcs if arc in remarks):
            self._shapes.paint(
                painter, marked_arc(self._scene.routes[arc], remarks[arc], colours, max(1, 0.7 / zoom))
            )
        arrows = [self._arrow(arc) for arc in arcs if arc not in remarks]
        crowded = len(arcs) > _MANY_ARCS
        colour = mix(colours.canvas, colours.arc, 0.6) if crowded else colours.arc
        painter.setPen(pen(colour, 0 if len(arcs) > MOST_BOLD_ARCS or zoom < 0.75 else 1.4))
        for _, line, _ in arrows:
            painter.drawPolyline(line)
        if zoom >= TITLES_FROM:
            painter.setPen(pen(colours.arc, 0) if zoom < 0.75 else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.arc))
            for _, _, head in arrows:
                painter.drawConvexPolygon(head)

    def _arrow(self, arc: Arc) -> tuple[Route, QPolygonF, QPolygonF]:
        points = self._scene.routes[arc]
        if arc not in self._arrows or self._arrows[arc][0] is not points:
            line, head = arrow(points, "")
            self._arrows[arc] = points, polygon(line.points), polygon(head.points)
        return self._arrows[arc]

    def _paint_blocks(self, painter: QPainter, nodes: list[int]) -> None:
        colours, document = theme.colours, self._scene.document
        by_colour = defaultdict(list)
        for node in nodes:
            colour = (
                colours.evidence if node in document.findings else document.diagram.placements[node].colour
            )
            by_colour[colour or colours.surface].append(QRectF(*self._scene.cards[node]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(colours.arc), 0))
        for colour, rects in by_colour.items():
            painter.setBrush(QColor(colour))
            painter.drawRects(rects)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_card(self, painter: QPainter, node: Node, camera: Camera, ratio: float) -> None:
        placement, reading, zoom = (
            self._scene.document.diagram.placements[node.id],
            self._reading(node),
            camera.zoom,
        )
        detailed = zoom >= BARS_FROM
        key = (node, placement.colour, placement.collapsed, reading.finding, zoom, ratio, theme.colours.dark)
        cached = self._faces.get(node.id)
        if cached is None or cached[0] != key:
            shapes = (cards.card_face if detailed else cards.summary_face)(
                node, placement, reading.finding, theme.colours
            )
            cached = self._faces[node.id] = (
                key,
                self._paint_face(shapes, self._scene.cards[node.id], zoom, ratio),
            )
        # Whole device pixels keep the cached face sharp.
        x = round(((placement.x - _FACE_MARGIN) * zoom + camera.dx) * ratio) / ratio
        y = round(((placement.y - _FACE_MARGIN) * zoom + camera.dy) * ratio) / ratio
        painter.resetTransform()
        painter.drawPixmap(QPointF(x, y), cached[1])
        if not placement.collapsed:
            painter.setTransform(
                QTransform(zoom, 0, 0, zoom, x + _FACE_MARGIN * zoom, y + _FACE_MARGIN * zoom)
            )
            self._shapes.paint(
                painter, (cards.card_rows if detailed else cards.summary_strip)(node, reading, theme.colours)
            )

    def _paint_face(self, shapes: list[Shape], rect: Rect, zoom: float, ratio: float) -> QPixmap:
        _, _, width, height = rect.grown(_FACE_MARGIN)
        pixmap = _blank(QSize(math.ceil(width * zoom), math.ceil(height * zoom)), ratio, QColor(0, 0, 0, 0))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(_transform(Camera(zoom, _FACE_MARGIN * zoom, _FACE_MARGIN * zoom)))
            self._shapes.paint(painter, shapes)
        return pixmap


def _paint_grid(painter: QPainter, camera: Camera, size: QSize) -> None:
    """Faint dots, drawn as one row that is stamped down the canvas."""
    step = _GRID * camera.zoom * (2 if camera.zoom < 0.75 else 1)
    dots = polygon((camera.dx % step + step * k, 0) for k in range(math.ceil(size.width() / step)))
    painter.setPen(QPen(QColor(mix(theme.colours.canvas, theme.colours.outline, 0.55)), 2))
    for row in range(math.ceil(size.height() / step)):
        painter.drawPoints(dots.translated(0, camera.dy % step + step * row))
