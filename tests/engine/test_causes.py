import itertools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import read_file, write_file
from bnengine.graph import identification
from bnengine.model.diagram import Diagram
from bnengine.model.evidence import Case, Finding
from bnengine.model.table import ProbabilityTable
from support.networks import binary, full_joint, marginal


def hidden(network, *names):
    return network.with_nodes(replace(network[name], unobserved=True) for name in names)


def by_cutting(network, treatment, outcome):
    """P(outcome | do(treatment)), by enumerating the network with that node's table made flat."""
    node = network[treatment]
    cut = network.with_nodes(
        [replace(node, definition=ProbabilityTable.of(np.ones(node.definition.shape) / 2))]
    )
    joint = marginal(cut, full_joint(cut), [treatment, outcome])
    return joint / joint.sum(axis=1, keepdims=True)


def test_f10_interventions_combine_with_findings():
    engine = bn.Inference(binary(Z=0.3, X=("Z", [0.2, 0.9]), Y=("Z X", [0.1, 0.5, 0.4, 0.8])))
    one = bn.Do("1")
    for evidence, expected in (
        ({"X": "1"}, 0.697561),
        ({"X": one}, 0.59),
        ({"X": one, "Z": "1"}, 0.8),
        ({"Z": bn.Do("0"), "X": one}, 0.5),
    ):
        assert engine.query(evidence)["Y"][1] == approx(expected, abs=1e-6)
        assert engine.joint(["Y"], evidence).probabilities[1] == approx(expected, abs=1e-6)
        assert bn.sample(engine.network, 20_000, evidence)["Y"].codes.mean() == approx(expected, abs=0.02)
    assert engine.query({"X": one})["Z"][1] == approx(0.3) and engine.query(
        {"X": one}
    ).log_evidence == approx(0)


def test_s5_simpson_and_s6_the_light_switch():
    simpson = binary(Man=0.5, Drug=("Man", [0.25, 0.75]), Cured=("Man Drug", [0.4, 0.2, 0.8, 0.7]))
    seeing, doing = bn.seeing_and_doing(simpson, "Drug", "Cured")
    assert seeing[:, 1] == approx([0.5, 0.575]) and doing[:, 1] == approx([0.6, 0.45])
    effect = bn.causal_effect(simpson, "Drug", "Cured")
    assert effect.formula == "Σ[Man] P(Cured | Man, Drug) P(Man)" and effect.values == approx(doing)
    assert bn.causal_effect(hidden(simpson, "Man"), "Drug", "Cured").hedge == ["Drug", "Cured"]
    lamp = binary(I=0.3, L=("I", [0.0, 1.0]))
    assert np.array_equal(*bn.seeing_and_doing(lamp, "I", "L"))
    assert bn.seeing_and_doing(lamp, "L", "I")[1][:, 1] == approx([0.3, 0.3])


def test_the_front_door_and_a_state_that_is_never_seen():
    network = binary(U=0.4, X=("U", [0.2, 0.8]), M=("X", [0.1, 0.7]), Y=("U M", [0.1, 0.5, 0.3, 0.9]))
    effect = bn.causal_effect(hidden(network, "U"), "X", "Y")
    assert (effect.front_door, effect.back_doors) == (["M"], [])
    assert effect.formula == "Σ[M] P(M | X) (Σ[X′] P(Y | X′, M) P(X′))" and effect.values == approx(
        by_cutting(network, "X", "Y")
    )
    never = binary(Z=0.5, X=("Z", [0.0, 0.6]), Y=("Z X", [0.1, 0.5, 0.3, 0.9]))
    assert np.isnan(bn.causal_effect(never, "X", "Y").values).all(axis=1).tolist() == [False, True]


def confounded(random, observed=5):
    """Observed nodes v0… in order, and hidden causes of random pairs."""
    parents = {
        f"v{k}": [f"v{j}" for j in range(k) if random.random() < (0.8 if j == k - 1 else 0.2)]
        for k in range(observed)
    }
    pairs = [pair for pair in itertools.combinations(list(parents), 2) if random.random() < 0.27]
    for number, pair in enumerate(pairs):
        parents[f"u{number}"] = []
        for name in pair:
            parents[name].append(f"u{number}")
    network = binary(
        **{name: (" ".join(own), random.uniform(0.1, 0.9, 2 ** len(own))) for name, own in parents.items()}
    )
    return hidden(network, *(f"u{number}" for number in range(len(pairs))))


def test_every_formula_gives_the_value_of_the_cut_network(monkeypatch):
    ways = {"back": 0, "front": 0, "id": 0, "none": 0}
    for seed in range(60):
        network = confounded(np.random.default_rng(seed))
        for x, y in itertools.combinations([f"v{k}" for k in range(5)], 2):
            effect = bn.causal_effect(network, x, y)
            way = (
                "back"
                if effect.back_doors
                else "front"
                if effect.front_door
                else "id"
                if effect.formula
                else "none"
            )
            ways[way] += 1
            assert "u" not in effect.formula
            if effect.formula:
                assert effect.values == approx(by_cutting(network, x, y), abs=1e-12)
            if way in ("back", "front"):  # the ID algorithm alone must find these too
                with monkeypatch.context() as patch:
                    patch.setattr(identification, "_back_doors", lambda *_: [])
                    patch.setattr(identification, "_front_doors", lambda *_: iter(()))
                    assert bn.causal_effect(network, x, y).values == approx(effect.values, abs=1e-12)
    assert min(ways.values()) >= 10


@pytest.mark.parametrize(
    ("arcs", "links", "identifiable"),
    [
        ("XY", "XY", False),  # the bow
        ("XZ ZY", "XZ", False),
        ("ZX XY", "XY", False),  # an instrument
        ("XZ ZY XY", "ZY", True),
        ("WZ ZX XY", "WX WY", True),  # the napkin
        ("XZ ZY WY", "XW WZ", False),
    ],
)
def test_graphs_whose_answers_are_known(arcs, links, identifiable):
    random = np.random.default_rng(0)
    parents = {
        name: [arc[0] for arc in arcs.split() if arc[1] == name]
        + [link for link in links.split() if name in link]
        for name in "WXYZ"
    }
    parents |= {link: [] for link in links.split()}
    network = binary(
        **{name: (" ".join(own), random.uniform(0.1, 0.9, 2 ** len(own))) for name, own in parents.items()}
    )
    effect = bn.causal_effect(hidden(network, *links.split()), "X", "Y")
    assert bool(effect.formula) == identifiable
    if identifiable:
        assert effect.values == approx(by_cutting(network, "X", "Y"))


@pytest.mark.parametrize("name", ["out.xdsl", "out.dne"])
def test_no_export_turns_an_intervention_into_an_observation(tmp_path, name):
    network = binary(A=0.3, B=("A", [0.2, 0.9]))
    findings = {0: Finding.observed(network["A"], 0), 1: Finding.intervened(network["B"], 1)}
    notes = write_file(NetworkFile(network, Diagram(), findings, (Case("both", findings),)), tmp_path / name)
    content = read_file(tmp_path / name)
    assert {
        node for each in (content.findings, *(case.findings for case in content.cases)) for node in each
    } == {0}
    assert any("interventions" in note for note in notes)
