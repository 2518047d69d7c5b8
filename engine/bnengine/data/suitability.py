"""Which columns make sensible nodes as they are."""

import re
from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Floats

MOST_NUMBER_STATES = 20

_MOST_LABELS = 100
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T\s].*)?|\d\d?[-/.]\d\d?[-/.]\d{4}\b.*|\d\d?/\d\d?/\d\d\b.*|\d\d[-.]\d\d[-.]\d\d"
    rf"|(?:\w+,? )?(?:\d\d?\w*\.?[- ]{_MONTH}|{_MONTH} \d\d?\w*),?[- ]\d\d(?:\d\d)?\b.*",
    re.IGNORECASE,
)
_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|idnum|index|row|no\.?|nr\.?)|column 1|#|unnamed: 0|__index.*)|.*[a-z]I[Dd]"
)
_DATE_NAME = re.compile(r"(?i:(?<![a-z])(?:date|datum|fecha|dob)(?![a-z]))|[a-z]Date\b")
_LIKE_AN_ID = "differs in every row, like an id"


def are_measurements(distinct: Floats) -> bool:
    """Whether these different numbers are too many to be states."""
    return len(distinct) > MOST_NUMBER_STATES or (
        len(distinct) > MOST_NUMBER_STATES / 2 and bool((distinct % 1).any())
    )


def suspected_gap_code(numbers: Floats, distinct: Floats) -> str:
    """An extreme such as -999 that recurs and is farther from the other values than those are wide."""
    for extreme, others in (
        ((distinct[0], distinct[1:]), (distinct[-1], distinct[:-1])) if len(distinct) > 3 else ()
    ):
        apart = np.abs(others - extreme).min() > np.ptp(others) or extreme < 0 <= others[0]
        if (
            apart
            and re.fullmatch(r"-?99+|-\d00+|-[19]", text := f"{extreme:g}")
            and (numbers == extreme).sum() > 1
        ):
            return text
    return ""


def objection_to_numbers(name: str, numbers: Floats, distinct: Floats) -> str:
    """Why a column of numbers is left out of learning unless asked for, or "" if it is not."""
    rows = int(np.count_nonzero(~np.isnan(numbers)))
    if len(distinct) and _DATE_NAME.search(name) and 10_000 < distinct[0] <= distinct[-1] < 21_000_000:
        return "holds dates"  # as a spreadsheet counts them, or as 20240131
    if (distinct % 1).any() or len(distinct) < 2:
        return ""
    if _ID_NAME.fullmatch(name) and (
        len(distinct) == rows
        or (len(distinct) > MOST_NUMBER_STATES and name.lower() != "column 1" and "index" not in name.lower())
    ):
        return _LIKE_AN_ID if len(distinct) == rows else "is named like an id"
    if len(distinct) < max(rows, MOST_NUMBER_STATES):
        return ""
    # Measurements this crowded would have had ties.
    crowded = rows**2 > 10 * (distinct[-1] - distinct[0])
    return (
        _LIKE_AN_ID if crowded or rows >= 5000 or (np.diff(numbers) > 0).all() or distinct[0] >= 1e8 else ""
    )


def objection_to_states(name: str, states: Sequence[str], count: int, filled: int) -> str:
    """The same for a column of `count` different texts, of which `states` may be only some."""
    if count < 2:
        return "has one value only" if count else "is empty"
    if sum(map(bool, map(_DATE.fullmatch, states[:200]))) > 0.9 * len(states[:200]):
        return "holds dates"
    if count == filled and (
        filled >= MOST_NUMBER_STATES or (_ID_NAME.fullmatch(name) and name != "Column 1")
    ):
        return _LIKE_AN_ID
    if count > _MOST_LABELS or (count > MOST_NUMBER_STATES and count > filled / 2):
        return f"has {count:,} different values, like free text"
    return ""
