"""Any table of the window, as text for the clipboard or as a file for a spreadsheet."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.arrays import Floats
from bnengine.data.spelling import guarded
from bnengine.errors import TooLargeError
from bnengine.files import PathLike
from bnengine.limits import MAX_COPIED_CELLS
from bnengine.model.network import unused_name
from bnengine.progress import Progress
from bnstudio.project.drawing.charts import Chart

Entry = str | float
Entries = Sequence[Entry] | Floats | tuple[Sequence[str], np.ndarray]
"""A column: its cells, or some texts with each row's index into them."""


@dataclass(frozen=True)
class Listing:
    """Numbers keep all their digits, and NaN is an empty cell."""

    headings: Sequence[str]
    columns: Sequence[Entries]

    @classmethod
    def of_rows(cls, headings: Sequence[str], rows: Sequence[Sequence[Entry]]) -> "Listing":
        return cls(headings, [[row[place] for row in rows] for place in range(len(headings))])

    @classmethod
    def of_chart(cls, chart: Chart) -> "Listing":
        """A row for each point of each series."""
        named = [series for series in chart.series if series.name]
        owners = np.arange(len(named)).repeat([len(series.xs) for series in named])
        xs, ys = (
            np.concatenate([np.zeros(0), *(getattr(each, key) for each in named)]) for key in ("xs", "ys")
        )
        return cls(
            ["Series", chart.across, chart.up or "Height"], [([each.name for each in named], owners), xs, ys]
        )

    def __len__(self) -> int:
        return max((len(each[1] if isinstance(each, tuple) else each) for each in self.columns), default=0)

    def text(self) -> str:
        """Separated by tabs. A spreadsheet runs none of it as a formula."""
        if len(self) * len(self.columns) > MAX_COPIED_CELLS:
            raise TooLargeError(
                f"A table of over {MAX_COPIED_CELLS:,} cells is too large to copy. Save it instead."
            )
        columns = (
            [each[0][k] for k in each[1]] if isinstance(each, tuple) else each for each in self.columns
        )
        buffer = io.StringIO()
        rows = (self.headings, *zip(*columns, strict=True))
        csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(
            [guarded(_text(cell)) for cell in row] for row in rows
        )
        return buffer.getvalue()

    def write(self, path: PathLike, progress: Progress) -> None:
        from bnengine.data.writing import Cells, write_columns  # loads pyarrow

        columns: dict[str, Cells] = {}
        for heading, cells in zip(self.headings, self.columns, strict=True):
            name = unused_name(heading or "Row", columns)
            if isinstance(cells, tuple):
                columns[name] = cells
            elif isinstance(cells, np.ndarray) or not any(isinstance(cell, str) for cell in cells):
                columns[name] = np.array(cells, np.float64)
            else:
                columns[name] = list(map(_text, cells)), np.arange(len(cells))
        write_columns(columns, len(self), path, progress)


def _text(cell: Entry) -> str:
    return cell if isinstance(cell, str) else "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
