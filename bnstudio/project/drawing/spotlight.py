"""What an analysis shows on the canvas: arcs with another look, and tagged rings round cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bnstudio.project.document import Arc, Look, Remark
from bnstudio.project.drawing.colours import Colours
from bnstudio.project.drawing.shapes import Box, Label, Rect, Shape, text_width


@dataclass(frozen=True)
class Spotlight:
    """A tag is its text and the name of one of the theme's colours."""

    looks: Mapping[Arc, Look] = field(default_factory=dict)
    tags: Mapping[int, tuple[str, str]] = field(default_factory=dict)

    def over(self, own: Mapping[Arc, Remark]) -> dict[Arc, Remark]:
        """Its looks override a document's own remarks, except on an arc that do() has cut."""
        cut = Remark(look=Look.FADED)
        return {**own, **{arc: Remark(look=look) for arc, look in self.looks.items() if own.get(arc) != cut}}


def tagged(card: Rect, tag: tuple[str, str], colours: Colours, zoom: float) -> list[Shape]:
    (text, role), size = tag, round(11 * min(max(0.9 / zoom, 1), 2.5))
    pill = Rect(card.x + 4, card.y - 1.5 * size - 3, text_width(text, size, True) + size, 1.5 * size)
    colour = getattr(colours, role)
    return [
        Box(card.grown(4), 11, "", colour, 0.25 * size),
        Box(pill, 4, colour),
        Label(*pill.centre, text, size, colours.surface, 0.5, True),
    ]
