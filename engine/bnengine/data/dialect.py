"""Finds the separator of delimited text and the line where its table starts."""

import csv
from collections import Counter
from typing import TYPE_CHECKING

from bnengine.data.choices import SEPARATORS

if TYPE_CHECKING:
    from _csv import Reader

_SAMPLE_LINES = 60
_MOST_BYTES = 2**21


def head(text: bytes, start: int = 0) -> list[str]:
    return [
        line.decode(errors="ignore")
        for line in text[start : start + _MOST_BYTES].split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    ]


def split(lines: list[str], separator: str, aligned: bool = True) -> "Reader":
    """With `aligned`, a run of spaces is one separator."""
    if separator == " " and aligned:
        lines = [line.replace("\t", " ").strip() for line in lines]
    return csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=aligned)


def guess_separator(lines: list[str]) -> str:
    filled = [line for line in lines if line.strip()]
    filled = filled[len(filled) // 3 :] if len(filled) > 8 else filled  # the first may be titles
    present = [sign for sign in SEPARATORS if sum(sign in line for line in filled) > len(filled) / 2]
    candidates = [sign for sign in present if sign != " "]
    top = next((line for line in lines if line.strip()), "")
    if " " in present and not any(sign in top for sign in candidates):
        widths = Counter(len(row) for row in split(filled, " "))
        width, count = widths.most_common(1)[0]
        headed = not candidates or len(top.split()) == width
        if headed and width > 1 and count >= len(filled) - (len(filled) > 3) * (not candidates):
            return " "
    if len(candidates) > 1:
        import clevercsv  # slow to load, and seldom needed

        sample = "\n".join(line[:2000] for line in lines if line.strip())
        found = clevercsv.Detector().detect(sample, delimiters=candidates)
        return str(found.delimiter) if found and found.delimiter else candidates[-1]
    return candidates[0] if candidates else ","


def guess_first_line(lines: list[str], separator: str) -> int:
    """The first line that fills most of the table's width; those above are titles and remarks."""
    reader = split(lines, separator)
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
        one_short = width > 3 or lines[line - 1].startswith('"')  # as R writes a header
        whole = length >= usual_length or len(filled) >= width - one_short
        if whole and len(filled) > width / 2 and not (remark and length != usual_length):
            return line
    return rows[0][0]
