"""Tables to delimited text, workbooks and Parquet. A spreadsheet runs none of their text as a formula."""

import gzip
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.compute
from numpy.typing import NDArray

from bnengine import files
from bnengine.arrays import Floats
from bnengine.data.choices import TEXT_EXTENSIONS, WRITTEN_EXTENSIONS
from bnengine.data.spelling import guarded
from bnengine.data.table import DataTable
from bnengine.errors import FileFormatError, TooLargeError, listing, quoted
from bnengine.files import PathLike
from bnengine.model.network import unused_name
from bnengine.progress import Progress

_CELLS_AT_ONCE = 2_000_000
_SHEET_ROWS, _SHEET_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767

Cells = tuple[Sequence[str], NDArray[np.integer]] | Floats
"""A column to write: texts with each row's index into them, or numbers, in which NaN is an empty cell."""


def write_table(table: DataTable, path: PathLike, progress: Progress | None = None) -> None:
    """The extension chooses the format. Measurements are written as numbers, and weights as NumCases."""
    columns: dict[str, Cells] = {
        column.name: (column.texts, column.codes) if column.numbers is None else column.numbers
        for column in table.columns
    }
    if table.weights is not None:
        columns[unused_name("NumCases", columns)] = table.weights
    write_columns(columns, len(table), path, progress or Progress())


def check_destination(path: PathLike, rows: int = 0, columns: int = 0) -> None:
    extension, name = files.extension(path), quoted(Path(path).name)
    if extension not in TEXT_EXTENSIONS and Path(path).suffix.lower() not in WRITTEN_EXTENSIONS:
        raise FileFormatError(f"{name} must end in one of {listing(WRITTEN_EXTENSIONS)}.")
    if extension == ".xlsx" and (rows > _SHEET_ROWS or columns > _SHEET_COLUMNS):
        raise TooLargeError(
            f"A workbook holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} columns at most. Use .csv."
        )


def write_columns(
    columns: Mapping[str, Cells],
    rows: int,
    path: PathLike,
    progress: Progress,
    separator: str = ",",
    decimal: str = ".",
) -> None:
    """`separator` is for a .csv, and `decimal` for any text file."""
    check_destination(path, rows, len(columns))
    step, extension = _CELLS_AT_ONCE // max(len(columns), 1), files.extension(path)

    def blocks(size: int = step) -> Iterator[slice]:
        for start in range(0, rows, size):
            progress.report(f"Writing {Path(path).name}", start / rows)
            yield slice(start, start + size)

    with files.replacing(path) as temporary:
        if extension == ".xlsx":
            temporary.write_bytes(_workbook(columns, blocks(step // 100 + 1)))
        elif extension == ".parquet":
            _write_parquet(columns, temporary)
        else:
            with (gzip.open if files.is_gzipped(path) else open)(temporary, "wb") as file:
                file.writelines(
                    _text(
                        columns,
                        blocks(),
                        separator if extension == ".csv" else "\t",
                        decimal,
                        "*" * (extension == ".cas"),
                    )
                )


def _positions(cells: tuple[Sequence[str], NDArray[np.integer]], block: slice) -> NDArray[np.int32]:
    """Negative codes count from the end."""
    return cells[1][block].astype(np.int32) % np.int32(len(cells[0]))


def _text(
    columns: Mapping[str, Cells], blocks: Iterator[slice], separator: str, decimal: str, gap: str
) -> Iterator[bytes]:
    def field(text: str) -> str:
        text = guarded(text) or gap
        special = any(sign in text for sign in f'{separator}"\n\r;{" " * bool(gap)}')
        return '"' + text.replace('"', '""') + '"' if special else text

    fields = {
        name: pyarrow.array(map(field, cells[0]))
        for name, cells in columns.items()
        if isinstance(cells, tuple)
    }

    def part(name: str, block: slice) -> pyarrow.Array:
        if isinstance(cells := columns[name], tuple):
            return fields[name].take(_positions(cells, block))
        numbers = (
            pyarrow.array(cells[block], mask=np.isnan(cells[block])).cast(pyarrow.string()).fill_null(gap)
        )
        return numbers if decimal == "." else pyarrow.compute.replace_substring(numbers, ".", decimal)

    yield (separator.join(map(field, columns)) + "\n").encode()
    for block in blocks:
        lines = pyarrow.compute.binary_join_element_wise(*(part(name, block) for name in columns), separator)
        whole = pyarrow.compute.binary_join(pyarrow.ListArray.from_arrays([0, len(lines)], lines), "\n")
        yield whole[0].as_buffer().to_pybytes() + b"\n"


def _workbook(columns: Mapping[str, Cells], blocks: Iterator[slice]) -> bytes:
    import xlsxwriter  # slow to load

    def typed(text: str) -> str | float:
        """A number only if a spreadsheet shows it just as it is written, so that 007 stays an id."""
        try:
            return number if math.isfinite(number := float(text)) and f"{number:.15g}" == text else text
        except ValueError:
            return text[:_LONGEST_CELL]

    values = {name: list(map(typed, cells[0])) for name, cells in columns.items() if isinstance(cells, tuple)}
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet("Cases"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(columns):
            sheet.set_column(place, place, min(max(len(name) + 2, 10), 40))
            sheet.write_string(0, place, name, bold)
        for block in blocks:
            parts = [
                map(values[name].__getitem__, _positions(cells, block).tolist())
                if isinstance(cells, tuple)
                else cells[block].tolist()
                for name, cells in columns.items()
            ]
            for row, cells in enumerate(zip(*parts, strict=True), block.start + 1):
                for place, cell in enumerate(cells):
                    if isinstance(cell, str):
                        if cell:
                            sheet.write_string(row, place, cell)
                    elif math.isfinite(cell):
                        sheet.write_number(row, place, cell)
    return buffer.getvalue()


def _write_parquet(columns: Mapping[str, Cells], path: Path) -> None:
    import pyarrow.parquet  # slow to load

    def array(cells: Cells) -> pyarrow.Array:
        if not isinstance(cells, tuple):
            return pyarrow.array(cells, mask=np.isnan(cells))
        places, blank = _positions(cells, slice(None)), np.array([not text for text in cells[0]])
        return pyarrow.DictionaryArray.from_arrays(places, pyarrow.array(cells[0]), mask=blank[places])

    with path.open("wb") as file:
        pyarrow.parquet.write_table(
            pyarrow.table({name: array(cells) for name, cells in columns.items()}), file
        )
