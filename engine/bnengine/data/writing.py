"""Tables to delimited text that a spreadsheet opens safely."""

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.compute
from numpy.typing import NDArray

from bnengine import files
from bnengine.arrays import Floats
from bnengine.data.dialect import EXTENSIONS
from bnengine.data.spelling import guarded
from bnengine.data.table import DataTable
from bnengine.errors import FileFormatError, quoted
from bnengine.files import PathLike
from bnengine.progress import Progress

_CELLS_AT_ONCE = 2_000_000


Cells = tuple[Sequence[str], NDArray[np.integer]] | Floats
"""A column to write: texts with each row's index into them, or numbers, in which NaN is an empty cell."""


def write_table(table: DataTable, path: PathLike, progress: Progress | None = None) -> None:
    """Write UTF-8 text with commas if the name ends in `.csv`, and otherwise with tabs."""
    columns: dict[str, Cells] = {column.name: (column.texts, column.codes) for column in table.columns}
    write_columns(columns, len(table), path, progress or Progress())


def separator_for(path: PathLike) -> str:
    if files.extension(path) not in EXTENSIONS:
        raise FileFormatError(f"{quoted(Path(path).name)} must end in .csv, or in .tsv for tabs.")
    return "," if files.extension(path) == ".csv" else "\t"


def write_columns(columns: Mapping[str, Cells], rows: int, path: PathLike, progress: Progress) -> None:
    separator = separator_for(path)

    def field(text: str) -> str:
        text = guarded(text)
        return (
            '"' + text.replace('"', '""') + '"' if any(sign in text for sign in f'{separator}"\n\r') else text
        )

    fields = {
        name: pyarrow.array(map(field, cells[0]))
        for name, cells in columns.items()
        if isinstance(cells, tuple)
    }

    def part(name: str, block: slice) -> pyarrow.Array:
        cells = columns[name]
        if isinstance(cells, tuple):
            return fields[name].take(
                cells[1][block] % np.int32(len(cells[0]))
            )  # negative codes count from the end
        return pyarrow.array(cells[block], mask=np.isnan(cells[block])).cast(pyarrow.string()).fill_null("")

    step, opener = _CELLS_AT_ONCE // max(len(columns), 1), gzip.open if files.is_gzipped(path) else open
    with files.replacing(path) as temporary, opener(temporary, "wb") as file:
        file.write((separator.join(map(field, columns)) + "\n").encode())
        for start in range(0, rows, step):
            progress.report(f"Writing {Path(path).name}", start / rows)
            parts = [part(name, slice(start, start + step)) for name in columns]
            lines = pyarrow.compute.binary_join_element_wise(*parts, separator)
            whole = pyarrow.compute.binary_join(pyarrow.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.write(whole[0].as_buffer().to_pybytes() + b"\n")
