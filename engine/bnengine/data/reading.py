"""Delimited text to a coded table. No row is dropped uncounted."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv

from bnengine import files
from bnengine.data.dialect import Dialect, guess_first_line, guess_separator, head
from bnengine.data.rows import RawColumn, data_rows
from bnengine.data.spelling import coded_column
from bnengine.data.table import DataTable
from bnengine.errors import FileFormatError, counted, listing, quoted
from bnengine.files import PathLike
from bnengine.limits import MAX_DATA_FILE_BYTES, MAX_STATES, check_data_size
from bnengine.model.network import unused_name
from bnengine.progress import Progress

_OTHER_TABLES = (".xlsx", ".xls", ".xlsm", ".ods", ".parquet", ".cas")


@dataclass(frozen=True)
class Reading:
    """A table, the dialect with its guesses filled in, and every column's cells as they were typed."""

    table: DataTable
    dialect: Dialect
    typed: dict[str, RawColumn]


def read_table(path: PathLike, progress: Progress | None = None) -> DataTable:
    """Read a CSV, TSV or similar file. `table.notes` lists what was changed or left out."""
    return read_with_dialect(path, Dialect(), progress or Progress()).table


def read_with_dialect(path: PathLike, asked: Dialect, progress: Progress) -> Reading:
    name = Path(path).name
    if files.extension(path) in _OTHER_TABLES:
        raise FileFormatError(f"{quoted(name)} is not a plain text table. Save it as CSV and open that.")
    progress.report(f"Reading {name}")
    text = files.read_text(path, MAX_DATA_FILE_BYTES)
    try:
        separator = asked.separator or guess_separator(head(text))
        first_line = asked.first_line or guess_first_line(head(text), separator)
        *above, body = text.split("\n", first_line - 1)
        notes = [f"Skipped {counted(len(above), 'line')} above the table."] if above else []
        raw = _parse(body, separator, first_line, notes)
        table, has_header, typed = _table(raw, name, asked.has_header, notes, progress)
    except (csv.Error, FileFormatError) as error:
        raise FileFormatError(f"Cannot read {quoted(name)}: {error}") from error
    return Reading(table, Dialect(separator, first_line, has_header), typed)


def _parse(body: str, separator: str, first_line: int, notes: list[str]) -> list[RawColumn]:
    width = len(next(csv.reader(io.StringIO(body[: 2**22]), delimiter=separator), []))
    check_data_size(body.count("\n"), width)
    if not width:
        raise FileFormatError(f"there is no table at line {first_line}.")
    if body.count('"') % 2 == 0:
        try:
            return _parse_even_rows(body, separator, width)
        except pyarrow.ArrowInvalid:
            pass
    return _parse_even_rows(_evened(body, separator, width, first_line, notes), separator, width)


def _parse_even_rows(body: str, separator: str, width: int) -> list[RawColumn]:
    names = [str(number) for number in range(width)]
    as_text = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    table = pyarrow.csv.read_csv(
        pyarrow.py_buffer((body + "\n").encode()),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values='"' in body),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, as_text)),
    )
    columns = (column.combine_chunks() for column in table.columns)
    return [RawColumn(column.dictionary.to_pylist(), column.indices.to_numpy()) for column in columns]


def _evened(body: str, separator: str, width: int, first_line: int, notes: list[str]) -> str:
    """The same text with `width` cells in every row."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    reader = csv.reader(
        io.StringIO(body), delimiter=separator, skipinitialspace=separator != " ", strict=True
    )
    short, line = [], first_line
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise FileFormatError(
                    f"line {line} has {len(row)} cells, but the table has {counted(width, 'column')}. "
                    "Put quotes round any value that holds the separator."
                )
            if len(row) < width and any(cell.strip() for cell in row):
                short.append(str(line))
            writer.writerow(row[:width] + [""] * (width - len(row)))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise FileFormatError(f"a quotation mark on line {line} is not closed properly.") from error
    if short:
        notes.append(
            f"The last cells of {counted(len(short), 'short row')} are missing (line {listing(short)})."
        )
    return output.getvalue()


def _table(
    raw: list[RawColumn], source: str, has_header: bool | None, notes: list[str], progress: Progress
) -> tuple[DataTable, bool, dict[str, RawColumn]]:
    raw = [column for column in raw if column.filled.any()]
    if not raw:
        raise FileFormatError("it holds no data.")
    top = [column.text(0) for column in raw]
    like_top = [(column.indexes == column.indexes[0]) & column.filled for column in raw]
    copies = np.logical_and.reduce(
        [like for like, cell in zip(like_top, top, strict=True) if cell] or like_top
    )
    if has_header is None:
        # A header's words recur in their columns only where the whole header does.
        recurring = sum(bool((like & ~copies).any()) for like in like_top)
        has_header = recurring <= len(raw) / 2 and (copies.sum() <= 1 or len(set(top)) == len(top) > 1)
    keep = data_rows(raw, has_header, notes)
    if has_header:
        keep &= ~copies
        keep[0] = False
        if copies.sum() > 1:
            notes.append(f"Skipped {counted(int(copies.sum()) - 1, 'repeat')} of the header.")
    else:
        notes.append("The first row is read as data, so the columns are numbered.")
    if not keep.any():
        raise FileFormatError("it has a header but no rows of data.")
    typed: dict[str, RawColumn] = {}
    columns = []
    for number, (column, heading) in enumerate(zip(raw, top, strict=True)):
        progress.report(f"Reading {source}", number / len(raw))
        name = unused_name(heading if has_header and heading else f"Column {number + 1}", typed)
        typed[name] = RawColumn(column.cells, column.indexes[keep])
        if has_header and heading and name != heading:
            notes.append(f"A second column {quoted(heading)} is called {quoted(name)}.")
        if len(column.cells) > MAX_STATES:
            notes.append(f"{quoted(name)} is left out: it has more than {MAX_STATES:,} different values.")
        else:
            columns.append(coded_column(name, column.cells, typed[name].indexes, notes))
    return DataTable(tuple(columns), source, tuple(notes)), has_header, typed
