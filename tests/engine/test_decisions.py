"""Influence diagrams against the enumeration of every policy."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.edits.structure import add_arc
from bnengine.model.decisions import UTILITY_STATES, Decision, Utility
from bnengine.model.table import ProbabilityTable
from support.networks import ASIA, binary, full_joint, marginal


def diagram(random):
    """A → D1 → B → D2 → C in time, with a hidden H, random further arcs and two utilities."""

    def some(*names, always=()):
        return [name for name in names if name in always or random.random() < 0.6]

    parents = {
        "H": [],
        "A": some("H"),
        "D1": some("A"),
        "B": some("H", "A", "D1"),
        "D2": some("D1", "B"),
        "C": some("H", "B", "D2"),
    }
    parents |= {"U": some("D1", "H", "B"), "V": some("D2", "C", "H", always=["C", "D2"])}
    network = binary(
        **{
            name: (" ".join(own), random.choice([0, *random.random(5)], 2 ** len(own)))
            for name, own in parents.items()
        }
    )
    decisions = [
        replace(network[name], definition=Decision(network[name].definition.shape)) for name in ("D1", "D2")
    ]
    utilities = [
        replace(
            network[name],
            states=UTILITY_STATES,
            definition=Utility.of(random.normal(0, 10, (*[2] * len(parents[name]), 1))),
        )
        for name in "UV"
    ]
    return network.with_nodes([*decisions, *utilities])


def best_by_enumeration(network, evidence):
    """Every policy, each seeing all that was known at the decisions before."""
    first = network["D1"].parents
    known = {"D1": first, "D2": tuple(dict.fromkeys((*first, network["D1"].id, *network["D2"].parents)))}
    plain = bn.Network(
        tuple(
            replace(n, parents=(), definition=ProbabilityTable.of([0.5, 0.5])) if n.is_decision else n
            for n in network
            if not n.is_utility
        )
    )
    joint, cells = 4 * full_joint(plain, evidence), np.indices([2] * 6)
    gain = sum(
        network[name].definition.values[..., 0][tuple(cells[k] for k in network[name].parents)]
        for name in "UV"
    )

    def policies(name):
        row = sum((cells[k] << place for place, k in enumerate(known[name])), 0 * cells[0])
        choices = (
            [[int(evidence[name])] * 2 ** len(known[name])]
            if name in evidence
            else itertools.product(range(2), repeat=2 ** len(known[name]))
        )
        return [np.array(choice)[row] == cells[network[name].id] for choice in choices]

    weights = (joint * one * other for one in policies("D1") for other in policies("D2"))
    return max((float((each * gain).sum() / each.sum()) for each in weights if each.any()), default=math.nan)


@pytest.mark.parametrize("seed", range(30))
def test_the_optimum_each_option_and_the_value_of_information(seed):
    network = diagram(np.random.default_rng(seed))
    for evidence in ({}, {"A": "0"}, {"D1": "1"}, {"D1": "0", "B": "0"}):
        if math.isnan(best := best_by_enumeration(network, evidence)):
            with pytest.raises(bn.ImpossibleEvidenceError):
                bn.solve(network, evidence)
            continue
        solution = bn.solve(network, evidence)
        assert solution.expected_utility == approx(best) == sum(solution.utilities.values())
        assert solution.options["D2"] == approx(
            [best_by_enumeration(network, evidence | {"D2": state}) for state in "01"]
        )
    if len({*network["D1"].parents, *network["D2"].parents} - {network["D1"].id}) < 2:
        informed = add_arc(network, network["H"].id, network["D2"].id)
        gain = best_by_enumeration(informed, {}) - best_by_enumeration(network, {})
        assert bn.values_of_information(network, "D2")["H"] == approx(gain, abs=1e-9)


def test_beliefs_follow_the_policy_and_a_finding_downstream_shows_a_decision_to_be_past():
    network = binary(
        Rain=0.3,
        Cloud=("Rain", [0.2, 0.9]),
        Take=("Cloud", [0.5] * 2),
        Wet=("Rain Take", [0, 0, 1, 0.1]),
        Joy=("Wet Take", [0.5] * 4),
    )
    joy = replace(network["Joy"], states=UTILITY_STATES, definition=Utility.of([[[10], [8]], [[0], [-2]]]))
    network = network.with_nodes([replace(network["Take"], definition=Decision((2, 2))), joy])
    policy = bn.solve(network).policies["Take"]
    assert (policy.known, policy.choices.tolist()) == (("Cloud",), [0, 1])
    followed = binary(
        Rain=0.3, Cloud=("Rain", [0.2, 0.9]), Take=("Cloud", [0, 1]), Wet=("Rain Take", [0, 0, 1, 0.1])
    )
    assert bn.Inference(network).query()["Wet"] == approx(marginal(followed, full_joint(followed), ["Wet"]))
    oil, closed = bn.read_network(ASIA.with_name("oil.xdsl")), {"result": "closed"}
    assert bn.solve(oil, closed).options["drill"] == approx([77.5, -10])
    assert bn.values_of_information(oil, "drill", closed)["oil"] == approx(14.583, abs=1e-3)
    assert bn.Inference(oil).query({"result": "none"})["test"].tolist() == [0, 1]
