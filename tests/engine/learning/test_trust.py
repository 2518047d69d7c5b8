"""The bootstrap, comparing graphs, and validation."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.discretisation import binned
from bnengine.data.table import Column, DataTable
from bnengine.learning.assessment import assess
from support.networks import binary, n0
from support.tables import table_of, table_with_counts

TRUTH = binary(A=0.4, B=0.5, C=("A B", [0.1, 0.6, 0.7, 0.95]), D=("C", [0.2, 0.9]), E=0.5)


@pytest.mark.parametrize("weights", [None, np.full(3000, 2.0), np.full(3000, 0.9)])
def test_the_bootstrap_is_sure_of_true_arcs_only(weights):
    table = replace(bn.sample(TRUTH, 3000), weights=weights)
    confidence = bn.bootstrap(table, resamples=20)
    assert [confidence.of(*arc) for arc in TRUTH.arcs] == [1, 1, 1] and confidence.of("A", "E") < 0.5
    averaged = confidence.averaged()
    assert set(averaged.arcs) == set(TRUTH.arcs) and "20 resamples" in averaged.record.sentence
    assert bn.bootstrap(table, resamples=20).pairs() == confidence.pairs()


def test_a_borderline_arc_holds_about_half_the_time():
    assert (
        0.3 < bn.bootstrap(table_with_counts("AB", [58, 42, 42, 58]), bn.Method("hc"), 100).of("A", "B") < 0.7
    )


def test_a_stopped_bootstrap_keeps_its_finished_resamples():
    stopping = bn.Progress(lambda activity, _: stopping.stop() if "resample 12 " in activity else None)
    assert 4 <= bn.bootstrap(bn.sample(TRUTH, 500), progress=stopping).resamples <= 11


def test_comparing_counts_only_what_data_could_tell():
    def graph(*arcs):
        return bn.build_network({node: ("x", [a for a, b in arcs if b == node], None) for node in "ABCD"})

    assert bn.compare(graph("AB", "BC"), graph("CB", "BA")).distance == 0
    found = bn.compare(graph("AB", "CB", "BD"), graph("AB", "BC", "CD"))
    assert (len(found.turned), *map(str, (*found.only_first, *found.only_second))) == (2, "B -> D", "C -- D")


def test_measures_follow_their_definitions():
    random = np.random.default_rng(0)
    chances, weights = random.integers(1, 10, 60) / 10, random.random(60)
    truth = (random.random(60) < chances).astype(int)
    found = assess("", truth, (chances > 0.5).astype(int), np.column_stack([1 - chances, chances]), weights)
    pairs = list(itertools.product(np.flatnonzero(truth), np.flatnonzero(1 - truth)))
    wins = [(np.sign(chances[a] - chances[b]) + 1) / 2 for a, b in pairs]
    assert found.areas == approx([np.average(wins, weights=[weights[a] * weights[b] for a, b in pairs])] * 2)
    assert found.brier == approx(np.average(2 * (chances - truth) ** 2, weights=weights))
    assert found.log_loss == approx(np.average(-np.log(np.abs(1 - truth - chances)), weights=weights))
    assert found.confusion[1][0] == approx(weights[(truth == 1) & (chances <= 0.5)].sum())
    assert found.calibrations[1][0] == approx(
        (0.1, np.average(truth[chances == 0.1], weights=weights[chances == 0.1])), abs=1e-4
    )
    assert (found.rocs[1][0], found.rocs[1][-1]) == ((0, 0), (1, 1))


@pytest.mark.parametrize("split", [{"folds": 4}, {"folds": 2}, {"hold_out": 0.3}])
def test_validation_reaches_the_best_possible_accuracy(split):
    found = bn.validate(bn.sample(n0(), 10_000), "A", {"search": bn.Method(), "graph": n0()}, **split)
    assert [each.accuracy for each in found.assessments] == approx([0.83, 0.83, 0.7], abs=0.015)
    assert np.sum(found.assessments[0].confusion) == approx(10_000 * split.get("hold_out", 1), abs=1)


def test_the_ml_rule_ignores_how_rare_a_state_is():
    table = table_with_counts("AB", [7600, 1900, 100, 400])
    counted = replace(table_with_counts("AB", [1] * 4), weights=np.array([7600.0, 1900, 100, 400]))
    for rule, expected in (("map", ((9500, 0), (500, 0))), ("ml", ((7600, 1900), (100, 400)))):
        for each in (table, counted):
            assert (
                bn.validate(each, "A", {"": bn.Method("naive-bayes", target="A")}, rule=rule)
                .assessments[0]
                .confusion
                == expected
            )


def test_nothing_leaks_from_the_test_rows():
    """Cuts and arcs chosen on all rows would find the target in pure noise."""
    random = np.random.default_rng(0)
    target = Column("y", ("0", "1"), random.integers(2, size=120).astype(np.int16))
    noise = [
        Column(f"x{k}", ("any",), np.zeros(120, np.int16), numbers=random.random(120)) for k in range(60)
    ]
    columns = [binned(column, bn.Binning(count=2)) for column in noise]
    leaked = replace(columns[0], codes=target.codes)  # as if its cuts had been fitted to the answers
    table = DataTable((target, leaked, *columns[1:]))
    assert bn.validate(table, "y", {"": bn.Method("hc", "aic", max_parents=2)}).assessments[0].accuracy < 0.62


def test_rows_without_a_target_are_counted_and_too_few_are_refused():
    found = bn.validate(bn.sample(TRUTH, 400, gaps=0.1), "C", {"": bn.Method("tan", target="C")})
    assert found.notes[0].startswith(f"{400 - np.sum(found.assessments[0].confusion):.0f} rows")
    with pytest.raises(bn.BNError, match="too few rows"):
        bn.validate(table_of(A=[0, 1], B=[0, 1]), "A", {"": bn.Method()})
