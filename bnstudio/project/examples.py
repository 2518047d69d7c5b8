"""The gallery of example networks."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bnengine.data.table import Column, DataTable
from bnengine.formats.registry import read_file
from bnstudio.project import arrange
from bnstudio.project.document import Document
from bnstudio.project.drawing.colours import NODE_COLOURS
from bnstudio.project.fitting_in import by_corners
from bnstudio_resources import FOLDER

_EXAMPLES = FOLDER / "examples"
SAMPLE_DATA: Path = _EXAMPLES / "car_cases.csv"


@dataclass(frozen=True)
class Example:
    """A BIF file, with the note and colours that BIF cannot hold."""

    file: str
    title: str
    summary: str
    note: str
    note_at: tuple[float, float]
    colours: dict[str, list[str]] = field(default_factory=dict)
    # Made-up data: the number of cases of each combination of the leaves' states, the last changing fastest.
    counts: list[int] = field(default_factory=list)

    def document(self) -> Document:
        content = read_file(_EXAMPLES / self.file)
        document = by_corners(Document(replace(content.network, name=self.title), content.diagram))
        for colour, names in self.colours.items():
            document = arrange.set_colour(
                document, [content.network[name].id for name in names], NODE_COLOURS[colour]
            )
        if self.counts:
            leaves = [node for node in content.network if not content.network.children[node.id]]
            cells = np.arange(len(self.counts)).repeat(self.counts)
            codes = np.unravel_index(
                np.random.default_rng(0).permutation(cells), [len(node.states) for node in leaves]
            )
            columns = (
                Column(node.name, node.states, row.astype(np.int16))
                for node, row in zip(leaves, codes, strict=True)
            )
            document = replace(document, data=DataTable(tuple(columns), "made-up test results"))
        return arrange.write_note(document, 0, *self.note_at, self.note)


def gallery() -> list[Example]:
    return [
        Example(**entry)
        for entry in tomllib.loads((_EXAMPLES / "gallery.toml").read_text("utf-8"))["example"]
    ]
