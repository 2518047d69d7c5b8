from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.learning.parameters import fitted
from bnengine.learning.settings import Estimator, Fitting
from support.networks import binary, full_joint, n0, random_network
from support.tables import table_of, table_with_counts

COINS = table_of(X=[1, 0, 0, 1, 1])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"estimate": "mle"}, 0.6),
        ({}, 4 / 7),
        ({"estimate": "map"}, 0.6),
        ({"prior": "bdeu", "prior_weight": 3}, 4.5 / 8),
        ({"prior": "current", "prior_weight": 10}, 5 / 15),
        ({"estimate": "map", "prior": "bdeu"}, 2.5 / 4),
    ],
)
def test_s7_estimates(settings, expected):
    assert bn.fit(binary(X=0.2), COINS, **settings)["X"].table.values[1] == approx(expected)


@pytest.mark.parametrize("alphas", [(6, 2, 2), (3, 7, 5), (6, 2, 6), (2, 3, 4)])
def test_s8_dirichlet_means_and_modes(alphas):
    counts, graph = np.array(alphas) - 1, bn.build_network({"X": ("012", [], None)})
    table = table_of("012", X=np.arange(3).repeat(counts))
    assert bn.fit(graph, table)["X"].table.values == approx(np.array(alphas) / sum(alphas))
    assert bn.fit(graph, table, estimate="map")["X"].table.values == approx(counts / counts.sum())


def test_f13_a_prior_meets_its_own_rows():
    network = binary(A=0.5, B=0.5, C=("B A", [0.1, 0.2, 0.7, 0.9]))
    found = bn.fit(network, table_of(A=[1], B=[0], C=[1]), prior="current", prior_weight=10)
    assert found["C"].table.rows[:, 1] == approx([0.1, 3 / 11, 0.7, 0.9])


def test_f23_rows_without_data_are_uniform_and_marked():
    graph = bn.build_network({"A": ("012", [], None), "B": ("012", ["A"], None)})
    table = table_of("012", A=[0, 0, 0, 0, 1, 1], B=[0, 0, 0, 1, 1, 1])
    plain = bn.fit(graph, table, estimate="mle")["B"].table
    assert plain.values == approx(np.array([[0.75, 0.25, 0], [0, 1, 0], [1 / 3] * 3]))
    assert plain.experience.tolist() == [4, 2, 0]
    assert bn.fit(graph, table)["B"].table.values[:2] == approx(
        np.array([[4 / 7, 2 / 7, 1 / 7], [0.2, 0.6, 0.2]])
    )


def test_s9_steps_of_em():
    network = bn.build_network({"P": ("on", [], [0.6, 0.4]), "S": ("on", ["P"], [0.3, 0.7, 0.4, 0.6])})
    table, seen = table_of("on", P=[0, 1, 0, 1, 0], S=[-1, -1, 1, 1, 0]), []
    for steps in (1, 2, 3):
        found = bn.fit(network, table, steps, 0, estimate="mle", start="current")
        assert found["S"].table.values[:, 0] == approx([0.5 - 0.2 / 3**steps, 0.4 / 2**steps])
    fitting = Fitting(3, 0, estimator=Estimator("mle"), start="current")
    fitted(network, table, fitting, bn.Progress(), lambda run, likelihood: seen.append(likelihood))
    assert seen == approx([-5.436532, -4.992434, -4.858690], abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_a_round_of_em_equals_enumeration(seed):
    network = random_network(np.random.default_rng(seed), 5, fewest_states=2)
    table, expected = bn.sample(network, 40, gaps=0.4, seed=seed), 0
    for row in range(40):
        joint = full_joint(
            network, {c.name: c.states[c.codes[row]] for c in table.columns if c.codes[row] >= 0}
        )
        expected = expected + joint / joint.sum()
    for node in bn.fit(network, table, 1, estimate="mle", start="current"):
        counts = np.einsum(expected, range(5), [network.position[k] for k in (*node.parents, node.id)])
        informed = node.table.experience > 0
        assert (node.table.values * node.table.experience[..., None])[informed] == approx(counts[informed])
        assert (counts / counts.sum(axis=-1, keepdims=True))[~informed] == approx(
            network[node.name].table.values[~informed]
        )


def test_a_row_whose_cases_all_lack_the_node_has_no_data():
    assert bn.fit(n0(), table_of(A=[0, 0, 1], B=[0, 1, -1]))["B"].table.experience.tolist() == [2, 0]


def test_em_undoes_gaps_that_depend_on_another_column():
    table = bn.sample(n0(), 20_000)
    hidden = (table["B"].codes == 1) & (np.random.default_rng(5).random(len(table)) < 0.7)
    gappy = table_of(A=np.where(hidden, -1, table["A"].codes), B=table["B"].codes)
    assert bn.fit(n0(), gappy, tolerance=1e-9)["A"].table.values[1] == approx(0.3, abs=0.015)


@pytest.mark.parametrize("seed", range(20))
def test_f24_a_hidden_cause_is_found_from_uniform_tables(seed):
    graph = binary(H=0.5, **{name: ("H", [0.5, 0.5]) for name in "XYZ"})
    table = table_with_counts("XYZ", [365, *[45] * 6, 365])
    found = bn.fit(graph, table, estimate="mle", seed=seed)
    assert sorted(found["X"].table.values[:, 1]) == approx([0.1, 0.9], abs=2e-3)
    assert bn.Inference(found).log_likelihoods(table).sum() == approx(-1573.031339, abs=0.01)


def test_tables_that_the_data_cannot_teach_are_kept():
    network = n0(C=("B", [0.35, 0.8]))
    first = fitted(network, table_of(A=[0, 0, 1], B=[0, 1, 1]), Fitting(), bn.Progress())
    assert first.network["C"] == network["C"] and "“C”" in first.record.notes[0] and not first.record.rounds
    second = bn.fit(first.network, table_of(B=[0, 0, 1], C=[1, 1, 1]), nodes=["C"], estimate="mle")
    assert (second["A"], second["B"]) == (first.network["A"], first.network["B"])
    assert second["C"].table.values[:, 1] == approx([1, 1])


def test_cases_that_kept_tables_rule_out_are_counted():
    network, table = (
        binary(A=0.5, B=("A", [0, 1]), C=("A", [0.5, 0.5])),
        table_of(A=[0, 0, -1], B=[1, 0, 1], C=[0, 1, 1]),
    )
    outcome = fitted(
        network, replace(table, weights=np.array([4.0, 1, 1])), Fitting(nodes=["C"]), bn.Progress()
    )
    assert "Left out 4 cases" in " ".join(outcome.record.notes)


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        (table_of("02", A=[0, 1], B=[0, 0]), {}, "holds “2”"),
        (table_of(A=[0]), {"nodes": ["B"]}, "no table to fit"),
        (table_of(A=[0]), {"prior_weight": -1}, "zero or more"),
        (table_of(A=[0]), {"restarts": 0}, "from 1 to"),
    ],
)
def test_refusals(table, settings, words):
    with pytest.raises(bn.BNError, match=words):
        bn.fit(n0(), table, **settings)


@pytest.mark.parametrize("seed", range(6))
def test_a_hidden_node_keeps_the_meaning_of_its_states(seed):
    guess = binary(H=0.5, **{name: ("H", [0.4, 0.6]) for name in "XYZ"})
    found = bn.fit(guess, table_with_counts("XYZ", [365, *[45] * 6, 365]), start="random", seed=seed)
    assert found["X"].table.values[:, 1] == approx([0.1, 0.9], abs=0.01)
