"""Each analysis against enumeration, or against changing a number and enumerating again."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

import bnengine as bn
from bnengine.analysis.checks import check_cases, remedies
from bnengine.edits.cells import with_number
from bnengine.model.evidence import Case, Claim, Expectation, as_finding
from bnengine.model.node import Diagnosis, Role
from support.networks import binary, full_joint, marginal, n0, random_evidence, two_layers
from support.rules import ruled_network


@pytest.fixture(params=range(24))
def case(request):
    """A network, possible evidence on its observations, and its first fault node."""
    random = np.random.default_rng(request.param)
    network = ruled_network(random, nodes=6, zeros=0.25 * (request.param % 2))
    while True:
        evidence = {
            k: v for k, v in random_evidence(random, network, 0.5).items() if not network[k].diagnosis.faults
        }
        if full_joint(network, evidence).sum() > 0:
            return network, evidence, network.nodes[0]


def posterior(network, evidence, name):
    return marginal(network, full_joint(network, evidence), [name])


def bits(pairs):
    entropy = scipy.stats.entropy
    return (entropy(pairs.sum(axis=0)) + entropy(pairs.sum(axis=1)) - entropy(pairs.ravel())) / math.log(2)


def test_faults_and_tests_are_ranked_as_enumeration_ranks_them(case):
    network, evidence, first = case
    joint, found = full_joint(network, evidence), bn.diagnose(network, evidence, cost_weight=2)
    for fault in found.faults:
        state = network[fault.node].state_index(fault.state)
        expected = posterior(network, {}, fault.node)[state], posterior(network, evidence, fault.node)[state]
        assert (fault.prior, fault.probability) == pytest.approx(expected)
    mean_cost = np.mean([node.diagnosis.cost for node in network.nodes[3:]]) or 1
    for test in found.tests:
        gain = sum(bits(marginal(network, joint, [node.name, test.node])) for node in network.nodes[:3])
        assert (test.bits, test.value) == pytest.approx(
            (gain, gain / (1 + 2 * test.cost / mean_cost)), abs=1e-12
        )
        top = found.faults[0]
        pairs = marginal(network, joint, [top.node, test.node])
        assert np.nan_to_num(test.posteriors[0]) * test.outcomes == pytest.approx(
            pairs[network[top.node].state_index(top.state)]
        )
    assert [test.value for test in found.tests] == sorted((test.value for test in found.tests), reverse=True)
    for test in bn.diagnose(network, evidence, [(first.name, "s0")]).tests:
        pairs = marginal(network, joint, [first.name, test.node])
        assert test.bits == pytest.approx(bits(np.array([pairs[0], pairs[1:].sum(axis=0)])), abs=1e-12)


def test_symptoms_of_a_two_layer_network_are_ranked_by_the_same_measure():
    network = two_layers(np.random.default_rng(0), diseases=30, symptoms=80)
    network = network.with_nodes(
        replace(node, diagnosis=Diagnosis(Role.OBSERVATION if node.parents else Role.FAULT))
        for node in network
    )
    evidence, engine = {"s0": "yes", "s1": "yes", "s2": "no"}, bn.Inference(network)
    for test in bn.diagnose(engine, evidence).tests[::30]:
        gain = sum(bits(engine.joint([f"d{k}", test.node], evidence).probabilities) for k in range(30))
        assert test.bits == pytest.approx(gain)


def test_information_and_variance_reduction(case):
    network, evidence, target = case
    levels = np.array([1.0, 4.0, 9.0])
    if len(target.states) == 3:
        network = network.with_nodes([replace(target, levels=tuple(levels))])
    joint = full_joint(network, evidence)

    def variance(belief):
        return belief @ levels**2 - (belief @ levels) ** 2 if len(belief) == 3 else 1 - belief @ belief

    for found in bn.informants(network, target.name, evidence):
        pairs = marginal(network, joint, [target.name, found.node])
        left = sum(column.sum() * variance(column / column.sum()) for column in pairs.T if column.any())
        expected = bits(pairs), variance(pairs.sum(axis=1)) - left
        assert (found.bits, found.variance_reduction) == pytest.approx(expected, abs=1e-12)


def test_the_repair_order_is_the_cheapest_of_all_orders(case):
    network, evidence, _ = case
    plan = bn.repair_plan(network, evidence)

    def expected_cost(order):
        return sum(
            each.share * spent for each, spent in zip(order, np.cumsum([r.cost for r in order]), strict=True)
        )

    assert plan.expected_cost == pytest.approx(expected_cost(plan.repairs))
    assert plan.expected_cost == pytest.approx(min(map(expected_cost, itertools.permutations(plan.repairs))))


def test_weights_of_evidence_and_conflict(case):
    network, evidence, target = case
    found = bn.reasons(network, target.name, "s0", evidence)
    now = posterior(network, evidence, target.name)
    for reason in found.findings:
        before = posterior(network, {k: v for k, v in evidence.items() if k != reason.node}, target.name)
        assert reason.probability_without == pytest.approx(before[0])
        if 1e-9 < now[0] < 1 - 1e-9:
            assert reason.weight == pytest.approx(
                math.log(now[0] / (1 - now[0]) * (1 - before[0]) / before[0]), abs=1e-9
            )
    apart = math.prod(full_joint(network, {name: value}).sum() for name, value in evidence.items())
    assert found.conflict == pytest.approx(math.log(apart / full_joint(network, evidence).sum()), abs=1e-9)


def test_findings_that_disagree_are_flagged_and_those_that_agree_are_not():
    network = binary(D=0.3, X=("D", [0.02, 0.98]), Y=("D", [0.02, 0.98]), Z=("D", [0.02, 0.98]))
    assert bn.reasons(network, "D", "1", {"X": "1", "Y": "1", "Z": "0"}).odd_one_out.node == "Z"
    assert bn.reasons(network, "D", "1", {"X": "1", "Y": "1", "Z": "1"}).odd_one_out is None


def numbers(network):
    for node in network:
        entries = node.chance.entries.rows
        for row, state in itertools.product(np.flatnonzero(~node.chance.fixed_rows), range(len(node.states))):
            yield (node.name, int(row), state), entries[row, state]


@pytest.mark.parametrize("spread", ["odds", "points"])
def test_the_tornado_equals_changing_each_number_in_turn(case, spread):
    network, evidence, target = case
    found = bn.tornado(network, target.name, "s0", evidence, spread)
    swings = {swing.parameter: swing for swing in found.swings}
    for parameter, value in numbers(network):
        low, high = (
            (value / (2 - value), 2 * value / (1 + value)) if spread == "odds" else (value - 0.1, value + 0.1)
        )
        changed = [with_number(network, *parameter, float(np.clip(end, 0, 1))) for end in (low, high)]
        if not all(full_joint(each, evidence).any() for each in changed):
            continue
        ends = [posterior(each, evidence, target.name)[0] for each in changed]
        name, row, state = parameter
        if swing := swings.get(parameter):
            assert [swing.at_low, swing.at_high] == pytest.approx(ends, abs=1e-9)
            halfway = posterior(with_number(network, *parameter, 0.5), evidence, target.name)[0]
            step = min(1e-6, value, 1 - value)
            if step:
                below, above = (
                    posterior(with_number(network, *parameter, value + d), evidence, target.name)[0]
                    for d in (-step, step)
                )
                assert swing.derivative == pytest.approx((above - below) / (2 * step), rel=1e-3, abs=1e-5)
            assert swing.curve([0.5]) == pytest.approx([halfway], abs=1e-9)
        elif len(network[name].states) > 2 or (name, row, 1 - state) not in swings:
            assert ends[0] == pytest.approx(ends[1], abs=1e-9)


def test_the_remedy_is_the_smallest_change_that_a_search_finds(case):
    network, evidence, target = case
    now = posterior(network, evidence, target.name)[0]
    if not 0.001 < now < 0.9:
        return
    expected = Expectation(target.id, 0, Claim.ABOVE, now + 0.05)
    saved = Case(
        "case", {network[k].id: as_finding(network[k], v) for k, v in evidence.items()}, "", (expected,)
    )
    assert not check_cases(network, [saved])[0][0].met
    best = remedies(network, [saved], saved, expected)[0]
    assert (
        posterior(with_number(network, *best.parameter, best.wanted), evidence, target.name)[0]
        > expected.bound
    )
    distance = abs(scipy.special.logit(best.wanted) - scipy.special.logit(best.value))
    for (parameter, value), sign in itertools.product(numbers(network), (-1, 1)):
        if 0 < value < 1:
            nearer = scipy.special.expit(scipy.special.logit(value) + sign * min(max(distance - 0.03, 0), 8))
            assert (
                posterior(with_number(network, *parameter, nearer), evidence, target.name)[0]
                <= expected.bound
            )


def test_a_remedy_for_first_place_passes_every_rival_and_counts_what_it_breaks():
    network = binary(A=0.1, B=0.2, C=0.15)
    network = network.with_nodes(replace(node, diagnosis=Diagnosis(Role.FAULT, (1,))) for node in network)
    first, low = Expectation(0, 1, Claim.FIRST), Expectation(0, 1, Claim.BELOW, 0.12)
    saved = Case("none", {}, "", (first, low))
    (verdicts,) = check_cases(network, [saved])
    assert [(each.met, each.leader) for each in verdicts] == [(False, ("B", "1")), (True, None)]
    (remedy,) = remedies(network, [saved], saved, first)
    assert (remedy.parameter, remedy.wanted, remedy.breaks) == (("A", 0, 1), 0.201, 1)


def test_a_zero_is_moved_when_nothing_else_will_do():
    network = binary(A=0.0, B=("A", [0.0, 1.0]))
    expected = Expectation(1, 1, Claim.ABOVE, 0.3)
    saved = Case("none", {}, "", (expected,))
    assert {(each.parameter.node, each.wanted) for each in remedies(network, [saved], saved, expected)} == {
        ("A", 0.301),
        ("B", 0.301),
    }


def test_credible_intervals_are_jeffreys_for_a_root_and_match_a_simulation_for_a_posterior():
    network = n0()
    counted = network["B"].table.resting_on(np.array([40.0, 10.0]))
    network = network.with_nodes([replace(network["A"], confidence=30), network["B"].defined_by([counted])])
    prior = bn.credible_intervals(network, draws=3000)
    assert prior["A"][1] == pytest.approx(scipy.stats.beta(9.5, 21.5).ppf([0.025, 0.975]), abs=0.015)
    random = np.random.default_rng(5)
    a, low, high = (
        random.beta(ones + 0.5, zeros + 0.5, 200_000) for ones, zeros in ((9, 21), (8, 32), (9, 1))
    )
    expected = np.quantile(a * high / (a * high + (1 - a) * low), [0.025, 0.975])
    assert bn.credible_intervals(network, {"B": "1"}, draws=3000)["A"][1] == pytest.approx(expected, abs=0.02)
    with pytest.raises(bn.BNError, match="stated confidence"):
        bn.credible_intervals(n0())


def test_impossible_evidence_is_named_by_every_analysis():
    network = binary(A=0.0, B=("A", [0.2, 0.9]))
    network = network.with_nodes([replace(network["B"], diagnosis=Diagnosis(Role.FAULT), confidence=5)])
    for analyse in (
        bn.diagnose,
        bn.repair_plan,
        bn.credible_intervals,
        lambda network, evidence: bn.reasons(network, "B", "1", evidence),
        lambda network, evidence: bn.tornado(network, "B", "1", evidence),
        lambda network, evidence: bn.informants(network, "B", evidence),
    ):
        with pytest.raises(bn.ImpossibleEvidenceError, match="“A”"):
            analyse(network, {"A": "1"})
