import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.table import Column, DataTable
from bnengine.learning.counts import Counter
from bnengine.learning.independence import independence_tests
from bnengine.learning.prior_network import PriorJoint
from bnengine.learning.scores import make_score
from bnengine.learning.settings import SCORES
from support.networks import full_joint, marginal, random_network
from support.tables import plain_score, table_of, table_with_counts


def counter_of(table):
    return Counter([c.codes for c in table.columns], [len(c.states) for c in table.columns], table.weights)


@pytest.mark.parametrize("seed", range(8))
def test_counts_equal_a_plain_tally(seed):
    random = np.random.default_rng(seed)
    sizes, rows = random.choice([1, 2, 3, 5, 31, 32, 33, 70], 14).tolist(), (1, 77, 5000, 140_000)[seed % 4]
    codes = [
        np.minimum(random.integers(-2 * (k % 2), 3 * size, rows), size - 1).astype(np.int16)
        for k, size in enumerate(sizes)
    ]
    weights = random.random(rows) if seed >= 4 else None
    counter, family = Counter(codes, sizes, weights), (2, 5)
    index, cells = counter.index(family)
    for batch in counter.batches(range(14), cells):
        counts = counter.beside(index, cells, batch)
        for column, start in zip(batch.columns, batch.starts, strict=False):
            members = np.array([codes[k] for k in (*family, column)])
            seen, expected = members.min(axis=0) >= 0, np.zeros([sizes[k] for k in (*family, column)])
            np.add.at(expected, tuple(members[:, seen]), 1 if weights is None else weights[seen])
            assert np.allclose(counts[:, start : start + sizes[column]], expected.reshape(cells, -1))
            assert np.allclose(counter.table((*family, column)), expected)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", [name for name in SCORES if name != "copula"])
def test_every_gain_follows_the_formula(name, weighted):
    random = np.random.default_rng(3)
    network = random_network(random, 6, fewest_states=2)
    table, joint = (
        replace(bn.sample(network, 900), weights=random.random(900) if weighted else None),
        full_joint(network),
    )
    score = make_score(name, counter_of(table), 4.0, PriorJoint(network, table.columns, bn.Progress()))
    names = list(table.by_name)

    def expected(parents):
        family = [names[k] for k in sorted(parents)]
        return plain_score(name, table, names[0], family, 4.0, marginal(network, joint, [*family, names[0]]))

    for parents in ((), (3,), (1, 4)):
        total, gains = score.family(0, parents)
        assert total == approx(expected(parents), abs=0.01 if name == "bd" else 1e-8)
        assert total + gains[1:] == approx(
            [expected({*parents} ^ {k}) for k in range(1, 6)], abs=0.05 if name == "bd" else 1e-8
        )


def test_f23_states_that_never_occur():
    counter = counter_of(table_of("012", A=[0, 0, 0, 0, 1, 1], B=[0, 0, 0, 1, 1, 1]))
    found = [make_score(name, counter).family(1, (0,)).score for name in ("likelihood", "bic", "k2", "bdeu")]
    assert found == approx([-2.249341, -7.624619, -5.886104, -6.063149], abs=1e-6)


def test_s7_coins():
    counter = counter_of(table_of(X=[1, 0, 0, 1, 1]))
    assert [math.exp(make_score(name, counter).total([()])) for name in ("likelihood", "k2")] == approx(
        [0.03456, 1 / 60]
    )


def test_f30_scores_of_the_two_directions():
    counter = counter_of(table_with_counts("AB", [30, 10, 5, 35]))
    for name, expected in (
        ("bic", [-99.589027] * 2),
        ("bdeu", [-100.324630] * 2),
        ("k2", [-98.808401, -98.793418]),
    ):
        assert [make_score(name, counter).total(graph) for graph in ([(), (0,)], [(1,), ()])] == approx(
            expected, abs=1e-6
        )


@pytest.mark.parametrize("extra", [0, 64])
def test_f26_and_f27_sparse_strata(extra):
    table = table_with_counts("ZXY", [14, 6, 6, 14, 10, 10, 0, 0])
    zeros = [Column(str(k), ("0", "1"), np.zeros(60, np.int16)) for k in range(extra)]
    counter = counter_of(
        DataTable((replace(table["Z"], states=("0", "1", "2")), table["X"], table["Y"], *zeros))
    )
    for test, statistic, p in (
        ("g", 6.582630, 0.010298),
        ("chi-square", 6.4, 0.011412),
        ("mi", 6.582630 / 120, 0.010298),
    ):
        found = independence_tests(counter, test, 1, [2], (0, *range(3, 3 + extra)))
        assert np.ravel(found) == approx([statistic, 1, 60, p], abs=1e-6)


def test_a_test_given_a_copy_is_uninformative():
    found = independence_tests(
        counter_of(table_of(Z=[0, 0, 1, 1], X=[0, 0, 1, 1], Y=[0, 1, 0, 1])), "g", 1, [2], (0,)
    )
    assert (found.freedom[0], found.p_values[0]) == (0, 1)


def test_a_test_uses_just_the_rows_that_have_its_columns():
    table = bn.sample(random_network(np.random.default_rng(1), 5, fewest_states=2), 800, gaps=0.2)
    found = np.array(independence_tests(counter_of(table), "g", 0, [1, 2], (3,)))
    for other in (1, 2):
        whole = table.take(
            np.flatnonzero(np.min([table.columns[k].codes for k in (0, other, 3)], axis=0) >= 0)
        )
        assert found[:, other - 1] == approx(
            np.ravel(independence_tests(counter_of(whole), "g", 0, [other], (3,)))
        )
