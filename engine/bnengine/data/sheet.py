"""Any file of cases as named columns of text. No row is dropped uncounted."""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bnengine import files
from bnengine.data import delimited
from bnengine.data.choices import PARQUET_EXTENSIONS, WORKBOOK_EXTENSIONS, Dialect
from bnengine.data.dialect import guess_first_line, guess_separator, head
from bnengine.data.numerals import decimal_sign
from bnengine.data.raw import RawColumn
from bnengine.data.rows import cases_in
from bnengine.data.spelling import tidied
from bnengine.errors import FileFormatError, counted, quoted
from bnengine.files import PathLike
from bnengine.limits import MAX_DATA_FILE_BYTES
from bnengine.model.network import unused_name
from bnengine.progress import Progress

_OTHER_TABLES = {
    ".xls": "XLSX",
    ".xlsb": "XLSX",
    ".numbers": "XLSX",
    ".sav": "CSV",
    ".dta": "CSV",
    ".arff": "CSV",
}


@dataclass(frozen=True)
class Sheet:
    """`dialect` has its guesses filled in, where they apply. `usual_decimal` is the sign that the file mostly uses."""

    path: Path
    columns: Mapping[str, RawColumn]
    dialect: Dialect
    usual_decimal: str | None
    sheets: tuple[str, ...]
    notes: tuple[str, ...]


def read_sheet(path: PathLike, asked: Dialect, progress: Progress) -> Sheet:
    name, extension = Path(path).name, files.extension(path)
    if extension in _OTHER_TABLES:
        raise FileFormatError(
            f"BN Studio does not read {extension} files. Save {quoted(name)} as {_OTHER_TABLES[extension]}."
        )
    progress.report(f"Reading {name}")
    notes, sheets = list[str](), list[str]()
    try:
        if extension in PARQUET_EXTENSIONS:
            from bnengine.data.containers import parquet_columns

            columns, dialect = (
                _named(parquet_columns(path, notes, progress), notes),
                Dialect(decimal=asked.decimal),
            )
        elif extension in WORKBOOK_EXTENSIONS:
            from bnengine.data.containers import workbook_text

            text, sheet, sheets = workbook_text(path, asked.sheet, notes, progress)
            columns, dialect = _from_text(text, replace(asked, separator="\t", sheet=sheet), notes, progress)
            dialect = replace(dialect, separator=None)
        else:
            text = files.read_utf8(path, MAX_DATA_FILE_BYTES, asked.encoding)
            if extension == ".cas":
                text = delimited.without_netica_comments(text)
                commas = guess_separator(lines := head(text)) == "," and "," in "".join(lines)
                asked = replace(asked, separator=asked.separator or ("," if commas else " "))
            columns, dialect = _from_text(text, asked, notes, progress)
    except (csv.Error, FileFormatError) as error:
        reason = "a quotation mark is not closed properly." if isinstance(error, csv.Error) else str(error)
        raise FileFormatError(
            reason if reason.startswith("“") else f"Cannot read {quoted(name)}: {reason}"
        ) from error
    signs = [sign for column in columns.values() if (sign := decimal_sign(column.trimmed[:500]))]
    usual = max(signs, key=signs.count, default=None)
    return Sheet(Path(path), columns, dialect, usual, tuple(sheets), tuple(notes))


def _from_text(
    text: bytes, asked: Dialect, notes: list[str], progress: Progress
) -> tuple[dict[str, RawColumn], Dialect]:
    lines = head(text)
    separator = asked.separator or guess_separator(lines)
    first_line = asked.first_line or guess_first_line(lines, separator)
    if first_line > 1:
        notes.append(f"Skipped {counted(first_line - 1, 'line')} above the table.")
    raw = [
        column
        for column in delimited.parse(text, separator, first_line, notes, progress)
        if column.filled.any()
    ]
    if not raw:
        raise FileFormatError("it holds no data.")
    keep, has_header = cases_in(raw, asked.has_header, notes)
    rows = slice(int(has_header), None) if keep[1:].all() and keep[0] != has_header else keep
    headed = ((column.text(0) * has_header, RawColumn(column.cells, column.indexes[rows])) for column in raw)
    return _named(headed, notes), replace(
        asked, separator=separator, first_line=first_line, has_header=has_header
    )


def _named(columns: Iterable[tuple[str, RawColumn]], notes: list[str]) -> dict[str, RawColumn]:
    named: dict[str, RawColumn] = {}
    for number, (heading, column) in enumerate(columns, 1):
        heading = tidied(heading)
        named[name := unused_name(heading or f"Column {number}", named)] = column
        if heading and name != heading:
            notes.append(f"A second column {quoted(heading)} is called {quoted(name)}.")
    return named
