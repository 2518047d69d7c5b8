"""Continuous networks against closed forms, integration and rejection sampling."""

import numpy as np
import pytest
import scipy.stats
from pytest import approx
from scipy.integrate import trapezoid

import bnengine as bn
from bnengine.copula.marginals import fit_marginal, scale_of
from bnengine.data.table import Column, DataTable
from bnengine.edits import structure
from bnengine.model.continuous import MARGINALS, Bernstein, Continuous
from bnengine.model.evidence import Finding
from support.measurements import table_of

NORMAL = bn.Marginal()


def rows_of(**columns):
    columns = dict(zip(columns, np.broadcast_arrays(*map(np.atleast_1d, columns.values())), strict=True))
    return DataTable(
        tuple(
            Column(k, ("any",), np.zeros(len(x), np.int16), numbers=x.astype(float))
            for k, x in columns.items()
        )
    )


def random_gaussian(seed, count=5):
    """A network with normal marginals, and the mean and covariance that it should have."""
    random = np.random.default_rng(seed)
    slopes = np.tril(random.normal(size=(count, count)) * (random.random((count, count)) < 0.6), -1)
    noise, centre, unit = (
        random.uniform(0.4, 1, count),
        random.normal(size=count),
        random.uniform(1, 5, count),
    )
    nodes = {
        f"v{k}": (
            bn.Marginal("normal", (centre[k], unit[k])),
            [f"v{parent}" for parent in np.flatnonzero(slopes[k])],
            bn.Gaussian(tuple(slopes[k][slopes[k] != 0]), noise[k]),
        )
        for k in range(count)
    }
    mixing = unit[:, None] * np.linalg.inv(np.eye(count) - slopes) * noise
    return bn.build_continuous(nodes), centre, mixing @ mixing.T


@pytest.mark.parametrize("seed", range(8))
def test_gaussian_networks_match_the_normal_formulas(seed):
    network, mean, covariance = random_gaussian(seed)
    seen, rest = [[0, 4], [3], [1, 2, 4], [2, 3]][seed % 4], list(range(5))
    rest = [k for k in rest if k not in seen]
    point = np.random.default_rng(seed).multivariate_normal(mean, covariance)
    gains = covariance[np.ix_(rest, seen)] @ np.linalg.inv(covariance[np.ix_(seen, seen)])
    found = bn.densities(network, {f"v{k}": point[k] for k in seen})
    assert not found.approximate
    assert [found[f"v{k}"].mean for k in rest] == approx(mean[rest] + gains @ (point - mean)[seen], abs=1e-8)
    left = covariance[np.ix_(rest, rest)] - gains @ covariance[np.ix_(seen, rest)]
    assert [found[f"v{k}"].deviation for k in rest] == approx(np.sqrt(left.diagonal()), rel=1e-5)
    law = scipy.stats.multivariate_normal
    assert found.log_evidence == approx(law(mean[seen], covariance[np.ix_(seen, seen)]).logpdf(point[seen]))
    row = rows_of(**{f"v{k}": value for k, value in enumerate(point)})
    assert bn.log_density(network, row) == approx([law(mean, covariance).logpdf(point)])
    whitened = np.linalg.solve(np.linalg.cholesky(covariance), point - mean)
    assert np.ravel(list(bn.rosenblatt(network, row).values())) == approx(scipy.stats.norm.cdf(whitened))


@pytest.mark.parametrize("bounds", [(0.5, None), (None, -1), (-0.2, 0.1), (7, None), (-9, -8.5)])
def test_one_range_is_in_closed_form(bounds):
    network = bn.build_continuous({"x": (NORMAL, [], None), "y": (NORMAL, ["x"], bn.Gaussian((0.8,), 0.6))})
    found = bn.densities(network, {"y": bounds})
    low, high = (
        beyond if end is None else end for end, beyond in zip(bounds, (-np.inf, np.inf), strict=True)
    )
    cut, normal = scipy.stats.truncnorm(low, high), scipy.stats.norm
    assert not found.approximate and (found["y"].mean, found["x"].mean) == approx(
        (cut.mean(), 0.8 * cut.mean()), abs=1e-4
    )
    assert found["x"].deviation == approx(np.sqrt(0.36 + 0.64 * cut.var()), rel=1e-4)
    assert found.log_evidence == approx(
        np.log(normal.sf(low) - normal.sf(high) if low > 0 else normal.cdf(high) - normal.cdf(low))
    )


def test_an_intervention_moves_only_the_descendants():
    chain = {"x": (NORMAL, [], None), "y": (NORMAL, ["x"], bn.Gaussian((0.8,), 0.6))}
    network = bn.build_continuous({**chain, "z": (NORMAL, ["x", "y"], bn.Gaussian((0.5, 0.3), 0.5))})
    found = bn.densities(network, {"y": bn.Do(2)})
    assert (found["x"].mean, found["z"].mean, found.log_evidence) == approx((0, 0.6, 0), abs=1e-9)


def test_the_lecture_counter_example_shows_its_real_marginal():
    local = bn.Gaussian.of_correlations([[1, 0.8, 0.9], [0.8, 1, 0.9], [0.9, 0.9, 1]])
    network = bn.build_continuous(
        {"X": (NORMAL, [], None), "Y": (NORMAL, [], None), "Z": (NORMAL, ["X", "Y"], local)}
    )
    assert bn.densities(network)["Z"].deviation ** 2 == approx(0.6, rel=1e-4)
    assert bn.sample(network, 50_000)["Z"].numbers.var() == approx(0.6, rel=0.03)


@pytest.mark.parametrize("copula", ["gaussian", "bernstein"])
def test_fitting_keeps_the_marginals_although_the_graph_parts_the_parents(copula):
    x, y, z = (
        np.random.default_rng(0)
        .multivariate_normal([0] * 3, [[1, 0.8, 0.9], [0.8, 1, 0.9], [0.9, 0.9, 1]], 4000)
        .T
    )
    roots = {"x": (NORMAL, [], None), "y": (NORMAL, [], None)}
    network = bn.build_continuous({**roots, "z": (NORMAL, ["x", "y"], bn.Gaussian((0, 0)))})
    fitted = bn.fit(network, rows_of(x=x, y=y, z=z), copula=copula)
    drawn = bn.sample(fitted, 40_000)["z"].numbers
    assert scipy.stats.kstest(drawn, scipy.stats.norm(z.mean(), z.std()).cdf).statistic < 0.012


@pytest.fixture(scope="module")
def curved():
    """x → y ← w and y → z, where y is a U in x, and the data that it was fitted to."""
    x, w, first, second = np.random.default_rng(1).normal(size=(4, 3000))
    y = x**2 + 0.7 * w + 0.5 * first
    table = rows_of(x=x, w=np.exp(w), y=y, z=scipy.stats.norm.ppf(scipy.stats.rankdata(y) / 3001) + second)
    nodes = {"x": [], "w": [], "y": ["x", "w"], "z": ["y"]}
    blank = bn.build_continuous(
        {k: (NORMAL, parents, bn.Gaussian((0,) * len(parents))) for k, parents in nodes.items()}
    )
    return bn.fit(blank, table, marginal="kernel"), table


def test_each_node_gets_the_copula_that_suits_it(curved):
    assert [type(curved[0][name].continuous.copula) for name in "yz"] == [Bernstein, bn.Gaussian]


def test_the_posterior_of_one_unknown_is_the_density_normalised(curved):
    network, grid, known = curved[0], np.linspace(-6, 6, 6001), {"w": 1.0, "y": 3.0, "z": 0.5}
    density = np.exp(bn.log_density(network, rows_of(x=grid, **known)))
    total, found = trapezoid(density, grid), bn.densities(network, known)
    assert found.log_evidence == approx(np.log(total), abs=4 * found.approximation.log_evidence_error)
    assert found["x"].mean == approx(trapezoid(grid * density, grid) / total, abs=4 * found["x"].mean_error)
    middle = trapezoid(density * (abs(grid) < 1), grid) / total
    assert middle < 0.2 and found["x"].probability(-1, 1) == approx(
        middle, abs=4 * found["x"].probability_error(-1, 1)
    )
    everything = bn.densities(network, {"x": 0.0, **known})
    assert not everything.approximate and everything.log_evidence == approx(np.log(density[3000]))


@pytest.mark.parametrize(
    "ranges", [{"y": (2, 9)}, {"y": (-9, 0), "x": (0, 1)}, {"x": (1, 9), "w": (0, 1), "z": (1, 9)}]
)
def test_ranges_agree_with_throwing_cases_away(curved, ranges):
    network, cases = curved[0], bn.sample(curved[0], 300_000, seed=5)
    kept = np.all(
        [(low <= cases[k].numbers) & (cases[k].numbers <= high) for k, (low, high) in ranges.items()], axis=0
    )
    found, drawn = bn.densities(network, ranges), bn.sample(network, 4000, ranges)
    assert found.log_evidence == approx(np.log(kept.mean()), abs=0.04) and "resampled" in drawn.notes[0]
    for name in "xwyz":
        values = cases[name].numbers[kept]
        assert found[name].mean == approx(
            values.mean(), abs=4 * np.hypot(found[name].mean_error, scipy.stats.sem(values))
        )
        assert scipy.stats.ks_2samp(drawn[name].numbers, values).pvalue > 1e-4


def test_a_node_that_the_evidence_cannot_move_stays_exact(curved):
    found = bn.densities(curved[0], {"x": (0, 1), "z": bn.Do(1)})
    assert found["w"].mean == bn.densities(curved[0])["w"].mean and found["y"].approximate
    assert bn.densities(curved[0], {"z": 1.0})["w"].approximate


def test_the_stated_error_is_the_real_one(curved):
    runs = [bn.densities(curved[0], {"z": 2.0}, samples=2000, seed=seed)["y"] for seed in range(60)]
    assert np.std([run.mean for run in runs]) == approx(np.mean([run.mean_error for run in runs]), rel=0.3)


def test_the_rosenblatt_transform_of_its_own_cases_is_uniform_and_independent(curved):
    uniform = bn.rosenblatt(curved[0], bn.sample(curved[0], 5000))
    assert min(scipy.stats.kstest(row, "uniform").pvalue for row in uniform.values()) > 1e-3
    assert abs(np.corrcoef(abs(uniform["x"] - 0.5), uniform["y"])[0, 1]) < 0.05


@pytest.mark.parametrize("kind", MARGINALS)
def test_each_marginal_is_a_density_with_an_exact_inverse(kind):
    values = np.random.default_rng(0).beta(2, 6, 800)
    scale, scores = scale_of(fit_marginal("v", values, kind)), np.linspace(-6, 6, 20_001)
    grid = scale.values(scores)
    assert scale.scores(grid) == approx(scores, abs=1e-5)
    assert trapezoid(np.exp(scale.log_density(grid)), grid) == approx(1, abs=2e-3)
    assert scale.values(np.zeros(1))[0] == approx(np.median(values), rel=0.3)


@pytest.mark.parametrize("seed", range(12))
def test_estimates_take_ties_outliers_and_any_unit(seed):
    random = np.random.default_rng(seed)
    values = [random.standard_cauchy, random.exponential, random.random][seed % 3](size=30 * 4 ** (seed % 4))
    values = np.append(values, [0.0] * (seed * len(values) // 8)) * 10.0 ** random.integers(-12, 12)
    for kind in ("kernel", "empirical"):
        scale = scale_of(fit_marginal("v", values, kind))
        assert np.isfinite(scale.log_density(values)).all()
        assert values.min() < 0 or scale.values(np.array([-8.0]))[0] >= 0
        top = np.quantile(values, 0.95)
        assert scipy.stats.norm.cdf(scale.scores(np.array([top])))[0] == approx(0.95, abs=0.06)


@pytest.mark.parametrize("kind", ["kernel", "empirical"])
@pytest.mark.parametrize("outlier", [100, 99_999, -999])
def test_an_outlier_counts_as_one_row(kind, outlier):
    values = np.append(np.random.default_rng(0).normal(10, 2, 800), outlier)
    found = bn.densities(bn.build_continuous({"x": (fit_marginal("x", values, kind), [], None)}))["x"]
    assert abs(found.mean - 10) < 2 * abs(values.mean() - 10) + 0.1 and found.deviation < 2 * values.std()
    assert found.quantile(0.9) == approx(np.quantile(values, 0.9), abs=0.2)


@pytest.mark.parametrize("kind", ["kernel", "empirical"])
def test_a_heap_of_zeros_keeps_its_probability(kind):
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    table = rows_of(x=x, rain=(rain := np.maximum(x + 0.5 * noise - 0.3, 0)))
    blank = bn.build_continuous({"x": (NORMAL, [], None), "rain": (NORMAL, ["x"], bn.Gaussian((0,)))})
    network, dry = bn.fit(blank, table, marginal=kind), (rain == 0).mean()
    prior, drawn = bn.densities(network)["rain"], bn.sample(network, 20_000)["rain"].numbers
    assert (prior.probability(0, 0), (drawn == 0).mean(), prior.mean) == approx(
        (dry, dry, rain.mean()), abs=0.02
    )
    assert drawn.min() == 0 == prior.quantile(0.5)
    given = bn.densities(network, {"rain": 0})
    assert (given["x"].mean, np.exp(given.log_evidence)) == approx((x[rain == 0].mean(), dry), abs=0.05)
    wet = bn.densities(network, {"rain": Finding.between(network["rain"], 0, np.inf, is_strict=True)})
    assert (wet["x"].mean, np.exp(wet.log_evidence)) == approx((x[rain > 0].mean(), 1 - dry), rel=0.1)
    assert (
        prior.heap == 0
        and not given.is_density
        and bn.densities(network, {"rain": (0, None)}).log_evidence == approx(0)
    )
    discrete = bn.discretise(network)
    assert discrete["rain"].states[0] == "up to 0" and bn.Inference(discrete).query()["rain"][0] == approx(
        dry, abs=0.02
    )


def test_a_finding_beyond_the_data_goes_on_straight_and_is_named():
    a, noise = np.random.default_rng(0).normal(size=(2, 800))
    blank = bn.build_continuous({"a": (NORMAL, [], None), "b": (NORMAL, ["a"], bn.Gaussian((0,)))})
    network = bn.fit(blank, rows_of(a=a, b=10 + 1.6 * a + noise), marginal="kernel")
    far = bn.densities(network, {"a": 10})
    assert (
        far["b"].mean == approx(26, rel=0.15)
        and far.extrapolated == ("a",)
        and not bn.densities(network, {"a": 2}).extrapolated
    )


def test_the_kernel_estimate_is_scipys():
    values, grid = np.random.default_rng(0).normal(size=400), np.linspace(-1.8, 1.8, 30)
    width = 0.9 * min(values.std(), scipy.stats.iqr(values) / 1.34) * 400**-0.2
    found = np.exp(scale_of(fit_marginal("v", values, "kernel")).log_density(grid))
    assert found == approx(scipy.stats.gaussian_kde(values, width / values.std(ddof=1))(grid), rel=0.05)


@pytest.mark.parametrize("copula", ["gaussian", "bernstein"])
def test_the_junction_tree_has_one_density_and_keeps_every_marginal(copula, tmp_path):
    a, b, c, d, e = np.random.default_rng(2).normal(size=(5, 1003))
    table = table_of(tmp_path / "in.csv", [a, b := a + b, c := a**2 + c, d := b - c + d, d + e])
    arcs = [("v0", "v1"), ("v0", "v2"), ("v1", "v3"), ("v2", "v3"), ("v3", "v4")]
    others = [
        (f"v{i}", f"v{j}") for i in range(5) for j in range(5) if i != j and (f"v{i}", f"v{j}") not in arcs
    ]
    network = bn.learn_structure(table, score="copula", required=arcs, forbidden=others).network
    tree = bn.copula_junction_tree(network, table, copula)
    assert sorted(len(each.nodes) for each in tree.cliques) == [2, 3, 3]
    assert sorted(len(each.nodes) for each in tree.separators) == [0, 1, 2]
    assert tree.log_density(table) == approx(bn.log_density(tree.network, table), abs=1e-6)
    drawn = bn.sample(tree.network, 20_000)
    for node in network:
        scores = scale_of(node.continuous.marginal).scores(drawn[node.name].numbers)
        assert scipy.stats.kstest(scores, "norm").pvalue > 1e-3
    assert bool(tree.notes) is (copula == "bernstein")


def test_the_discrete_version_answers_alike(curved):
    discrete = bn.discretise(curved[0], 12)
    engine, edges = bn.Inference(discrete), {node.name: node.intervals.edges for node in discrete}
    assert engine.query()["y"] == approx(np.full(12, 1 / 12), abs=0.01)
    exact = bn.densities(curved[0], {"y": (edges["y"][-2], None)})["x"]
    expected = np.diff([0, *(exact.probability(high=cut) for cut in edges["x"][1:-1]), 1])
    assert engine.query({"y": discrete["y"].states[-1]})["x"] == approx(expected, abs=0.015)


def test_edits_keep_the_law_until_it_is_fitted_again(curved):
    network, table = curved
    wider = structure.add_arc(
        structure.add_arc(network, network["x"].id, network["w"].id), network["x"].id, network["z"].id
    )
    wider = structure.reorder_parents(wider, network["y"].id, network["y"].parents[::-1])
    assert bn.log_density(wider, table) == approx(bn.log_density(network, table))
    assert wider["z"].unfinished_count and not bn.fit(wider, table)["z"].unfinished_count
    assert bn.densities(structure.remove(network, [network["w"].id]))["y"].mean == approx(1, abs=0.1)
    for node in wider:
        assert (
            Continuous.from_parameters(node.definition.shape, node.definition.parameters) == node.definition
        )


@pytest.mark.parametrize(
    ("evidence", "words"),
    [
        ({"w": -1.0}, "cannot be -1"),
        ({"x": "high"}, "is a number"),
        ({"x": (2, 1)}, "needs a low end"),
        ({"x": np.nan}, "needs a low end"),
    ],
)
def test_bad_evidence_is_named(curved, evidence, words):
    with pytest.raises(bn.BNError, match=words):
        bn.densities(curved[0], evidence)
