"""A continuous node beside its data, as charts."""

from functools import lru_cache

import numpy as np

import bnengine as bn
from bnengine.arrays import Floats
from bnengine.copula.distribution import Axis, Distribution
from bnengine.copula.inference import Densities
from bnengine.copula.marginals import scale_of
from bnengine.data.matching import matched_columns, numbers_in
from bnengine.data.table import DataTable
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnstudio.project.document import Document
from bnstudio.project.drawing.charts import Chart, Series

_STEPS, _BARS, _DOTS = 120, 30, 500
_NOTICEABLE = 0.02  # of probability, between the stated marginal and the real one


class _Same:
    """Keys a cache by identity, as comparing two networks costs as much as some answers."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def __hash__(self) -> int:
        return id(self.network)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.network is self.network


@lru_cache(maxsize=1)
def _unobserved(key: _Same) -> tuple[Densities, DataTable]:
    return bn.densities(key.network), bn.sample(key.network, _DOTS)


def priors_of(network: Network) -> Densities:
    return _unobserved(_Same(network))[0]


def _numbers(document: Document, node: Node) -> Floats | None:
    data = document.data
    heading = None if data is None else matched_columns(document.network, list(data.by_name)).get(node.name)
    return None if data is None or heading is None else numbers_in(data[heading])


def _curve(name: str, belief: Distribution, axis: Axis, colour: int | str, width: float = 2) -> Series:
    """Its height is probability per whole length of the axis."""
    middles = axis.values((np.arange(_STEPS) + 0.5) / _STEPS)
    return Series(name, middles, belief.curve(axis, _STEPS) * _STEPS, colour, width=width)


def _title(node: Node, axis: Axis) -> str:
    return node.label + " (log)" * axis.logarithmic


def _chart(node: Node, axis: Axis, series: list[Series]) -> Chart:
    return Chart(
        _title(node, axis),
        "",
        axis,
        Axis(0, 1.06 * max(each.ys.max() for each in series) or 1),
        tuple(series),
    )


def marginal_chart(document: Document, node: Node) -> Chart:
    """The marginal that the network really has, over the data's histogram. The stated one is added if it differs."""
    priors, series = priors_of(document.network), []
    real, axis = priors[node.name], priors.axes[node.name]
    if (numbers := _numbers(document, node)) is not None:
        edges = axis.values(np.linspace(0, 1, _BARS + 1))
        heights = np.histogram(numbers, edges)[0] * _BARS / max(np.count_nonzero(~np.isnan(numbers)), 1)
        heights = heights if real.heap is None else np.minimum(heights, 1.6 * np.sort(heights)[-2] or 1)
        series.append(Series("Data", edges.repeat(2)[1:-1], heights.repeat(2), "arc", "area"))
    scores = np.linspace(-6, 6, 1201)
    bell = np.exp(-0.5 * np.square(scores[1:] / 2 + scores[:-1] / 2))
    stated = Distribution(scale_of(node.continuous.marginal).values(scores), bell / bell.sum())
    if (
        max(abs(real.probability(high=stated.quantile(share)) - share) for share in np.arange(1, 20) / 20)
        > _NOTICEABLE
    ):
        series.append(_curve("As fitted alone", stated, axis, 1, 1.2))
    return _chart(node, axis, [*series, _curve("Network", real, axis, 0)])


def dependence_chart(document: Document, node: Node, other: Node) -> Chart:
    """Some rows of the data, among as many cases that the network simulates."""
    priors, simulated = _unobserved(_Same(document.network))
    series = [
        Series("Network", numbers_in(simulated[other.name]), numbers_in(simulated[node.name]), 0, "dots", 1.2)
    ]
    xs, ys = _numbers(document, other), _numbers(document, node)
    if xs is not None and ys is not None:
        whole = np.flatnonzero(~np.isnan(xs + ys))
        rows = np.random.default_rng(0).choice(whole, min(_DOTS, len(whole)), replace=False)
        series.append(Series("Data", xs[rows], ys[rows], "muted", "dots", 0.3))
    x, y = priors.axes[other.name], priors.axes[node.name]
    inside = ((x.low <= s.xs) & (s.xs <= x.high) & (y.low <= s.ys) & (s.ys <= y.high) for s in series)
    kept = (
        Series(s.name, s.xs[rows], s.ys[rows], s.colour, s.style, s.width)
        for s, rows in zip(series, inside, strict=True)
    )
    return Chart(_title(other, x), _title(node, y), x, y, tuple(kept))


def belief_chart(posteriors: Densities, node: Node, has_evidence: bool) -> Chart:
    belief, axis = posteriors[node.name], posteriors.axes[node.name]
    prior = _curve("Before the evidence", priors_of(posteriors.network)[node.name], axis, "arc")
    series = [Series(prior.name, prior.xs, prior.ys, "arc", "area")] * has_evidence
    if belief.is_known:
        now = Series("Now", belief.edges, np.array([0, prior.ys.max()]), 1, width=3)
    else:
        now = _curve("Now", belief, axis, 0)
    return _chart(node, axis, [*series, now])
