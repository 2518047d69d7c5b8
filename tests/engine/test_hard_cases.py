"""Inputs on which other programs have gone wrong. The expected numbers come from arithmetic."""

import math
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.table import Column, DataTable
from support.networks import binary, grid, n0

EXACT = ["junction-tree", "elimination", "cutset"]
every_exact_method = pytest.mark.parametrize("method", [*EXACT, "polytree"])


@pytest.mark.parametrize("method", EXACT)
def test_a_diamond_is_exact(method):
    diamond = binary(A=0.5, B=("A", [0.1, 0.9]), C=("A", [0.1, 0.9]), D=("B C", [0, 1, 1, 0]))
    result = bn.Inference(diamond, method).query()
    assert result["D"][1] == approx(0.18) and not result.approximate
    with pytest.raises(bn.BNError, match="no polytree"):
        bn.Inference(diamond, "polytree").query()


@pytest.mark.parametrize("method", [*EXACT, "polytree", "sampling"])
def test_impossible_evidence_is_found_in_any_component(method):
    engine = bn.Inference(binary(A=0.5, B=0.5, O=("A B", [0, 1, 1, 1])), method)
    result = engine.query({"A": "0", "B": "0", "O": "1"})
    assert result.impossible and result.conflict == ("A", "B", "O") and not dict(result)
    with pytest.raises(bn.ImpossibleEvidenceError):
        result["A"]
    assert engine.query({"A": "0", "O": "1"})["B"][1] == 1
    assert bn.Inference(n0(C=0.0), method).query({"B": "1", "C": "1"}).conflict == ("C",)


@every_exact_method
@pytest.mark.parametrize("order", ["as given", "reversed", "shuffled"])
@pytest.mark.parametrize(
    ("rates", "posterior", "log_evidence"),
    [([0.1, 0.9], 27 / 34, -964.257053), ([0.01, 0.02], 6 / 13, -3411.220082)],
)
def test_801_findings_do_not_underflow(method, order, rates, posterior, log_evidence):
    numbers = {"as given": range(801), "reversed": range(800, -1, -1)}.get(order)
    children = {
        f"c{k}": ("H", rates if k <= 400 else rates[::-1])
        for k in numbers or np.random.default_rng(0).permutation(801)
    }
    result = bn.Inference(binary(H=0.3, **children), method).query(dict.fromkeys(children, "1"))
    assert result["H"][1] == approx(posterior, abs=1e-9) and result.log_evidence == approx(
        log_evidence, abs=1e-6
    )


@every_exact_method
def test_zeros_in_separators_survive_retraction(method):
    engine = bn.Inference(binary(A=0.3, B=("A", [0, 1]), C=("B", [0.2, 0.9])), method)
    assert [engine.query(evidence)["C"][1] for evidence in ({"A": "1"}, {}, {"A": "0"})] == approx(
        [0.9, 0.41, 0.2]
    )


@every_exact_method
def test_disconnected_and_tiny_networks(method):
    result = bn.Inference(n0(C=0.6), method).query({"B": "1", "C": "1"})
    assert result["A"][1] == approx(27 / 41) and math.exp(result.log_evidence) == approx(0.246)
    assert bn.Inference(bn.Network(), method).query().log_evidence == 0
    assert bn.Inference(binary(A=0.3), method).query()["A"] == approx([0.7, 0.3])


def test_the_best_assignment_is_not_the_best_states():
    engine = bn.Inference(binary(A=0.6, B=("A", [0.125, 0.5])))
    (best,) = engine.most_probable()
    assert best.states == {"A": "0", "B": "0"} and best.probability == approx(0.35)
    assert engine.most_probable(nodes=["A"])[0].states == {"A": "1"}
    ties = bn.Inference(binary(A=0.5, B=("A", [1, 0]))).most_probable(count=4)
    assert sorted(tuple(tie.states.values()) for tie in ties) == [("0", "1"), ("1", "0")]


def test_a_likelihood_is_a_weight_and_leaves_nothing_behind():
    engine = bn.Inference(n0())
    asked = [{"A": [0.2, 0.8]}, {"A": [0.2, 0.8]}, {}, {"A": [1, 4]}]
    assert [engine.query(evidence)["A"][1] for evidence in asked] == approx([12 / 19, 12 / 19, 0.3, 12 / 19])
    for weights in ([0, 0], [-1, 2], [math.nan, 1]):
        with pytest.raises(bn.BNError, match="at least one above zero"):
            engine.query({"A": weights})


def test_gaps_are_summed_out():
    rows = {"A": [-1, 1, -1], "B": [1, -1, -1]}
    table = DataTable(
        tuple(Column(name, ("0", "1"), np.array(codes, np.int16)) for name, codes in rows.items())
    )
    assert np.exp(bn.Inference(n0()).log_likelihoods(table)) == approx([0.41, 0.3, 1])


def test_a_wide_grid_is_sampled_and_says_so():
    network = grid(np.random.default_rng(0), 30)
    tracemalloc.start()
    result = bn.Inference(network, samples=20_000).query({"n31": "s0"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.approximate and "Exact inference would need" in result.approximation.sentence and peak < 2e8
    exact = bn.Inference(network).joint(["n62"], {"n31": "s0"})
    assert exact.approximation is None
    assert abs(result["n62"][0] - exact.probabilities[0]) < 4 * result.standard_error("n62")[0] < 0.1


@pytest.mark.parametrize("method", ["junction-tree", "polytree"])
def test_a_chain_of_5000_nodes(method):
    chain = binary(X1=0.3, **{f"X{k}": (f"X{k - 1}", [0.2, 0.9]) for k in range(2, 5001)})
    engine = bn.Inference(chain, method)
    assert engine.query()["X5000"][1] == approx(2 / 3)
    assert engine.query({"X4999": "1"})["X5000"][1] == approx(0.9)
    assert set(engine.most_probable({"X1": "1"})[0].states.values()) == {"1"}
