"""Which columns make sensible nodes as they are."""

import re

from bnengine.data.spelling import number_in
from bnengine.data.table import Column

_MOST_NUMBERS = 25
_MOST_LABELS = 100
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?\b.*|\d\d?[-/.]\d\d?[-/.]\d{4}\b.*|\d\d?/\d\d?/\d\d")
_ID_NAME = re.compile(r"(?:.*[\W_])?(?:id|idnum|index|row)|column 1", re.IGNORECASE)


def objection(column: Column) -> str:
    """Why the column is left out of learning unless asked for, or "" if it is not."""
    states, filled = len(column.states), len(column.codes) - column.gaps
    if states < 2:
        return "has one value only" if states else "is empty"
    if all(map(_DATE.fullmatch, column.states)):
        return "holds dates"
    numeric = all(number_in(state) is not None for state in column.states)
    whole = not numeric or all(state.isdigit() for state in column.states)
    if states == filled and whole and (filled >= 20 or _ID_NAME.fullmatch(column.name)):
        return "differs in every row, like an id"
    if numeric and states > _MOST_NUMBERS:
        return f"has {states:,} different numbers, too many for states"
    if states > _MOST_LABELS or (states > 20 and states > filled / 2):
        return f"has {states:,} different values, like free text"
    return ""
