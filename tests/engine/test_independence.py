"""d-separation against enumeration and the graphoid axioms, and graphs that keep a distribution."""

import itertools

import networkx
import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.analysis.walkthrough import walk_through
from bnengine.edits.reshaping import minimal_i_map, reverse_arc
from bnengine.graph import separation
from support.networks import ASIA, binary, full_joint, marginal, random_evidence, random_network


@pytest.fixture(params=range(15))
def graph(request):
    random = np.random.default_rng(request.param)
    return random, random_network(random, 7, most_states=2, fewest_states=2, most_parents=3)


def split(random, network, groups):
    sides = random.integers(groups + 1, size=len(network))
    sides[random.permutation(len(network))[: groups - 1]] = range(groups - 1)
    return [
        {node.id for node, side in zip(network, sides, strict=True) if side == group}
        for group in range(groups)
    ]


def test_separation_is_independence_in_a_random_distribution(graph):
    random, network = graph
    joint = full_joint(network)
    for _ in range(15):
        first, second, given = split(random, network, 3)
        table = marginal(network, joint, [network.by_id[k].name for k in (*first, *second, *given)])
        table = table.reshape(2 ** len(first), 2 ** len(second), -1)
        product = table.sum(axis=0, keepdims=True) * table.sum(axis=1, keepdims=True) / table.sum(axis=(0, 1))
        assert separation.are_separated(network, first, second, given) == np.allclose(
            table, product, rtol=1e-11, atol=0
        )


def test_the_graphoid_axioms_and_composition(graph):
    random, network = graph

    def apart(*sets):
        return separation.are_separated(network, *sets)

    for _ in range(100):
        x, y, w, z = split(random, network, 4)
        assert apart(x, y, z) == apart(y, x, z)
        together = apart(x, y | w, z)
        assert together == (apart(x, y, z) and apart(x, w, z))  # decomposition, and composition
        assert together == (apart(x, y, z) and apart(x, w, z | y))  # weak union, and contraction
        assert together == (apart(x, y, z | w) and apart(x, w, z | y))  # intersection


def test_paths_are_all_there_and_each_is_judged_by_the_definition(graph):
    random, network = graph
    arcs = separation.digraph(network)
    for _ in range(10):
        (a, b, *rest) = random.permutation(list(network.by_id)).tolist()
        given = set(rest[: random.integers(4)])
        found, complete = separation.paths(network, {a}, {b}, given, 1000)
        assert complete
        assert sorted(path.nodes for path in found) == sorted(
            map(tuple, networkx.all_simple_paths(arcs.to_undirected(), a, b))
        )
        assert all(path.blockers for path in found) == networkx.is_d_separator(arcs, a, b, given)
        if (between := separation.minimal_separator(network, {a}, {b})) is not None:
            assert separation.are_separated(network, {a}, {b}, between)
            assert not any(separation.are_separated(network, {a}, {b}, between - {k}) for k in between)
        blanket = separation.markov_blanket(network, {a})
        assert not separation.reachable(network, {a}, blanket)
        assert all(separation.reachable(network, {a}, blanket - {k}) for k in blanket)
        assert separation.are_separated(
            network, {a}, separation.local_markov(network, a), network.by_id[a].parents
        )


def test_s4_dice_and_shoes():
    faces = [str(k) for k in range(1, 7)]
    sums = np.eye(11)[np.add.outer(range(6), range(6))]
    dice = bn.build_network(
        {
            "D1": (faces, [], [1 / 6] * 6),
            "D2": (faces, [], [1 / 6] * 6),
            "S": ([str(k) for k in range(2, 13)], ["D1", "D2"], sums),
        }
    )
    engine = bn.Inference(dice)
    assert bn.d_separated(dice, "D1", "D2") and not bn.d_separated(dice, "D1", "D2", "S")
    assert engine.query()["S"][5] == approx(1 / 6)
    assert engine.query({"S": "4"})["D1"] == approx([1 / 3] * 3 + [0] * 3)
    assert engine.query({"S": "4", "D2": "1"})["D1"][2] == 1
    school = binary(Age=0.5, Shoe=("Age", [0.1, 0.9]), Reading=("Age", [0.2, 0.8]))
    assert bn.d_separated(school, "Shoe", "Reading", "Age") and not bn.d_separated(school, "Shoe", "Reading")


def test_reversals_and_minimal_i_maps_keep_the_joint(graph):
    random, network = graph
    joint = full_joint(network)
    for parent, child in network.arc_ids:
        try:
            turned = reverse_arc(network, parent, child)
        except bn.BNError:
            assert len(list(networkx.all_simple_paths(separation.digraph(network), parent, child))) > 1
        else:
            assert (child, parent) in turned.arc_ids and full_joint(turned) == approx(joint, abs=1e-14)
    order = random.permutation(list(network.by_name)).tolist()
    mapped = minimal_i_map(network, order)
    assert full_joint(mapped) == approx(joint, abs=1e-14)
    for parent, child in mapped.arcs:
        earlier = set(order[: order.index(child)])
        assert parent in earlier and not bn.d_separated(network, child, parent, earlier - {parent})
    assert set(minimal_i_map(network, [network.by_id[k].name for k in network.order]).arcs) == set(
        network.arcs
    )


def test_s13_and_asias_parameters():
    two, four = [0.2, 0.7], [0.1, 0.4, 0.6, 0.9]
    network = binary(S=0.3, L=("S", two), T=("S", two), D=("T", two), F=("L", two), V=("L D", four))
    walk = walk_through(network, order=list("FVTSLD"))

    def names(groups):
        return sorted("".join(sorted(network.by_id[k].name for k in group)) for group in groups)

    assert names(walk.marriages) == ["DL"]
    assert names(pair for removal in walk.removals for pair in removal.fill_in) == ["DS"]
    assert names(walk.cliques) == ["DLS", "DLV", "DST", "FL"]
    assert names(message.separator for message in walk.collect) == ["DL", "DS", "L"]
    assert bn.read_network(ASIA).free_parameters == 18


def test_the_walk_ends_at_the_true_posteriors(graph):
    random, network = graph
    evidence = random_evidence(random, network)
    walk, joint = walk_through(network, evidence), full_joint(network, evidence)
    assert walk.log_evidence - np.log(joint.sum()) == approx(
        -sum(np.log(max(v)) for v in evidence.values() if isinstance(v, list))
    )
    for node in network:
        assert walk.posteriors[node.id] == approx(marginal(network, joint, [node.name]))
    for message in walk.distribute:
        assert message.shares == approx(
            marginal(network, joint, [network.by_id[k].name for k in message.separator])
        )


def test_data_refutes_just_the_independence_that_is_false():
    links = {"A": 0.4, "B": ("A", [0.2, 0.7]), "D": ("B", [0.3, 0.6])}
    cases = bn.sample(binary(**links, C=("A B", [0.1, 0.4, 0.5, 0.8])), 4000, seed=1)
    found = bn.check_independences(binary(**links, C=("B", [0.3, 0.6])), cases)
    assert [(each.first, each.second, each.given) for each in found if each.adjusted < 0.05] == [
        ("C", "A", ("B",))
    ]
    assert len(found) == len(list(itertools.combinations("ABCD", 2))) - 3
