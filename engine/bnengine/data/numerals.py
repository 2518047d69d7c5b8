"""Numbers as people write them, a whole column at a time: 1,234.5 or 1.234,5, 12% or € 40."""

import numpy as np
import pyarrow
import pyarrow.compute as compute

from bnengine.arrays import Flags, Floats

_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_ORNAMENTS = r"^[$€£¥]\s*|\s*[%$€£¥]$"
_SPACED_THOUSANDS = (
    r"^([-+]?\d{1,3})[ '’\x{a0}\x{202f}](\d{3})[ '’\x{a0}\x{202f}]?(\d{3})?[ '’\x{a0}\x{202f}]?"
)


def _written_with(decimal: str) -> str:
    group = "," if decimal == "." else r"\."
    whole = rf"(\d{{1,40}}|[1-9]\d{{0,2}}({group}\d{{3}})+)"
    return rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d{{1,3}})?$"


def matching(cells: pyarrow.Array, pattern: str) -> Flags:
    flags: Flags = compute.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
    return flags


def _bare(cells: pyarrow.Array) -> pyarrow.Array:
    if not matching(cells, r"[^-+.,\deE]").any():
        return cells
    if matching(cells, "[０-９]").any():
        cells = compute.utf8_normalize(cells, "NFKC")
    cells = compute.replace_substring(compute.replace_substring_regex(cells, _ORNAMENTS, ""), "−", "-")
    return compute.replace_substring_regex(cells, _SPACED_THOUSANDS, r"\1\2\3")


def decimal_sign(cells: pyarrow.Array) -> str | None:
    """The sign that these numbers show to be their decimal one, if any does."""
    if not matching(cells, r"[.,]\d|\d[.,]").any():
        return None
    cells = _bare(cells)
    point, comma = matching(cells, _written_with(".")), matching(cells, _written_with(","))
    points, commas = np.count_nonzero(point & ~comma), np.count_nonzero(comma & ~point)
    return None if points == commas else "." if points > commas else ","


def first_doubtful(cells: pyarrow.Array) -> str:
    """A number such as 1,234, whose sign may be a decimal one or may set off thousands."""
    if not matching(cells, r"\d[.,]\d{3}").any():
        return ""
    found = np.flatnonzero(matching(_bare(cells), _EITHER))
    return str(cells[int(found[0])].as_py()) if len(found) else ""


def plain_spelling(cells: pyarrow.Array, decimal: str) -> pyarrow.Array:
    """Each number with a decimal point and nothing else, or null. `decimal` settles those that read either way."""
    bare, spelled = _bare(cells), pyarrow.nulls(len(cells), cells.type)
    for sign in ("," if decimal == "." else ".", decimal):
        if (fits := matching(bare, _written_with(sign))).any():
            plain = compute.replace_substring(bare, "," if sign == "." else ".", "")
            spelled = compute.if_else(fits, compute.replace_substring(plain, ",", "."), spelled)
    return spelled


def values_of(cells: pyarrow.Array, decimal: str) -> Floats:
    """NaN for what is no number."""
    if len(cells) < 1000 and not matching(cells, r"\d").any():
        return np.full(len(cells), np.nan)
    try:
        numbers = (cells if decimal == "." else plain_spelling(cells, decimal)).cast(pyarrow.float64())
    except pyarrow.ArrowInvalid:
        numbers = plain_spelling(cells, decimal).cast(pyarrow.float64())
    values: Floats = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) < 1e150, values, np.nan)
