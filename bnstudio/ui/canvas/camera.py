"""Which part of the diagram the canvas shows."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize

from bnstudio.project.drawing.shapes import Point, Rect

MIN_ZOOM, MAX_ZOOM = 0.004, 4.0
BARS_FROM, TITLES_FROM = 0.5, 0.17  # zooms below which cards show less


@dataclass(frozen=True)
class Camera:
    """A diagram point p appears at p × zoom + (dx, dy)."""

    zoom: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    @classmethod
    def centred(cls, point: Point, zoom: float, size: QSize) -> "Camera":
        return cls(
            zoom, round(size.width() / 2 - point[0] * zoom), round(size.height() / 2 - point[1] * zoom)
        )

    @classmethod
    def fitting(cls, rect: Rect, size: QSize, margin: float = 20) -> "Camera":
        zoom = min((size.width() - 2 * margin) / rect.width, (size.height() - 2 * margin) / rect.height, 1.0)
        return cls.centred(rect.centre, max(zoom, MIN_ZOOM), size)

    def to_diagram(self, point: QPointF) -> Point:
        return (point.x() - self.dx) / self.zoom, (point.y() - self.dy) / self.zoom

    def to_screen(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.zoom + self.dx, point[1] * self.zoom + self.dy)

    def on_screen(self, rect: Rect) -> QRectF:
        return QRectF(
            rect.x * self.zoom + self.dx,
            rect.y * self.zoom + self.dy,
            rect.width * self.zoom,
            rect.height * self.zoom,
        )

    def seen(self, size: QSize) -> Rect:
        return Rect(*self.to_diagram(QPointF()), size.width() / self.zoom, size.height() / self.zoom)

    def panned(self, by: QPointF) -> "Camera":
        return Camera(self.zoom, self.dx + by.x(), self.dy + by.y())

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        x, y = self.to_diagram(about)
        return Camera(zoom, about.x() - x * zoom, about.y() - y * zoom)
