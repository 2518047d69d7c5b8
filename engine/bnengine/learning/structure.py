"""A whole network from a table of cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bnengine import files
from bnengine.copula.building import build_continuous
from bnengine.data.choices import BINNINGS
from bnengine.data.discretisation import state_means
from bnengine.data.table import DataTable, with_gaps_as_state
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.graph.marks import Edge, Mark, edges_of
from bnengine.inference.batch import seconds_per_case
from bnengine.learning.constraints import constraints_of
from bnengine.learning.counts import Counter
from bnengine.learning.graphs import Found, Learner
from bnengine.learning.imputation import Imputation
from bnengine.learning.parameters import AT_RANDOM, fitted, rows_without_data, with_counts
from bnengine.learning.prior_network import PriorJoint
from bnengine.learning.settings import BY_TESTS, Arc, Estimator, Fitting, LearningRecord, Method
from bnengine.model.continuous import Gaussian, Marginal
from bnengine.model.network import Network, build_network
from bnengine.progress import Progress

_EXACT_EM_SECONDS = 0.5  # for one round; past this estimate the gaps are sampled
_SETTLING_SWEEPS, _AVERAGED_SWEEPS = 10, 20
_GAPS_IN_SEARCHES = (
    "The graph is by structural EM and the tables by EM, assuming that values are missing at random."
)
_GAPS_IN_TESTS = (
    "Each test used the rows that have its columns, assuming that values are missing at random "
    "and whatever the other columns hold. The tables are by EM."
)


@dataclass(frozen=True)
class Learned:
    """`network` has a learned graph with fitted tables, and `edges` what the data settles about its directions.

    `score` is the graph's, if a score chose it and the data has no gaps.
    """

    network: Network
    record: LearningRecord
    edges: tuple[Edge, ...]
    score: float | None = None

    @property
    def arcs(self) -> list[Arc]:
        return self.network.arcs

    @property
    def undirected(self) -> list[Arc]:
        """The pairs whose direction the data leaves open."""
        return [(e.first, e.second) for e in self.edges if e.start == e.end or e.end != Mark.ARROW]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.record.notes


def learn_structure(
    table: DataTable,
    algorithm: str = "best",
    score: str = "bic",
    *,
    columns: Sequence[str] | None = None,
    prior_network: Network | None = None,
    estimate: str = "mean",
    prior: str = "laplace",
    prior_weight: float = 1.0,
    progress: Progress | None = None,
    **settings: Any,
) -> Learned:
    """Find a graph and fit its tables. Without `columns`, ids and the like are left out. `Method` has the settings."""
    method = Method(algorithm, score, estimator=Estimator(estimate, prior, prior_weight), **settings)
    return Study(table, method, progress or Progress(), columns, prior_network).learn()


class Study:
    """A table made ready for a method. Making one checks that the two go together.

    Columns are numbered in an order that the seed draws, so that no tie depends on the file's order.
    """

    def __init__(
        self,
        table: DataTable,
        method: Method,
        progress: Progress,
        columns: Sequence[str] | None = None,
        prior_network: Network | None = None,
    ) -> None:
        self.method, self._progress = method, progress
        self.table, self._notes = usable_part(table, method, columns)
        self._random = np.random.default_rng(method.seed)
        by_name = sorted(self.table.columns, key=lambda column: column.name)
        shuffled = [by_name[k] for k in self._random.permutation(len(by_name))]
        self.names = [column.name for column in shuffled]
        self.counter = Counter((c.codes for c in shuffled), (len(c.states) for c in shuffled), table.weights)
        self.constraints, self._joint = constraints_of(method, self.names, self.counter.sizes), None
        self._measurements = None
        if method.uses_numbers:
            from bnengine.learning.measurements import Measurements  # scipy is slow to load

            self._measurements = Measurements(shuffled, table.weights, method.seed)
            self._notes += self._measurements.notes
        if method.needs_prior_network:
            if prior_network is None:
                raise BNError(
                    "The BD score needs a prior network. BDeu is the same score with a uniform one."
                )
            self._joint = PriorJoint(prior_network, shuffled, progress)
            self._notes.append(
                f"The prior network is {quoted(prior_network.name)}, with {prior_network.size_text}."
            )

    def search(self, counter: Counter, random: np.random.Generator, progress: Progress) -> Found:
        return Learner(
            self.names, self.method, self.constraints, self._joint, random, progress, self._measurements
        ).run(counter)

    def learn(self) -> Learned:
        return self.finish(self.search(self.counter, self._random, self._progress), self._progress)

    def finish(self, found: Found, progress: Progress, **averaging: Any) -> Learned:
        """Give the graph its nodes, with tables or copulas."""
        table, names, stopped_early = self.table, self.names, progress.stopped
        place = {name: k for k, name in enumerate(table.by_name)}
        found.graph = [tuple(sorted(parents, key=lambda k: place[names[k]])) for parents in found.graph]
        parents = {name: [names[k] for k in family] for name, family in zip(names, found.graph, strict=True)}
        network, remarks = (
            self._with_copulas(parents, progress)
            if self._measurements
            else self._with_tables(parents, found, progress)
        )
        notes = (*self._notes, *found.notes, *remarks)
        record = LearningRecord(
            table.source,
            len(table),
            self.method,
            notes,
            stopped_early,
            parents=tuple(node.parents for node in network),
            **averaging,
        )
        edges = sorted(edges_of(found.marks, names), key=lambda edge: (place[edge.second], place[edge.first]))
        network = replace(network, name=files.stem(table.source), description=record.sentence)
        return Learned(network, record, tuple(edges), found.score)

    def _with_copulas(self, parents: dict[str, list[str]], progress: Progress) -> tuple[Network, list[str]]:
        from bnengine.copula.fitting import fit_continuous  # scipy is slow to load

        method, blank = self.method, Marginal()
        network = build_continuous(
            {k: (blank, parents[k], Gaussian((0.0,) * len(parents[k]))) for k in self.table.by_name}
        )
        network = network.with_nodes(
            replace(n, definition=replace(n.continuous, choice=method.copula)) for n in network
        )
        marginals = dict.fromkeys(network.by_id, method.marginal)
        network, notes = fit_continuous(network, self.table, marginals, network.by_id, method.seed, progress)
        if idle := sum(len(node.continuous.idle_parents) for node in network):
            notes.append(
                f"The copulas make no use of {idle:,} of the arcs, which add nothing on left-out rows."
            )
        return network, notes

    def _with_tables(
        self, parents: dict[str, list[str]], found: Found, progress: Progress
    ) -> tuple[Network, list[str]]:
        method, table, remarks = self.method, self.table, []
        network = build_network({c.name: (c.states, parents[c.name], None) for c in table.columns})
        network = network.with_nodes(
            replace(network[c.name], intervals=c.intervals, levels=state_means(c, table.weights))
            for c in table.columns
            if c.intervals and c.binning
        )
        families = {network[self.names[k]].id: (*own, k) for k, own in enumerate(found.graph)}
        if self.counter.has_gaps:
            gaps = counted(sum(column.gaps for column in self.table.columns), "gap")
            how = _GAPS_IN_TESTS if method.algorithm in BY_TESTS else _GAPS_IN_SEARCHES
            remarks.append(f"The data has {gaps}. {how}")
            if seconds_per_case(network) * len(self.table) < _EXACT_EM_SECONDS:
                result = fitted(
                    network, self.table, Fitting(tolerance=1e-5, estimator=method.estimator), progress
                )
                return result.network, [
                    *remarks,
                    *(note for note in result.record.notes if note != AT_RANDOM),
                ]
            imputation = found.imputation or Imputation(self.counter, self._random)
            progress.report("Fitting the tables")
            imputation.refill(found.graph, _SETTLING_SWEEPS, progress)
            counts = {node: np.zeros(network.by_id[node].table.shape) for node in families}
            for sweep in range(_AVERAGED_SWEEPS):
                progress.report("Fitting the tables", sweep / _AVERAGED_SWEEPS)
                imputation.refill(found.graph, 1, progress)
                for total, count in zip(counts.values(), imputation.counts(found.graph), strict=True):
                    total += count / _AVERAGED_SWEEPS
            remarks.append("EM sampled the gaps, as summing over them would take too long.")
        else:
            counts = {}
            for node, family in families.items():
                progress.check()
                counts[node] = self.counter.table(family)
        counts = dict(sorted(counts.items()))
        return with_counts(network, counts, method.estimator), [*remarks, *rows_without_data(network, counts)]


def usable_part(
    table: DataTable, method: Method, columns: Sequence[str] | None = None
) -> tuple[DataTable, list[str]]:
    """The columns to learn from, and notes on what was left out or cut into intervals."""
    notes = []
    if columns is None:
        objections = {c.name: "" if c.name == method.target else c.objection for c in table.columns}
        notes = [f"{quoted(name)} is left out: it {why}." for name, why in objections.items() if why]
        columns = [name for name, why in objections.items() if not why]
    if not columns or not len(table):
        raise BNError(" ".join(["No column can be learned from.", *notes[:5]]))
    chosen = table.select(columns)
    for how, title in () if method.uses_numbers else BINNINGS.items():
        if cut := [quoted(c.name) for c in chosen.columns if c.binning and c.binning.method == how]:
            notes.append(f"The numbers in {listing(cut)} are cut into intervals by {title}.")
    marked = {name: with_gaps_as_state(chosen[name]) for name in method.gaps_as_state}
    chosen = replace(chosen, columns=tuple(marked.get(c.name, c) for c in chosen.columns))
    if empty := [quoted(column.name) for column in chosen.columns if not column.states]:
        raise BNError(f"{listing(empty)} cannot be learned from, as there is no value in it.")
    return chosen, notes
