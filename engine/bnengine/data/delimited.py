"""Delimited text to raw columns, a batch of lines at a time."""

import csv
import io
import re
from collections.abc import Iterator

import pyarrow
import pyarrow.csv

from bnengine.data.dialect import head, split
from bnengine.data.raw import RawColumn
from bnengine.errors import FileFormatError, counted, listing, quoted
from bnengine.limits import check_data_size
from bnengine.progress import Progress

_BATCH = 2**23  # characters
_NETICA_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


def without_netica_comments(text: str) -> str:
    text = _NETICA_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    if found := re.search(r"[{\[][^\s]*|\d\+-\d+", text):
        line = text.count("\n", 0, found.start()) + 1
        raise FileFormatError(
            f"line {line} has an uncertain finding, {quoted(found[0])}. Replace it with one state, or with * for a gap."
        )
    return text


def parse(
    text: str, separator: str, first_line: int, notes: list[str], progress: Progress
) -> list[RawColumn]:
    """The header is the first row."""
    start, end = 0, len(text)
    for _ in range(first_line - 1):
        if not (start := text.find("\n", start) + 1):
            raise FileFormatError(f"there is no line {first_line}.")
    while end > start and text[end - 1] == "\n":
        end -= 1
    lines = head(text[start : min(start + 2**22, end)])
    header, *rows = list(split(lines, separator)) or [[]]
    if not header:
        raise FileFormatError(f"there is no table at line {first_line}.")
    # R leaves the column of row names out of the header.
    rows = [row for row in rows[: max(len(rows) - 1, 2)] if row]
    unnamed = len(rows) > 1 and all(len(row) == len(header) + 1 and row[-1] for row in rows)
    unnamed = (
        unnamed and len({row[0] for row in rows}) == len(rows) and (separator != "," or text[start] == '"')
    )
    width = len(header) + unnamed
    check_data_size(text.count("\n", start, end), width)
    as_typed = len(next(split(lines, separator, aligned=False))) == len(header)
    batches, short, line = list[list[RawColumn]](), list[int](), first_line
    for batch in _batches(text, start, end):
        progress.report("Reading the rows", (start := start + len(batch)) / (end + 1))
        batch = f'""{separator}{batch}' if unnamed and not batches else batch
        columns = (
            _even_rows(batch, separator, width) if as_typed and not _needs_care(batch, separator) else None
        )
        batches.append(
            columns or _even_rows(_evened(batch, separator, width, line, short), separator, width) or []
        )
        line += batch.count("\n")
    if short:
        notes.append(
            f"The last cells of {counted(len(short), 'short row')} are missing (line {listing(map(str, short))})."
        )
    return [RawColumn.joined(parts) for parts in zip(*batches, strict=True)]


def _batches(text: str, start: int, end: int) -> Iterator[str]:
    """Whole lines, never cut inside quotes."""
    while start < end:
        stop, quotes, step = start, 0, _BATCH
        while stop < end and (stop == start or quotes % 2):
            further = text.find("\n", stop + step, end) + 1 or end
            stop, quotes, step = further, quotes + text.count('"', stop, further), 0
        yield text[start:stop] + "\n" * (stop == end)
        start = stop


def _needs_care(batch: str, separator: str) -> bool:
    """Whether it has a quote that is unpaired, or that follows a space and so would not be seen as one."""
    return '"' in batch and (batch.count('"') % 2 == 1 or (separator != " " and f'{separator} "' in batch))


def _even_rows(batch: str, separator: str, width: int) -> list[RawColumn] | None:
    """None unless every row has `width` cells."""
    names, data = [str(number) for number in range(width)], batch.encode()
    as_text = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, as_text)),
        )
    except pyarrow.ArrowInvalid:
        return None
    return [RawColumn.of(column.combine_chunks()) for column in table.columns]


def _evened(batch: str, separator: str, width: int, first_line: int, short: list[int]) -> str:
    """The same text with `width` cells in every row. The lines that had too few are added to `short`."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    lines = batch.split("\n")[:-1]
    reader, line = split(lines, separator), first_line
    for row in reader:
        taken = lines[line - first_line : reader.line_num]
        if len(taken) > 1 or '"' in taken[0]:
            _check_quotes(taken, separator, line)
        if any(cell.strip() for cell in row[width:]):
            raise FileFormatError(
                f"line {line} has {len(row)} cells, but the table has {counted(width, 'column')}. "
                "Put quotes round any value that holds the separator."
            )
        if len(row) < width and any(cell.strip() for cell in row):
            short.append(line)
        writer.writerow(row[:width] + [""] * (width - len(row)))
        line = first_line + reader.line_num
    return output.getvalue()


def _check_quotes(lines: list[str], separator: str, line: int) -> None:
    """A quote left open would swallow the rows below it. One that closes early on its own line does no harm."""
    try:
        list(
            csv.reader(
                [f"{each}\n" for each in lines], delimiter=separator, skipinitialspace=True, strict=True
            )
        )
    except csv.Error as error:
        if len(lines) > 1 or "end of data" in str(error):
            raise FileFormatError(f"a quotation mark on line {line} is not closed properly.") from error
