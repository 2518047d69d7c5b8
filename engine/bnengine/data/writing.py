"""Tables to delimited text that a spreadsheet opens safely."""

import gzip
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.compute

from bnengine import files
from bnengine.data.dialect import EXTENSIONS
from bnengine.data.spelling import guarded
from bnengine.data.table import DataTable
from bnengine.errors import FileFormatError, quoted
from bnengine.files import PathLike
from bnengine.progress import Progress

_CELLS_AT_ONCE = 2_000_000


def write_table(table: DataTable, path: PathLike, progress: Progress | None = None) -> None:
    """Write UTF-8 text with commas if the name ends in `.csv`, and otherwise with tabs."""
    progress = progress or Progress()
    separator = separator_for(path)
    texts = [pyarrow.array(field(text, separator) for text in column.texts) for column in table.columns]
    step = _CELLS_AT_ONCE // max(len(texts), 1)

    def blocks() -> Iterable[Sequence[pyarrow.Array]]:
        for start in range(0, len(table), step):
            progress.report(f"Writing {Path(path).name}", start / len(table))
            yield [
                cells.take(column.codes[start : start + step] % np.int32(len(cells)))
                for cells, column in zip(texts, table.columns, strict=True)
            ]

    write_rows(path, [column.name for column in table.columns], blocks())


def separator_for(path: PathLike) -> str:
    if files.extension(path) not in EXTENSIONS:
        raise FileFormatError(f"{quoted(Path(path).name)} must end in .csv, or in .tsv for tabs.")
    return "," if files.extension(path) == ".csv" else "\t"


def field(text: str, separator: str) -> str:
    text = guarded(text)
    return (
        '"' + text.replace('"', '""') + '"'
        if any(sign in text for sign in (separator, '"', "\n", "\r"))
        else text
    )


def write_rows(path: PathLike, header: Sequence[str], blocks: Iterable[Sequence[pyarrow.Array]]) -> None:
    """Write blocks of rows, each given as columns of finished fields."""
    separator = separator_for(path)
    opener = gzip.open if files.is_gzipped(path) else open
    with files.replacing(path) as temporary, opener(temporary, "wb") as file:
        file.write((separator.join(field(name, separator) for name in header) + "\n").encode())
        for columns in blocks:
            lines = pyarrow.compute.binary_join_element_wise(*columns, separator)
            whole = pyarrow.compute.binary_join(pyarrow.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.write(whole[0].as_buffer().to_pybytes() + b"\n")
