"""The commands and their options."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bnengine import __version__
from bnengine.errors import quoted, suggestion
from bnengine.inference.methods import DEFAULT_METHOD, DEFAULT_SAMPLES, METHODS
from bnengine.learning.settings import ALGORITHMS, SCORES
from bnengine.limits import MAX_PARENTS
from bnengine.progress import Progress
from bnstudio.cli import commands
from bnstudio.cli.infer import infer

Option = tuple[tuple[str, ...], dict[str, Any]]


@dataclass(frozen=True)
class Command:
    summary: str
    run: Callable[[argparse.Namespace, Progress], None]
    options: tuple[Option, ...]


def _option(*names: str, **settings: Any) -> Option:
    return names, settings


def _whole_number(text: str) -> int:
    if not text.isascii() or not text.isdigit():
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number of zero or more")
    return int(text)


def _output(what: str, required: bool = True) -> Option:
    return _option("-o", "--output", type=Path, required=required, metavar="OUT", help=what)


_FILE = _option("file", type=Path, metavar="FILE", help="a network or project")
_DATA = _option("data", type=Path, metavar="DATA", help="a CSV or TSV file")
_CASES_OUT = _output("the .csv or .tsv file to write")
_JSON = _option("--json", action="store_true", help="print JSON")
_SEED = _option(
    "--seed", type=_whole_number, default=0, metavar="N", help="for the random choices (default 0)"
)
_EVIDENCE = (
    _option(
        "-e",
        "--evidence",
        action="append",
        default=[],
        metavar="NODE=STATE",
        help="observe a state, or rule one out with NODE!=STATE",
    ),
    _option("--likelihood", action="append", default=[], metavar="NODE=W,W,...", help="one weight per state"),
    _option("--no-saved-evidence", action="store_true", help="ignore the evidence saved in a project"),
)

COMMANDS = {
    "infer": Command(
        "print every node's posterior",
        infer,
        (
            _FILE,
            *_EVIDENCE,
            _option(
                "--method",
                default=DEFAULT_METHOD,
                metavar="M",
                help=f"{', '.join(METHODS)} (default the first)",
            ),
            _option(
                "--samples", type=_whole_number, default=DEFAULT_SAMPLES, metavar="N", help="if it samples"
            ),
            _SEED,
            _option("--joint", nargs="+", metavar="NODE", help="also print these nodes' joint posterior"),
            _option(
                "--mpe",
                type=_whole_number,
                nargs="?",
                const=1,
                metavar="K",
                help="also print the K likeliest explanations",
            ),
            _option(
                "--map", nargs="+", metavar="NODE", help="explain with these nodes only, summing out the rest"
            ),
            _JSON,
        ),
    ),
    "learn": Command(
        "learn a network from a table of cases",
        commands.learn,
        (
            _DATA,
            _output("the network or project to write", required=False),
            _option("--algorithm", default="hc", metavar="A", help=f"{', '.join(ALGORITHMS)} (default hc)"),
            _option("--score", default="bic", metavar="S", help=f"{', '.join(SCORES)} (default bic)"),
            _option("--max-parents", type=_whole_number, default=MAX_PARENTS, metavar="N", help="per node"),
            _option(
                "--smoothing", type=float, default=1.0, metavar="X", help="added to every count (default 1)"
            ),
            _SEED,
            _JSON,
        ),
    ),
    "sample": Command(
        "simulate cases from a network",
        commands.sample,
        (
            _FILE,
            _option("-n", "--rows", type=_whole_number, required=True, metavar="N", help="how many cases"),
            _CASES_OUT,
            *_EVIDENCE,
            _option(
                "--gaps",
                type=float,
                default=0.0,
                metavar="SHARE",
                help="of cells to leave empty, such as 0.1",
            ),
            _SEED,
        ),
    ),
    "predict": Command(
        "add a node's posterior to every row of a table",
        commands.predict,
        (
            _FILE,
            _DATA,
            _option("--target", required=True, metavar="NODE", help="the node to predict"),
            _CASES_OUT,
        ),
    ),
    "convert": Command(
        "write a network or project in another format",
        commands.convert,
        (_FILE, _option("output", type=Path, metavar="OUT", help="its extension names the format")),
    ),
    "report": Command(
        "write an HTML report", commands.report, (_FILE, *_EVIDENCE, _output("the .html file to write"))
    ),
}


def command_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"bnstudio {name}", description=COMMANDS[name].summary)
    for names, settings in COMMANDS[name].options:
        parser.add_argument(*names, **settings)
    return parser


def _file_to_open(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(
            f"{quoted(text)} is neither a command nor a file.{suggestion(text, COMMANDS)}"
        )
    return Path(text)


def window_parser() -> argparse.ArgumentParser:
    listed = "\n".join(f"  {name:10}{command.summary}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "bnstudio",
        usage="bnstudio [FILE]\n       bnstudio COMMAND ...",
        description="Opens the BN Studio window, or runs a command without one.",
        epilog=f"commands:\n{listed}\n\n“bnstudio COMMAND --help” lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file", nargs="?", type=_file_to_open, metavar="FILE", help="a project, network or data file"
    )
    parser.add_argument("--version", action="version", version=f"BN Studio {__version__}")
    return parser
