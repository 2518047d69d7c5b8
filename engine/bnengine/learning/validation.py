"""Tests ways of learning on rows that they have not seen."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.data.discretisation import binned
from bnengine.data.matching import matched_columns, recoded
from bnengine.data.table import Column, DataTable
from bnengine.errors import BNError, counted, quoted
from bnengine.inference.engine import Inference
from bnengine.inference.result import choices
from bnengine.learning.assessment import Validation, assess
from bnengine.learning.parameters import fit
from bnengine.learning.settings import CLASSIFIERS, RULES, Method, check_choice, check_hold_out, check_repeats
from bnengine.learning.structure import Study
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnengine.threads import in_parallel

BASELINE = "Majority baseline"
_MOST_STATES = 200  # of a target


def validate(
    table: DataTable,
    target: str,
    candidates: Mapping[str, Method | Network],
    *,
    folds: int = 5,
    hold_out: float = 0.0,
    rule: str = "map",
    seed: int = 0,
    prior_network: Network | None = None,
    progress: Progress | None = None,
) -> Validation:
    """Assess each candidate on the same stratified folds, or on one `hold_out` share of the rows.

    A method learns all afresh from each fold's training rows. A network keeps its graph and has its tables refitted.
    """
    check_choice("rule", rule, RULES)
    check_repeats("folds", folds, 2)
    if hold_out:
        check_hold_out(hold_out)
    if any(
        each.is_continuous if isinstance(each, Network) else each.uses_numbers for each in candidates.values()
    ):
        raise BNError(
            "Validation predicts states, so it takes no continuous network. Convert it, or use intervals."
        )
    progress, rows = progress or Progress(), len(table)
    column = _target_column(table, target, candidates)
    notes = [f"{counted(column.gaps, 'row')} with no value for the target could not be tested."] * (
        column.gaps > 0
    )
    notes += [
        f"{quoted(title)} kept its arcs and intervals, which flatters it if they came from these rows."
        for title, candidate in candidates.items()
        if isinstance(candidate, Network)
    ]
    table = replace(table, columns=tuple(column if c.name == target else c for c in table.columns))
    table, places = _dealt(table, target, [hold_out, 1 - hold_out] if hold_out else [1 / folds] * folds, seed)
    truth, weights = (
        table[target].codes.astype(np.int64),
        np.ones(len(table)) if table.weights is None else table.weights,
    )
    tests = [np.flatnonzero((places == fold) & (truth >= 0)) for fold in range(1 if hold_out else folds)]
    if any(not 0 < len(test) < np.count_nonzero(truth >= 0) for test in tests):
        raise BNError(f"There are too few rows with a value for {quoted(target)} to split in this way.")
    started, size = itertools.count(), len(column.states)

    def run(fold: int) -> list[tuple[Floats, Ints]]:
        """Each candidate's probabilities and choices, and then the baseline's."""
        training = _recut(table.take(np.flatnonzero(places != fold)), target)
        taught = (places != fold) & (truth >= 0)
        shares = np.bincount(truth[taught], weights[taught], size) / weights[taught].sum()
        test, results = table.take(tests[fold]), []
        for title, candidate in candidates.items():
            done = next(started) / len(tests) / len(candidates)
            part = progress.part(f"{title}: fold {fold + 1} of {len(tests)}", done)
            if isinstance(candidate, Network):
                network = fit(candidate, training, seed=seed, progress=part)
            else:
                method = (
                    replace(candidate, target=target) if candidate.algorithm in CLASSIFIERS else candidate
                )
                columns = [c.name for c in training.columns if not c.objection]
                network = Study(training, method, part, columns, prior_network).learn().network
            engine, node = Inference(network), _node_for(network, table, target)
            found = engine.predict(test, node, part).probabilities[:, :size]
            prior = engine.query({}, part)[node][:size] if rule == "ml" else None
            found = np.where(np.isnan(found), shares, found / found.sum(axis=1, keepdims=True))
            results.append((found, choices(found, prior)))
        guesses = np.tile(shares, (len(test), 1))
        return [*results, (guesses, choices(guesses))]

    outcomes, tested = in_parallel([partial(run, fold) for fold in range(len(tests))]), np.concatenate(tests)
    assessments = []
    for title, parts in zip([*candidates, BASELINE], zip(*outcomes, strict=True), strict=True):
        probabilities, predicted = map(np.concatenate, zip(*parts, strict=True))
        assessments.append(assess(title, truth[tested], predicted, probabilities, weights[tested]))
    return Validation(
        target, column.states, rows, len(tests), hold_out, rule, seed, tuple(assessments), tuple(notes)
    )


def _node_for(network: Network, table: DataTable, target: str) -> str:
    for node, name in matched_columns(network, list(table.by_name)).items():
        if name == target:
            return node
    raise BNError(f"The network has no node for the column {quoted(target)}.")


def _target_column(table: DataTable, target: str, candidates: Mapping[str, Method | Network]) -> Column:
    """Its states are what is predicted, so they are the same in every fold: a network's, if there is one."""
    column = table[target]
    nodes = [
        each[_node_for(each, table, target)] for each in candidates.values() if isinstance(each, Network)
    ]
    if len({node.states for node in nodes}) > 1:
        raise BNError(f"The networks give {quoted(target)} different states.")
    states, codes = (nodes[0].states, recoded(nodes[0], column)) if nodes else (column.states, column.codes)
    if not 2 <= len(states) <= _MOST_STATES:
        raise BNError(f"A target needs 2 to {_MOST_STATES} states, but {quoted(target)} has {len(states):,}.")
    return Column(target, states, np.maximum(codes, -1))


def _dealt(table: DataTable, target: str, shares: list[float], seed: int) -> tuple[DataTable, Ints]:
    """Each row's part. Whole weights count cases, so such a row is split among the parts."""
    random = np.random.default_rng(seed)
    if table.weights is not None and not (table.weights % 1).any():
        dealt = random.multinomial(table.weights.astype(np.int64), shares)
        rows, parts = dealt.nonzero()
        return replace(table.take(rows), weights=dealt[rows, parts].astype(np.float64)), parts
    order, turns = np.lexsort((random.random(len(table)), table[target].codes)), np.arange(len(table))
    places = np.empty(len(table), np.int64)
    places[order] = (
        (turns * shares[0]) % 1 + shares[0] < 1 - 1e-9 if len(shares) == 2 else turns % len(shares)
    )
    return table, places


def _recut(table: DataTable, target: str) -> DataTable:
    """Cut the numbers into intervals again, so that the test rows have no say in them."""

    def cut(column: Column) -> Column:
        if column.binning is None or column.numbers is None:
            return column
        supervisor = column.binning.target
        if column.binning.method == "mdl" and supervisor not in table.by_name:
            supervisor = target
        return binned(
            column,
            column.binning,
            table.weights,
            table[supervisor].codes if column.binning.method == "mdl" else None,
        )

    return replace(table, columns=tuple(map(cut, table.columns)))
