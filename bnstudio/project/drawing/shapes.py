"""The few shapes that a diagram is made of, in canvas units with y growing downward."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

Point = tuple[float, float]

FONT_FAMILIES = ("Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Arial", "DejaVu Sans")


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def grown(self, margin: float) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def meets(self, other: "Rect") -> bool:
        across = self.x <= other.x + other.width and other.x <= self.x + self.width
        return across and self.y <= other.y + other.height and other.y <= self.y + self.height

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


class Box(NamedTuple):
    rect: Rect
    radius: float = 0
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 1
    dashed: bool = False


class Label(NamedTuple):
    """One line, centred on `y`. `anchor` says what lies at `x`: 0 its start, 0.5 its middle, 1 its end."""

    x: float
    y: float
    text: str
    size: int
    colour: str
    anchor: float = 0
    bold: bool = False


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    colour: str
    width: float
    filled: bool = False


Shape = Box | Label | Stroke


@dataclass(frozen=True)
class Picture:
    """Groups of shapes from back to front, each with its origin."""

    bounds: Rect
    groups: list[tuple[Point, Sequence[Shape]]]
    background: str


_WIDTHS = {
    **dict.fromkeys(" .,:;'|!ijlI", 0.31),
    **dict.fromkeys("ftr()[]/-", 0.41),
    **dict.fromkeys("mwMW%@…<>=+", 0.93),
}


@lru_cache(maxsize=65536)
def text_width(text: str, size: int, bold: bool = False) -> float:
    """A generous estimate that needs no font, so that a layout is the same on every machine."""
    ems = sum(
        _WIDTHS.get(sign)
        or (1.0 if unicodedata.east_asian_width(sign) in "WF" else 0.71 if sign.isupper() else 0.61)
        for sign in text
    )
    return ems * size * (1.05 if bold else 1)


@lru_cache(maxsize=65536)
def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    text = " ".join(text[:300].split())
    if text_width(text, size, bold) <= width:
        return text
    while text and text_width(f"{text}…", size, bold) > width:
        text = text[:-1]
    return f"{text}…"


@lru_cache(maxsize=4096)
def wrapped(text: str, width: float, size: int) -> tuple[str, ...]:
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for sign in paragraph:
            line, used = line + sign, used + text_width(sign, size)
            if used > width:
                cut = line.rfind(" ") + 1 or max(len(line) - 1, 1)
                lines.append(line[:cut].rstrip())
                line = line[cut:]
                used = text_width(line, size)
        lines.append(line)
    return tuple(lines)
