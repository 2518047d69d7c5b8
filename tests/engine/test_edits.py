import math
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.edits import cells, states, structure
from bnengine.errors import CycleError
from bnengine.model.table import ProbabilityTable
from support.networks import binary, full_joint, marginal, n0, random_network

NAN = math.nan


@pytest.mark.parametrize("removal", [{"nodes": [0]}, {"arcs": [(0, 1)]}])
def test_f14_a_removed_parent_is_averaged_by_its_own_distribution(removal):
    assert structure.remove(n0(), **removal)["B"].table.values == approx([0.59, 0.41])


@pytest.mark.parametrize("seed", range(25))
def test_removing_an_arc_keeps_the_joint_of_the_remaining_family(seed):
    network = random_network(np.random.default_rng(seed), zeros=0.3 * (seed % 2))
    for parent, child in network.arc_ids:
        after = structure.remove(network, arcs=[(parent, child)])
        family = [after.by_id[member].name for member in (*after.by_id[child].parents, child)]
        assert marginal(after, full_joint(after), family) == approx(
            marginal(network, full_joint(network), family)
        )


def test_a_new_parent_repeats_rows_and_leaves_again_without_trace():
    before = structure.add_node(n0(), "C", ["x", "y", "z"])
    after = structure.add_arc(before, 2, 1)
    assert after["B"].table.values[:, :, 1].tolist() == [[0.2] * 3, [0.9] * 3]
    assert structure.remove(after, arcs=[(2, 1)]) == before
    assert structure.remove(structure.add_arc(before, 0, 2), arcs=[(0, 2)]) == before  # blank stays blank


def test_a_cycle_is_refused_with_its_path():
    with pytest.raises(CycleError, match="A → B → C") as refusal:
        structure.add_arc(n0(C=("B", [0.1, 0.2])), 2, 0)
    assert refusal.value.path == (0, 1, 2)


def test_f20_a_huge_table_is_refused_before_allocation():
    ids = [str(k) for k in range(10_000)]
    network = bn.build_network({"a": (ids, [], None), "b": (ids, [], None), "c": (["0", "1"], ["a"], None)})
    tracemalloc.start()
    with pytest.raises(bn.TooLargeError, match=r"200,000,000 cells \(1.6 GB\)"):
        structure.add_arc(network, 1, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_reordering_parents_and_states_changes_no_labelled_answer():
    network = binary(A=0.3, B=0.6, C=("A B", [0.1, 0.2, 0.7, 0.9]))
    changed = states.set_states(structure.reorder_parents(network, 2, [1, 0]), 0, ["1", "0"], [1, 0])
    assert bn.Inference(changed).query({"A": "1", "B": "0"})["C"] == approx([0.3, 0.7])
    assert bn.Inference(changed).query()["A"] == approx([0.3, 0.7])


def test_a_new_state_starts_blank_and_a_removed_one_is_not_shared_out():
    grown = states.set_states(n0(), 0, ["0", "1", "2"], [0, 1, None])
    assert grown["A"].table.probabilities == approx([0.7, 0.3, 0]) and grown["A"].table.unfinished_count == 1
    assert grown["B"].table.unfinished_rows.tolist() == [False, False, True]
    shrunk = states.set_states(grown, 0, ["0", "2"], [0, 2])
    assert shrunk["A"].table.values == approx([0.7, NAN], nan_ok=True)
    assert shrunk["A"].table.unfinished_count == 1


@pytest.mark.parametrize("text", ["0.3", "0,3", "30%", " 30 % ", "3/10", "3e-1", ".3"])
def test_spellings_of_a_probability(text):
    assert cells.parse_probability(text) == 0.3


@pytest.mark.parametrize("text", ["1.2", "-0.1", "abc", "1/0", "nan", "inf", "0.1 2", "101%"])
def test_text_that_is_no_probability(text):
    with pytest.raises(bn.BNError):
        cells.parse_probability(text)


def test_unfinished_rows_are_kept_as_typed_and_completed_only_for_inference():
    table = ProbabilityTable.of([[0.4, NAN, NAN], [0.2, 0.2, 0.1], [NAN] * 3, [0, 0, 0], [0.5, 0.5, 0]])
    assert table.unfinished_rows.tolist() == [True, True, True, True, False]
    assert table.probabilities == approx(
        np.array([[0.4, 0.3, 0.3], [0.4, 0.4, 0.2], [1 / 3] * 3, [1 / 3] * 3, [0.5, 0.5, 0]])
    )
    assert table.values[1].tolist() == [0.2, 0.2, 0.1]


def test_cell_tools():
    table = ProbabilityTable.of([[0.7, 0.1, NAN], [0.1, 0.1, 0.3]])
    last, everything = np.array([[0, 0, 1], [0, 0, 0]], bool), np.ones((2, 3), bool)
    assert cells.complement(table, last).values[0].tolist() == [0.7, 0.1, 0.2]
    assert cells.normalise(table, everything).values[1] == approx([0.2, 0.2, 0.6])
    assert cells.uniform(table, last).values == approx(np.array([[1 / 3] * 3, [0.1, 0.1, 0.3]]))
    assert cells.randomise(table, everything, seed=1).unfinished_count == 0
    assert cells.fill(table, everything).values[1, :2].tolist() == [0.7, 0.1]
    assert cells.set_cells(ProbabilityTable.blank((2,)), np.array([[True, False]]), 0.7).values.tolist() == [
        0.7,
        0.3,
    ]
