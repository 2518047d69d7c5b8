"""Decides which cell texts mean the same state, and which mean a gap."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from bnengine.arrays import Ints, frozen
from bnengine.data.table import EMPTY, Column
from bnengine.errors import counted, listing, quoted

MISSING_MARKERS = frozenset(
    {
        "?",
        "*",
        "NA",
        "na",
        "N/A",
        "n/a",
        "#N/A",
        "NaN",
        "nan",
        "NAN",
        "NULL",
        "null",
        "#DIV/0!",
        "#VALUE!",
        "#REF!",
        "#NAME?",
        "#NUM!",
        "#NULL!",
    }
)

_NUMBER = re.compile(r"[-+]?(?:\d{1,40}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_FORMULA = re.compile(r"'*[=+\-@\t\r].", re.DOTALL)


def number_in(text: str) -> Decimal | None:
    text = text.replace("．", ".")  # as typed beside full-width digits
    if not _NUMBER.fullmatch(text):
        return None
    return Decimal(text.replace(",", "" if _THOUSANDS.fullmatch(text) else "."))


def meaning(text: str) -> str | Decimal:
    """Equal for spellings of one state: `Yes` and `yes`, or `1` and `1.0`."""
    number = number_in(text)
    return text.casefold() if number is None else number


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and number_in(text) is None else text


def tidied(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def natural_order(text: str) -> tuple[object, ...]:
    number = number_in(text)
    if number is not None:
        return (0, number)
    return (1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text)


def _case_matters(texts: Sequence[str]) -> bool:
    """Alleles and genotypes, such as A and a or AA, Aa and aa, differ by case alone."""
    folded = {text.casefold() for text in texts}
    return all(map(_GENOTYPE.fullmatch, folded)) or (len(folded) == 1 and len(texts[0]) == 1)


def coded_column(name: str, cells: Sequence[str], indexes: Ints, notes: list[str]) -> Column:
    """The column whose rows hold `cells[index]`. States are sorted, so the order of rows is immaterial."""
    uses: dict[str, int] = {}
    texts = list(map(tidied, cells))
    for text, count in zip(texts, np.bincount(indexes, minlength=len(cells)).tolist(), strict=True):
        if text and count:
            uses[text] = uses.get(text, 0) + count
    markers = tuple(sorted(MISSING_MARKERS.intersection(uses)))
    values = sorted(uses.keys() - MISSING_MARKERS, key=lambda text: (len(text), -uses[text], text))
    exact = _case_matters(values)
    spellings: dict[object, list[str]] = {}
    for text in values:
        spellings.setdefault(text if exact else meaning(text), []).append(text)
    groups = sorted(spellings.values(), key=lambda group: natural_order(group[0]))
    code_of = {text: code for code, group in enumerate(groups) for text in group}
    code_of |= {marker: -2 - k for k, marker in enumerate(markers)}
    if merged := [f"{quoted(text)} as {quoted(group[0])}" for group in groups for text in group[1:]]:
        notes.append(f"{quoted(name)}: read {listing(merged, 4)}.")
    if markers:
        found = listing(f"{quoted(marker)} in {counted(uses[marker], 'row')}" for marker in markers)
        notes.append(f"{quoted(name)}: read {found} as missing.")
    codes = np.array([code_of.get(text, EMPTY) for text in texts], np.int16)[indexes]
    return Column(name, tuple(group[0] for group in groups), frozen(codes), markers)
