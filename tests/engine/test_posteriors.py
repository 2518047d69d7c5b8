import math

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from support.networks import ASIA, assert_matches_enumeration, binary, random_evidence, random_network


def test_s1_three_variable_joint():
    chain = binary(A=0.7, B=("A", [0.9, 0.6]), C=("B", [0.7, 0.8]))
    engine = bn.Inference(chain)
    assert engine.query({"A": "1"})["C"] == approx([0.24, 0.76])
    assert math.exp(engine.query({"A": "1", "B": "0", "C": "1"}).log_evidence) == approx(0.196)
    assert math.exp(engine.query({"A": "0", "C": "1"}).log_evidence) == approx(0.237)


def test_s2_asia():
    engine = bn.Inference(bn.read_network(ASIA))
    priors = {
        "tub": 0.0104,
        "lung": 0.055,
        "bronc": 0.45,
        "either": 0.064828,
        "xray": 0.110290,
        "dysp": 0.4359706,
    }
    assert {name: engine.query()[name][0] for name in priors} == approx(priors, abs=1e-6)
    assert engine.query({"smoke": "yes"})["dysp"][0] == approx(0.552808)
    assert engine.query({"smoke": "no"})["dysp"][0] == approx(0.3191332)
    result = engine.query({"asia": "yes", "xray": "yes", "dysp": "yes"})
    assert [result[name][0] for name in ("tub", "lung", "bronc")] == approx(
        [0.391712, 0.444271, 0.628822], abs=1e-6
    )
    assert math.exp(result.log_evidence) == approx(0.00098822675)


@pytest.mark.parametrize("seed", range(60))
def test_one_engine_equals_enumeration_through_many_queries(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, nodes=random.integers(1, 10), zeros=0.4 * (seed % 2))
    engine = bn.Inference(network)
    for _ in range(6):
        evidence = random_evidence(random, network)
        assert_matches_enumeration(network, evidence, engine.query(evidence))


@pytest.mark.parametrize("seed", range(8))
def test_cliques_larger_than_a_block_equal_enumeration(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, nodes=9, fewest_states=3, most_states=5, most_parents=6, zeros=0.3)
    evidence = random_evidence(random, network, 0.15)
    assert_matches_enumeration(network, evidence, bn.Inference(network).query(evidence))


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"smok": "yes"}, "Did you mean “smoke”"),
        ({"smoke": "maybe"}, "Its states are “yes” and “no”"),
        ({"smoke": 0}, "a state's name"),
        ({"smoke": [1, 2, 3]}, "needs 2 numbers"),
        ({"smoke": bn.RuledOut("yes", "no")}, "must stay possible"),
    ],
)
def test_bad_evidence_is_explained(evidence, message):
    with pytest.raises(bn.BNError, match=message):
        bn.Inference(bn.read_network(ASIA)).query(evidence)
