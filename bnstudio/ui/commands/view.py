"""Commands that arrange the diagram or change how it is seen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings

from bnstudio.control.jobs import Jobs
from bnstudio.project import arrange, layout
from bnstudio.project.document import Document
from bnstudio.project.drawing.shapes import Point
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.theme import CHOICES, theme

_ALIGNMENTS = (
    ("left", "x", 0, "align-horizontal-left"),
    ("centres", "x", 0.5, "align-horizontal-center"),
    ("right", "x", 1, "align-horizontal-right"),
    ("tops", "y", 0, "align-vertical-top"),
    ("middles", "y", 0.5, "align-vertical-center"),
    ("bottoms", "y", 1, "align-vertical-bottom"),
)


def arrange_commands(canvas: Canvas, jobs: Jobs) -> list[Command]:
    controller = canvas.controller

    def lay_out() -> None:
        document = controller.document

        def place(corners: dict[int, Point]) -> None:
            if controller.document.network.by_name.keys() == document.network.by_name.keys():
                controller.apply("Lay out", lambda current: arrange.place(current, corners))
                canvas.fit()

        jobs.run(lambda progress: layout.corners(document, progress), place)

    def on_selection(
        name: str,
        text: str,
        edit: Callable[..., Document],
        fewest: int,
        icon: str = "",
        keys: tuple[str, ...] = (),
    ) -> Command:
        def run() -> None:
            controller.apply(text, lambda document: edit(document, controller.selection.nodes))

        return Command(
            name, text, run, icon, keys, lambda: len(controller.selection.nodes) >= fewest, on_canvas=True
        )

    return [
        Command(
            "lay_out",
            "Lay out automatically",
            lay_out,
            "sitemap-outline",
            ("Ctrl+L",),
            needs=Needs.NODES,
        ),
        *(
            on_selection(
                f"align.{side}", f"Align {side}", partial(arrange.align, axis=axis, anchor=anchor), 2, icon
            )
            for side, axis, anchor, icon in _ALIGNMENTS
        ),
        on_selection("align.across", "Space evenly across", partial(arrange.distribute, axis="x"), 3),
        on_selection("align.down", "Space evenly down", partial(arrange.distribute, axis="y"), 3),
        on_selection(
            "collapse", "Collapse or expand", arrange.toggle_collapsed, 1, "unfold-less-horizontal", ("C",)
        ),
    ]


def view_commands(canvas: Canvas, settings: QSettings) -> list[Command]:
    def toggle_neighbourhood() -> None:
        canvas.show_neighbourhood(
            canvas.controller.selection.single_node if canvas.focus_node is None else None
        )

    def theme_command(choice: str) -> Command:
        def choose() -> None:
            settings.setValue("theme", choice)
            theme.choose(choice)

        return Command(
            f"theme.{choice}",
            f"{choice.capitalize()} theme",
            choose,
            checked=lambda: theme.choice == choice,
            needs=Needs.NOTHING,
        )

    return [
        Command(
            "zoom_in", "Zoom in", lambda: canvas.zoom_by(1.25), "magnify-plus-outline", ("Ctrl++", "Ctrl+=")
        ),
        Command("zoom_out", "Zoom out", lambda: canvas.zoom_by(0.8), "magnify-minus-outline", ("Ctrl+-",)),
        Command(
            "zoom_actual", "Actual size", lambda: canvas.zoom_by(1 / canvas.camera.zoom), keys=("Ctrl+1",)
        ),
        Command("fit", "Fit in the window", canvas.fit, "fit-to-screen-outline", ("Ctrl+0",)),
        Command(
            "neighbourhood",
            "Show only this node's neighbourhood",
            toggle_neighbourhood,
            keys=("Ctrl+B",),
            enabled=lambda: canvas.controller.selected_node or canvas.focus_node is not None,
            checked=lambda: canvas.focus_node is not None,
        ),
        Command("overview", "Overview map", canvas.overview.toggle, checked=lambda: canvas.overview.wanted),
        *map(theme_command, CHOICES),
    ]
