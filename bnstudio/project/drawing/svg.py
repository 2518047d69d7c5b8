"""A picture as SVG."""

import html
import re
from html import escape

from bnstudio.project.drawing.shapes import FONT_FAMILIES, Box, Label, Picture, Shape

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def svg(picture: Picture, name: str = "Network diagram") -> str:
    x, y, width, height = picture.bounds
    families = ", ".join(f"'{family}'" for family in FONT_FAMILIES)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{x:.1f} {y:.1f} {width:.1f} {height:.1f}" font-family="{families}, sans-serif" '
        'stroke-linecap="round" stroke-linejoin="round" role="img" '
        f'aria-label="{html.escape(_NOT_IN_XML.sub("", name))}">',
        _element(Box(picture.bounds, 0, picture.background)),
    ]
    for (left, top), shapes in picture.groups:
        lines.append(f'<g transform="translate({left:.1f} {top:.1f})">{"".join(map(_element, shapes))}</g>')
    return "\n".join([*lines, "</svg>\n"])


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        x, y, width, height = shape.rect
        stroke = f' stroke="{shape.stroke}" stroke-width="{shape.stroke_width}"' if shape.stroke else ""
        dashes = ' stroke-dasharray="6 5"' if shape.dashed else ""
        return (
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{shape.radius}" '
            f'fill="{shape.fill or "none"}"{stroke}{dashes}/>'
        )
    if isinstance(shape, Label):
        weight = ' font-weight="600"' if shape.bold else ""
        return (
            f'<text x="{shape.x:.1f}" y="{shape.y + 0.36 * shape.size:.1f}" font-size="{shape.size}" '
            f'fill="{shape.colour}" text-anchor="{_ANCHORS[shape.anchor]}"{weight}>'
            f"{escape(_NOT_IN_XML.sub('', shape.text))}</text>"
        )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    if shape.filled:
        return f'<polygon points="{points}" fill="{shape.colour}"/>'
    return f'<polyline points="{points}" fill="none" stroke="{shape.colour}" stroke-width="{shape.width}"/>'
