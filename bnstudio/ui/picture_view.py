"""A picture that fits its widget, and can be looked into."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from bnstudio.project.drawing.shapes import Picture
from bnstudio.ui.painting import paint_picture
from bnstudio.ui.sharing import share
from bnstudio.ui.theme import theme

_LEGIBLE = 0.6


class PictureView(QWidget):
    def __init__(self, name: str, hint: str = "Scroll to zoom, and drag to pan") -> None:
        super().__init__(accessibleName=name, toolTip=hint)
        self._hint = hint
        self._picture: Picture | None = None
        self._zoom, self._shift, self._grip = 1.0, QPointF(), QPointF()
        if hint:
            share(self, picture=lambda: self._picture)

    def show_picture(self, picture: Picture) -> None:
        self._picture, self._zoom, self._shift = picture, 1.0, QPointF()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = min(max(self._zoom * 1.002 ** event.angleDelta().y(), 1), 30)
        about = event.position() - QRectF(self.rect()).center()
        self._shift = about + (self._shift - about) * (zoom / self._zoom) if zoom > 1 else QPointF()
        self._zoom = zoom
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position() - self._shift

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._zoom > 1:
            self._shift = event.position() - self._grip
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture:
            bounds = self._picture.bounds
            scale = self._zoom * min(self.width() / bounds.width, self.height() / bounds.height, 1)
            with QPainter(self) as painter:
                origin = QRectF(self.rect()).center() + self._shift - QPointF(*bounds.centre) * scale
                paint_picture(painter, self._picture, scale, origin)
                if self._zoom == 1 and scale < _LEGIBLE:
                    painter.setFont(self.font())
                    painter.setPen(QColor(theme.colours.muted))
                    painter.drawText(8, self.height() - 8, self._hint)
