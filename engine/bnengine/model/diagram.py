"""How a network is drawn. Nothing here changes a probability."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Placement:
    """A card's top left corner, with y growing downward, and its look. `colour` is `#rrggbb` or empty."""

    x: float
    y: float
    colour: str = ""
    collapsed: bool = False


@dataclass(frozen=True)
class Note:
    x: float
    y: float
    text: str


@dataclass(frozen=True)
class Diagram:
    """Placements by node id, and text notes by an id of their own."""

    placements: Mapping[int, Placement] = field(default_factory=dict)
    notes: Mapping[int, Note] = field(default_factory=dict)

    def with_placements(self, changed: Mapping[int, Placement]) -> "Diagram":
        return replace(self, placements={**self.placements, **changed})

    def with_notes(self, changed: Mapping[int, Note]) -> "Diagram":
        return replace(self, notes={**self.notes, **changed})

    @property
    def next_note_id(self) -> int:
        return max(self.notes, default=-1) + 1
