"""Dynamic networks against their unrolled selves, and learning from sequences."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.edits import timing
from bnengine.model.node import Transition
from bnengine.model.table import ProbabilityTable
from bnengine.model.unrolling import slice_name
from support.networks import binary, full_joint, marginal, random_network
from support.rules import random_rule
from support.shared import shared


def with_transition(network, name, parents, values, slices=5):
    transition = Transition(tuple(network[parent].id for parent in parents), ProbabilityTable.of(values))
    return replace(network, slices=slices).with_nodes([replace(network[name], transition=transition)])


def hmm(stay=0.7, slices=5):
    return with_transition(
        binary(Rain=0.5, Umbrella=("Rain", [0.2, 0.9])),
        "Rain",
        ["Rain"],
        [[stay, 1 - stay], [1 - stay, stay]],
        slices,
    )


def random_dynamic(random):
    network = replace(
        random_network(random, 4, most_states=2, fewest_states=2, most_parents=2, zeros=0.15), slices=3
    )
    if random.random() < 0.5:
        network = timing.set_static(network, [network.order[0]], True)
    moving = [node.id for node in network if not node.static]
    for node in map(network.by_id.__getitem__, moving):
        if parents := tuple(k for k in moving if random.random() < 0.4):
            shape = (2,) * (len(node.parents) + len(parents) + 1)
            table = ProbabilityTable.of(random.dirichlet([1, 1], shape[:-1]))
            transition = Transition(parents, random_rule(random, shape) if random.random() < 0.3 else table)
            network = network.with_nodes([replace(node, transition=transition)])
    return network


@pytest.mark.parametrize("seed", range(40))
def test_filtering_smoothing_and_the_likeliest_sequence_equal_enumeration(seed):
    random = np.random.default_rng(seed)
    network = random_dynamic(random)
    whole = bn.unroll(network)
    evidence = {
        node.name: ["s0", "s1", [0.5, 2.0]][random.integers(3)] for node in whole if random.random() < 0.3
    }
    joint = full_joint(whole, evidence)
    if not joint.any():
        with pytest.raises(bn.ImpossibleEvidenceError):
            bn.track(network, evidence)
        return
    course = bn.track(network, evidence)
    assert course.log_evidence == approx(math.log(joint.sum()), abs=1e-12)
    for t in range(3):
        so_far = full_joint(
            whole, {name: v for name, v in evidence.items() if not name.endswith("]") or int(name[-2]) <= t}
        )
        for node in network:
            assert course.smoothed[node.name][t] == approx(
                marginal(whole, joint, [slice_name(node, t)]), abs=1e-12
            )
            assert course.filtered[node.name][t] == approx(
                marginal(whole, so_far, [slice_name(node, t)]), abs=1e-12
            )
    best = bn.likeliest_sequence(network, evidence)
    states = {slice_name(node, t): best.states[node.name][t] for node in network for t in range(3)}
    assert (
        joint[tuple(states[node.name] for node in whole)]
        == approx(joint.max())
        == math.exp(best.log_probability) * joint.sum()
    )


def test_s3_the_markov_chain():
    rows = [[0.25, 0, 0.75], [0.25, 0.25, 0.5], [0.25, 0.5, 0.25]]
    chain = with_transition(bn.build_network({"X": (list("abc"), [], [1, 0, 0])}), "X", ["X"], rows)
    beliefs = bn.track(chain, slices=60).smoothed["X"]
    assert beliefs[2] == approx([0.25, 0.375, 0.375]) and beliefs[-1] == approx([0.25, 0.3, 0.45])


def test_ties_give_a_sequence_that_is_possible():
    flipping = with_transition(binary(X=0.5), "X", ["X"], [[0, 1], [1, 0]], 6)
    assert np.abs(np.diff(bn.likeliest_sequence(flipping).states["X"])).all()


def test_a_hundred_thousand_slices_do_not_underflow():
    course = bn.track(hmm(), {"Umbrella": ["1"] * 100_000}, 100_000)
    step = np.array([[0.7, 0.3], [0.3, 0.7]]) * [0.2, 0.9]
    assert course.log_evidence / 100_000 == approx(math.log(np.linalg.eigvals(step).max()), rel=1e-4)
    # A state that never changes is driven far below the smallest float, and then brought back.
    stuck = with_transition(binary(Rain=0.3, Umbrella=("Rain", [0.1, 0.9])), "Rain", ["Rain"], np.eye(2))
    course = bn.track(stuck, {"Umbrella": ["0"] * 50_000 + ["1"] * 50_000}, 100_000)
    assert course.smoothed["Rain"][[0, 50_000, -1], 1] == approx([0.3] * 3, abs=1e-5)


def test_do_in_a_slice_and_many_linked_nodes_go_through_the_unrolled_network():
    course = bn.track(hmm(), {"Rain[2]": bn.Do("1")})
    assert course.smoothed["Rain"][:, 1] == approx([0.5, 0.5, 1, 0.7, 0.58]) and course.filtered is None
    parts = binary(**{f"P{k}": 0.0 for k in range(30)})
    for name in parts.by_name:
        parts = with_transition(parts, name, [name], [[0.99, 0.01], [0, 1]], 24)
    assert bn.track(parts).smoothed["P7"][:, 0] == approx(0.99 ** np.arange(24))


def long_form(network, subjects, seed, columns):
    """Lines of `id,time,…`, shuffled."""
    cases = bn.sample(bn.unroll(network), subjects, seed=seed)
    lines = [
        ",".join(
            [
                f"p{row}",
                str(2000 + 5 * t),
                *(str(cases[slice_name(network[name], t)].codes[row]) for name in columns),
            ]
        )
        for row in range(subjects)
        for t in range(network.slices)
    ]
    return "\n".join([",".join(["id", "year", *columns]), *np.random.default_rng(seed).permutation(lines)])


def table_of(tmp_path, text):
    (tmp_path / "long.csv").write_text(text)
    return bn.read_table(tmp_path / "long.csv")


def test_whole_sequences_are_counted_and_a_skipped_time_is_a_gap(tmp_path):
    text = "id,t,Rain,Umbrella\nb,8,1,1\na,1,0,0\na,2,1,1\na,3,1,0\nb,7,1,1\n"
    mle = bn.Estimator("mle")
    fitted = bn.fit_sequences(hmm(), table_of(tmp_path, text), "id", "t", estimator=mle)
    assert fitted["Rain"].definition.values.tolist() == [0.5, 0.5]
    assert fitted["Rain"].transition.definition.experience.tolist() == [1, 2]
    assert fitted["Umbrella"].table.values.tolist() == [[1, 0], [0.25, 0.75]]
    skipping = bn.fit_sequences(hmm(), table_of(tmp_path, text + "b,10,0,0\n"), "id", "t", estimator=mle)
    assert skipping["Rain"].transition.definition.experience.sum() == approx(5)
    with pytest.raises(bn.BNError, match="same id and time"):
        bn.fit_sequences(hmm(), table_of(tmp_path, text + "b,8,0,0\n"), "id", "t")


def test_em_finds_a_hidden_chain(tmp_path):
    table = table_of(tmp_path, long_form(hmm(0.9, 30), 400, 1, ["Umbrella"]))
    fitted = bn.fit_sequences(hmm(0.7), table, "id", "year", max_iterations=300, tolerance=1e-9)
    assert fitted["Rain"].transition.definition.values.diagonal() == approx([0.9, 0.9], abs=0.03)
    assert fitted["Umbrella"].table.values[:, 1] == approx([0.2, 0.9], abs=0.04)


def test_the_structure_is_learned_with_its_static_node(tmp_path):
    network = timing.set_static(binary(Sex=0.5, A=0.5, B=("Sex A", [0.1, 0.6, 0.4, 0.9]), C=0.5), [0], True)
    network = with_transition(
        with_transition(network, "A", ["A"], [[0.8, 0.2], [0.3, 0.7]]),
        "C",
        ["B"],
        [[0.9, 0.1], [0.2, 0.8]],
        12,
    )
    learned = bn.learn_dynamic(
        table_of(tmp_path, long_form(network, 500, 2, ["Sex", "A", "B", "C"])), "id", "year"
    )
    names = {node.id: node.name for node in learned}
    assert set(learned.arcs) == set(network.arcs) and learned["Sex"].static and learned.slices == 12
    assert {(names[a], names[b]) for a, b in learned.temporal_arc_ids} == {("A", "A"), ("B", "C")}
    assert learned["C"].transition.definition.values[:, 1] == approx([0.1, 0.8], abs=0.03)


def test_genies_dynamic_file_runs_and_comes_back(tmp_path):
    network = bn.read_network(shared("real-files/networks/xdsl/rs_latch_dynamic.xdsl"))
    bn.write_network(network, tmp_path / "again.xdsl")
    course, unrolled = (
        bn.track(bn.read_network(tmp_path / "again.xdsl")),
        bn.Inference(bn.unroll(network)).query(),
    )
    for node in network:
        assert course.smoothed[node.name][-1] == approx(unrolled[slice_name(node, network.slices - 1)])
