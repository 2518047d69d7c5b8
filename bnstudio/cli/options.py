"""The options that several commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bnengine.data.choices import BINNINGS
from bnengine.errors import quoted
from bnengine.learning.settings import RULES

Option = tuple[tuple[str, ...], dict[str, Any]]


def option(*names: str, **settings: Any) -> Option:
    return names, settings


def whole_number(text: str) -> int:
    if not text.isascii() or not text.isdigit():
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number of zero or more")
    return int(text)


def number(name: str, what: str, default: int | None = None, metavar: str = "N") -> Option:
    return option(name, type=whole_number, default=default, metavar=metavar, help=what)


def repeatable(*names: str, metavar: str, help: str) -> Option:
    return option(*names, action="append", default=[], metavar=metavar, help=help)


def choice(name: str, known: Iterable[str], what: str = "") -> Option:
    """The first is the default. The engine checks it, and lists the others if it is wrong."""
    first, *others = known
    text = f"{what}{': ' * bool(what)}{first} (the default), {', '.join(others)}"
    return option(name, default=first, type=str.lower, metavar=name[2].upper(), help=text)


def flag(name: str, what: str) -> Option:
    return option(name, action="store_true", help=what)


def output(what: str, required: bool = True) -> Option:
    return option("-o", "--output", type=Path, required=required, metavar="OUT", help=what)


FILE = option("file", type=Path, metavar="FILE", help="a network or project")
DATA = option(
    "data", type=Path, metavar="DATA", help="a table of cases: CSV, TSV, Netica .cas, XLSX, ODS or Parquet"
)
CASES_OUT = output("the .csv, .tsv, .xlsx or .parquet file to write")
JSON = flag("--json", "print JSON")
RULE = choice("--rule", RULES, "which state is predicted")
SEED = number("--seed", "for the random choices (default 0)", 0)
EVIDENCE = (
    repeatable(
        "-e",
        "--evidence",
        metavar="NODE=STATE",
        help="observe a state, or rule one out with NODE!=STATE; a number is as X=1.5, X=1..2 or X>1",
    ),
    repeatable("--likelihood", metavar="NODE=W,W,...", help="one weight per state"),
    repeatable(
        "--do", metavar="NODE=STATE", help="set a state by intervention, cutting the arcs into its node"
    ),
    option(
        "--slices",
        type=whole_number,
        metavar="T",
        help="of a dynamic network, whose findings are as NODE[3]=STATE",
    ),
    option("--case", metavar="NAME", help="start from this saved case instead of the saved evidence"),
    flag("--no-saved-evidence", "ignore the evidence saved in the file"),
)
READING = (
    option("--separator", metavar="SIGN", help="such as ; or tab"),
    number("--first-line", "where the table starts"),
    option("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns"),
    option("--decimal", metavar="SIGN", help=". or , for numbers such as 1,234"),
    option("--encoding", metavar="NAME", help="such as utf-8 or cp1252"),
    option("--sheet", metavar="NAME", help="of a workbook"),
    repeatable("--missing", metavar="TEXT", help="also means a gap, such as --missing=-200"),
    repeatable("--keep", metavar="TEXT", help="is a state although it usually means a gap, such as NA"),
    repeatable("--ignore", metavar="COLUMN", help="leave it out"),
    repeatable("--states", metavar="COLUMN", help="use it, with each value as a state"),
    repeatable("--numbers", metavar="COLUMN", help="use it, cut into intervals"),
    option("--weight", metavar="COLUMN", help="how many cases each row stands for"),
)
BINNING = (
    choice("--binning", list(BINNINGS)[:-1]),
    number("--bins", "states per column of numbers (default 4)", 4),
    repeatable("--cuts", metavar="COLUMN=X,X,...", help="cut a column at these points"),
)
