"""Commands that read and write files."""

from collections.abc import Callable
from functools import partial

from bnengine.formats.registry import FORMATS
from bnstudio.project.examples import gallery
from bnstudio.ui.commands.registry import Command
from bnstudio.ui.exporting import Exporting
from bnstudio.ui.opening import Opening
from bnstudio.ui.saving import Saving


def file_commands(
    opening: Opening,
    saving: Saving,
    exporting: Exporting,
    close_project: Callable[[], None],
    leave: Callable[[], object],
) -> list[Command]:
    anytime = partial(Command, needs_network=False)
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
        Command("export.report", "Export a report…", exporting.report, "file-chart-outline", ("Ctrl+R",)),
        Command("export.png", "Export the diagram as PNG…", exporting.png, "image-outline"),
        Command("export.svg", "Export the diagram as SVG…", exporting.svg),
        *(
            Command(
                f"format{kind.extensions[0]}", f"Export as {kind.title}…", partial(exporting.network, kind)
            )
            for kind in FORMATS
            if kind.write
        ),
        Command("close", "Close the project", close_project, keys=("Ctrl+W",)),
        anytime("quit", "Quit", leave, keys=("Ctrl+Q",)),
    ]
