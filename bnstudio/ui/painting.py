"""Paints the diagram's shapes with Qt: on the canvas, in previews and into PNG files."""

import math
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen, QPolygonF, QStaticText

from bnengine import files
from bnengine.errors import BNError, quoted
from bnstudio.project.drawing.shapes import FONT_FAMILIES, Box, Label, Picture, Point, Shape

_MOST_PIXELS, _LONGEST_SIDE = 80_000_000, 30_000


def polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


def pen(colour: str, width: float, dashed: bool = False) -> QPen:
    made = QPen(
        QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )
    if dashed:
        made.setDashPattern([3, 2.5])
    return made


def diagram_font(size: int, bold: bool = False) -> QFont:
    font = QFont(list(FONT_FAMILIES))
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that text scales with the zoom
    for feature in ("calt", "liga"):  # their glyphs stand for other text, and could not be copied from a PDF
        font.setFeature(QFont.Tag(feature), 0)
    return font


class ShapePainter:
    """Remembers colours and laid-out text. Each thread needs its own."""

    def __init__(self) -> None:
        self._colour = lru_cache(maxsize=1024)(QColor)
        self._pen = lru_cache(maxsize=1024)(pen)
        self._font = lru_cache(maxsize=64)(diagram_font)
        self._text = lru_cache(maxsize=8192)(self._lay_out)

    def _lay_out(self, text: str, size: int, bold: bool) -> tuple[QStaticText, float, float]:
        static = QStaticText(text)
        static.setTextFormat(Qt.TextFormat.PlainText)
        static.prepare(font=self._font(size, bold))
        return static, static.size().width(), static.size().height()

    def paint(self, painter: QPainter, shapes: Iterable[Shape]) -> None:
        font = None
        for shape in shapes:
            if isinstance(shape, Box):
                if shape.radius or shape.stroke:
                    self._outline(painter, shape.fill, shape.stroke, shape.stroke_width, shape.dashed)
                    painter.drawRoundedRect(QRectF(*shape.rect), shape.radius, shape.radius)
                else:
                    painter.fillRect(QRectF(*shape.rect), self._colour(shape.fill))
            elif isinstance(shape, Label):
                x, y, text, size, colour, anchor, bold = shape
                if font != (size, bold):
                    painter.setFont(self._font(*(font := (size, bold))))
                static, width, height = self._text(text, size, bold)
                painter.setPen(self._pen(colour, 1))
                painter.drawStaticText(QPointF(x - anchor * width, y - height / 2), static)
            elif shape.filled:
                self._outline(painter, shape.colour, "", 0, False)
                painter.drawPolygon(polygon(shape.points))
            else:
                painter.setPen(self._pen(shape.colour, shape.width))
                painter.drawPolyline(polygon(shape.points))

    def _outline(self, painter: QPainter, fill: str, stroke: str, width: float, dashed: bool) -> None:
        painter.setPen(self._pen(stroke, width, dashed) if stroke else Qt.PenStyle.NoPen)
        painter.setBrush(self._colour(fill) if fill else Qt.BrushStyle.NoBrush)


def paint_picture(painter: QPainter, picture: Picture, scale: float, origin: QPointF) -> None:
    shapes = ShapePainter()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    outer = painter.transform()
    for (left, top), group in picture.groups:
        painter.setTransform(outer)
        painter.translate(origin)
        painter.scale(scale, scale)
        painter.translate(left, top)
        shapes.paint(painter, group)
    painter.setTransform(outer)


def image_of(picture: Picture, scale: float) -> QImage:
    x, y, width, height = picture.bounds
    scale = min(scale, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    image = QImage(math.ceil(width * scale), math.ceil(height * scale), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for top in range(
            0, image.height(), 200
        ):  # one call for all would keep the interpreter from the window
            painter.fillRect(0, top, image.width(), 200, QColor(picture.background))
        paint_picture(painter, picture, scale, QPointF(-x, -y) * scale)
    return image


def write_png(picture: Picture, path: Path) -> None:
    with files.replacing(path) as temporary:
        if not image_of(picture, 2).save(str(temporary), "PNG"):  # type: ignore[call-overload]
            raise BNError(f"Cannot write {quoted(path.name)}. Is the disk full?")
