"""Edits keep each kind of definition meaning what it did."""

import itertools

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.edits import cells, states, structure
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax
from bnengine.model.table import Deterministic
from support.documents import every_kind

KINDS = every_kind().network


@pytest.mark.parametrize(("kind", "winner"), [(NoisyMax, min), (RisingNoisyMax, max)])
def test_noisy_max_equals_enumerating_its_effects(kind, winner):
    random = np.random.default_rng(0)
    *effects, (leak,) = (random.dirichlet(np.ones(4), size) for size in (2, 3, 1))
    expected = np.zeros((2, 3, 4))
    for a, b, x, y, z in itertools.product(range(2), range(3), *[range(4)] * 3):
        expected[a, b, winner(x, y, z)] += effects[0][a, x] * effects[1][b, y] * leak[z]
    assert kind.of(effects, leak).table.values == approx(expected, abs=1e-15)


def test_a_rare_noisy_cause_keeps_its_digits():
    table = NoisyMax.of([np.array([[1e-18, 1], [0, 1]])], np.array([2e-18, 1])).table
    assert table.values[:, 0] / 1e-18 == approx([3, 2])


@pytest.mark.parametrize("name", ["B", "Noisy", "Rising", "Gate", "Act", "Gain"])
def test_an_arc_added_moved_and_removed_changes_nothing(name):
    child, extra = KINDS[name], KINDS["Before"]
    wider = structure.add_arc(KINDS, extra.id, child.id)
    turned = structure.reorder_parents(wider, child.id, [extra.id, *child.parents])
    assert type(turned[name].definition) is type(child.definition)
    assert structure.remove(turned, arcs=[(extra.id, child.id)]) == KINDS


def test_a_removed_parent_is_averaged_into_each_kind():
    fewer = structure.remove(KINDS, [KINDS["B"].id])
    assert isinstance(fewer["Noisy"].definition, NoisyMax)
    assert fewer["Noisy"].table.values == approx(
        np.einsum("abc,b->ac", KINDS["Noisy"].table.values, [0.2, 0.3, 0.5])
    )
    assert fewer["Gain"].definition.values.ravel() == approx([-0.7, 2.3])
    assert not isinstance(structure.remove(KINDS, [KINDS["A"].id])["Gate"].definition, Deterministic)


def test_reordering_states_reaches_every_definition():
    b = KINDS["B"]
    turned = states.set_states(KINDS, b.id, b.states[::-1], [2, 1, 0])
    assert (
        turned["B"].transition.definition.values.tolist()
        == b.transition.definition.values[::-1, ::-1].tolist()
    )
    assert turned["B"].state_labels == b.state_labels[::-1]
    assert turned["Noisy"].table.values == approx(KINDS["Noisy"].table.values[:, ::-1])
    assert turned["Gain"].definition.values.tolist() == KINDS["Gain"].definition.values[:, ::-1].tolist()


def test_an_edited_row_forgets_its_cases():
    assert cells.uniform(KINDS["A"].table, np.ones((1, 2), bool)).experience is None


def test_a_utility_feeds_only_sums():
    with pytest.raises(bn.BNError, match="only they"):
        structure.add_arc(KINDS, KINDS["Gain"].id, KINDS["Before"].id)
