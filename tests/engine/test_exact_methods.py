"""Every exact route to an answer, against enumeration and against pyAgrum."""

import gzip
import itertools

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.graph.junction_tree import junction_tree
from bnengine.graph.triangulation import Elimination
from bnengine.inference import exact, planning, schedule
from support.networks import (
    ASIA,
    assert_matches_enumeration,
    binary,
    full_joint,
    marginal,
    random_evidence,
    random_network,
)
from support.shared import benchmark_network


def case(seed, **shape):
    random = np.random.default_rng(seed)
    network = random_network(random, **{"nodes": random.integers(2, 9), "zeros": 0.4 * (seed % 2), **shape})
    return random, network, random_evidence(random, network)


@pytest.mark.parametrize("method", ["elimination", "cutset"])
@pytest.mark.parametrize("seed", range(30))
def test_textbook_methods_equal_enumeration(method, seed):
    _, network, evidence = case(seed)
    assert_matches_enumeration(network, evidence, bn.Inference(network, method).query(evidence))


@pytest.mark.parametrize("seed", range(10))
def test_polytree_messages_equal_enumeration(seed):
    random = np.random.default_rng(seed)
    rates = {size: list(random.random(size)) for size in (2, 4)}
    network = binary(
        A=0.3, E=0.8, B=("A E", rates[4]), C=("B", rates[2]), F=0.4, D=("F B", rates[4][::-1]), G=0.1
    )
    evidence = random_evidence(random, network)
    assert_matches_enumeration(network, evidence, bn.Inference(network, "polytree").query(evidence))


@pytest.mark.parametrize("route", ["plans in groups", "compiled on two cores"])
@pytest.mark.parametrize("seed", range(20))
def test_the_routes_of_large_networks_equal_enumeration(route, seed, monkeypatch):
    monkeypatch.setattr(schedule, "_WORTH_A_THREAD", 1)
    if route == "plans in groups":
        monkeypatch.setattr(exact.JunctionTreeMethod, "prepare", lambda self: None)
        monkeypatch.setattr(planning, "SECONDS_PER_ENTRY", 1e-5)
    random, network, _ = case(seed, nodes=11, fewest_states=2, most_states=4, most_parents=4)
    engine = bn.Inference(network)
    for share in (0.2, 0, 0.4):
        evidence = random_evidence(random, network, share)
        assert_matches_enumeration(network, evidence, engine.query(evidence))


@pytest.mark.parametrize("seed", range(30))
def test_joints_and_explanations_equal_enumeration(seed):
    random, network, evidence = case(seed)
    engine, joint = bn.Inference(network), full_joint(network, evidence)
    some = list(random.permutation(list(network.by_name))[: random.integers(1, 4)])
    if not joint.sum():
        with pytest.raises(bn.ImpossibleEvidenceError):
            engine.joint(some, evidence)
        return
    assert engine.joint(some, evidence).probabilities == approx(marginal(network, joint, some), abs=1e-12)
    for names in (some, list(network.by_name)):
        expected = marginal(network, joint, names)
        found = engine.most_probable(evidence, 12, names)
        places = [tuple(network[name].state_index(each.states[name]) for name in names) for each in found]
        assert len(set(places)) == len(places)
        assert [each.probability for each in found] == approx([expected[place] for place in places])
        assert [each.probability for each in found] == approx(
            sorted(expected[expected > 0], reverse=True)[:12]
        )


def test_asias_most_probable_explanations():
    engine = bn.Inference(bn.read_network(ASIA))
    (healthy,), (breathless,) = engine.most_probable(), engine.most_probable({"dysp": "yes"})
    assert set(healthy.states.values()) == {"no"} and healthy.probability == approx(0.290361976)
    assert {name for name, state in breathless.states.items() if state == "yes"} == {"smoke", "bronc", "dysp"}
    assert np.exp(breathless.log_joint) == approx(0.20111652)


def test_a_conflict_clashes_and_has_no_spare_finding():
    sizes = []
    for seed in range(60):
        random, network, _ = case(seed, nodes=8, zeros=0.6, fewest_states=2, most_states=3)
        evidence = random_evidence(random, network, 0.8)
        if conflict := bn.Inference(network).query(evidence).conflict:
            sizes.append(len(conflict))
            assert not full_joint(network, {name: evidence[name] for name in conflict}).sum()
            for fewer in itertools.combinations(conflict, len(conflict) - 1):
                assert full_joint(network, {name: evidence[name] for name in fewer}).sum()
    assert max(sizes) >= 3


@pytest.mark.parametrize("seed", range(12))
def test_many_rows_in_one_call_equal_enumeration(seed):
    _, network, _ = case(seed, nodes=7, fewest_states=2)
    other = bn.build_network({node.name: (node.states, [], None) for node in network})
    table, target = bn.sample(other, 25, gaps=0.5, seed=seed), network.nodes[0].name
    predictions = bn.Inference(network).predict(table, target)
    for row in range(len(table)):
        seen = {
            c.name: c.states[c.codes[row]] for c in table.columns if c.codes[row] >= 0 and c.name != target
        }
        joint = full_joint(network, seen)
        assert np.exp(predictions.log_evidence[row]) == approx(joint.sum(), abs=1e-14)
        expected = marginal(network, joint, [target]) if joint.sum() else np.full(joint.shape[0], np.nan)
        assert predictions.probabilities[row] == approx(expected, abs=1e-12, nan_ok=True)


def test_the_lectures_junction_tree():
    bags = ["FL", "VLD", "TSD", "SLD", "LD", "D"]
    number = "FVTSLD".index
    members, starts = np.array(list(map(number, "".join(bags)))), np.cumsum([0, *map(len, bags)])
    families = [tuple(map(number, family)) for family in ("S", "SL", "ST", "TD", "LF", "LDV")]
    cliques = junction_tree([2] * 6, families, Elimination(0, members, starts))

    def named(scopes):
        return sorted("".join(sorted("FVTSLD"[variable] for variable in scope)) for scope in scopes if scope)

    assert named(clique.scope for clique in cliques) == ["DLS", "DLV", "DST", "FL"]
    assert named(clique.separator for clique in cliques) == ["DL", "DS", "L"]


@pytest.mark.parametrize("name", ["alarm", "insurance", "hepar2", "pathfinder", "andes", "water", "pigs"])
def test_published_networks_agree_with_pyagrum(name, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    path = tmp_path / "network.bif"
    path.write_bytes(gzip.decompress(benchmark_network(name).read_bytes()))
    network, theirs = bn.read_network(path), pyagrum.loadBN(str(path))
    engine, peer, columns = (
        bn.Inference(network),
        pyagrum.LazyPropagation(theirs),
        bn.sample(network, 1).columns,
    )
    for chosen in (columns[::7][:20], columns[-1:], ()):
        evidence = {column.name: column.states[column.codes[0]] for column in chosen}
        peer.setEvidence(evidence)
        for node, posterior in engine.query(evidence).items():
            assert posterior == approx(peer.posterior(node).toarray(), abs=1e-6)
