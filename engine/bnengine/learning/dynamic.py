"""Dynamic networks from sequences, by the ordinary learners on pairs of neighbouring slices."""

import itertools
import math
from dataclasses import replace
from typing import Any

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.data.matching import coded_columns
from bnengine.data.sequences import Sequences, sequences
from bnengine.data.table import EMPTY, Column, DataTable
from bnengine.errors import BNError, ImpossibleEvidenceError, TooLargeError, listing, quoted
from bnengine.learning.counts import Counter
from bnengine.learning.parameters import (
    AT_RANDOM,
    EM,
    Fitted,
    Tables,
    Watcher,
    rows_without_data,
    teachable,
    with_counts,
    with_tables,
)
from bnengine.learning.settings import SEARCHES, FitRecord, Fitting, Method
from bnengine.learning.structure import Study
from bnengine.limits import check_course_size, check_table_size
from bnengine.model.network import Network, unused_name
from bnengine.model.node import Node, Transition
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import slice_name, unroll
from bnengine.progress import Progress
from bnengine.temporal.chain import Chain


def fit_sequences(
    network: Network,
    table: DataTable,
    id: str | None = None,
    time: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Network:
    """The dynamic network with tables estimated from sequences in long form. `Fitting` has the settings."""
    return fitted_to_sequences(
        network, sequences(table, id, time), Fitting(**settings), progress or Progress()
    ).network


def learn_dynamic(
    table: DataTable,
    id: str | None = None,
    time: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Network:
    """A two-slice network, with its tables, from sequences in long form. `Method` has the settings."""
    return learned_from_sequences(
        sequences(table, id, time), Method(**settings), progress or Progress()
    ).network


def _before(codes: Codes, data: Sequences) -> Codes:
    return np.where(data.is_first, np.int16(EMPTY), np.roll(codes, 1))


def fitted_to_sequences(
    network: Network, data: Sequences, fitting: Fitting, progress: Progress, watch: Watcher | None = None
) -> Fitted:
    """It fits the network unrolled to two slices. A table that serves every slice is fitted as its first copy."""
    if not network.slices or network.is_influence_diagram:
        raise BNError("Sequences fit a dynamic network of chance nodes. Add a temporal arc first.")
    progress.report("Fitting the tables")
    pair, columns, absent = (
        unroll(network, 2),
        coded_columns(network, data.table),
        np.full(len(data.table), EMPTY, np.int16),
    )
    copies = {
        node.id: [pair[slice_name(node, t)] for t in range(1 + bool(node.transition))] for node in network
    }
    seen = {pair[slice_name(network.by_id[k], t)].id: codes for k, codes in columns.items() for t in range(2)}
    asked = (
        None
        if fitting.nodes is None
        else [copy.name for name in fitting.nodes for copy in copies[network[name].id]]
    )
    fitted_ids = {copy.id for own in copies.values() for copy in own}
    nodes, notes = teachable(pair, seen, asked, fitted_ids)
    now = [
        _whole_sequence(columns[n.id], data) if n.static and n.id in columns else columns.get(n.id, absent)
        for n in network
    ]
    sets = (
        *now,
        *(_before(codes, data) for codes in now),
        *(np.where(data.is_first, codes, absent) for codes in now),
    )
    counter, size, counts, wanted = (
        Counter(sets, [len(node.states) for node in network] * 3, None),
        len(network),
        {},
        0,
    )
    for node in network:
        parents = [network.position[parent] for parent in node.parents]
        own, starts = network.position[node.id], int(data.is_first.sum())
        families = [
            ([*parents, own + 2 * size], starts)
            if node.transition or node.static
            else ([*parents, own], len(absent))
        ]
        families.append(
            (
                [*parents, *(network.position[k] + size for k in node.temporal_parents), own],
                len(absent) - starts,
            )
        )
        for copy, (family, cases) in zip(copies[node.id], families, strict=False):
            if any(copy is other for other in nodes):
                check_table_size(copy.label, copy.definition.shape)
                counts[copy.id], wanted = counter.table(family), wanted + cases

    def folded(tables: Network) -> Network:
        return network.with_nodes(
            node.defined_by([tables.by_id[copy.id].definition for copy in copies[node.id]])
            for node in network
        )

    def expected(tables: Tables) -> tuple[Floats, dict[int, Floats]]:
        chain = Chain(
            folded(with_tables(pair, tables)),
            True,
        )
        logs = chain.smooth(weights, data.is_first, progress.part())[2]
        first, later, found = chain.first.counts, chain.later.counts, dict[int, Floats]()
        for node in network:
            shared = first[node.id] + (0 if node.static or node.transition else later[node.id])
            found |= dict(
                zip((copy.id for copy in copies[node.id]), (shared, later.get(node.id, shared)), strict=False)
            )
        return logs, {node: found[node] for node in tables}

    rounds = 0
    if not math.isclose(sum(count.sum() for count in counts.values()), wanted):
        try:
            check_course_size(len(absent), 3 * sum(len(node.states) for node in network))
            weights = np.hstack(
                [
                    (codes[:, None] < 0) | (codes[:, None] == np.arange(len(node.states)))
                    for node, codes in zip(network, now, strict=True)
                ]
            ).astype(np.float64)
            counts, rounds, remarks = EM(
                expected, np.ones(len(absent)), nodes, fitting, progress, watch
            ).best(counts)
            notes += [AT_RANDOM, *remarks]
        except ImpossibleEvidenceError:
            raise BNError("The tables that are kept hold one of the sequences impossible.") from None
        except TooLargeError as error:
            if not all(count.any() for count in counts.values()):
                raise
            notes.append(
                f"{error} So instead of EM, each table counts the slices that have all of its nodes."
            )
    notes = [*data.notes, *notes, *rows_without_data(pair, counts)]
    names = tuple(node.name for node in network if any(copy.id in counts for copy in copies[node.id]))
    record = FitRecord(
        data.table.source,
        len(absent),
        names,
        fitting.estimator,
        rounds,
        fitting.restarts,
        fitting.seed,
        tuple(notes),
    )
    return Fitted(folded(with_counts(pair, counts, fitting.estimator)), record)


def _extremes(codes: Codes, data: Sequences) -> tuple[Codes, Codes]:
    """The lowest and highest state in each sequence, of those that are not gaps."""
    starts = np.flatnonzero(data.is_first)
    highest = np.maximum.reduceat(codes, starts)
    return np.minimum(
        np.minimum.reduceat(np.where(codes < 0, np.iinfo(np.int16).max, codes), starts), highest
    ), highest


def _whole_sequence(codes: Codes, data: Sequences) -> Codes:
    """A static node's state, wherever in its sequence it is given."""
    lowest, highest = _extremes(codes, data)
    if (lowest != highest).any():
        raise BNError("The column of a static node changes within a sequence.")
    spread: Codes = np.maximum(highest, EMPTY)[data.is_first.cumsum() - 1]
    return spread


def learned_from_sequences(data: Sequences, method: Method, progress: Progress) -> Fitted:
    """A column that never changes within a sequence is static. The first slice has the later ones' own arcs."""
    if data.is_first.all():
        raise BNError("No sequence has more than one time. Check the id and time columns.")
    if method.algorithm not in SEARCHES or method.uses_numbers:
        raise BNError("A dynamic network is learned by a search on states: best, hc, tabu or annealing.")
    usable = [column for column in data.table.columns if not column.objection and len(column.states) > 1]
    static = [column.name for column in usable if np.array_equal(*_extremes(column.codes, data))]
    now = [replace(c, codes=_whole_sequence(c.codes, data)) if c.name in static else c for c in usable]
    earlier = {unused_name(f"{c.name}[t-1]", data.table.by_name): c for c in now if c.name not in static}
    if not earlier:
        raise BNError("No column changes with time.")
    lagged = (Column(name, column.states, _before(column.codes, data)) for name, column in earlier.items())
    pairs = DataTable((*now, *lagged), data.table.source).take(np.flatnonzero(~data.is_first))
    forbidden = (
        *method.forbidden,
        *(arc for arc in itertools.product([*static, *earlier], earlier) if arc[0] != arc[1]),
    )
    tiers = tuple(
        filter(None, (tuple(static), tuple(earlier), tuple(column.name for column in earlier.values())))
    )
    found = Study(pairs, replace(method, tiers=tiers, forbidden=forbidden), progress).learn().network

    def dynamic(node: Node) -> Node:
        parents = [parent for parent in found.parents_of(node) if parent.name not in earlier]
        before = [
            found[earlier[parent.name].name] for parent in found.parents_of(node) if parent.name in earlier
        ]
        first, later = (
            ProbabilityTable.blank(tuple(len(each.states) for each in (*own, node)))
            for own in (parents, [*parents, *before])
        )
        transition = Transition(tuple(parent.id for parent in before), later) if before else None
        return replace(
            node,
            parents=tuple(parent.id for parent in parents),
            definition=first,
            transition=transition,
            static=node.name in static,
        )

    network = Network(
        tuple(dynamic(node) for node in found if node.name not in earlier), found.name, slices=data.longest
    )
    fitted = fitted_to_sequences(
        network, data, Fitting(estimator=method.estimator, seed=method.seed), progress
    )
    unused = [quoted(column.name) for column in data.table.columns if column.name not in network]
    notes = (*fitted.record.notes, *[f"Left out {listing(unused)}, as unfit to be nodes."] * bool(unused))
    return Fitted(fitted.network, replace(fitted.record, notes=notes))
