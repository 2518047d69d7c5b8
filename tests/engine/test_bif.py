import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import bnengine as bn
from bnengine.formats import bif
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import read_file
from support.networks import ASIA, binary, random_network
from support.shared import shared

TWO_NODES = """network n {}
variable A { type discrete [2] { a, b }; }
variable B { type discrete [3] { x, y, z }; }
probability (A) { table 0.5, 0.5; }
probability (B | A) {
  (a) %s;
  (b) 0.2, 0.3, 0.5;
}
"""


@pytest.mark.parametrize(
    "name", ["javabayes_dog", "javabayes_asia", "agrum_sprinkler_default", "agrum_asia_table"]
)
def test_dialects(name):
    key = f"networks/bif/{name}.bif"
    expected = json.loads(shared("real-files/expected.json").read_text("utf-8"))[key]
    result = bn.Inference(bn.read_network(shared(f"real-files/{key}"))).query()
    for node, beliefs in expected["marginals"].items():
        assert result[node] == approx(beliefs, abs=expected["tolerance"])


def test_a_partly_listed_noisy_max_is_refused_by_name():
    with pytest.raises(bn.BNError, match="property function max"):
        bn.read_network(shared("real-files/networks/bif/carpo_properties.bif"))


def test_another_program_reads_our_axes(tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    network = random_network(np.random.default_rng(3), nodes=8, fewest_states=2)
    bn.write_network(network, tmp_path / "out.bif")
    theirs = pyagrum.loadBN(str(tmp_path / "out.bif"))
    for node in network:
        for row, values in enumerate(node.table.rows):
            condition = {parent.name: state for parent, state in network.row_states(node, row)}
            assert theirs.cpt(node.name).extract(condition).tolist() == approx(values, abs=1e-6)
    assert pyagrum.loadBN(str(ASIA)).size() == 8  # with titles, sources and positions


def test_floats_return_bit_for_bit(tmp_path):
    network = binary(A=1e-7, B=("A", [1e-9, 1]), C=0.123456789012345)
    network = network.with_nodes([replace(network["C"], states=("été", "高"))])
    bn.write_network(network, tmp_path / "out.bif.gz")
    assert bn.read_network(tmp_path / "out.bif.gz") == network


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text(min_size=1, max_size=8).filter(str.strip), min_size=2, max_size=6, unique=True),
    st.text(),
)
def test_any_names_and_texts_survive_up_to_the_reported_renaming(names, description):
    network = bn.build_network({name: (names, [], np.eye(len(names))[k]) for k, name in enumerate(names)})
    text, notes = bif.write(NetworkFile(replace(network, description=description)))
    again = bif.read(text).network
    assert again.description == description
    assert [(node.label, node.table) for node in again] == [(node.name, node.table) for node in network]
    assert bool(notes) == (list(again.by_name) != names or list(again.nodes[0].states) != names)


@pytest.mark.parametrize(
    ("row", "loaded", "note"),
    [
        (".3333 .3333 .3333", [1 / 3] * 3, "rounding"),
        (".5, .4, .1e1", [5 / 19, 4 / 19, 10 / 19], "row (a) did not sum to one"),
        ("0, 0, 0", [np.nan] * 3, "not yet entered"),
    ],
)
def test_rows_that_miss_one_are_noted(row, loaded, note):
    content = bif.read(TWO_NODES % row)
    assert content.network["B"].table.values[0] == approx(loaded, nan_ok=True)
    assert note in content.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO_NODES % "-.1, .6, .5", r"“B” has a negative or undefined probability in row \(a\)"),
        (TWO_NODES % "NaN, .5, .5", "undefined"),
        (TWO_NODES % ".5, .5", "line 6: “B” needs 3 numbers"),
        (TWO_NODES % ".5, half, 0", "line 6: expected a number"),
        ((TWO_NODES % "1 0 0").replace("(b)", "(c)"), "line 7: “A” has no state “c”"),
        ((TWO_NODES % "1 0 0").replace("(A) { table", "(A | B) { default"), "cycle"),
        ("<html></html>", "line 1"),
        ("", "empty"),
    ],
)
def test_errors_name_their_place(tmp_path, text, message):
    (tmp_path / "bad.bif").write_text(text)
    with pytest.raises(bn.BNError, match=message):
        bn.read_network(tmp_path / "bad.bif")


def test_a_truncated_file_never_loads_quietly(tmp_path):
    text = TWO_NODES % "1 0 0"
    for length in range(text.index("variable B") + 1, len(text) - 1):
        (tmp_path / "cut.bif").write_text(text[:length])
        try:
            assert read_file(tmp_path / "cut.bif").notes
        except bn.BNError:
            continue


def test_declared_sizes_are_refused_before_allocation(tmp_path):
    parents = [f"p{k}" for k in range(38)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in [*parents, "c"])
    text += f"probability (c | {', '.join(parents)}) {{ default .5 .5; }}"
    (tmp_path / "wide.bif.gz").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(bn.TooLargeError, match=r"4\.4 TB"):
        bn.read_network(tmp_path / "wide.bif.gz")
