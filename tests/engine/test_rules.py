import itertools
import math

import numpy as np
import pytest

import bnengine as bn
from bnengine.edits import kinds, states, structure, timing
from bnengine.inference.planning import SweptPlan
from bnengine.model.gate import Gate
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import ProbabilityTable
from support.networks import assert_matches_enumeration, binary, full_joint, random_evidence, two_layers
from support.rules import random_rule, ruled_network, table_by_rows

YES_NO = ["yes", "no"]


def wide(rule, priors):
    causes = {f"c{k}": (YES_NO, [], [prior, 1 - prior]) for k, prior in enumerate(priors)}
    return bn.build_network({**causes, "effect": (YES_NO, list(causes), rule)})


@pytest.mark.parametrize("seed", range(60))
def test_a_rule_gives_the_table_and_influences_that_its_definition_says(seed):
    random = np.random.default_rng(seed)
    rule = random_rule(random, tuple(random.integers(2, 4, random.integers(2, 6)).tolist()))
    table = table_by_rows(rule)
    np.testing.assert_allclose(rule.table.values, table, atol=1e-14)
    gaps = [
        max(
            np.abs(one - other).sum(axis=-1).max() / 2
            for one, other in itertools.combinations(np.moveaxis(table, axis, 0), 2)
        )
        for axis in range(table.ndim - 1)
    ]
    assert rule.influences == pytest.approx(gaps) == ProbabilityTable.of(table).influences
    assert type(rule).from_parameters(rule.shape, rule.parameters) == rule


@pytest.mark.parametrize("method", ["junction-tree", "elimination", "cutset"])
@pytest.mark.parametrize("seed", range(20))
def test_chains_give_the_posteriors_of_full_tables(seed, method):
    random = np.random.default_rng(seed)
    network = ruled_network(random, zeros=0.2 * (seed % 2))
    evidence = random_evidence(random, network)
    assert_matches_enumeration(network, evidence, bn.Inference(network, method).query(evidence))


@pytest.mark.parametrize("seed", range(15))
def test_explanations_samples_and_scores_pass_through_chains(seed):
    network = ruled_network(np.random.default_rng(seed), nodes=6)
    joint, engine = full_joint(network), bn.Inference(network)
    best = np.sort(joint[joint > 0])[::-1][:4]
    assert [found.probability for found in engine.most_probable(count=4)] == pytest.approx(best)
    cases = bn.sample(network, 50, seed=seed)
    expected = joint[tuple(column.codes for column in cases.columns)]
    assert np.exp(engine.log_likelihoods(cases)) == pytest.approx(expected)


def test_a_noisy_or_of_thirty_causes_is_exact_and_never_a_table():
    random = np.random.default_rng(1)
    priors, links = random.uniform(0.01, 0.2, 30), random.uniform(0.1, 0.9, 30)
    network = wide(bn.noisy_or(links, leak=0.01), priors)
    absent = 0.99 * np.prod(1 - priors * links)
    result = bn.Inference(network).query({"effect": "yes"})
    assert not result.approximate
    assert result.log_evidence == pytest.approx(math.log(1 - absent))
    given_first = absent / (1 - priors[0] * links[0]) * (1 - links[0])
    assert result["c0"][0] == pytest.approx(priors[0] * (1 - given_first) / (1 - absent))
    assert network.cells < 1000
    with pytest.raises(bn.TooLargeError, match="noisy-OR or gate"):
        network["effect"].table  # noqa: B018


def test_a_wide_gate_keeps_tiny_probabilities_and_has_a_likeliest_story():
    engine = bn.Inference(wide(bn.gate(3, 60), [1e-7] * 60))
    assert engine.query()["effect"][0] == pytest.approx(math.comb(60, 3) * 1e-21, rel=1e-4)
    (story,) = engine.most_probable({"effect": "yes"})
    assert list(story.states.values()).count("yes") == 4
    assert story.probability == pytest.approx(1 / math.comb(60, 3), rel=1e-4)


def test_a_wide_rule_is_refused_by_formats_that_need_its_table(tmp_path):
    network = wide(bn.noisy_or([0.5] * 30), [0.1] * 30)
    with pytest.raises(bn.TooLargeError, match="effect"):
        bn.write_network(network, tmp_path / "wide.bif")
    bn.write_network(network, tmp_path / "wide.xdsl")
    assert bn.read_network(tmp_path / "wide.xdsl")["effect"].definition == network["effect"].definition


@pytest.mark.parametrize("seed", range(3))
def test_swept_symptoms_equal_those_asked_for_one_by_one(seed):
    random = np.random.default_rng(seed)
    network = two_layers(random, diseases=30, symptoms=80)
    rare = bn.noisy_or([1e-12] * len(network["s79"].parents))
    network = network.with_nodes([network["s79"].defined_by([rare])])
    evidence = {f"s{k}": YES_NO[k > 3] for k in range(12)} | {"d0": "no", "d1": [0.9, 0.2]}
    engine = bn.Inference(network)
    flat = engine.exact.flat
    assert isinstance(engine.exact.planner.plan_posteriors(flat, flat.weights(evidence)[0]), SweptPlan)
    result = engine.query(evidence)
    for name in ("d5", "s20", "s50", "s79"):
        assert result[name] == pytest.approx(engine.joint([name], evidence).probabilities, rel=1e-9, abs=0)


def test_a_table_that_is_a_noisy_or_gives_up_its_numbers():
    network = wide(bn.noisy_or([0.8, 0.3, 0.55], leak=0.1), [0.5] * 3)
    effect = network["effect"].id
    again = kinds.convert(kinds.convert(network, effect, "table"), effect, "noisy")
    assert again["effect"].definition.parameters == pytest.approx(network["effect"].definition.parameters)


def test_rules_stay_rules_through_edits():
    network = wide(bn.noisy_or([0.8, 0.3], leak=0.1), [0.5, 0.2])
    effect, before = network["effect"].id, bn.Inference(network).query()["effect"]
    turned = states.set_states(network, effect, ["no", "yes"], [1, 0])
    graded = states.set_states(network, effect, ["yes", "mild", "no"], [0, None, 1])
    for edited, order in ((turned, [1, 0]), (graded, [0, 2]), (structure.remove(network, [0]), [0, 1])):
        assert isinstance(edited["effect"].definition, NoisyMax)
        assert bn.Inference(edited).query()["effect"][order] == pytest.approx(before)


def test_a_gate_knows_which_states_mean_failure():
    network = binary(A=0.1, B=0.2, G=("A", [0.5, 0.5]))
    network = structure.add_arc(kinds.convert(network, 2, "and"), 1, 2)
    assert isinstance(network["G"].definition, Gate)
    assert bn.Inference(network).query()["G"] == pytest.approx([0.98, 0.02])
    with pytest.raises(bn.BNError, match="two states"):
        states.set_states(network, 2, ["0", "1", "2"], [0, 1, None])


def test_a_new_input_counts_by_the_same_state_in_a_gates_transition():
    latch = timing.add_temporal_arc(kinds.convert(binary(A=0.1, G=0.5), 1, "or"), 1, 1)
    beliefs = bn.track(structure.add_arc(latch, 0, 1), slices=3).smoothed["G"]
    assert beliefs[:, 0] == pytest.approx([0.9, 0.81, 0.729])
