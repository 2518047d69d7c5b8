"""A report's blocks as one HTML page that needs no other file."""

from collections.abc import Sequence

import jinja2

from bnstudio.project.drawing.svg import svg
from bnstudio.project.report.blocks import Block
from bnstudio_resources import FOLDER


def page(title: str, blocks: Sequence[Block]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(kind=lambda block: type(block).__name__, svg=svg)
    return environment.get_template("report.html").render(title=title, blocks=blocks)
