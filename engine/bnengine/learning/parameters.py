"""Tables for a given graph."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.data.matching import coded_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError, UnsolvedError, counted, listing, quoted
from bnengine.inference.batch import distinct_cases, expected_counts
from bnengine.inference.planning import Planner
from bnengine.learning.counts import Counter
from bnengine.learning.estimates import estimated, log_prior, prior_counts
from bnengine.learning.settings import Estimator, FitRecord, Fitting
from bnengine.limits import check_table_size
from bnengine.model.accuracy import Accuracy
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable, completed
from bnengine.progress import Progress

AT_RANDOM = "EM filled in what was not seen, assuming that it is missing at random."

Tables = Mapping[int, Floats]  # by node id
Watcher = Callable[[int, float], None]  # is told the run, and the log-likelihood at the start of a round


@dataclass(frozen=True)
class Fitted:
    network: Network
    record: FitRecord


def fit(
    network: Network,
    table: DataTable,
    max_iterations: int = 50,
    tolerance: float = 1e-6,
    restarts: int = 1,
    *,
    estimate: str = "mean",
    prior: str = "laplace",
    prior_weight: float = 1.0,
    progress: Progress | None = None,
    **settings: Any,
) -> Network:
    """The network with tables estimated from the data, by EM if cells are missing. `Fitting` has the settings."""
    fitting = Fitting(
        max_iterations, tolerance, restarts, Estimator(estimate, prior, prior_weight), **settings
    )
    return fitted(network, table, fitting, progress or Progress()).network


def fitted(
    network: Network, table: DataTable, fitting: Fitting, progress: Progress, watch: Watcher | None = None
) -> Fitted:
    if network.slices:
        raise UnsolvedError("A dynamic network is fitted to sequences, which need an id and a time column.")
    if network.is_continuous:
        from bnengine.learning.continuous import refitted  # scipy is slow to load

        return Fitted(
            *refitted(network, table, fitting.nodes, fitting.marginal, fitting.copula, fitting.seed, progress)
        )
    progress.report("Fitting the tables")
    columns = coded_columns(network, table)
    nodes, notes = teachable(network, columns, fitting.nodes, network.by_id)
    absent = np.full(len(table), -1, np.int16)
    counter = Counter(
        (columns.get(n.id, absent) for n in network), (len(n.states) for n in network), table.weights
    )
    counts, rounds = {}, 0
    for node in nodes:
        progress.check()
        check_table_size(node.label, node.definition.shape)
        counts[node.id] = counter.table([network.position[member] for member in (*node.parents, node.id)])
    if any(not math.isclose(count.sum(), counter.cases, rel_tol=1e-10) for count in counts.values()):
        planner, (cases, repeats) = Planner(), distinct_cases(counter.columns, counter.weights, progress)

        def expected(tables: Tables) -> tuple[Floats, dict[int, Floats]]:
            logs, found = expected_counts(with_tables(network, tables), planner, cases, repeats, progress)
            return logs, {node: found[network.position[node]] for node in tables}

        counts, rounds, remarks = EM(expected, repeats, nodes, fitting, progress, watch).best(counts)
        for hidden in (node for node in nodes if node.id not in columns or columns[node.id].max() < 0):
            _keep_meaning(network, hidden, counts)
        notes += [AT_RANDOM, *remarks]
    result = with_counts(network, counts, fitting.estimator)
    notes += rows_without_data(network, counts)
    names = tuple(node.name for node in nodes)
    return Fitted(
        result,
        FitRecord(
            table.source,
            len(table),
            names,
            fitting.estimator,
            rounds,
            fitting.restarts,
            fitting.seed,
            tuple(notes),
        ),
    )


def with_counts(network: Network, counts: Tables, estimator: Estimator) -> Network:
    """Each new table remembers how many cases each of its rows rests on."""

    def renewed(node: Node) -> Node:
        count, earlier = counts[node.id], node.table.experience
        cases = count.sum(axis=-1)
        if estimator.prior == "current" and estimator.estimate != "mle" and earlier is not None:
            cases = cases + np.fmin(np.nan_to_num(earlier), estimator.prior_weight)
        values = estimated(count, prior_counts(node.table, estimator), estimator)
        table = (
            node.definition.like(values)
            if isinstance(node.definition, Accuracy)
            else ProbabilityTable.of(values)
        )
        return replace(node, definition=table.resting_on(cases))

    return network.with_nodes(renewed(network.by_id[node]) for node in counts)


def rows_without_data(network: Network, counts: Tables) -> list[str]:
    empty = {node: rows for node, count in counts.items() if (rows := int((count.sum(axis=-1) == 0).sum()))}
    names = listing(quoted(network.by_id[node].label) for node in empty)
    return [f"No case bears on {counted(sum(empty.values()), 'table row')}, in {names}."] if empty else []


def teachable(
    network: Network, columns: Mapping[int, Codes], asked: Collection[str] | None, among: Collection[int]
) -> tuple[list[Node], list[str]]:
    """The nodes to fit, and notes on those that keep their tables."""
    informed = network.ancestors(node for node, codes in columns.items() if codes.max(initial=-1) >= 0)
    chosen = {network[name].id for name in (network.by_name if asked is None else asked)}
    nodes, kept = [], dict[str, list[str]]()
    for node in (node for node in network if node.id in chosen and node.id in among and node.is_chance):
        if node.id not in informed:
            kept.setdefault("the data says nothing about them", []).append(quoted(node.label))
        elif asked is None and node.chance.IS_LAW:
            kept.setdefault("they are defined by a rule; choose them by name to replace it", []).append(
                quoted(node.label)
            )
        else:
            nodes.append(node)
    notes = [f"These keep their tables, as {why}: {listing(names)}." for why, names in kept.items()]
    if not nodes:
        raise BNError(" ".join(["There is no table to fit.", *notes]))
    return nodes, notes


def _keep_meaning(network: Network, hidden: Node, counts: dict[int, Floats]) -> None:
    """The data cannot tell a hidden node's states apart by name, so match them to the tables as they stood."""
    from scipy.optimize import linear_sum_assignment  # slow to load

    children, size = network.children[hidden.id], len(hidden.states)
    axes = {hidden.id: -1, **{child: network.by_id[child].parents.index(hidden.id) for child in children}}
    if axes.keys() - counts.keys():
        return  # a table that was not fitted has held the states in place
    agreement = np.zeros((size, size))
    for node, axis in axes.items():
        logs = np.log(network.by_id[node].table.probabilities + 1e-6)
        agreement += (
            logs.swapaxes(0, axis).reshape(size, -1) @ counts[node].swapaxes(0, axis).reshape(size, -1).T
        )
    order = linear_sum_assignment(agreement, maximize=True)[1]
    for node, axis in axes.items():
        counts[node] = counts[node].take(order, axis)


def _starts(nodes: list[Node], counts: Tables, fitting: Fitting, progress: Progress) -> Iterator[Tables]:
    """The first run starts from the cases seen whole, or else from a table that tells its rows apart.

    Other tables start at random, since EM never leaves a start in which a hidden node makes no difference.
    """
    random = np.random.default_rng(fitting.seed)

    def start(node: Node, run: int) -> Floats:
        values = node.table.probabilities
        if not run and fitting.start == "current":
            return values
        if not run and fitting.start == "auto":
            if counts[node.id].any():
                return counts[node.id] + 1
            if np.ptp(values.reshape(-1, len(node.states)), axis=0 if node.parents else 1).any():
                return values + 0.001  # a zero could never grow
        return random.uniform(0.02, 1, values.shape) ** (2 if node.parents else 0)

    for run in range(fitting.restarts):
        if not run or not progress.stopped:
            yield {node.id: completed(start(node, run)) for node in nodes}


def with_tables(network: Network, tables: Tables) -> Network:
    return network.with_nodes(
        replace(network.by_id[k], definition=ProbabilityTable.of(v)) for k, v in tables.items()
    )


class EM:
    """Expectation-maximisation. Its objective is the log-likelihood plus the log-prior.

    `expected` is the E step: it gives each case's log-likelihood, which counts `repeats` times, and the counts.
    """

    def __init__(
        self,
        expected: Callable[[Tables], tuple[Floats, dict[int, Floats]]],
        repeats: Floats,
        nodes: list[Node],
        fitting: Fitting,
        progress: Progress,
        watch: Watcher | None,
    ) -> None:
        self._expected, self._repeats, self._nodes, self._fitting = expected, repeats, nodes, fitting
        self._progress, self._watch = progress, watch
        self._priors = {node.id: prior_counts(node.table, fitting.estimator) for node in nodes}

    def best(self, seen: Tables) -> tuple[dict[int, Floats], int, list[str]]:
        """The expected counts, rounds and remarks of the best run. `seen` counts the families that have no gap."""
        starts = enumerate(_starts(self._nodes, seen, self._fitting, self._progress))
        _, counts, rounds, remarks = max(
            (self._run(number, start) for number, start in starts), key=lambda run: run[0]
        )
        self._clear_uninformed(counts)
        return counts, rounds, remarks

    def _clear_uninformed(self, counts: dict[int, Floats]) -> None:
        """Empty each row whose cases say nothing of the node. Its counts only echo the table, even a random one."""
        random = np.random.default_rng(0)
        probes = {node: completed(random.uniform(1, 2, count.shape)) for node, count in counts.items()}
        for node, echo in self._expected(probes)[1].items():
            if echo.shape[-1] > 1:
                counts[node][(np.abs(completed(echo) - probes[node]) < 1e-12).all(axis=-1)] = 0

    def _run(self, number: int, tables: Tables) -> tuple[float, dict[int, Floats], int, list[str]]:
        """The objective, the last expected counts, the rounds taken, and any remarks."""
        fitting, estimator = self._fitting, self._fitting.estimator
        previous, settled = -math.inf, False
        for rounds in range(1, fitting.max_iterations + 1):
            run = f"run {number + 1} of {fitting.restarts}, " * (fitting.restarts > 1)
            self._progress.report(f"Fitting the tables by EM: {run}round {rounds}")
            logs, counts = self._expected(tables)
            possible = logs > -np.inf
            likelihood = float(logs[possible] @ self._repeats[possible])
            if self._watch:
                self._watch(number, likelihood)
            objective = likelihood + sum(log_prior(tables[k], self._priors[k], estimator) for k in tables)
            tables = {node: estimated(count, self._priors[node], estimator) for node, count in counts.items()}
            settled = abs(objective - previous) < fitting.tolerance * abs(objective)
            if settled or self._progress.stopped:
                break
            previous = objective
        remarks = [] if settled else [f"EM was still improving after {counted(rounds, 'round')}."]
        if lost := round(self._repeats[~possible].sum()):
            remarks.append(f"Left out {counted(lost, 'case')} that the tables hold impossible.")
        return objective, counts, rounds, remarks
