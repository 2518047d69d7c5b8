"""Values and ranges as people type them, and awkward data from learning to the report."""

import math
import os

import numpy as np
import pytest
import scipy.stats

import bnengine as bn
from bnengine.data.discretisation import binned
from bnengine.data.table import Column, DataTable, is_measured
from bnstudio.project.continuous import discretised, parse_measurement, type_finding
from bnstudio.project.learning import learned_document
from support.reports import html_of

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


def awkward_column(random, parent, rows):
    values = parent * random.choice([0, 1, -3, 40]) + random.normal(size=rows) * (
        1 + random.integers(2) * parent**2
    )
    values = random.choice([np.array, np.abs, np.negative, lambda x: np.exp(x / x.std()), lambda x: x**3])(
        values
    )
    low, high = np.quantile(values, [0.4, 0.85])
    kinds = [
        np.array,
        lambda x: np.maximum(x - low, 0),
        lambda x: np.minimum(x, high),
        lambda x: np.where(parent > 1, low, x),
    ]
    values = (
        random.choice(kinds)(values) * 10.0 ** random.choice([0, 0, -9, 11])
        + random.choice([0, 0, 1e3]) * values.std()
    )
    values[random.random(rows) < random.choice([0, 0.1])] = np.nan
    return values


@pytest.mark.parametrize("seed", range(int(os.environ.get("BNSTUDIO_RANDOM_SEEDS", "8"))))
def test_awkward_data_gives_a_network_that_does_everything(seed):
    """With skew, heaps at the ends and in the middle, extreme units and gaps."""
    random = np.random.default_rng(seed)
    parent = random.normal(size=(rows := random.choice([80, 700])))
    columns = {name: awkward_column(random, parent, rows) for name in "abc"}
    table = DataTable(
        tuple(
            binned(Column(k, (), np.zeros(rows, np.int16), numbers=x), bn.Binning())
            for k, x in columns.items()
        )
    )
    if not all(map(is_measured, columns.values())):
        pytest.skip("too few different values")
    learned = bn.learn_structure(table, score="copula", marginal=random.choice(["kernel", "empirical"]))
    document, drawn = learned_document(learned, table, bn.Progress()), bn.sample(learned.network, 3000)
    for name, values in columns.items():
        seen = values[~np.isnan(values)]
        for cut in np.quantile(seen, [0.3, 0.7]) + 0.2 * scipy.stats.iqr(seen):
            assert (drawn[name].numbers <= cut).mean() == pytest.approx((seen <= cut).mean(), abs=0.15)
    whole = ~np.isnan(sum(columns.values()))
    assert np.isfinite(bn.log_density(learned.network, table)[whole]).all()
    a, b = (float(random.choice(columns[name][whole])) for name in "ab")
    document = type_finding(type_finding(document, 0, repr(a)), 1, f"<={b!r}")
    assert "nan" not in html_of(document).replace("dominant", "")
    assert not bn.Inference(discretised(document, None, bn.Progress()).network).query().impossible
