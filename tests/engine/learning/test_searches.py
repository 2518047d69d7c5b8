import itertools
import os
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.table import GAP_STATE
from bnengine.errors import CancelledError
from bnengine.graph.branching import maximum_branching
from bnengine.learning import structure
from bnengine.learning.settings import ALGORITHMS, CLASSIFIERS, SEARCHES
from support.networks import ASIA, binary, random_network
from support.shared import shared
from support.tables import plain_score, plain_total, table_of, table_with_counts

ON_STATES = [name for name in ALGORITHMS if not bn.Method(name, target="any").uses_numbers]


def sampled(seed, nodes=7, rows=1500, gaps=0.0):
    return bn.sample(
        random_network(np.random.default_rng(seed), nodes, fewest_states=2), rows, seed=seed, gaps=gaps
    )


def learn(table, algorithm="best", score="bic", **settings):
    if algorithm in CLASSIFIERS:
        settings.setdefault("target", min(table.by_name))
    return bn.learn_structure(table, algorithm, score, columns=list(table.by_name), **settings)


@pytest.mark.parametrize(
    ("algorithm", "score"), [*((each, "bic") for each in SEARCHES), ("hc", "k2"), ("best", "bdeu")]
)
def test_a_search_ends_where_no_single_move_gains(algorithm, score):
    table = sampled(len(algorithm), 6, 600)
    learned = learn(table, algorithm, score, restarts=1)
    arcs = set(learned.arcs)
    assert learned.score == approx(plain_total(score, table, arcs))
    for a, b in itertools.permutations(table.by_name, 2):
        neighbour = arcs - {(a, b)} if (a, b) in arcs else (arcs - {(b, a)}) | {(a, b)}
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(neighbour))):
            assert plain_total(score, table, neighbour) <= learned.score + 1e-5


def highest_score(table):
    """Of all graphs, by dynamic programming over sets of nodes."""
    names, best = list(table.by_name), {frozenset(): 0}
    subsets = [frozenset(each) for size in range(7) for each in itertools.combinations(names, size)]
    scores = {(x, s): plain_score("bic", table, x, list(s)) for x in names for s in subsets if x not in s}
    for nodes in subsets[1:]:
        best[nodes] = max(
            best[nodes - {x}] + scores[x, s] for x in nodes for s in subsets if s <= nodes - {x}
        )
    return best[frozenset(names)]


def test_best_nearly_always_finds_the_optimum_of_all_graphs():
    tables = [sampled(seed, 6, 1000) for seed in range(10)]
    assert sum(learn(table).score == approx(highest_score(table)) for table in tables) >= 9


@pytest.mark.parametrize("seed", range(4))
def test_best_finds_a_long_chain_below_a_collider(seed):
    truth = binary(
        A=0.5,
        B=0.5,
        N0=("A B", [0.2, 0.5, 0.6, 0.8]),
        **{f"N{k + 1}": (f"N{k}", [0.2, 0.85]) for k in range(20)},
    )
    table = bn.sample(truth, 3000, seed=seed)
    assert learn(table, seed=seed).score >= plain_total("bic", table, truth.arcs) - 1e-6


def test_best_recovers_alarm_where_climbing_does_not():
    alarm = bn.read_network(shared("benchmark-networks/alarm.bif.gz"))
    table = bn.sample(alarm, 20_000, seed=11)
    best, tabu, climbed = (learn(table, each) for each in ("best", "tabu", "hc"))
    assert best.score >= tabu.score >= climbed.score and best.score > plain_total("bic", table, alarm.arcs)
    assert bn.compare(best.network, alarm).distance <= 6 < bn.compare(climbed.network, alarm).distance


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("algorithm", ON_STATES)
def test_the_order_of_the_columns_does_not_matter(algorithm, gaps):
    table = sampled(2, rows=700, gaps=gaps)
    one, other = (learn(each, algorithm) for each in (table, replace(table, columns=table.columns[::-1])))
    assert set(one.arcs) == set(other.arcs) and len(one.arcs) > 2
    assert not bn.compare(one.edges, other.edges).distance


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("algorithm", ON_STATES)
def test_every_learner_keeps_to_what_is_known(algorithm, seed):
    table, random = sampled(seed, 8, gaps=0.05 * (seed == 3)), np.random.default_rng(seed)
    order = [min(table.by_name), *random.permutation(sorted(table.by_name)[1:]).tolist()]
    required = [(order[1], order[4]), (order[4], order[6])]
    forbidden = [arc for arc in learn(table, algorithm).arcs[::2] if arc not in required]
    known = {"required": required, "forbidden": forbidden, "tiers": [order[:3], order[3:5]], "max_parents": 2}
    learned = learn(table, algorithm, seed=seed, restarts=seed % 2, **known)
    tier = {name: (k >= 3) + (k >= 5) for k, name in enumerate(order)}
    assert {*required} <= {*learned.arcs} and {*forbidden}.isdisjoint(learned.arcs)
    assert all(tier[a] <= tier[b] for a, b in learned.arcs)
    assert max(len(node.parents) for node in learned.network) <= (
        1 if algorithm in ("chow-liu", "forest") else 2
    )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"required": ["AB", "BC", "CA"]}, "form a cycle"),
        ({"required": ["AB"], "forbidden": ["AB"]}, "also forbidden"),
        ({"required": ["AB"], "tiers": ["B"]}, "back in time"),
        ({"required": ["AC", "BC"], "max_parents": 1}, "2 parents"),
        ({"required": ["AC", "BC"], "algorithm": "chow-liu"}, "limit is 1"),
        ({"required": ["BA"], "algorithm": "tan"}, "target has no parents"),
        ({"required": ["BD", "CD"], "algorithm": "tan"}, "only one parent beside"),
        ({"start": ["AB"], "required": ["BA"]}, "starting arcs"),
        ({"tiers": ["AB", "B"]}, "two time tiers"),
        ({"forbidden": ["AZ"]}, "“Z” is not among"),
        ({"score": "bd"}, "needs a prior network"),
        ({"algorithm": "tan", "target": ""}, "Choose a target"),
    ],
)
def test_contradictions_are_refused(settings, words):
    with pytest.raises(bn.BNError, match=words):
        learn(table_with_counts("ABCD", [5] * 16), **settings)


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_f30_no_reversal_breaks_a_ban_and_a_constant_stays(algorithm):
    table = table_with_counts("ABC", [30, 0, 10, 0, 5, 0, 35, 0])
    learned = learn(table, algorithm, "k2", forbidden=["BA", "AC", "BC", "CA", "CB"], start=["AB"])
    assert learned.arcs == [("A", "B")] and "C" in learned.network
    assert ("B", "A") in learn(table, algorithm, "k2", start=["AB"]).arcs


def test_f30_hashing_makes_no_difference():
    script = f"import bnengine as bn; t = bn.sample(bn.read_network({str(ASIA)!r}), 3000)\n"
    script += "print([bn.learn_structure(t, a).arcs for a in ('best', 'pc', 'chow-liu')])"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("target", ["", "first"])
def test_the_tree_is_the_likeliest_of_all_trees(target):
    table = sampled(4, 5, 400)
    names = list(table.by_name)
    target, rest = (names[0], names[1:]) if target else ("", names)
    above = [(target, name) for name in rest if target]
    trees = (
        nx.from_prufer_sequence(list(code))
        for code in itertools.product(range(len(rest)), repeat=len(rest) - 2)
    )
    best = max(
        plain_total("likelihood", table, above + [(rest[a], rest[b]) for a, b in nx.bfs_edges(tree, 0)])
        for tree in trees
    )
    assert plain_total(
        "likelihood", table, learn(table, "tan" if target else "chow-liu", target=target).arcs
    ) == approx(best)


@pytest.mark.parametrize("seed", range(30))
def test_the_branching_is_as_heavy_as_networkx_finds(seed):
    weights = np.random.default_rng(seed).integers(-5 * (seed % 4), 12, (11, 11)) * (1.0 - np.eye(11))
    weights = np.maximum(weights + weights.T * (seed % 2), 0)
    arcs = maximum_branching(weights)
    theirs = nx.maximum_branching(nx.from_numpy_array(weights.T, create_using=nx.DiGraph))
    assert nx.is_branching(nx.DiGraph(arcs)) and sum(weights[b, a] for a, b in arcs) == theirs.size("weight")


def test_a_forest_leaves_out_what_a_tree_must_join():
    table = bn.sample(binary(A=0.5, B=("A", [0.1, 0.9]), C=0.5), 2000)
    assert learn(table, "forest", target="B").arcs == [("B", "A")]
    assert len(learn(table, "chow-liu").arcs) == 2
    assert learn(table, "naive-bayes", target="C").arcs == [("C", "A"), ("C", "B")]


def test_a_heavy_prior_network_supplies_an_arc_that_few_rows_cannot():
    prior = binary(A=0.5, B=("A", [0.2, 0.8]))
    table = table_with_counts("AB", [3, 1, 1, 3])
    assert learn(table, score="bd", prior_network=prior, sample_size=100).arcs
    assert not learn(
        table, score="bd", prior_network=binary(A=0.5, B=("A", [0.8, 0.2])), sample_size=100
    ).arcs


@pytest.mark.parametrize(
    ("algorithm", "exact"), [("best", True), ("best", False), ("pc", True), ("pc", False)]
)
def test_gaps_add_no_arc(algorithm, exact, monkeypatch):
    """For a search they may depend on another column."""
    monkeypatch.setattr(structure, "_EXACT_EM_SECONDS", 10 * exact)
    truth = binary(A=0.4, B=0.5, C=("A B", [0.1, 0.6, 0.7, 0.95]), D=("C", [0.2, 0.9]), E=0.5)
    table, random = bn.sample(truth, 6000), np.random.default_rng(10)
    codes = {column.name: column.codes for column in table.columns}
    for name, cause in (("A", "D"), ("C", "E")):
        codes[name] = np.where(
            random.random(6000) < 0.05 + 0.45 * (codes[cause] if algorithm == "best" else 0.5),
            -1,
            codes[name],
        )
    learned = learn(table_of(**codes), algorithm)
    assert set(learned.arcs) == set(truth.arcs) and "missing at random" in learned.notes[0]
    assert learned.network["A"].table.values[1] == approx(0.4, abs=0.02)


def test_a_gap_can_be_a_state_also_in_new_data(tmp_path):
    doses = np.random.default_rng(0).integers(1, 100, 600)
    rows = (f"{dose if k % 3 else ''},{'no' if k % 3 else 'yes'}\n" for k, dose in enumerate(doses))
    (tmp_path / "cases.csv").write_text("dose,refused\n" + "".join(rows))
    table = bn.read_table(tmp_path / "cases.csv")
    network = bn.learn_structure(table, gaps_as_state=["dose"]).network
    assert network["dose"].states[-1] == GAP_STATE
    assert (
        bn.Inference(network).predict(table, "refused").probabilities.argmax(axis=1).tolist()
        == table["refused"].codes.tolist()
    )


def test_stopping_keeps_the_graph_so_far():
    stopping = bn.Progress(lambda activity, _: stopping.stop() if "2 arcs" in activity else None)
    learned = bn.learn_structure(bn.sample(bn.read_network(ASIA), 5000), progress=stopping)
    assert len(learned.arcs) == 3 and learned.record.stopped_early


@pytest.mark.parametrize("algorithm", ON_STATES)
def test_every_learner_can_be_stopped_or_cancelled(algorithm):
    table = sampled(1, gaps=0.1)
    stopping = bn.Progress(lambda *_: stopping.stop())
    assert learn(table, algorithm, progress=stopping).record.stopped_early
    cancelling = bn.Progress(lambda *_: cancelling.cancel())
    with pytest.raises(CancelledError):
        learn(table, algorithm, progress=cancelling)


@pytest.mark.parametrize("algorithm", ON_STATES)
def test_the_smallest_tables(algorithm):
    for table in (table_of(A=[0]), table_of(A=[0, -1], B=[-1, 1]), table_of("0", A=[0, 0], B=[0, 0])):
        assert list(learn(table, algorithm).network.by_name) == list(table.by_name)
