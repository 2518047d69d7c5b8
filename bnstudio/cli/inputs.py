"""The document and the data that a command works on."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from bnengine.data.choices import SEPARATORS, Binning, ColumnChoice, Dialect, Kind
from bnengine.errors import BNError, listing, quoted
from bnengine.limits import check_slices
from bnengine.progress import Progress
from bnstudio.cli.evidence import parse_findings
from bnstudio.cli.terminal import note
from bnstudio.project import findings, timeline, transfer
from bnstudio.project.document import Document
from bnstudio.project.problems import unfinished_notice

if TYPE_CHECKING:
    from bnengine.data.reading import Reading


def read(path: Path, progress: Progress, lay_out: bool = False) -> Document:
    document, notes = transfer.read_document(path, progress, lay_out)
    note(filter(None, [*notes, unfinished_notice(document.network)]))
    return document


def read_with_evidence(options: Namespace, progress: Progress, lay_out: bool = False) -> Document:
    document = read(options.file, progress, lay_out)
    if options.slices is not None:
        if not document.network.slices:
            raise BNError("--slices is for a dynamic network, and this one has no temporal arcs.")
        document = timeline.set_slices(document, check_slices(options.slices))
    network = document.network
    given = parse_findings(network, options.evidence, options.likelihood, options.do)
    if options.case is not None:
        cases = {case.name: case for case in document.cases}
        if options.case not in cases:
            raise BNError(
                f"The file has no case {quoted(options.case)}. It has {listing(map(quoted, cases), 12) or 'none'}."
            )
        document = findings.apply_case(findings.clear(document), cases[options.case])
    elif options.no_saved_evidence:
        document = findings.clear(document)
    elif saved := {
        node: None for time, own in document.all_slices.items() for node in own if (node, time) not in given
    }:
        names = listing(quoted(network.by_id[node].name) for node in saved)
        note([f"Using the file's saved evidence on {names}; --no-saved-evidence leaves it out."])
    return timeline.set_findings(document, given)


def read_data(options: Namespace, progress: Progress) -> "Reading":
    from bnengine.data.reading import prepared  # loads pyarrow
    from bnengine.data.sheet import read_sheet

    named = {name.lower(): sign for sign, name in SEPARATORS.items()} | {"\\t": "\t"}
    separator = named.get(options.separator, options.separator)
    dialect = Dialect(
        separator, options.first_line, options.header, options.decimal, options.encoding, options.sheet
    )
    binning, cuts = None, {}
    if "binning" in options:
        binning = Binning(options.binning, options.bins, options.target)
        cuts = dict(map(_cut_points, options.cuts))
    sheet = read_sheet(options.data, dialect, progress)
    kinds = {
        **dict.fromkeys(options.states, Kind.STATES),
        **dict.fromkeys([*options.numbers, *cuts], Kind.NUMBERS),
        **dict.fromkeys(options.ignore, Kind.IGNORED),
        **({options.weight: Kind.WEIGHT} if options.weight else {}),
    }
    choices = {
        heading: ColumnChoice(
            kinds.get(heading), missing=options.missing, kept=options.keep, binning=cuts.get(heading)
        )
        for heading in (*sheet.columns, *kinds)
    }
    return prepared(sheet, choices, progress, binning)


def _cut_points(text: str) -> tuple[str, Binning]:
    heading, _, points = text.rpartition("=")
    try:
        return heading, Binning("cuts", cuts=tuple(map(float, points.split(","))))
    except ValueError:
        raise BNError(f"Write cut points as COLUMN=1.5,3, not {quoted(text)}.") from None
