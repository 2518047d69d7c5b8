"""Delimited UTF-8 text to raw columns, in batches of lines that the cores share."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pyarrow
import pyarrow.csv

from bnengine.data.dialect import head, split
from bnengine.data.raw import RawColumn
from bnengine.errors import FileFormatError, counted, listing, quoted
from bnengine.limits import check_data_size
from bnengine.progress import Progress
from bnengine.threads import in_parallel

_BATCH = 2**22  # bytes
_NETICA_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


def without_netica_comments(text: bytes) -> bytes:
    text = _NETICA_COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), text)
    if found := re.search(rb"[{\[][^\s]*|\d\+-\d+", text):
        line = text.count(b"\n", 0, found.start()) + 1
        raise FileFormatError(
            f"line {line} has an uncertain finding, {quoted(found[0].decode())}. "
            "Replace it with one state, or with * for a gap."
        )
    return text


def parse(
    text: bytes, separator: str, first_line: int, notes: list[str], progress: Progress
) -> list[RawColumn]:
    """The header is the first row."""
    start, end = 0, len(text)
    for _ in range(first_line - 1):
        if not (start := text.find(b"\n", start) + 1):
            raise FileFormatError(f"there is no line {first_line}.")
    while end > start and text[end - 1] == ord("\n"):
        end -= 1
    lines = head(text, start)
    header, *rows = list(split(lines, separator)) or [[]]
    if not header or end == start:
        raise FileFormatError(f"there is no table at line {first_line}.")
    unnamed = _lacks_first_heading(header, rows) and (separator != "," or lines[0].startswith('"'))
    width = len(header) + unnamed
    check_data_size(0, width)
    as_typed = len(next(split(lines, separator, aligned=False))) == len(header)
    check_all = cache(lambda: check_data_size(text.count(b"\n", start, end), width))

    def batch_at(span: slice) -> bytes | memoryview:
        return (
            f'""{separator}'.encode() + text[span]
            if unnamed and span.start == start
            else memoryview(text)[span]
        )

    def attempt(span: slice) -> tuple[int, list[RawColumn] | None]:
        progress.report("Reading the rows", next(started) / len(spans))
        count = int(np.count_nonzero(np.frombuffer(batch := batch_at(span), np.uint8) == ord("\n")))
        if count * width > len(batch):  # short rows will be filled up, so the file's size is no bound
            check_all()
        return count, _even_rows(batch, separator, width) if as_typed and not _needs_care(
            text, span, separator
        ) else None

    spans, started = list(_batches(text, start, end)), itertools.count()
    batches, short, line = list[list[RawColumn]](), list[int](), first_line
    for span, (count, columns) in zip(
        spans, in_parallel([partial(attempt, span) for span in spans]), strict=True
    ):
        progress.check()
        batches.append(
            columns
            or _even_rows(_evened(batch_at(span), separator, width, line, short), separator, width)
            or []
        )
        line += count
    if short:
        notes.append(
            f"The last cells of {counted(len(short), 'short row')} are missing (line {listing(map(str, short))})."
        )
    return in_parallel([partial(RawColumn.joined, parts) for parts in zip(*batches, strict=True)])


def _lacks_first_heading(header: list[str], rows: list[list[str]]) -> bool:
    """R leaves the column of row names out of the header."""
    rows = [row for row in rows[: max(len(rows) - 1, 2)] if row]
    wider = len(rows) > 1 and all(len(row) == len(header) + 1 and row[-1] for row in rows)
    return wider and len({row[0] for row in rows}) == len(rows)


def _batches(text: bytes, start: int, end: int) -> Iterator[slice]:
    """Whole lines, never cut inside quotes."""
    has_quotes = b'"' in text
    while start < end:
        stop, quotes, step = start, 0, _BATCH
        while stop < end and (stop == start or quotes % 2):
            further = text.find(b"\n", stop + step, end) + 1 or min(end + 1, len(text))
            stop, quotes, step = further, has_quotes and quotes + text.count(b'"', stop, further), 0
        yield slice(start, stop)
        start = stop


def _needs_care(text: bytes, span: slice, separator: str) -> bool:
    """Whether it has a quote that is unpaired, or that follows a space and so would not be seen as one."""
    if text.find(b'"', span.start, span.stop) < 0:
        return False
    spaced = separator != " " and text.find(f'{separator} "'.encode(), span.start, span.stop) >= 0
    return spaced or text.count(b'"', span.start, span.stop) % 2 == 1


def _even_rows(batch: bytes | memoryview, separator: str, width: int) -> list[RawColumn] | None:
    """None unless every row has `width` cells."""
    names = [str(number) for number in range(width)]
    as_text = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.py_buffer(batch),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(batch) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, as_text), check_utf8=False),
        )
    except pyarrow.ArrowInvalid:
        return None
    return [
        RawColumn.of(column.combine_chunks() if column.num_chunks != 1 else column.chunk(0))
        for column in table.columns
    ]


def _evened(
    batch: bytes | memoryview, separator: str, width: int, first_line: int, short: list[int]
) -> bytes:
    """The same text with `width` cells in every row. The lines that had too few are added to `short`."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    lines = str(batch, "utf-8").removesuffix("\n").split("\n")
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
    return output.getvalue().encode()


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
