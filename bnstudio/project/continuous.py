"""Edits to a document whose network is continuous, and its findings as they are typed."""

import math
import re
from dataclasses import replace

import numpy as np

import bnengine as bn
from bnengine.data.matching import matched_columns
from bnengine.data.spelling import number_in
from bnengine.data.table import DataTable
from bnengine.errors import BNError, quoted
from bnengine.learning.settings import Estimator, FitRecord
from bnengine.model.continuous import COPULAS
from bnengine.model.diagram import Diagram
from bnengine.model.evidence import Finding, Findings
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress
from bnstudio.project import edits, findings, fitting_in
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import card_size
from bnstudio.project.learning import with_fit

_NUMBER = r"([-+]?(?:\d+(?:[.,]\d+)*|[.,]\d+|\d+\.)(?:e[-+]?\d+)?)"
_FORMS = (  # each with which of the numbers is the low end and which the high; None is open
    (rf"=? ?{_NUMBER}", 1, 1),
    (rf"(?:>=?|≥|above|over|at least|more than|from) ?{_NUMBER}", 1, None),
    (rf"{_NUMBER} ?(?:\.\.|:|\+|or more)", 1, None),
    (rf"(?:<=?|≤|below|under|at most|less than|up to|\.\.|:) ?{_NUMBER}", None, 1),
    (rf"(?:from |between )?{_NUMBER} ?(?:to|and|\.\.\.?|…|–|-|:|;|, ) ?{_NUMBER}", 1, 2),
    (rf"[\[(] ?{_NUMBER} ?(?:;|, ) ?{_NUMBER} ?[\])]", 1, 2),
)
_STRICT = re.compile("[<>](?!=)|above|over|more|below|under|less")


def parse_measurement(node: Node, text: str) -> Finding:
    """A value, a range, or do(value)."""
    plain = " ".join(text.casefold().replace("−", "-").split())[:200]
    doing = re.fullmatch(r"do ?[:(]? ?(.*?) ?\)?", plain)
    for pattern, *groups in _FORMS:
        if match := re.fullmatch(pattern, doing[1] if doing else plain):
            low, high = (
                beyond if group is None else number_in(match[group])
                for group, beyond in zip(groups, (-math.inf, math.inf), strict=True)
            )
            if low is not None and high is not None:
                return Finding.between(
                    node,
                    float(min(low, high)),
                    float(max(low, high)),
                    bool(doing),
                    bool(_STRICT.match(plain)),
                )
    raise BNError(
        f"{quoted(text.strip())} is no value or range for {quoted(node.label)}. Write 1.5, 1 to 2, >1 or <2."
    )


def type_finding(document: Document, node: int, text: str) -> Document:
    """No text takes the finding back."""
    if not text.strip():
        return findings.retract(document, [node])
    return findings.set_finding(document, node, parse_measurement(document.network.by_id[node], text))


def awaiting_fit(document: Document) -> list[str]:
    """The nodes whose arcs have changed, and which the attached data can fit again."""
    network, data = document.network, document.data
    if data is None or not network.is_continuous or not any(node.continuous.stale for node in network):
        return []
    fed = {network[name].id for name in matched_columns(network, list(data.by_name))}
    return [node.name for node in network if node.continuous.stale and fed >= {node.id, *node.parents}]


def _data_of(document: Document) -> DataTable:
    if document.data is None:
        raise BNError("This needs the data. Choose Learn, then Attach data.")
    return document.data


def refitted(
    document: Document,
    names: list[str],
    progress: Progress,
    marginal: str | None = None,
    copula: str | None = None,
) -> Network:
    return bn.fit(
        document.network,
        _data_of(document),
        nodes=names,
        marginal=marginal,
        copula=copula,
        seed=document.method.seed,
        progress=progress,
    )


def fitted_to(document: Document, table: DataTable, progress: Progress) -> Document:
    """The data is attached too, as later edits are fitted to it."""
    from bnengine.learning.parameters import fitted  # loads numba

    return replace(with_fit(document, fitted(document.network, table, bn.Fitting(), progress)), data=table)


def on_junction_tree(document: Document, copula: str, progress: Progress) -> Document:
    data, seed = _data_of(document), document.method.seed
    tree = bn.copula_junction_tree(document.network, data, copula, seed, progress)
    how = f"one {COPULAS[copula]} copula for each of the junction tree's {len(tree.cliques):,} cliques"
    record = FitRecord(
        data.source, len(data), tuple(tree.network.by_name), Estimator(), seed=seed, notes=tree.notes, how=how
    )
    return replace(
        edits.reshaped(document, tree.network), remarks={}, history=replace(document.history, fits=(record,))
    )


def discretised(document: Document, bins: int | None, progress: Progress) -> Document:
    """A value becomes its interval, and a range a likelihood: the share of each interval that it covers."""
    network = bn.discretise(document.network, bins, document.method.seed, progress)
    priors = bn.densities(document.network, progress=progress)

    def converted(node: Node, finding: Finding) -> Finding:
        assert node.intervals
        if finding.value is not None:
            state = int(node.intervals.states_of(np.array([finding.value]))[0])
            return (Finding.intervened if finding.is_intervention else Finding.observed)(node, state)
        low, high = finding.limits
        edges = np.array([-np.inf, *node.intervals.edges[1:-1], np.inf])
        prior, starts = priors[node.name], np.nextafter(edges[:-1], np.inf)
        whole = np.array(list(map(prior.probability, starts, edges[1:])))
        inside = np.maximum(
            list(map(prior.probability, np.maximum(starts, low), np.minimum(edges[1:], high))), 0
        )
        touched = (edges[1:] >= low) & (edges[:-1] < high)
        return Finding.likelihood(
            node, (inside / np.maximum(whole, 1e-12)).round(6) if inside.max() > 1e-5 else touched
        )

    def each(own: Findings) -> Findings:
        return {node: converted(network.by_id[node], finding) for node, finding in own.items()}

    count, places = max(len(node.states) for node in network), document.diagram.placements
    growth = np.max(
        [
            np.divide(card_size(new, False), card_size(old, False))
            for new, old in zip(network, document.network, strict=True)
        ],
        axis=0,
    )
    across, down = np.maximum(growth, 1).tolist()
    notes = {
        k: replace(note, x=round(note.x * across), y=round(note.y * down))
        for k, note in document.diagram.notes.items()
    }
    diagram = Diagram(
        {k: replace(each, x=round(each.x * across), y=round(each.y * down)) for k, each in places.items()},
        notes,
    )
    said = f"Converted from a continuous network, with {count} about equally likely intervals for each node."
    return fitting_in.without_overlaps(
        replace(
            edits.reshaped(document, network),
            diagram=diagram,
            network=replace(network, description=f"{network.description}\n\n{said}".strip()),
            findings=each(document.findings),
            cases=tuple(replace(case, findings=each(case.findings)) for case in document.cases),
            learning=None,
            history=replace(document.history, fits=()),
        ),
        progress,
    )
