"""Gaps, states, weights, cut points and matching to a network."""

import itertools

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.data.matching import coded_cases
from support.networks import n0

F22 = [0, 0, 0, 0, 0, 0, 1, 2, 3, 100]


@pytest.fixture
def read(tmp_path):
    def read(columns, binning=None, **choices):
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "cases.csv").write_text("\n".join(";".join(map(str, row)) for row in rows))
        return bn.read_table(
            tmp_path / "cases.csv", bn.Dialect(";", has_header=True), choices, binning=binning
        )

    return read


def test_a_marker_can_be_a_state_and_a_state_a_gap(read):
    pain = {"id": range(5), "pain": ["None", "None", "Mild", "NA", ""]}
    kept = read(pain, pain=bn.ColumnChoice(kept=["NA"]))["pain"]
    assert (
        dict(zip(kept.states, kept.counts, strict=True)) == {"None": 2, "Mild": 1, "NA": 1} and kept.gaps == 1
    )
    assert read(pain, pain=bn.ColumnChoice(missing=["None"]))["pain"].gaps == 4
    declared = bn.build_network({"pain": (["NA", "None", "Mild"], [], None)})
    assert bn.fit(declared, read(pain), estimate="mle")["pain"].table.values == approx(
        [0.25, 0.5, 0.25], abs=1e-4
    )


def test_states_are_merged_renamed_and_ordered(read):
    sizes = {"size": ["L", "small", "S", "l", "huge"]}
    column = read(sizes, size=bn.ColumnChoice(name="Size", states={"small": ["S"], "large": ["L"]}))["Size"]
    assert column.states == ("small", "large", "huge") and column.codes.tolist() == [1, 0, 0, 1, 2]
    assert read({"risk": ["high", "low", "Medium"]})["risk"].states == ("low", "Medium", "high")


def test_unsuitable_columns_are_left_out_with_a_reason(read):
    random, rows = np.random.default_rng(0), range(300)
    table = read({
        "number": [1000 + k for k in rows], "key": [f"k{k}" for k in rows],
        "day": [f"{k % 28 + 1} Mar 2024" for k in rows],
        "remark": [f"said {k % 200}" for k in rows], "site": ["A"] * 300,
        "level": ["<5", *random.normal(size=299)],
        "income": random.permutation(90_000)[:300], "height": ["unknown", *random.normal(size=299)],
        "grade": [k % 12 for k in rows],
    })  # fmt: skip
    learned = bn.learn_structure(table)
    assert list(learned.network.by_name) == ["income", "height", "grade"] and len(table["grade"].states) == 12
    for reason in ("like an id", "dates", "free text", "one value only", "mixes numbers with “<5”"):
        assert reason in " ".join(learned.notes)
    assert table["height"].gaps == 1 and "“unknown” in 1 row as missing" in table.notes[0]


@pytest.mark.parametrize(
    ("binning", "cuts", "counts"),
    [
        (bn.Binning("width", 2), (50,), [9, 1]),
        (bn.Binning("frequency", 4), (0, 1.75), [6, 1, 3]),
        (bn.Binning("k-means", 3), (1.5, 51.5), [7, 2, 1]),
        (bn.Binning("cuts", cuts=(2, 0.5)), (0.5, 2), [6, 2, 2]),
    ],
)
def test_cut_points_and_later_values(read, binning, cuts, counts):
    table = read({"x": F22}, x=bn.ColumnChoice(binning=binning))
    assert table["x"].intervals.edges[1:-1] == cuts and table["x"].counts.tolist() == counts
    network = bn.learn_structure(table, estimate="mle").network
    assert coded_cases(network, read({"x": [-5, 500, cuts[-1], "NA"]})).tolist() == [
        [0, len(cuts), len(cuts) - 1, -1]
    ]
    assert network["x"].table.values @ network["x"].levels == approx(np.mean(F22))


def test_k_means_is_the_best_of_all_cuts(read):
    values = np.sort(np.random.default_rng(1).gamma(1, size=25))

    def error(parts):
        return sum(((part - part.mean()) ** 2).sum() for part in parts)

    codes = read({"x": values}, bn.Binning("k-means", 4))["x"].codes
    least = min(error(np.split(values, places)) for places in itertools.combinations(range(1, 25), 3))
    assert error(values[codes == state] for state in range(4)) == approx(least)


def test_mdl_finds_real_thresholds_and_none_in_noise(read):
    random = np.random.default_rng(2)
    x, noise = random.random((2, 3000)) * 10
    ill = random.random(3000) < np.where((x > 3) & (x < 8), 0.9, 0.1)
    table = read({"x": x, "noise": noise, "ill": ill}, bn.Binning("mdl", target="ill"))
    assert table["x"].intervals.edges[1:-1] == approx((3, 8), abs=0.05) and len(table["noise"].states) == 1


def test_weights_count_like_repeated_rows(read):
    a, b, counts = ["0", "0", "1", "1", "1"], ["0", "1", "0", "1", "?"], [30, 10, 5, 35, 4]
    weighted = read({"A": a, "B": b, "NumCases": counts})
    repeated = read({"A": np.repeat(a, counts), "B": np.repeat(b, counts)})
    assert bn.fit(n0(), weighted)["B"].table.values == approx(bn.fit(n0(), repeated)["B"].table.values)
    assert bn.learn_structure(weighted).arcs == bn.learn_structure(repeated).arcs != []
    with pytest.raises(bn.BNError, match="case 2 has “-1”"):
        read({"A": a, "w": [1, -1, 1, 1, 1]}, w=bn.ColumnChoice("weight"))


def test_columns_and_states_match_by_title_spelling_and_number(read):
    network = bn.build_network({"Has_cough": (["True", "False"], [], None), "N": (["2", "1", "0"], [], None)})
    table = read({"has cough?": ["yes", "NO", "no", "Yes"], "n": ["0", "0.0", "1", "2"]})
    assert coded_cases(network, table).tolist() == [[0, 1, 1, 0], [2, 2, 1, 0]]
    assert bn.fit(network, table, estimate="mle")["N"].table.values == approx([0.25, 0.25, 0.5])
    with pytest.raises(bn.BNError, match="holds “3”, but the states"):
        coded_cases(network, read({"N": [0, 3]}))
