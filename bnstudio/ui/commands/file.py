"""Commands that read and write files."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bnengine.formats.registry import FORMATS
from bnstudio.control.workspace import Workspace
from bnstudio.project.examples import gallery
from bnstudio.ui.canvas.surface import Surface
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.exporting import PICTURES, Exporting
from bnstudio.ui.opening import Opening
from bnstudio.ui.saving import Saving


def file_commands(
    window: QWidget,
    workspace: Workspace,
    canvas: Surface,
    opening: Opening,
    saving: Saving,
    exporting: Exporting,
    close_project: Callable[[], None],
) -> list[Command]:
    anytime = partial(Command, needs=Needs.NOTHING)

    def diagram(kind: str) -> None:
        exporting.diagram(kind, canvas.spotlight)

    def report() -> None:
        from bnstudio.ui.reports.dialog import (
            ReportDialog,
        )  # the window does not wait for the reports' modules

        ReportDialog(window, workspace, exporting).open()

    return [
        anytime("new", "New network", opening.new, "file-outline", ("Ctrl+N",)),
        anytime("open", "Open…", opening.choose, "folder-open-outline", ("Ctrl+O",)),
        anytime("learn", "Learn from data…", opening.learn, "table-arrow-right", ("Ctrl+Shift+L",)),
        *(
            anytime(f"example.{example.file}", f"Example: {example.title}", partial(opening.example, example))
            for example in gallery()
        ),
        Command("save", "Save", saving.save, "content-save-outline", ("Ctrl+S",)),
        Command("save_as", "Save as…", saving.save_as, keys=("Ctrl+Shift+S",)),
        Command("report", "Export a report…", report, "file-chart-outline", ("Ctrl+R",), needs=Needs.NODES),
        *(
            Command(f"export.{kind}", f"Export the diagram as {kind.upper()}…", partial(diagram, kind))
            for kind in PICTURES
        ),
        Command(
            "print",
            "Print the diagram…",
            lambda: exporting.print_diagram(window, canvas.spotlight),
            "printer-outline",
            ("Ctrl+P",),
        ),
        *(
            Command(
                f"format{kind.extensions[0]}", f"Export as {kind.title}…", partial(exporting.network, kind)
            )
            for kind in FORMATS
            if kind.write
        ),
        Command("close", "Close the project", close_project, keys=("Ctrl+W",)),
        anytime("quit", "Quit", window.close, keys=("Ctrl+Q",)),
    ]
