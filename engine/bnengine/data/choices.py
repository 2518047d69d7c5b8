"""What can be said about how a file is read. Everything left unsaid is guessed."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bnengine.errors import BNError, quoted
from bnengine.limits import MAX_BINS

TEXT_EXTENSIONS = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".cas")
WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".ods")
PARQUET_EXTENSIONS = (".parquet", ".pq")
EXTENSIONS = (*TEXT_EXTENSIONS, *WORKBOOK_EXTENSIONS, *PARQUET_EXTENSIONS)
WRITTEN_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".parquet")
SEPARATORS = {",": "Comma", "\t": "Tab", ";": "Semicolon", "|": "Bar", " ": "Space"}
BINNINGS = {
    "frequency": "equal frequency",
    "width": "equal width",
    "k-means": "k-means",
    "mdl": "supervised MDL",
    "cuts": "chosen cut points",
}


@dataclass(frozen=True)
class Dialect:
    """`first_line` counts from 1, and `decimal` settles numbers such as 1,234 that could be read either way."""

    separator: str | None = None
    first_line: int | None = None
    has_header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if (
            self.separator is not None and not (len(self.separator) == 1 and "\0" < self.separator < "\x7f")
        ) or self.separator in ('"', "\n", "\r"):
            raise BNError("The separator must be one plain character, such as a comma, a semicolon or a tab.")
        if self.decimal not in (None, ".", ","):
            raise BNError("The decimal sign must be a point or a comma.")
        if self.first_line is not None and self.first_line < 1:
            raise BNError("Lines are counted from 1.")


@dataclass(frozen=True)
class Binning:
    """How numbers become states. MDL finds its own `count`, from how well the cuts predict the column `target`."""

    method: str = "frequency"
    count: int = 4
    target: str = ""
    cuts: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.method not in BINNINGS:
            raise BNError(f"There is no binning {quoted(self.method)}. Choose from: {', '.join(BINNINGS)}.")
        if not 2 <= self.count <= MAX_BINS or len(self.cuts) >= MAX_BINS:
            raise BNError(f"A column can be cut into 2 to {MAX_BINS} states.")
        if not all(map(math.isfinite, self.cuts)) or bool(self.cuts) != (self.method == "cuts"):
            raise BNError("Cut points must be numbers, and go with the method “cuts”.")
        if self.method == "mdl" and not self.target:
            raise BNError("Supervised MDL needs a target column to predict.")


class Kind(StrEnum):
    STATES = "states"
    NUMBERS = "numbers"
    WEIGHT = "weight"
    IGNORED = "ignored"


@dataclass(frozen=True)
class ColumnChoice:
    """`missing` are further texts that mean a gap, and `kept` are markers such as NA that do not.

    `states` lists states in their order, each with the other texts to be read as it. `name` renames the column.
    """

    kind: Kind | str | None = None
    name: str = ""
    missing: Collection[str] = ()
    kept: Collection[str] = ()
    states: Mapping[str, Sequence[str]] = field(default_factory=dict)
    binning: Binning | None = None
    _order: tuple[str, ...] = field(
        init=False, repr=False
    )  # mappings are equal in any order, choices are not

    def __post_init__(self) -> None:
        object.__setattr__(self, "_order", tuple(self.states))
        if self.kind not in (None, *Kind):
            raise BNError(
                f"There is no kind of column {quoted(str(self.kind))}. Choose from: {', '.join(Kind)}."
            )
        if any(isinstance(texts, str) for texts in (self.missing, self.kept, *self.states.values())):
            raise BNError("Give texts as a list, even if there is only one.")
