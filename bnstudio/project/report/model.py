"""What a report says of the model itself: its diagram, its nodes and numbers, and how it came about."""

import itertools
import math
from collections.abc import Iterator

from bnengine import __version__
from bnengine.errors import counted
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import later_slice
from bnstudio.project import methods as history
from bnstudio.project import numbers
from bnstudio.project.drawing.arcs import legend
from bnstudio.project.drawing.charts import chart_picture
from bnstudio.project.drawing.picture import picture
from bnstudio.project.entries import sheet_of
from bnstudio.project.facts import definition_text, facts
from bnstudio.project.plots import validation_charts
from bnstudio.project.report.blocks import Block, Diagram, Figures, Heading, Table, narrowed, texts
from bnstudio.project.report.subject import Subject

MOST_CELLS_PER_TABLE, MOST_CELLS = 4000, 100_000
_PLOTTED_STATES = 12


def diagram(subject: Subject) -> Iterator[Block]:
    yield Heading("Diagram")
    yield from texts(legend(subject.document.shown_remarks.values()), kind="muted")
    yield Diagram(picture(subject.document, subject.answers))


def dictionary(subject: Subject) -> Iterator[Block]:
    network, has_sources = subject.network, any(node.source for node in subject.network)

    told = {node.id: facts(network, node)[node.is_continuous :] for node in network}
    common = [
        fact
        for fact in told[network.nodes[0].id]
        if len(told) > 1 and all(fact in own for own in told.values())
    ]

    def row(node: Node) -> list[str]:
        states = (
            "a number"
            if node.is_continuous
            else ""
            if node.is_utility
            else ", ".join(node.state_labels[:30]) + ", …" * (len(node.states) > 30)
        )
        about = "\n".join(
            filter(None, [node.description, " ".join(fact for fact in told[node.id] if fact not in common)])
        )
        parents = "\n".join(parent.label for parent in network.parents_of(node))
        name = node.label + f"\n({node.name})" * (node.label != node.name)
        return [name, states, parents, about, *[node.source] * has_sources]

    yield Heading("Nodes")
    yield from texts(f"Of every node: {' '.join(common)}" * bool(common), kind="muted")
    table = Table(
        ["Node", "States", "Parents", "Meaning", *["Source"] * has_sources], list(map(row, network))
    )
    used = [place for place in range(len(table.headings)) if any(cells[place] for cells in table.rows)]
    yield Table(
        [table.headings[place] for place in used],
        [[cells[place] for place in used] for cells in table.rows],
        widths=[(5, 4, 5, 8, 4)[place] for place in used],
    )


def tables(subject: Subject) -> Iterator[Block]:
    network = subject.network
    if network.is_continuous:
        yield from _fits(subject)
        return
    yield Heading("Probability tables")
    later = later_slice(network)[0] if network.temporal_arc_ids else network
    most = min(MOST_CELLS_PER_TABLE, MOST_CELLS // len(network))
    for node in network:
        subject.progress.check()
        for view in (network, later) if node.transition else (network,):
            aside = ("in the first slice" if view is network else "in later slices") * bool(node.transition)
            yield Heading(node.label, 3, aside)
            yield from texts(definition_text(view, view.by_id[node.id]), kind="muted")
            yield from _table_of(view, view.by_id[node.id], most)


def _table_of(network: Network, node: Node, most_cells: int) -> Iterator[Block]:
    if (sheet := sheet_of(network, node)) is None:
        return
    grid, labels = sheet.grid, itertools.product(*(level.labels for level in sheet.levels))
    shown = grid.rows[: max(most_cells // (len(node.states) + len(sheet.levels)), 1)].tolist()
    rows = [
        [*next(labels), *("–" if math.isnan(value) else numbers.decimal(value, 4) for value in values)]
        for values in shown
    ]
    unfinished = grid.unfinished_rows if isinstance(grid, ProbabilityTable) else [False] * len(rows)
    headings = [f"P({state})" if node.is_chance else "Utility" for state in node.state_labels]
    flagged = {row for row in range(len(rows)) if unfinished[row]}
    yield from narrowed(
        Table([*(level.title for level in sheet.levels), *headings], rows, len(sheet.levels), flagged)
    )
    if len(rows) < len(grid.rows):
        yield from texts(
            f"The first {len(rows):,} of {len(grid.rows):,} rows. Export the network to get them all.",
            kind="muted",
        )


def _fits(subject: Subject) -> Iterator[Block]:
    from bnstudio.project.portraits import dependence_chart, marginal_chart  # loads scipy

    document, network = subject.document, subject.network
    yield Heading("Marginals and copulas")
    for node in network:
        subject.progress.check()
        yield Heading(node.label, 3)
        yield from texts(definition_text(network, node), kind="muted")
        charts = [
            marginal_chart(document, node),
            *(dependence_chart(document, node, k) for k in network.parents_of(node)[:1]),
        ]
        yield Figures([("", chart_picture(chart, 300, 170)) for chart in charts])


def validation(subject: Subject) -> Iterator[Block]:
    found = subject.document.history.validation
    assert found
    headings, *rows = history.measures(found)
    yield Heading("Validation")
    yield from texts(" ".join([found.sentence, *found.notes]))
    yield Table(headings, rows, 1)
    for each in found.assessments[:-1]:
        yield Heading(each.title, 3, "cases by their true state, and the state predicted")
        counts = [
            [state, *(f"{count:,.0f}" for count in row)]
            for state, row in zip(found.states, each.confusion, strict=True)
        ]
        yield from narrowed(Table(["True", *found.states], counts, 1))
    for state in [1] if len(found.states) == 2 else range(len(found.states))[:_PLOTTED_STATES]:
        charts = zip(("ROC", "Calibration"), validation_charts(found, state), strict=True)
        yield Figures(
            [
                (f"{title} for {found.states[state]}", chart_picture(chart, 300, 260))
                for title, chart in charts
            ]
        )


def methods(subject: Subject) -> Iterator[Block]:
    document, network, answers = subject.document, subject.network, subject.answers
    yield Heading("Methods")
    yield from texts(*history.methods(document))
    origin = (
        ""
        if history.has_methods(document)
        else "The project has no record of learning, so its numbers are as entered or imported. "
    )
    if (data := document.data) is not None:
        origin += f"The attached data is {counted(len(data), 'row')} of {data.source}. "
    how = "exactly, in closed form" if network.is_continuous else "exactly, by junction tree"
    if answers and (sampled := answers.posteriors.approximation):
        how = f"by likelihood weighting, from {sampled.samples:,} samples with seed 0"
    elif network.slices:
        how = "exactly, by smoothing over all the slices"
    yield from texts(
        f"{origin}BN Studio {__version__} "
        + (f"computed the beliefs {how}." if answers else "made this report.")
    )
    if weak := history.confidences(document):
        yield Table(["Arcs that some resamples lacked", "Confidence"], weak, 1)
