"""Writing the network, its diagram or a report to a file of the user's choice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from bnengine import files
from bnengine.errors import quoted
from bnengine.formats.registry import Format
from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.progress import Progress
from bnstudio.control.workspace import Workspace
from bnstudio.project import edits, transfer
from bnstudio.project.answers import Engines, answered
from bnstudio.project.document import Document
from bnstudio.project.drawing.picture import Picture, picture
from bnstudio.project.drawing.svg import svg
from bnstudio.ui.dialogs import FileChooser
from bnstudio.ui.opening import noted
from bnstudio.ui.painting import write_png
from bnstudio.ui.saving import finish_typing

Writer = Callable[[Document, Path, Progress], list[str] | None]


def _picture(document: Document, progress: Progress) -> Picture:
    progress.report("Drawing the diagram")
    if obstacle_to_beliefs(document.network):
        return picture(document, None)
    answers = answered(document, Engines().of, progress)
    return picture(document, answers.posteriors, solution=answers.solution)


def _write_report(document: Document, path: Path, progress: Progress) -> None:
    from bnstudio.project.report import write_report  # jinja2 is slow to load

    write_report(document, path, progress)


class Exporting:
    def __init__(self, workspace: Workspace, chooser: FileChooser) -> None:
        self._workspace, self.chooser = workspace, chooser

    def network(self, kind: Format) -> None:
        self.ask(kind.title, [*kind.extensions, f"{kind.extensions[0]}.gz"], transfer.write_document)

    def png(self) -> None:
        self.ask(
            "PNG image",
            [".png"],
            lambda document, path, progress: write_png(_picture(document, progress), path),
        )

    def svg(self) -> None:
        self.ask(
            "SVG drawing",
            [".svg"],
            lambda document, path, progress: files.write_text(path, svg(_picture(document, progress))),
        )

    def report(self) -> None:
        self.ask("HTML report", [".html", ".htm"], _write_report)

    def ask(self, kind: str, suffixes: Sequence[str], write: Writer, name: str = "") -> None:
        finish_typing()
        controller = self._workspace.controller
        document = edits.describe_network(
            controller.document, "name", controller.document.network.name or self._workspace.file.name
        )

        def start(path: Path) -> None:
            self._workspace.jobs.run(
                lambda progress: write(document, path, progress),
                lambda notes: controller.noticed.emit(noted(f"Exported {quoted(path.name)}.", notes or [])),
            )

        self.chooser.to_save(f"Export: {kind}", kind, suffixes, name or self._workspace.file.name, start)
