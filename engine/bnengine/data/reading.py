"""A file to a coded table: the same steps and defaults for the window, the command line and Python."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from bnengine.data.choices import Binning, ColumnChoice, Dialect, Kind
from bnengine.data.coding import Coded, coded
from bnengine.data.discretisation import binned
from bnengine.data.sheet import Sheet, read_sheet
from bnengine.data.table import Column, DataTable
from bnengine.errors import BNError, listing, quoted, suggestion
from bnengine.files import PathLike
from bnengine.progress import Progress
from bnengine.threads import in_parallel

Choices = Mapping[str, ColumnChoice]
"""By the columns' headings in the file."""

_GUESS = ColumnChoice()


@dataclass(frozen=True)
class Reading:
    """A table with all that led to it. `coded` has every column of the file by its heading, cut if it holds numbers."""

    sheet: Sheet
    choices: Choices
    coded: Mapping[str, Coded]
    table: DataTable


def read_table(
    path: PathLike,
    dialect: Dialect | None = None,
    columns: Choices | None = None,
    *,
    binning: Binning | None = None,
    progress: Progress | None = None,
) -> DataTable:
    """Read a table of cases. `table.notes` lists what was changed or left out.

    `binning` serves every column of measurements that has none of its own in `columns`.
    """
    progress = progress or Progress()
    return prepared(read_sheet(path, dialect or Dialect(), progress), columns or {}, progress, binning).table


def prepared(
    sheet: Sheet,
    choices: Choices,
    progress: Progress,
    binning: Binning | None = None,
    earlier: Reading | None = None,
) -> Reading:
    """Columns whose choice is as it was in the `earlier` reading of this sheet are not coded again."""
    for heading in choices.keys() - sheet.columns.keys():
        raise BNError(f"The data has no column {quoted(heading)}.{suggestion(heading, sheet.columns)}")

    def code(heading: str) -> Coded:
        progress.report("Coding the columns", next(started) / len(sheet.columns))
        choice = choices.get(heading, _GUESS)
        if earlier and earlier.choices.get(heading, _GUESS) == choice:
            return earlier.coded[heading]
        return coded(sheet, heading, choice)

    tasks, started = [partial(code, heading) for heading in sheet.columns], itertools.count()
    parts = dict(zip(sheet.columns, in_parallel(tasks), strict=True))
    weighing = [part.column for part in parts.values() if part.kind is Kind.WEIGHT and part.column]
    if len(weighing) > 1:
        raise BNError(
            f"Only one column can hold the weights, not {listing(quoted(c.name) for c in weighing)}."
        )
    weights = weighing[0].numbers if weighing else None
    reweighed = not earlier or earlier.table.weights is not weights

    def cut(heading: str, supervised: bool) -> None:
        column, method = parts[heading].column, choices.get(heading, _GUESS).binning or binning or Binning()
        if not column or column.numbers is None or parts[heading].kind is Kind.WEIGHT:
            return
        method = (
            Binning(count=method.count) if method.method == "mdl" and method.target == heading else method
        )
        if (method.method == "mdl") is supervised and (supervised or reweighed or column.binning != method):
            progress.check()
            classes = _target(parts, method.target).codes if supervised else None
            parts[heading] = replace(parts[heading], column=binned(column, method, weights, classes))

    in_parallel([partial(cut, heading, False) for heading in parts])
    for heading in parts:
        cut(heading, True)
    notes = [
        *sheet.notes,
        *(f"Each row counts as many cases as its {quoted(c.name)} says." for c in weighing),
    ]
    used = {heading: part for heading, part in parts.items() if part.kind in (Kind.STATES, Kind.NUMBERS)}
    for heading, part in used.items():
        notes += part.notes if part.column else [f"{quoted(heading)} is left out: it {part.objection}."]
    table = DataTable(
        tuple(part.column for part in used.values() if part.column), sheet.path.name, tuple(notes), weights
    )
    return Reading(sheet, choices, parts, table)


def _target(parts: Mapping[str, Coded], heading: str) -> Column:
    if heading not in parts or not (column := parts[heading].column):
        raise BNError(
            f"Supervised MDL cannot predict {quoted(heading)}, which is no usable column.{suggestion(heading, parts)}"
        )
    return column
