"""Values and ranges as people type them."""

import math

import pytest

import bnengine as bn
from bnstudio.project.continuous import parse_measurement

NODE = bn.build_continuous({"x": (bn.Marginal(), [], None)})["x"]
SPELLINGS = {
    (1.5, 1.5): ["1.5", "1,5", " = 1.5 ", "15e-1", "+1.5", "do(1.5)", "Do: 1,5"],
    (-2, -1): [
        "-2 to -1",
        "−2..−1",
        "-2--1",
        "-1 to -2",
        "[-2, -1]",
        "(-2; -1)",
        "between -2 and -1",
        "-2:-1",
    ],
    (1, 5): ["1-5", "1 – 5", "1..5", "1, 5", "From 1 To 5"],
    (1200, math.inf): [">1200", "≥ 1,200", "above 1.2e3", "1200..", "1200+"],
    (-math.inf, 0.5): ["<.5", "<= 0,5", "below 0.5", "..0.5"],
}


@pytest.mark.parametrize(
    ("bounds", "text"), [(bounds, text) for bounds, texts in SPELLINGS.items() for text in texts]
)
def test_each_spelling_and_the_way_it_is_shown(bounds, text):
    finding = parse_measurement(NODE, text)
    assert finding.bounds == bounds and parse_measurement(NODE, finding.text(NODE)) == finding


@pytest.mark.parametrize("text", ["high", "nan", "inf", "1e999", "1 to", "1.2.3", "do(1 to 2)", "1 2"])
def test_anything_else_is_refused(text):
    with pytest.raises(bn.BNError):
        parse_measurement(NODE, text)
