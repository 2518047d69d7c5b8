"""The report: one self-contained HTML page."""

import datetime
import itertools
import math
from pathlib import Path

import jinja2

from bnengine import __version__, files
from bnengine.errors import FileFormatError, quoted
from bnengine.files import PathLike
from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import later_slice
from bnengine.progress import Progress
from bnstudio.project import numbers, sentences
from bnstudio.project.answers import Engines, answered, policy_rows
from bnstudio.project.document import Document
from bnstudio.project.drawing.arcs import legend
from bnstudio.project.drawing.cards import Reading
from bnstudio.project.drawing.picture import picture
from bnstudio.project.drawing.svg import svg
from bnstudio.project.entries import sheet_of
from bnstudio.project.facts import facts
from bnstudio.project.findings import clear
from bnstudio.project.methods import confidences, measures, methods
from bnstudio.project.problems import unfinished_notice
from bnstudio_resources import FOLDER

MOST_CELLS_PER_TABLE = 4000


def write_report(document: Document, path: PathLike, progress: Progress) -> None:
    from bnstudio.project.case_report import case_section  # loads numba

    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise FileFormatError(f"{quoted(Path(path).name)} must end in .html.")
    progress.report("Computing the beliefs")
    network, answers, priors, case = document.network, None, None, None
    if not (obstacle := obstacle_to_beliefs(network)):
        engine_of = Engines().of
        answers = answered(document, engine_of, progress)
        answers.posteriors.check_possible()
        priors = answered(clear(document), engine_of, progress).posteriors if document.evidence else None
        if not (answers.posteriors.approximate or network.slices):
            case = case_section(engine_of(network), document, progress)
    posteriors, solution = (answers.posteriors, answers.solution) if answers else (None, None)
    progress.report("Writing the report")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        evidence_probability=numbers.evidence_probability,
        percent=numbers.percent,
        bits=numbers.bits,
        amount=numbers.amount,
        worth=numbers.worth,
    )
    page = environment.get_template("report.html").render(
        document=document,
        network=document.network,
        diagram=svg(picture(document, posteriors, solution=solution)),
        posteriors=posteriors,
        priors=priors,
        case=case,
        solution=solution,
        course=answers and answers.course,
        policy_rows=policy_rows,
        say=sentences,
        notice=obstacle or unfinished_notice(document.network),
        facts=facts,
        methods=methods(document),
        confidences=confidences(document),
        measures=measures,
        legend=legend(document.shown_remarks.values()),
        table_of=_table_of,
        later=later_slice(network)[0] if network.temporal_arc_ids else network,
        reading=Reading.of,
        date=datetime.date.today().isoformat(),
        version=__version__,
    )
    progress.check()
    files.write_text(path, page)


def _table_of(
    network: Network, node: Node
) -> tuple[list[str], list[tuple[tuple[str, ...], list[str], bool]], int]:
    """The titles over the rows' labels; each row's labels, cells and whether it is unfinished; the rows left out."""
    if (sheet := sheet_of(network, node)) is None:
        return [], [], 0
    grid, labels = sheet.grid, itertools.product(*(level.labels for level in sheet.levels))
    shown = grid.rows[: max(MOST_CELLS_PER_TABLE // len(node.states), 1)].tolist()
    rows = [
        (
            next(labels),
            ["–" if math.isnan(value) else numbers.decimal(value) for value in values],
            isinstance(grid, ProbabilityTable) and bool(grid.unfinished_rows[row]),
        )
        for row, values in enumerate(shown)
    ]
    return [level.title for level in sheet.levels], rows, len(grid.rows) - len(rows)
