"""Measures a workbook before it is opened.

A sheet is held as a full rectangle, and repeated text as copies, so a tiny file could take all memory.
"""

import re
from collections import Counter
from collections.abc import Iterator
from zipfile import ZipFile

from bnengine.errors import TooLargeError
from bnengine.limits import MAX_DATA_FILE_BYTES, MAX_SHEET_CELLS, memory_text
from bnengine.progress import Progress

_PIECE = 2**22
_LETTERS = re.compile(rb"""\sr=["']([A-Za-z]+)\d""")
_ROW_NUMBER = re.compile(rb"""\sr=["'][A-Za-z]*(\d+)""")
_SHARED = re.compile(rb"""\st=["']s["'][^<>]*>\s*<[\w:]*v>\s*(\d{1,9})""")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated\s*=\s*["']\s*\+?(\d+)""")


def check_size(archive: ZipFile, progress: Progress) -> None:
    _check_text(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    if "content.xml" in names:
        _check_ods(archive.read("content.xml"), progress)
    strings = b"".join(archive.read(name) for name in names if name.lower().endswith("sharedstrings.xml"))
    lengths = list(map(len, re.split(rb"<(?:\w+:)?si[\s>]", strings)[1:]))
    for name in (name for name in names if "worksheets/" in name.lower()):
        rows, columns, text = 1, 1, 0
        for piece in _pieces(archive, name):
            progress.check()
            rows = max([rows, *(int(digits[:12]) for digits in set(_ROW_NUMBER.findall(piece)))])
            for letters in set(_LETTERS.findall(piece)):
                columns = max(columns, sum((sign % 32) * 26**k for k, sign in enumerate(letters[:8][::-1])))
            uses = Counter(map(int, _SHARED.findall(piece)))
            text += sum(lengths[index] * count for index, count in uses.items() if index < len(lengths))
            _check_cells(rows, columns)
            _check_text(text // 2)  # the lengths include markup


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        tail = b""
        while piece := member.read(_PIECE):
            yield tail + piece
            tail = piece[-200:]


def _check_ods(content: bytes, progress: Progress) -> None:
    row = column = width = row_repeats = copies = text = text_start = 0
    for part in _ODS_PART.finditer(content):
        text += (copies - 1) * (part.start() - text_start) if copies else 0
        repeats = int(found[1][:12]) if b"-repeated" in part[2] and (found := _REPEATS.search(part[2])) else 1
        copies = 0
        if part[1] == b"table":
            row = width = 0
        elif part[1] == b"table-row":
            progress.check()
            row, column, row_repeats = row + repeats, 0, repeats
        else:
            column += repeats
            if b"value" in part[2] or not part[2].endswith(b"/"):
                width, copies, text_start = max(width, column), repeats * row_repeats, part.start()
                _check_cells(row, width)
    _check_text(text + (copies - 1) * (len(content) - text_start) if copies else text)


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise TooLargeError(
            f"A sheet reaches to row {rows:,} and column {columns:,}; the limit is {MAX_SHEET_CELLS:,} cells. "
            "Delete any stray cells far from the table, or save it as CSV."
        )


def _check_text(size: int) -> None:
    if size > MAX_DATA_FILE_BYTES:
        raise TooLargeError(
            f"The workbook unpacks to {memory_text(size)}; the limit is {memory_text(MAX_DATA_FILE_BYTES)}."
        )
