"""Writing the network, its diagram or anything else to a file of the user's choice, and printing."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bnengine import files
from bnengine.errors import BNError, quoted
from bnengine.formats.registry import Format
from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.progress import Progress
from bnstudio.control.controller import Notice, noted
from bnstudio.control.workspace import Workspace
from bnstudio.project import edits, transfer
from bnstudio.project.answers import Engines, answered
from bnstudio.project.document import Document
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.shapes import Picture
from bnstudio.project.drawing.spotlight import Spotlight
from bnstudio.project.drawing.svg import svg
from bnstudio.project.report.pages import Page, Size, picture_page
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.painting import write_png
from bnstudio.ui.reports.output import paint_pages, size_of, usual_paper, write_pdf
from bnstudio.ui.saving import finish_typing

Writer = Callable[[Document, Path, Progress], list[str] | None]
PICTURES = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF drawing"}


def write_picture(drawing: Picture, path: Path, progress: Progress) -> None:
    """The extension chooses the format."""
    if path.suffix.lower() == ".png":
        write_png(drawing, path)
    elif path.suffix.lower() == ".svg":
        files.write_text(path, svg(drawing, path.stem))
    else:
        write_pdf(path.stem, [picture_page(drawing, size_of(paper := usual_paper()))], paper, path, progress)


def _diagram(document: Document, spotlight: Spotlight, progress: Progress) -> Picture:
    progress.report("Drawing the diagram")
    return picture(
        document,
        None if obstacle_to_beliefs(document.network) else answered(document, Engines(), progress),
        spotlight=spotlight,
    )


class Exporting:
    def __init__(self, workspace: Workspace, chooser: FileChooser) -> None:
        self._workspace, self.chooser = workspace, chooser

    @property
    def document(self) -> Document:
        """With what is half typed, and a name."""
        finish_typing()
        document = self._workspace.controller.document
        return (
            document
            if document.network.name
            else edits.describe_network(document, "name", self._workspace.file.name)
        )

    def network(self, kind: Format) -> None:
        self.ask({kind.title: [*kind.extensions, f"{kind.extensions[0]}.gz"]}, transfer.write_document)

    def diagram(self, kind: str, spotlight: Spotlight) -> None:
        self.ask(
            {PICTURES[kind]: [f".{kind}"]},
            lambda document, path, progress: write_picture(
                _diagram(document, spotlight, progress), path, progress
            ),
        )

    def ask(
        self,
        kinds: Mapping[str, Sequence[str]],
        write: Writer,
        name: str = "",
        owner: QWidget | None = None,
        when_chosen: Callable[[], object] = lambda: None,
    ) -> None:
        document, controller = self.document, self._workspace.controller

        def start(path: Path) -> None:
            when_chosen()
            self._workspace.jobs.run(
                lambda progress: write(document, path, progress),
                lambda notes: controller.noticed.emit(noted(f"Exported {quoted(path.name)}.", notes or [])),
            )

        self.chooser.to_save("Export", kinds, name or self._workspace.file.name, start, owner)

    def print_diagram(self, owner: QWidget, spotlight: Spotlight) -> None:
        document = self.document
        self.print(
            owner, lambda paper, progress: [picture_page(_diagram(document, spotlight, progress), paper)]
        )

    def print(
        self,
        owner: QWidget,
        pages: Callable[[Size, Progress], list[Page]],
        when_chosen: Callable[[], object] = lambda: None,
    ) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # it looks for printers as it loads

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(usual_paper())
        printer.setDocName(self._workspace.file.name)
        printer.setFullPage(True)
        dialog = QPrintDialog(printer, owner)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def send(progress: Progress) -> None:
            first, last = printer.fromPage(), printer.toPage()  # zeros for all
            made = pages(size_of(printer.pageLayout().pageSize()), progress)
            if not (chosen := made[max(first - 1, 0) : last or None]):
                raise BNError(
                    f"There {'is one page' if len(made) == 1 else f'are {len(made)} pages'}, so nothing was printed."
                )
            paint_pages(printer, chosen, progress)

        def start(accepted: int) -> None:
            if accepted:
                when_chosen()
                self._workspace.jobs.run(
                    send,
                    lambda _: self._workspace.controller.noticed.emit(
                        Notice(
                            "Printed to the file." if printer.outputFileName() else "Sent to the printer.",
                            "done",
                        )
                    ),
                )

        dialog.finished.connect(start)
        dialog.setModal(True)
        dialog.show()
