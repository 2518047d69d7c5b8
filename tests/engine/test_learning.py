import itertools
from dataclasses import replace

import networkx
import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.table import Column, DataTable
from bnengine.errors import CancelledError
from bnengine.learning.counts import Counter
from bnengine.learning.scores import BIC
from support.networks import ASIA, binary, n0, random_network


def table_of(states, **columns):
    return DataTable(
        tuple(Column(name, states, np.array(codes, np.int16)) for name, codes in columns.items())
    )


def plain_bic(table, child, parents):
    counts = np.zeros([len(table[name].states) for name in (*parents, child)])
    np.add.at(counts, tuple(table[name].codes for name in (*parents, child)), 1)
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    free = counts.size - counts.size // counts.shape[-1]
    return (counts[counts > 0] * np.log(shares[counts > 0])).sum() - free * np.log(len(table)) / 2


def test_f23_unseen_rows_and_states():
    states = ("0", "1", "2")
    table = table_of(states, A=[0, 0, 0, 0, 1, 1], B=[0, 0, 0, 1, 1, 1])
    graph = bn.build_network({"A": (states, [], None), "B": (states, ["A"], None)})
    assert bn.fit(graph, table, smoothing=0)["B"].table.values == approx(
        np.array([[0.75, 0.25, 0], [0, 1, 0], [1 / 3] * 3])
    )
    assert bn.fit(graph, table)["B"].table.values[0] == approx(np.array([4, 2, 1]) / 7)
    assert BIC(Counter(np.array([column.codes for column in table.columns]), [3, 3])).family(
        1, [0]
    ) == approx(-7.624619)


@pytest.mark.parametrize("most_states", [3, 12])  # by bit sets, and by index
def test_scores_equal_a_plain_count(most_states):
    random = np.random.default_rng(most_states)
    table = bn.sample(random_network(random, nodes=6, fewest_states=2, most_states=most_states), 20_001)
    names = list(table.by_name)
    score = BIC(
        Counter(
            np.array([column.codes for column in table.columns]),
            [len(column.states) for column in table.columns],
        )
    )
    for parents in ([], [1], [2, 1]):
        assert score.family(0, parents) == approx(plain_bic(table, names[0], [names[k] for k in parents]))
        extended = score.with_each_parent(0, parents)
        for extra in np.flatnonzero(np.isfinite(extended)):
            assert extended[extra] == approx(
                plain_bic(table, names[0], [names[k] for k in (*parents, extra)])
            )


@pytest.mark.parametrize("seed", range(6))
def test_hill_climbing_ends_where_no_single_move_gains(seed):
    table = bn.sample(random_network(np.random.default_rng(seed), nodes=7, fewest_states=2), 2000, seed=seed)
    arcs = set(bn.learn_structure(table, columns=list(table.by_name)).arcs)

    def total(arcs):
        return sum(plain_bic(table, child, [a for a, b in arcs if b == child]) for child in table.by_name)

    for a, b in itertools.permutations(table.by_name, 2):
        neighbour = arcs - {(a, b)} if (a, b) in arcs else (arcs - {(b, a)}) | {(a, b)}
        if networkx.is_directed_acyclic_graph(networkx.DiGraph(list(neighbour))):
            assert total(neighbour) <= total(arcs) + 1e-5


def test_the_order_of_the_columns_does_not_matter():
    table = bn.sample(bn.read_network(ASIA), 5000)
    assert set(bn.learn_structure(table).arcs) == set(
        bn.learn_structure(replace(table, columns=table.columns[::-1])).arcs
    )


def test_em_undoes_gaps_that_depend_on_another_column():
    table = bn.sample(n0(), 20_000)
    hidden = (table["B"].codes == 1) & (np.random.default_rng(5).random(len(table)) < 0.7)
    gappy = table_of(("0", "1"), A=np.where(hidden, -1, table["A"].codes), B=table["B"].codes)
    assert bn.fit(n0(), gappy, tolerance=1e-9)["A"].table.values[1] == approx(0.3, abs=0.015)


def test_em_finds_a_hidden_cause_from_a_blank_start():
    patterns = np.repeat(list(itertools.product([0, 1], repeat=3)), [365, *[45] * 6, 365], axis=0)
    graph = binary(H=0.5, **{name: ("H", [0.5, 0.5]) for name in "XYZ"})
    table = table_of(("0", "1"), **dict(zip("XYZ", patterns.T, strict=True)))
    fitted = bn.fit(graph, table, 500, 1e-12, restarts=3, smoothing=0)
    assert sorted(fitted["X"].table.values[:, 1]) == approx([0.1, 0.9], abs=1e-4)


def test_a_value_that_is_no_state_is_named():
    with pytest.raises(bn.BNError, match="holds “2”"):
        bn.fit(n0(), table_of(("0", "2"), A=[0, 1], B=[0, 0]))


def test_cancelling_and_stopping():
    table = bn.sample(bn.read_network(ASIA), 5000)
    stopping = bn.Progress(lambda activity, _: stopping.stop() if "2 arcs" in activity else None)
    learned = bn.learn_structure(table, progress=stopping)
    assert len(learned.arcs) == 3 and learned.record.stopped_early
    cancelling = bn.Progress(lambda *_: cancelling.cancel())
    with pytest.raises(CancelledError):
        bn.learn_structure(table, progress=cancelling)
