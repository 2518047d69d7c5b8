"""A whole document as shapes, for files and reports."""

from collections.abc import Iterable, Mapping, Sequence

from bnstudio.project.answers import Answers
from bnstudio.project.document import Arc, Document, Remark, Selection, drawn_arcs, ends
from bnstudio.project.drawing import cards
from bnstudio.project.drawing.arcs import marked_arc
from bnstudio.project.drawing.colours import LIGHT, Colours
from bnstudio.project.drawing.notes import note_rect, note_shapes
from bnstudio.project.drawing.routing import Obstacles, bow, route
from bnstudio.project.drawing.shapes import Picture, Point, Rect, Shape
from bnstudio.project.drawing.spotlight import Spotlight, tagged

_MARGIN = 24


def bounding(rects: Iterable[Rect]) -> Rect:
    edges = [(x, y, x + width, y + height) for x, y, width, height in rects]
    lefts, tops, rights, bottoms = zip(*(edges or [(0, 0, 200, 100)]), strict=True)
    return Rect(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def extent(document: Document, selection: Selection) -> Rect:
    network, diagram = document.network, document.diagram
    rects = [cards.card_rect(network.by_id[node], diagram.placements[node]) for node in selection.nodes]
    return bounding([*rects, *(note_rect(diagram.notes[note]) for note in selection.notes)])


def picture(
    document: Document,
    answers: Answers | None,
    colours: Colours = LIGHT,
    titles_only: bool = False,
    arcs: Mapping[Arc, tuple[Remark, str]] | None = None,
    spotlight: Spotlight | None = None,
) -> Picture:
    """With `titles_only`, cards are drawn for a thumbnail. `arcs`, with their colours, replace the network's."""
    network, diagram = document.network, document.diagram
    rects = {node.id: cards.card_rect(node, diagram.placements[node.id]) for node in network}
    obstacles = Obstacles(rects.values())
    groups: list[tuple[Point, Sequence[Shape]]] = [
        ((note.x, note.y), note_shapes(note, colours)) for note in diagram.notes.values()
    ]
    if arcs is None:
        remarks = (spotlight or Spotlight()).over(document.shown_remarks)
        arcs = {arc: (remarks.get(arc, Remark()), "") for arc in drawn_arcs(network)}
    for arc, (remark, colour) in arcs.items():
        parent, child = (rects[node] for node in ends(arc))
        points = bow(parent, child) if arc[0] < 0 else route(parent, child, obstacles)
        groups.append(((0, 0), marked_arc(points, remark, colours, 1.8 if titles_only else 1, colour)))
    tags = (
        spotlight.tags if spotlight else {}
    )  # some are on the unseen children that stand for doubtful findings
    groups += [((0, 0), tagged(rect, tags[k], colours, 1)) for k, rect in rects.items() if k in tags]
    for node in network:
        placement, finding = diagram.placements[node.id], document.findings.get(node.id)
        shapes = (cards.summary_face if titles_only else cards.card_face)(node, placement, finding, colours)
        if not placement.collapsed and not titles_only:
            shapes += cards.card_rows(node, cards.Reading.of(answers, node.name, finding), colours)
        groups.append(((placement.x, placement.y), shapes))
    return Picture(extent(document, Selection.everything(document)).grown(_MARGIN), groups, colours.surface)
