"""Finds the separator of delimited text and the line where its table starts."""

import csv
import io
from collections import Counter
from dataclasses import dataclass

EXTENSIONS = (".csv", ".tsv", ".txt", ".tab", ".dat")
SEPARATORS = {",": "Comma", "\t": "Tab", ";": "Semicolon", "|": "Bar", " ": "Space"}

_SAMPLE_LINES = 60


@dataclass(frozen=True)
class Dialect:
    """How to read a file; None asks for a guess. `first_line` counts from 1."""

    separator: str | None = None
    first_line: int | None = None
    has_header: bool | None = None


def head(text: str) -> list[str]:
    return text[: 2**20].split("\n")[:_SAMPLE_LINES]


def guess_separator(lines: list[str]) -> str:
    filled = [line[:2000] for line in lines if line.strip()]
    present = [sign for sign in SEPARATORS if sum(sign in line for line in filled) > len(filled) / 2]
    candidates = [sign for sign in present if sign != " "]
    if len(candidates) > 1:
        import clevercsv  # slow to load, and seldom needed

        found = clevercsv.Detector().detect("\n".join(filled), delimiters=candidates)
        return str(found.delimiter) if found and found.delimiter else candidates[-1]
    if not candidates and present and len({len(row) for row in csv.reader(filled, delimiter=" ")}) == 1:
        return " "
    return candidates[0] if candidates else ","


def guess_first_line(lines: list[str], separator: str) -> int:
    """The first line that fills most of the table's width; those above are titles and remarks."""
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator)
    rows, line = [], 1
    for row in reader:
        if filled := [place for place, cell in enumerate(row) if cell.strip()]:
            rows.append((line, len(row), filled, row[0].startswith(("#", "//"))))
        line = reader.line_num + 1
    if not rows:
        return 1
    usual_length = Counter(length for _, length, _, _ in reversed(rows)).most_common(1)[0][0]
    width = len({place for _, length, filled, _ in rows if length == usual_length for place in filled})
    for line, length, filled, remark in rows:
        whole = length >= usual_length or len(filled) >= width - (width > 3)
        if whole and len(filled) > width / 2 and not (remark and length != usual_length):
            return line
    return rows[0][0]
