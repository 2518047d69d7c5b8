"""Puts the results of learning into a document."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from bnengine.data.matching import matched_columns
from bnengine.data.sequences import sequences
from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted
from bnengine.graph.marks import Edge
from bnengine.learning.assessment import Validation
from bnengine.learning.settings import Arc as NamedArc
from bnengine.learning.settings import Fitting, Method
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnstudio.project import fitting_in
from bnstudio.project.document import Arc, Document, Remark

if TYPE_CHECKING:
    from bnengine.learning.parameters import Fitted
    from bnengine.learning.resampling import Confidence
    from bnengine.learning.structure import Learned


def remarks_of(edges: Iterable[Edge], network: Network) -> dict[Arc, Remark]:
    """Each edge between two of the network's nodes, turned to lie along the network's arc if there is one."""
    arcs, remarks = set(network.arcs), {}
    for edge in edges:
        if edge.first in network and edge.second in network:
            along = edge.turned() if (edge.second, edge.first) in arcs else edge
            remarks[network[along.first].id, network[along.second].id] = Remark(along.start, along.end)
    return remarks


def learned_document(
    learned: "Learned", data: DataTable, progress: Progress, lay_out: bool = True
) -> Document:
    arcs = set(learned.network.arc_ids)
    remarks = {
        arc: remark
        for arc, remark in remarks_of(learned.edges, learned.network).items()
        if arc in arcs and remark != Remark()
    }
    document = Document(learned.network, data=data, learning=learned.record, remarks=remarks)
    return fitting_in.placed(document, progress) if lay_out else document


def arcs_among(network: Network, columns: list[str]) -> tuple[NamedArc, ...]:
    """The arcs whose ends both have a column, by the columns' names."""
    names = matched_columns(network, columns)
    return tuple(
        (names[parent], names[child]) for parent, child in network.arcs if {parent, child} <= names.keys()
    )


def columns_for(network: Network, table: DataTable) -> DataTable:
    """The columns that feed the network's nodes."""
    if not (names := matched_columns(network, list(table.by_name)).values()):
        raise BNError("No column of the data is named after a node.")
    return replace(table, columns=tuple(replace(table[name], objection="") for name in names))


def method_for(document: Document, table: DataTable) -> Method:
    """The document's method, in terms of the table's columns."""
    return document.method.renamed(matched_columns(document.network, list(table.by_name)))


def with_column_renamed(document: Document, node: str, name: str) -> Document:
    """Keep the attached data and the record of learning with a node that is about to be renamed."""
    data, record = document.data, document.learning
    if data is not None and name not in data.by_name:
        old = matched_columns(document.network, list(data.by_name)).get(node)
        data = replace(
            data, columns=tuple(replace(c, name=name) if c.name == old else c for c in data.columns)
        )
    if record:
        names = {each: each for each in document.network.by_name} | {node: name}
        record = replace(record, method=record.method.renamed(names))
    return replace(document, data=data, learning=record)


def with_fit(document: Document, fitted: "Fitted") -> Document:
    """An earlier fit is forgotten once all its tables are replaced, unless they were the prior."""
    record = fitted.record
    fits = [
        fit
        for fit in document.history.fits
        if record.estimator.prior == "current" or {*fit.nodes} - {*record.nodes}
    ]
    return replace(document, network=fitted.network, history=replace(document.history, fits=(*fits, record)))


def with_confidence(document: Document, confidence: "Confidence") -> Document:
    network, method = document.network, confidence.study.method
    columns = {
        network[node].id: name for node, name in matched_columns(network, confidence.study.names).items()
    }
    remarks = {arc: replace(remark, confidence=None) for arc, remark in document.remarks.items()}
    for arc in network.arc_ids:
        if arc[0] in columns and arc[1] in columns:
            remarks[arc] = replace(
                remarks.get(arc, Remark()), confidence=confidence.of(*map(columns.__getitem__, arc))
            )
    sentence = (
        f"The confidence in an arc is the share of {counted(confidence.resamples, 'bootstrap resample')} "
        f"in which {method.phrase} joined its ends, seed {method.seed}."
    )
    return replace(
        document, remarks=remarks, history=replace(document.history, resampling=sentence, shows_remarks=True)
    )


def with_validation(document: Document, validation: Validation) -> Document:
    return replace(document, history=replace(document.history, validation=validation))


def toggle_remarks(document: Document) -> Document:
    return replace(
        document, history=replace(document.history, shows_remarks=not document.history.shows_remarks)
    )


def from_sequences(
    document: Document,
    table: DataTable,
    columns: tuple[str | None, str | None],
    plan: Method | Fitting,
    progress: Progress,
) -> "tuple[Document, Fitted]":
    """`columns` are the id and the time. A `Method` learns a new document, and a `Fitting` the tables of this one."""
    from bnengine.learning.dynamic import fitted_to_sequences, learned_from_sequences  # loads numba

    data = sequences(table, *columns)
    if isinstance(plan, Fitting):
        fitted = fitted_to_sequences(document.network, data, plan, progress)
        return with_fit(document, fitted), fitted
    fitted = learned_from_sequences(data, plan, progress)
    return fitting_in.placed(with_fit(Document(data=table), fitted), progress), fitted
