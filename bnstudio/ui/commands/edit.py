"""Commands that change the network or its evidence."""

from functools import partial

from bnengine.errors import counted
from bnengine.model.node import Node
from bnstudio.project import edits, findings
from bnstudio.project.document import Selection
from bnstudio.ui.canvas import clipboard
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.canvas.gestures import connect
from bnstudio.ui.canvas.listing import ask_for_list
from bnstudio.ui.commands.registry import Command, Needs
from bnstudio.ui.panels.evidence_menu import clear, retract
from bnstudio.ui.panels.likelihood import ask_likelihood
from bnstudio.ui.picker import Choice, Picker, pick_node


def edit_commands(canvas: Canvas) -> list[Command]:
    controller, stack = canvas.controller, canvas.controller.undo_stack
    on_canvas = partial(Command, on_canvas=True)

    def movable() -> bool:
        return bool(controller.selection.nodes or controller.selection.notes)

    def one_node() -> Node | None:
        return controller.selected_node

    def node() -> Node:
        assert controller.selected_node
        return controller.selected_node

    def arc_to() -> None:
        parent = node()
        prompt = f"Draw an arc from {parent.label} to…"
        pick_node(
            canvas,
            controller.document.network,
            prompt,
            partial(connect, canvas, parent.id),
            lambda other: parent.id not in (other.id, *other.parents),
        )

    def delete() -> None:
        controller.apply("Delete", lambda document: edits.remove(document, controller.selection))

    def toggle_arc_tool() -> None:
        canvas.set_arc_tool(not canvas.arc_tool)
        canvas.setFocus()

    def pick_case() -> None:
        choices = [
            Choice(
                case.name,
                counted(len(case.findings), "finding"),
                partial(controller.apply, "Enter a case", partial(findings.apply_case, case=case)),
            )
            for case in controller.document.cases
        ]
        Picker(canvas, "Enter a saved case", choices)

    def entered() -> list[int]:
        return list(controller.document.findings)

    def selected_findings() -> list[int]:
        return list(controller.selection.nodes.intersection(entered()))

    return [
        Command("undo", "Undo", stack.undo, "undo", ("Ctrl+Z",), stack.canUndo),
        Command("redo", "Redo", stack.redo, "redo", ("Ctrl+Shift+Z", "Ctrl+Y"), stack.canRedo),
        on_canvas("cut", "Cut", lambda: clipboard.cut(controller), "content-cut", ("Ctrl+X",), movable),
        on_canvas("copy", "Copy", lambda: clipboard.copy(controller), "content-copy", ("Ctrl+C",), movable),
        on_canvas(
            "paste", "Paste", lambda: clipboard.paste(canvas, canvas.middle), "content-paste", ("Ctrl+V",)
        ),
        on_canvas("duplicate", "Duplicate", lambda: clipboard.duplicate(canvas), "", ("Ctrl+D",), movable),
        on_canvas(
            "delete",
            "Delete",
            delete,
            "trash-can-outline",
            ("Del", "Backspace"),
            lambda: controller.selection,
        ),
        on_canvas(
            "select_all",
            "Select all",
            lambda: controller.select(canvas.scene.parts_in(canvas.scene.bounds)),
            "",
            ("Ctrl+A",),
        ),
        on_canvas(
            "rename",
            "Rename",
            canvas.rename_selected,
            "",
            ("F2",),
            lambda: one_node() or controller.selection.notes,
        ),
        on_canvas("add_node", "Add a node", canvas.add_node, "shape-rectangle-plus", ("N",)),
        on_canvas(
            "arc_tool",
            "Arc tool",
            toggle_arc_tool,
            "arrow-top-right",
            ("A",),
            checked=lambda: canvas.arc_tool,
        ),
        on_canvas("arc_to", "Draw an arc to…", arc_to, "", ("Shift+A",), one_node),
        on_canvas(
            "add_note",
            "Add a note",
            canvas.add_note,
            "note-plus-outline",
            ("T",),
        ),
        on_canvas(
            "likelihood",
            "Enter a likelihood…",
            lambda: ask_likelihood(canvas, controller, node()),
            "",
            ("L",),
            one_node,
            needs=Needs.STATES,
        ),
        on_canvas(
            "retract",
            "Take the selected findings back",
            lambda: retract(controller, selected_findings()),
            "",
            ("0",),
            selected_findings,
        ),
        Command(
            "add_list",
            "Add nodes from a list…",
            lambda: ask_for_list(canvas),
            "format-list-bulleted",
            needs=Needs.DISCRETE,
        ),
        Command("case", "Enter a saved case…", pick_case, enabled=lambda: controller.document.cases),
        Command(
            "clear_evidence",
            "Clear all evidence",
            lambda: clear(controller),
            "eraser",
            ("Ctrl+Shift+E",),
            lambda: entered() or controller.document.timeline,
        ),
        Command(
            "find",
            "Find a node…",
            lambda: pick_node(canvas, controller.document.network, "Find a node", partial(_go_to, canvas)),
            "magnify",
            ("Ctrl+F",),
        ),
    ]


def _go_to(canvas: Canvas, node: int) -> None:
    canvas.controller.select(Selection.of_node(node))
    canvas.reveal(node)
    canvas.setFocus()
