"""The commands and their options."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bnengine import __version__
from bnengine.errors import quoted, suggestion
from bnengine.inference.methods import DEFAULT_METHOD, METHODS
from bnengine.model.approximation import DEFAULT_SAMPLES
from bnengine.progress import Progress
from bnstudio.cli import commands, diagnosis, learning
from bnstudio.cli.infer import infer
from bnstudio.cli.options import (
    CASES_OUT,
    DATA,
    EVIDENCE,
    FILE,
    JSON,
    READING,
    RULE,
    SEED,
    Option,
    flag,
    number,
    option,
    output,
    whole_number,
)


@dataclass(frozen=True)
class Command:
    summary: str
    run: Callable[[argparse.Namespace, Progress], None]
    options: tuple[Option, ...]


COMMANDS = {
    "infer": Command(
        "print every node's posterior",
        infer,
        (
            FILE,
            *EVIDENCE,
            option(
                "--method",
                default=DEFAULT_METHOD,
                metavar="M",
                help=f"{', '.join(METHODS)} (default the first)",
            ),
            number("--samples", "if it samples", DEFAULT_SAMPLES),
            SEED,
            option("--joint", nargs="+", metavar="NODE", help="also print these nodes' joint posterior"),
            option(
                "--mpe",
                type=whole_number,
                nargs="?",
                const=1,
                metavar="K",
                help="also the K likeliest explanations",
            ),
            option(
                "--map", nargs="+", metavar="NODE", help="explain with these nodes only, summing out the rest"
            ),
            flag("--filtered", "in a dynamic network, use only the findings up to each slice"),
            JSON,
        ),
    ),
    "diagnose": Command("rank the faults and the tests", diagnosis.diagnose, diagnosis.DIAGNOSE_OPTIONS),
    "check": Command("test what the saved cases expect", diagnosis.check, (FILE, JSON)),
    "learn": Command("learn a network from a table of cases", learning.learn, learning.LEARN_OPTIONS),
    "fit": Command("fit a network's tables to a table of cases", learning.fit, learning.FIT_OPTIONS),
    "compare": Command(
        "list how two graphs differ",
        learning.compare,
        (FILE, option("other", type=Path, metavar="OTHER", help="the network to compare it with"), JSON),
    ),
    "sample": Command(
        "simulate cases from a network",
        commands.sample,
        (
            FILE,
            option("-n", "--rows", type=whole_number, required=True, metavar="N", help="how many cases"),
            CASES_OUT,
            *EVIDENCE,
            option(
                "--gaps",
                type=float,
                default=0.0,
                metavar="SHARE",
                help="of cells to leave empty, such as 0.1",
            ),
            SEED,
        ),
    ),
    "predict": Command(
        "add a node's posterior to every row of a table",
        commands.predict,
        (
            FILE,
            DATA,
            option("--target", required=True, metavar="NODE", help="the node to predict"),
            RULE,
            CASES_OUT,
            *READING,
        ),
    ),
    "convert": Command(
        "write a network or project in another format",
        commands.convert,
        (
            FILE,
            option("output", type=Path, metavar="OUT", help="its extension names the format"),
            number("--bins", "cut a continuous network into so many intervals for each node"),
        ),
    ),
    "report": Command(
        "write a report as HTML or PDF",
        commands.report,
        (
            FILE,
            *EVIDENCE,
            output("the .html or .pdf file to write"),
            option(
                "--sections",
                nargs="+",
                metavar="NAME",
                help="only these: case, diagram, beliefs, scenarios, sensitivity, validation, methods, nodes, tables",
            ),
            option("--target", metavar="NODE[=STATE]", help="of the sensitivity (default the leading fault)"),
        ),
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
