"""Where each command appears."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from bnengine.model.meanings import usual_state
from bnengine.model.node import Node
from bnstudio.control.controller import Controller
from bnstudio.control.project_file import ProjectFile
from bnstudio.project.drawing.shapes import Point
from bnstudio.ui.canvas import clipboard
from bnstudio.ui.canvas.canvas import Canvas
from bnstudio.ui.commands.registry import Registry
from bnstudio.ui.opening import Opening
from bnstudio.ui.panels import swatches
from bnstudio.ui.panels.evidence_menu import add_evidence_actions
from bnstudio.ui.widgets import add_action, configured, popup_menu

_RECENT = ("Open recent", "")
_MENUS: dict[str, tuple[str | tuple[str, str], ...]] = {  # a pair is a submenu, with its title
    "&File": (
        "new open",
        _RECENT,
        ("Examples", "example.*"),
        "learn - save save_as - report",
        ("Export the diagram", "export.*"),
        ("Export the network", "format.*"),
        "print - close quit",
    ),
    "&Edit": (
        "undo redo - cut copy paste duplicate delete - select_all find - collapse",
        ("Align", "align.*"),
    ),
    "Vie&w": ("zoom_in zoom_out zoom_actual fit lay_out - neighbourhood overview - dock.* - theme.*",),
    "&Network": (
        "add_node add_decision add_utility add_list add_note - arc_tool arc_to rename unobserved",
        "- focus.table problems -",
        ("Time", "time.arc static - template.* - unroll"),
        "reverse i_map - discretise cliques",
    ),
    "E&vidence": ("focus.evidence value likelihood intervene - retract clear_evidence - case cases.*",),
    "&Diagnose": ("diagnose repairs - roles role.*",),
    "&Analyse": (
        "ask.* explain joint - causes decide time.course -",
        ("Independence", "graph.* - walkthrough"),
        "strengths intervals - simulate predict -",
        ("Method", "method.*"),
    ),
    "&Learn": ("learn sequences fit_tables - confidence validate compare - remarks methods - attach data",),
    "&Help": ("manual gestures palette - log about",),
}
_TOOLBAR = (
    "new open save - undo redo - add_node arc_tool add_note - "
    "lay_out fit zoom_out zoom_in - clear_evidence diagnose explain - learn report"
)
_CAPTIONS = {
    "add_node": "Node",
    "arc_tool": "Arc",
    "add_note": "Note",
    "lay_out": "Lay out",
    "clear_evidence": "Clear evidence",
    "diagnose": "Diagnose",
    "explain": "Explain",
    "learn": "Learn from data",
    "report": "Report",
    "find": "Find",
    "palette": "Commands",
}


def fill_menu_bar(bar: QMenuBar, commands: Registry, file: ProjectFile, opening: Opening) -> None:
    for title, parts in _MENUS.items():
        menu = bar.addMenu(title)
        for part in parts:
            if isinstance(part, str):
                commands.fill(menu, part)
            elif part is _RECENT:
                recent = menu.addMenu(part[0])
                recent.aboutToShow.connect(partial(_list_recent, recent, file, opening))
            else:
                commands.fill(menu.addMenu(part[0]), part[1])


def _list_recent(menu: QMenu, file: ProjectFile, opening: Opening) -> None:
    menu.clear()
    for path in file.recent:
        add_action(menu, f"{path.name}  —  {path.parent}", partial(opening.open, path))
    if not file.recent:
        menu.addAction("No recent files").setEnabled(False)


def make_toolbar(commands: Registry) -> QToolBar:
    bar = configured(QToolBar("Tools"), objectName="tools", movable=False, iconSize=QSize(20, 20))
    bar.toggleViewAction().setVisible(False)
    commands.fill(bar, _TOOLBAR)
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(gap)
    commands.fill(bar, "find palette")
    for name, caption in _CAPTIONS.items():
        commands.actions[name].setIconText(caption)
        holder = bar.widgetForAction(commands.actions[name])
        assert isinstance(holder, QToolButton)
        holder.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return bar


def _ask_about(controller: Controller, node: Node, state: int | None, question: QAction) -> None:
    controller.aim(node, usual_state(node) if state is None else state)
    question.trigger()


def show_canvas_menu(
    canvas: Canvas, commands: Registry, position: QPoint, point: Point, state: int | None
) -> None:
    controller, menu = canvas.controller, popup_menu(canvas)
    selection = controller.selection
    if node := controller.selected_node:
        if node.is_continuous:
            commands.fill(menu, "value intervene retract")
        else:
            add_evidence_actions(menu, canvas, controller, node, state)
        menu.addSeparator()
        for ask in commands.named("ask.*") if node.is_chance else ():
            add_action(
                menu, ask.text().partition(" (")[0], partial(_ask_about, controller, node, state, ask)
            ).setIcon(ask.icon())
        commands.fill(menu, "- rename arc_to time.arc neighbourhood")
    if selection.nodes:
        if not controller.document.network.is_continuous:
            commands.fill(menu.addMenu("Role in a diagnosis"), "role.*")
            commands.fill(menu, f"unobserved {'static' * bool(controller.document.network.slices)}")
        commands.fill(menu, "collapse")
        colours = menu.addMenu("Colour")
        for name, colour in swatches.CHOICES.items():
            add_action(colours, name, partial(swatches.paint_selection, controller, colour)).setIcon(
                swatches.swatch(colour)
            )
    if len(selection.nodes) > 1:
        commands.fill(menu.addMenu("Align"), "align.*")
    if selection:
        commands.fill(
            menu, "- cut copy duplicate delete" if selection.nodes or selection.notes else "reverse delete"
        )
    else:
        add_action(menu, "Add a node here", lambda: canvas.add_node(point))
        add_action(menu, "Add a note here", lambda: canvas.typing.write_note(None, point))
        add_action(menu, "Paste here", lambda: clipboard.paste(canvas, point))
        commands.fill(menu, "- select_all lay_out fit - clear_evidence")
    menu.popup(position)
