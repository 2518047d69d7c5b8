"""Paints pages: into a PDF file, on a printer or in a preview."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF
from PySide6.QtGui import (
    QFontDatabase,
    QGuiApplication,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from bnengine import __version__, files
from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.project.report.pages import Page, Size
from bnstudio.ui.painting import ShapePainter, paint_picture


def usual_paper() -> QPageSize:
    place = QLocale.system()
    is_letter = place.territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)


def size_of(paper: QPageSize) -> Size:
    inches = paper.size(QPageSize.Unit.Inch)
    return 96 * inches.width(), 96 * inches.height()


def paint_page(painter: QPainter, page: Page, shapes: ShapePainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for origin, group in page.groups:
        painter.save()
        painter.translate(*origin)
        shapes.paint(painter, group)
        painter.restore()
    for picture, corner, scale in page.insets:
        x, y, width, height = picture.bounds
        painter.save()
        painter.setClipRect(QRectF(*corner, width * scale, height * scale))
        paint_picture(painter, picture, scale, QPointF(*corner) - QPointF(x, y) * scale)
        painter.restore()


def paint_pages(device: QPagedPaintDevice, pages: Sequence[Page], progress: Progress) -> None:
    def prepare(page: Page) -> None:
        is_across = page.size[0] > page.size[1]
        device.setPageOrientation(
            QPageLayout.Orientation.Landscape if is_across else QPageLayout.Orientation.Portrait
        )
        device.setPageMargins(QMarginsF())

    prepare(pages[0])
    painter, shapes = QPainter(), ShapePainter()
    if not painter.begin(device):
        raise BNError("The printer did not accept the pages.")
    try:
        for number, page in enumerate(pages):
            progress.report("Writing the pages", number / len(pages))
            if number:
                prepare(page)
                device.newPage()
            scale = (
                device.pageLayout().fullRect(QPageLayout.Unit.Inch).width()
                * device.logicalDpiX()
                / page.size[0]
            )
            painter.resetTransform()
            painter.scale(scale, scale)
            paint_page(painter, page, shapes)
    finally:
        painter.end()


def write_pdf(title: str, pages: Sequence[Page], paper: QPageSize, path: Path, progress: Progress) -> None:
    """It is made in memory, as Qt does not say when a disk is full."""
    if not QFontDatabase.families():
        raise BNError(
            "A PDF needs a font, and this system has none. On Debian or Ubuntu, install fonts-dejavu-core."
        )
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"BN Studio {__version__}")
    writer.setPageSize(paper)
    paint_pages(writer, pages, progress)
    with files.replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


def start_without_display() -> QGuiApplication:
    """Fonts need an application. Only on Linux does the usual one need a display."""
    if isinstance(running := QGuiApplication.instance(), QGuiApplication):
        return running
    return QGuiApplication(["bnstudio", *["-platform", "offscreen"] * (sys.platform == "linux")])
