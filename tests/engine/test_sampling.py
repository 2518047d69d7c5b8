import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.inference import elimination
from support.networks import ASIA, full_joint, marginal, random_evidence, random_network


def possible_case(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, nodes=6, fewest_states=2, most_states=3, zeros=0.2)
    while not (joint := full_joint(network, evidence := random_evidence(random, network))).sum():
        pass
    return network, evidence, joint


@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_cases_follow_the_joint_given_the_evidence(seed, exactly, monkeypatch):
    network, evidence, joint = possible_case(seed)
    if not exactly:
        monkeypatch.setattr(elimination, "_MOST_ENTRIES", 0)
    table = bn.sample(network, 40_000, evidence, seed=seed)
    counts = np.zeros(joint.shape)
    np.add.at(counts, tuple(column.codes for column in table.columns), 1)
    assert not counts[joint == 0].any() and np.abs(counts / len(table) - joint / joint.sum()).max() < 0.012
    assert bool(table.notes) == (bool(evidence) and not exactly)


def test_gaps_and_seeds():
    asia = bn.read_network(ASIA)
    table = bn.sample(asia, 5000, gaps=0.2, seed=3)
    assert sum(column.gaps for column in table.columns) / 40_000 == approx(0.2, abs=0.01)
    assert table == bn.sample(asia, 5000, gaps=0.2, seed=3) != bn.sample(asia, 5000, gaps=0.2, seed=4)
    with pytest.raises(bn.ImpossibleEvidenceError):
        bn.sample(asia, 5, {"tub": "yes", "either": "no"})


def test_stated_errors_match_the_real_ones():
    scores = []
    for seed in range(40):
        network, evidence, joint = possible_case(seed)
        result = bn.Inference(network, "sampling", samples=20_000, seed=seed).query(evidence)
        assert (
            abs(result.log_evidence - np.log(joint.sum()))
            < 5 * result.approximation.log_evidence_error + 1e-9
        )
        for name in network.by_name:
            miss, error = (
                result[name][0] - marginal(network, joint, [name])[0],
                result.standard_error(name)[0],
            )
            assert abs(miss) <= 5 * error + 1e-12
            scores += [miss / error] if error else []
    assert 0.75 < np.std(scores) < 1.15
