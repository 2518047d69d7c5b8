"""Copying nodes and notes, within a window or between two."""

import io

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from bnengine.progress import Progress
from bnstudio.control.controller import Controller
from bnstudio.project import edits, layout
from bnstudio.project.document import Document, Selection
from bnstudio.project.drawing.picture import extent
from bnstudio.project.drawing.shapes import Point
from bnstudio.ui.canvas.listing import ask_for_list
from bnstudio.ui.canvas.surface import Surface

_MIME_TYPE = "application/x-bnstudio-project"


def copy(controller: Controller) -> None:
    from bnstudio.project import store  # h5py is slow to load

    part = edits.excerpt(controller.document, controller.selection)
    content = QMimeData()
    content.setData(_MIME_TYPE, store.to_bytes(part, Progress()))
    content.setText(
        "\n".join(
            [*(node.label for node in part.network), *(note.text for note in part.diagram.notes.values())]
        )
    )
    QGuiApplication.clipboard().setMimeData(content)


def cut(controller: Controller) -> None:
    copy(controller)
    controller.apply("Cut", lambda document: edits.remove(document, controller.selection))


def paste(surface: Surface, near: Point) -> None:
    from bnstudio.project import store  # h5py is slow to load

    content = QGuiApplication.clipboard().mimeData()
    if content and content.hasFormat(_MIME_TYPE):
        part = store.read(io.BytesIO(content.data(_MIME_TYPE).data()), "The clipboard")
        add_copies(surface, "Paste", part, Selection.everything(part), near)
    elif content and content.text().strip():
        ask_for_list(surface, content.text())


def duplicate(surface: Surface) -> None:
    """Unlike pasted nodes, duplicates keep all their parents."""
    controller = surface.controller
    x, y = (area := extent(controller.document, controller.selection)).centre
    add_copies(surface, "Duplicate", controller.document, controller.selection, (x + area.width + 30, y))


def add_copies(surface: Surface, text: str, source: Document, selection: Selection, near: Point) -> None:
    controller = surface.controller
    before, area = controller.document, extent(source, selection)
    x, y = layout.free_spot(before, area._replace(x=near[0] - area.width / 2, y=near[1] - area.height / 2))
    if controller.apply(
        text, lambda document: edits.add_copies(document, source, selection, x - area.x, y - area.y)
    ):
        controller.select(Selection.everything(controller.document) - Selection.everything(before))
        surface.reveal_selection()
