import gzip

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.formats import bif
from bnengine.formats.registry import read_file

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
        ((TWO_NODES % "1 0 0").replace("(b)", "(a)"), "line 7: this row of “B” was already given"),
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
