"""Graphs from numbers that are not cut into intervals."""

import itertools

import numpy as np
import pytest
import scipy.stats
from pytest import approx

import bnengine as bn
from bnengine.errors import CancelledError
from bnengine.learning.hellinger import Distance, bandwidth
from bnengine.learning.measurements import Measurements
from support.measurements import nonlinear_columns, rejection_rate, skeleton_errors, table_of


def test_the_distance_and_bandwidth_of_the_lecture():
    i = np.arange(20)
    assert Distance(7 * i % 20, []).of(i[None]) == approx([0.0021626084], rel=1e-5)
    assert Distance(7 * i % 20, [3 * i % 20]).of(i[None]) == approx([0.0018443340], rel=1e-5)
    assert [bandwidth(10_000, 2 + given) for given in range(4)] == [22, 14, 11, 8] and bandwidth(
        1000, 2
    ) == 11


@pytest.mark.parametrize("given", range(3))
def test_the_hellinger_test_has_its_size_and_power(given):
    assert 0.01 <= rejection_rate("strong common cause", 300, given, 150, seed=1) <= 0.11
    for kind in ("partial correlation 0.3", "U shape"):
        assert rejection_rate(kind, 500, given, 12, seed=1) >= 0.9


@pytest.fixture
def skewed(tmp_path):
    """A Gaussian copula on v0 → v2 ← v1, v2 → v3, under marginals that are far from normal."""
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 1500))
    c += 0.7 * a - 0.6 * b
    return table_of(tmp_path / "in.csv", [np.exp(a), b**3, np.exp(c), d + 0.8 * c])


def test_the_copula_score_and_the_rank_test_equal_regressions_on_normal_scores(skewed):
    measurements = Measurements(skewed.columns, None, 0)
    scores = scipy.stats.zscore(scipy.stats.norm.ppf((np.array(measurements.ranks) + 0.5) / 1500), axis=1)

    def residuals(child, parents):
        design = scores[list(parents)].T
        return scores[child] - design @ np.linalg.lstsq(design, scores[child])[0]

    def bic(child, parents):
        return -750 * np.log(residuals(child, parents).var()) - len(parents) * np.log(1500) / 2

    for parents in itertools.chain(*(itertools.combinations(range(3), size) for size in range(4))):
        family = measurements.score().family(3, parents)
        assert family.score == approx(bic(3, parents), abs=1e-5)
        assert family.gains[:3] == approx(
            [bic(3, {*parents} ^ {k}) - bic(3, parents) for k in range(3)], abs=1e-5
        )
    z = np.arctanh(np.corrcoef(residuals(0, [2]), residuals(3, [2]))[0, 1]) * np.sqrt(1500 - 4)
    assert measurements.p_values("rank", 0, [3], [2], bn.Progress()) == approx(
        [2 * scipy.stats.norm.sf(abs(z))]
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"algorithm": "continuous-pc"},
        {"algorithm": "continuous-pc", "test": "rank"},
        *({"algorithm": search, "score": "copula"} for search in ("best", "tabu", "annealing")),
    ],
)
def test_each_method_finds_the_collider(skewed, settings):
    assert set(bn.learn_structure(skewed, **settings).arcs) == {("v0", "v2"), ("v1", "v2"), ("v2", "v3")}


def test_only_the_hellinger_test_sees_curves(tmp_path):
    table = table_of(tmp_path / "in.csv", nonlinear_columns(np.random.default_rng(0), 1500))
    assert sum(skeleton_errors(bn.learn_structure(table, "continuous-pc"))) <= 1
    assert skeleton_errors(bn.learn_structure(table, "continuous-pc", test="rank"))[0] >= 3


def test_coarse_columns_are_named_and_gaps_are_counted(tmp_path):
    columns = np.random.default_rng(0).normal(size=(3, 200))
    with pytest.raises(bn.BNError, match="unlike “v2”"):
        bn.learn_structure(table_of(tmp_path / "in.csv", [*columns[:2], columns[2].round()]), "continuous-pc")
    columns[0, :7] = np.nan
    learned = bn.learn_structure(table_of(tmp_path / "in.csv", columns), score="copula")
    assert "The graph leaves out 7 rows with a gap." in learned.notes and not learned.arcs


@pytest.mark.parametrize("settings", [{"algorithm": "continuous-pc"}, {"score": "copula"}])
def test_they_ignore_the_columns_order_keep_to_what_is_known_and_can_be_cancelled(skewed, settings):
    known = {"required": [("v3", "v0")], "forbidden": [("v1", "v2"), ("v2", "v1")], **settings}
    arcs = set(bn.learn_structure(skewed, **known).arcs)
    assert arcs == set(bn.learn_structure(skewed.select(["v3", "v1", "v0", "v2"]), **known).arcs)
    assert ("v3", "v0") in arcs and arcs.isdisjoint(known["forbidden"])
    assert not bn.learn_structure(skewed.select(["v0"]), **settings).arcs
    progress = bn.Progress(lambda *_: progress.cancel())
    with pytest.raises(CancelledError):
        bn.learn_structure(skewed, progress=progress, **settings)


@pytest.mark.parametrize("test", ["rank", "hellinger"])
def test_a_copied_column_is_named_and_hides_no_dependence(tmp_path, test):
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    learned = bn.learn_structure(
        table_of(tmp_path / "in.csv", [x, 2 * x, x + noise]), "continuous-pc", test=test
    )
    assert (
        "“v0” and “v1”" in " ".join(learned.notes)
        and bn.densities(learned.network, {"v0": 1})["v2"].mean > 0.7
    )
