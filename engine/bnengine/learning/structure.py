"""A whole network from a table of cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnengine import files
from bnengine.data.choices import BINNINGS
from bnengine.data.discretisation import state_means
from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.learning.counts import Counter
from bnengine.learning.hill_climbing import hill_climbing
from bnengine.learning.parameters import fit
from bnengine.learning.scores import BIC
from bnengine.learning.settings import ALGORITHMS, SCORES, LearningRecord
from bnengine.limits import MAX_PARENTS
from bnengine.model.network import Network, build_network
from bnengine.progress import Progress


@dataclass(frozen=True)
class Learned:
    """`network` has the learned graph and fitted tables. `notes` says what was left out or assumed."""

    network: Network
    record: LearningRecord
    notes: tuple[str, ...]

    @property
    def arcs(self) -> list[tuple[str, str]]:
        return self.network.arcs


def learn_structure(
    table: DataTable,
    algorithm: str = "hc",
    score: str = "bic",
    *,
    columns: Sequence[str] | None = None,
    max_parents: int = MAX_PARENTS,
    smoothing: float = 1.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Learned:
    """Search for a graph and fit its tables. Without `columns`, ids and the like are left out."""
    for kind, asked, known in (("algorithm", algorithm, ALGORITHMS), ("score", score, SCORES)):
        if asked not in known:
            raise BNError(f"There is no {kind} {quoted(asked)}. Choose from: {', '.join(known)}.")
    progress = progress or Progress()
    notes = []
    if columns is None:
        objections = {column.name: column.objection for column in table.columns}
        notes = [f"{quoted(name)} is left out: it {why}." for name, why in objections.items() if why]
        columns = [name for name, why in objections.items() if not why]
    if not columns:
        raise BNError(" ".join(["No column can be learned from.", *notes[:5]]))
    chosen = table.select(columns)
    if empty := [quoted(column.name) for column in chosen.columns if not column.states]:
        raise BNError(f"{listing(empty)} cannot be learned from, as there is no value in it.")
    parents = _search(chosen, min(max_parents, MAX_PARENTS), progress)
    stopped_early = progress.stopped
    graph = build_network(
        {column.name: (column.states, parents[column.name], None) for column in chosen.columns}
    )
    measured = [column for column in chosen.columns if column.intervals and column.binning]
    graph = graph.with_nodes(
        replace(graph[column.name], intervals=column.intervals, levels=state_means(column, table.weights))
        for column in measured
    )
    for method, title in BINNINGS.items():
        if cut := [
            quoted(column.name) for column in measured if column.binning and column.binning.method == method
        ]:
            notes.append(f"The numbers in {listing(cut)} are cut into intervals by {title}.")
    network = fit(graph, chosen, smoothing=smoothing, seed=seed, progress=progress)
    if gaps := sum(column.gaps for column in chosen.columns):
        notes.append(
            f"{counted(gaps, 'gap')}: the search treats a gap as one more state, and the tables are fitted by EM, "
            "which assumes that values are missing at random."
        )
    record = LearningRecord(
        table.source, len(table), algorithm, score, max_parents, smoothing, seed, stopped_early
    )
    return Learned(
        replace(network, name=files.stem(table.source), description=record.sentence), record, tuple(notes)
    )


def _search(table: DataTable, max_parents: int, progress: Progress) -> dict[str, list[str]]:
    columns = sorted(
        table.columns, key=lambda column: column.name
    )  # ties must not depend on the file's order
    codes = np.empty((len(columns), len(table)), np.int16)
    for row, column in zip(codes, columns, strict=True):
        row[:] = np.where(column.codes < 0, len(column.states), column.codes) if column.gaps else column.codes
    counter = Counter(codes, [len(column.states) + (column.gaps > 0) for column in columns], table.weights)
    found = hill_climbing(BIC(counter), max_parents, progress)
    return {
        column.name: [columns[k].name for k in family] for column, family in zip(columns, found, strict=True)
    }
