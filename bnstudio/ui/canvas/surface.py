"""The canvas as something to look at: scene, camera and highlights, with no input."""

import itertools
import statistics
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bnengine.errors import quoted
from bnstudio.control.workspace import Workspace
from bnstudio.project import arrange, layout
from bnstudio.project.document import Document, Selection
from bnstudio.project.drawing import cards, curves
from bnstudio.project.drawing.arcs import marked_arc
from bnstudio.project.drawing.picture import extent
from bnstudio.project.drawing.routing import arrow
from bnstudio.project.drawing.shapes import Box, Point, Rect, Shape
from bnstudio.project.drawing.spotlight import Spotlight, tagged
from bnstudio.ui.canvas.camera import BARS_FROM, TITLES_FROM, Camera
from bnstudio.ui.canvas.renderer import MOST_BOLD_ARCS, Renderer
from bnstudio.ui.canvas.scene import Scene
from bnstudio.ui.theme import theme

_EMPTY_HINT = (
    "Double-click anywhere to add a node.\nThen drag from a dot on its edge to another node to draw an arc."
)
_ROUTING_SLICE = 0.006
_ALARM_MS = 3000
_NOTICE_ROOM = 48
_HUGE, _LEGIBLE = 150, 0.66  # nodes, and zoom


class Surface(QWidget):
    view_changed = Signal()
    narrowed = Signal(str)  # what part of the network is shown, or nothing for all of it

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Network canvas")
        self.controller, self.beliefs = workspace.controller, workspace.beliefs
        self.scene = Scene()
        self.camera = Camera()
        self.focus_node: int | None = None
        self.overlay: list[Shape] = []
        self._alarm: Sequence[int] = ()
        self.spotlight, self._lit_by = Spotlight(), object()
        self._framing: Callable[[], Camera] | None = None
        self._shifts: dict[int, Point] = {}
        self._renderer = Renderer(self.scene, self.beliefs.reading)
        self._router = QTimer(self, interval=0)
        self._router.timeout.connect(self._route_more)
        self._alarm_timer = QTimer(self, singleShot=True, interval=_ALARM_MS)
        self._alarm_timer.timeout.connect(lambda: self.light_up(()))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 160)
        self.controller.document_changed.connect(self._follow)
        self.controller.document_opened.connect(self._start_over)
        for signal in (self.controller.selection_changed, self.beliefs.changed, theme.changed):
            signal.connect(self.update)

    def _follow(self, before: Document, after: Document) -> None:
        self.overlay = []
        added = (
            Selection.everything(after) - Selection.everything(before)
            if self.focus_node is not None
            else None
        )
        if added is not None and (added or self.focus_node not in after.network.by_id):
            self._narrow_to(None)  # or what was added would be out of sight
        self.preview(after)

    def _start_over(self) -> None:
        self.show_neighbourhood(None)
        self._framing = self._frame_readably
        self._frame()

    def _frame_readably(self) -> Camera:
        """The whole network if its states can then be clicked, or if it is huge; otherwise its middle, legibly."""
        whole = self._frame_whole()
        if whole.zoom >= BARS_FROM or len(self.scene.cards) > _HUGE:
            return whole
        x, y = map(statistics.median, zip(*(rect.centre for rect in self.scene.cards.values()), strict=True))
        return Camera.centred((x, y), BARS_FROM if whole.zoom > 0.7 * BARS_FROM else _LEGIBLE, self.size())

    def _frame_whole(self) -> Camera:
        """With room for a notice above, unless that would shrink the cards past showing their states."""
        if not self.scene.cards:
            return Camera()
        roomy = Camera.fitting(self.scene.bounds, self.size() - QSize(0, _NOTICE_ROOM))
        return (
            roomy.panned(QPointF(0, _NOTICE_ROOM))
            if roomy.zoom >= BARS_FROM
            else Camera.fitting(self.scene.bounds, self.size())
        )

    def _frame(self) -> None:
        """Frame the network, and keep doing so as the canvas is resized, until the view or the network changes."""
        if framing := self._framing:
            self.look(framing())
            self._framing = framing

    def preview(self, document: Document) -> None:
        """Show a document that may not have been applied yet, as during a drag."""
        revision, places = self.scene.revision, document.diagram.placements
        if self._shifts:
            shifted = {
                k: (places[k].x + dx, places[k].y + dy) for k, (dx, dy) in self._shifts.items() if k in places
            }
            document = arrange.place(document, shifted)
        self.scene.show(document, frozenset(self._shifts) or None)
        self.scene.route_for(_ROUTING_SLICE)
        if not self.scene.is_routed:
            self._router.start()
        if self.scene.revision != revision:
            self._framing = None
            self.view_changed.emit()
        self.update()

    def _route_more(self) -> None:
        self.scene.route_for(_ROUTING_SLICE)
        if self.scene.is_routed:
            self._router.stop()
            self.update()

    def show_neighbourhood(self, node: int | None) -> None:
        """Show only a node with its parents and children, or with None the whole network."""
        self._narrow_to(node)
        self.preview(self.controller.document)
        self.fit()

    def _narrow_to(self, node: int | None) -> None:
        """The neighbourhood is drawn together for the view alone; its cards keep their places in the document."""
        document = self.controller.document
        self.focus_node, self._shifts, nodes = node, {}, document.network.by_id
        if node is not None:
            places = document.diagram.placements
            near = layout.gathered(document, [node, *nodes[node].parents, *document.network.children[node]])
            self._shifts = {k: (x - places[k].x, y - places[k].y) for k, (x, y) in near.items()}
        self.narrowed.emit(
            "" if node is None else f"Showing only {quoted(nodes[node].label)} with its parents and children."
        )

    def set_overlay(self, shapes: list[Shape]) -> None:
        if shapes != self.overlay:
            self.overlay = shapes
            self.update()

    def show_spotlight(self, owner: object, spotlight: Spotlight | None) -> None:
        """Only the owner of the spotlight that is shown can put it out."""
        if spotlight or owner is self._lit_by:
            self.spotlight, self._lit_by = spotlight or Spotlight(), owner
            self.scene.show_looks(self.spotlight.looks)
            self.update()

    def light_up(self, path: Sequence[int]) -> None:
        """Mark a directed path in the colour of errors, for a while."""
        self._alarm = path
        if path:
            self._alarm_timer.start()
        self.update()

    def look(self, camera: Camera) -> None:
        self.camera, self._framing = camera, None
        self.view_changed.emit()
        self.update()

    def fit(self) -> None:
        self._framing = self._frame_whole
        self._frame()

    def zoom_by(self, factor: float) -> None:
        self.look(self.camera.zoomed(factor, QRectF(self.rect()).center()))

    def reveal(self, node: int) -> None:
        """Bring a card into view, near enough to read."""
        if node not in self.scene.cards:
            self.show_neighbourhood(None)
        rect, zoom = self.scene.cards[node], self.camera.zoom
        if zoom < BARS_FROM or not QRectF(self.rect()).contains(self.camera.on_screen(rect)):
            self.look(Camera.centred(rect.centre, zoom if zoom >= BARS_FROM else 0.9, self.size()))

    def reveal_selection(self) -> None:
        area = extent(self.controller.document, self.controller.selection)
        if not QRectF(self.rect()).contains(self.camera.on_screen(area)):
            self.fit()

    @property
    def middle(self) -> Point:
        return self.camera.seen(self.size()).centre

    def state_rects(self, node_id: int) -> dict[int, Rect]:
        """Where each state can be clicked."""
        document, card = self.scene.document, self.scene.cards[node_id]
        if self.camera.zoom < BARS_FROM or document.diagram.placements[node_id].collapsed:
            return {}
        node = document.network.by_id[node_id]
        rows = enumerate(cards.shown_states(node, self.beliefs.reading(node)))
        return {state: cards.row_rect(card, row) for row, state in rows}

    def plot_at(self, node: int, point: Point) -> Rect | None:
        """A continuous node's curve, if the point is on it."""
        document = self.scene.document
        if self.camera.zoom < BARS_FROM or not self.beliefs.reading(document.network.by_id[node]).curve:
            return None
        plot = curves.plot_rect(cards.body_rect(self.scene.cards[node]))
        return (
            plot
            if plot.grown(5).contains(*point) and not document.diagram.placements[node].collapsed
            else None
        )

    def state_at(self, node: int, point: Point) -> int | None:
        return next((state for state, rect in self.state_rects(node).items() if rect.contains(*point)), None)

    def handles(self, node: int) -> list[Rect]:
        """The dots on a card's edges from which an arc can be dragged."""
        if self.camera.zoom < TITLES_FROM:
            return []
        x, y, width, height = self.scene.cards[node].grown(2 / self.camera.zoom)
        spots = [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]
        return [Rect(x + a * width, y + b * height, 0, 0).grown(4.5 / self.camera.zoom) for a, b in spots]

    def ring(self, rect: Rect, colour: str) -> Box:
        gap = 1 + 2 / self.camera.zoom
        return Box(rect.grown(gap), cards.RADIUS + gap, "", colour, 2 / self.camera.zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._frame()
        self.view_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scene, selection = theme.colours, self.scene, self.controller.selection
        marked = dict.fromkeys(selection.arcs, (colours.accent, 2.6))
        if (node := selection.single_node) is not None:
            own = [arc for arc in scene.routes if node in arc and arc not in scene.looks]
            marked = (
                dict.fromkeys(own, (colours.accent, 1.4 if len(own) < MOST_BOLD_ARCS / 3 else 0)) | marked
            )
        marked |= dict.fromkeys(itertools.pairwise(self._alarm), (colours.danger, 3.0))
        thinnest = 0.7 / self.camera.zoom
        remarks = scene.remarks if self.camera.zoom >= TITLES_FROM else {}
        arcs: list[Shape] = [
            shape
            for arc, (colour, width) in marked.items()
            if arc in scene.routes
            for shape in (
                marked_arc(scene.routes[arc], remarks[arc], colours, max(thinnest, 1), colour)
                if arc in remarks
                else arrow(scene.routes[arc], colour, width * max(thinnest, 1))
            )
        ]
        visible = set(scene.card_index.touching(self.camera.seen(self.size())))
        rings: list[Shape] = [
            *(self.ring(scene.cards[node], colours.accent) for node in selection.nodes & visible),
            *(
                self.ring(scene.notes[note], colours.accent)
                for note in selection.notes
                if note in scene.notes
            ),
            *(
                self.ring(scene.cards[node], colours.danger)
                for node in visible.intersection([*self._alarm, *self.beliefs.conflict])
            ),
        ]
        tags = self.spotlight.tags
        for node in visible.intersection(tags):
            rings += tagged(scene.cards[node], tags[node], colours, self.camera.zoom)
        with QPainter(self) as painter:
            self._renderer.paint(
                painter, self.camera, self.size(), self.devicePixelRatioF(), arcs + rings, self.overlay
            )
            if not scene.cards and not scene.notes:
                painter.setFont(self.font())
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, _EMPTY_HINT
                )

    def to_diagram(self, position: QPointF) -> Point:
        return self.camera.to_diagram(position)
