"""A small map of the whole network, shown while part of it is out of view."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from bnstudio.ui.canvas.camera import Camera
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.painting import pen
from bnstudio.ui.theme import theme

_SIZE = QSize(150, 96)
_FEWEST_NODES = 10


class Overview(QWidget):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, accessibleName="Overview map", toolTip="Click or drag to move the view")
        self._surface = surface
        self._camera = Camera()
        self._map: QPixmap | None = None
        self._cards: object = None
        self.wanted = True
        self.setFixedSize(_SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        surface.view_changed.connect(self._follow)
        theme.changed.connect(self._redraw)

    def toggle(self) -> None:
        self.wanted = not self.wanted
        self._follow()

    def _redraw(self) -> None:
        self._map = None
        self.update()

    def _follow(self) -> None:
        surface = self._surface
        if surface.scene.cards is not self._cards:
            self._cards, self._bounds, self._map = surface.scene.cards, surface.scene.bounds, None
            self._camera = Camera.fitting(self._bounds, _SIZE, 6)
        all_seen = QRectF(surface.rect()).contains(surface.camera.on_screen(self._bounds))
        self.setVisible(self.wanted and len(surface.scene.cards) >= _FEWEST_NODES and not all_seen)
        self.move(surface.width() - self.width() - 10, surface.height() - self.height() - 10)
        self.update()

    def _draw_map(self) -> QPixmap:
        pixmap = QPixmap(_SIZE * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.colours.outline, 1))
            painter.setBrush(QColor(theme.colours.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(pen(theme.colours.outline, 0))
            painter.setBrush(QColor(theme.colours.outline))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawRects([self._camera.on_screen(rect) for rect in self._surface.scene.cards.values()])
        return pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        self._map = self._map or self._draw_map()
        seen = self._camera.on_screen(self._surface.camera.seen(self._surface.size()))
        wash = QColor(theme.colours.accent)
        wash.setAlpha(30)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._map)
            painter.setPen(pen(theme.colours.accent, 1))
            painter.setBrush(wash)
            painter.drawRect(seen.intersected(QRectF(self.rect()).adjusted(2, 2, -3, -3)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            surface = self._surface
            surface.look(
                Camera.centred(self._camera.to_diagram(event.position()), surface.camera.zoom, surface.size())
            )
