"""Every node's posterior in a continuous network, and cases drawn from it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from bnengine.arrays import Floats
from bnengine.copula.distribution import Axis, Distribution
from bnengine.copula.marginals import scale_of
from bnengine.copula.posterior import Posterior
from bnengine.errors import BNError
from bnengine.model.approximation import DEFAULT_SAMPLES, Approximation
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network
from bnengine.progress import Progress
from bnengine.threads import in_parallel

_BATCH, _BATCH_CELLS = 5_000, 4_000_000
_ENOUGH = 0.1  # sampling ends early once the cases are worth this share of those allowed
_STEPS = 1000
_DRAWN = 2.7  # an axis reaches so many normal scores to each side
_POOL = 20


@dataclass(frozen=True, eq=False, repr=False)
class Densities(Mapping[str, Distribution]):
    """Each node's posterior by name. `log_evidence` is ln of the density of the values seen, times the
    probability of the ranges. `approximation` is None if everything is in closed form.
    """

    network: Network
    distributions: dict[str, Distribution]
    axes: dict[str, Axis]
    log_evidence: float
    approximation: Approximation | None
    is_density: bool  # rather than a probability
    extrapolated: tuple[str, ...]  # the nodes whose findings lie beyond their data

    @property
    def approximate(self) -> bool:
        return self.approximation is not None

    def __getitem__(self, name: str) -> Distribution:
        return self.distributions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.distributions)

    def __len__(self) -> int:
        return len(self.distributions)

    def __repr__(self) -> str:
        return f"<{'Approximate densities' if self.approximate else 'Densities'} of {len(self)} nodes>"


def _batches(
    posterior: Posterior, cases: int, seed: int, progress: Progress
) -> Iterator[tuple[int, Floats, Floats]]:
    """Two are drawn at a time, each from a stream of its own, so the result is the same on any machine."""
    size = max(min(_BATCH, _BATCH_CELLS // len(posterior.network)), 1)

    def draw(start: int) -> tuple[int, Floats, Floats]:
        return (count := min(size, cases - start)), *posterior.draw(
            count, np.random.default_rng([seed, start])
        )

    for first in range(0, cases, 2 * size):
        progress.report("Sampling", first / cases)
        yield from in_parallel(
            [partial(draw, start) for start in range(first, min(first + 2 * size, cases), size)]
        )


class _Tally:
    """Weighted histograms that take in batches, so memory does not grow with the samples.

    The first batch sets each grid, with room to spare. Weights are kept relative to the largest so far.
    """

    def __init__(self, posterior: Posterior, places: list[int]) -> None:
        self._posterior, self._places = posterior, places
        self.edges: dict[int, Floats] = {}
        self.sums = np.zeros((2, len(places), _STEPS))  # of weights, and of their squares
        self.cases, self.log_unit = 0, -math.inf
        self.total = self.total_squares = 0.0

    def add(self, cases: int, scores: Floats, logs: Floats) -> None:
        fade = math.exp(self.log_unit - (unit := max(self.log_unit, float(logs.max()))))
        weights, self.log_unit, self.cases = np.exp(logs - unit), unit, self.cases + cases
        squares = np.square(weights)
        self.total = self.total * fade + float(weights.sum())
        self.total_squares = self.total_squares * fade**2 + float(squares.sum())
        self.sums *= np.array([fade, fade**2])[:, None, None]
        for row, place in enumerate(self._places):
            if place not in self.edges:
                room = np.array([-1, 1]) * (np.ptp(scores[place]) or 1) / 6
                ends = np.array([scores[place].min(), scores[place].max()]) + room
                low, high = ends.clip(*self._posterior.bounds.get(place, (-np.inf, np.inf)))
                self.edges[place] = np.linspace(low, high, _STEPS + 1)
            low, high = self.edges[place][[0, -1]]
            steps = ((scores[place] - low) * (_STEPS / (high - low))).astype(np.int64).clip(0, _STEPS - 1)
            self.sums[:, row] += np.bincount(steps, weights, _STEPS), np.bincount(steps, squares, _STEPS)

    @property
    def worth(self) -> float:
        return self.total**2 / self.total_squares


def densities(
    network: Network,
    evidence: Evidence | None = None,
    *,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
    progress: Progress | None = None,
) -> Densities:
    """Evidence is a number, a (low, high) range with None for an open end, or `Do(number)`.

    These are the marginals that the joint model really has, which may differ from those that its nodes state.
    """
    if samples < 1:
        raise BNError("There must be at least one sample.")
    posterior, progress = Posterior(network, evidence), progress or Progress()
    known = {place: each.value for place, each in posterior.findings.items() if each.value is not None}
    sampled = [k for k in range(len(network)) if k not in known and not posterior.has_closed_form(k)]
    tally, approximation, log_evidence = _Tally(posterior, sampled), None, posterior.log_evidence
    is_random = sampled or any(low < high for low, high in posterior.bounds.values())
    drawing = samples if sampled or (is_random and posterior.is_weighted) else int(posterior.is_weighted)
    for batch in _batches(posterior, drawing, seed, progress):
        tally.add(*batch)
        if tally.worth >= _ENOUGH * samples * (1 - 1e-9):
            break
    if posterior.is_weighted:
        log_evidence = tally.log_unit + math.log(tally.total / tally.cases)
    if drawing > 1 or sampled:
        doubt = math.sqrt(max(1 / tally.worth - 1 / tally.cases, 0))
        approximation = Approximation(
            tally.cases, tally.worth, np.full(len(network), 0.5 / tally.worth**0.5), doubt
        )
    found, axes, rows = {}, {}, {place: row for row, place in enumerate(sampled)}
    for place, node in enumerate(network):
        progress.check()
        scale = scale_of(node.continuous.marginal)
        if place in known:
            own = Distribution.at(known[place])
        elif place in rows:
            sums, squares = tally.sums[:, rows[place]]
            own = Distribution(scale.values(tally.edges[place]), sums / tally.total, squares / tally.total**2)
        else:
            scores, masses = posterior.closed_form(place)
            own = Distribution(scale.values(scores), masses)
        found[node.name], axes[node.name] = own, _axis(scale.values(np.array([-_DRAWN, 0, _DRAWN])), own)
    nodes = ((network.nodes[place], finding) for place, finding in posterior.findings.items())
    beyond = tuple(
        n.name for n, finding in nodes if not scale_of(n.continuous.marginal).has_seen(*finding.bounds)
    )
    return Densities(
        network, found, axes, round(log_evidence, 13) + 0, approximation, bool(posterior.seen), beyond
    )


def _axis(usual: Floats, own: Distribution) -> Axis:
    """The marginal's usual stretch, widened if the evidence has pushed the belief out of it."""
    low, middle, high = usual.tolist()
    is_skewed = low > 0 and high - middle > 4 * (middle - low)
    low, high = min(low, own.quantile(0.02)), max(high, own.quantile(0.98))
    return Axis(
        low, high if high > low else float(own.edges[-1]) + (own.edges[-1] <= low), is_skewed and low > 0
    )


def draw_values(
    network: Network, rows: int, evidence: Evidence | None, seed: int, progress: Progress
) -> tuple[Floats, list[str]]:
    """A row of values for each node, and a note if the cases had to be resampled from weighted ones."""
    posterior, random, notes = Posterior(network, evidence), np.random.default_rng(seed), []
    pool = max(_POOL * rows, DEFAULT_SAMPLES) if posterior.is_weighted else rows
    values, filled, log_sums = np.empty((len(network), rows)), 0, np.full(2, -np.inf)
    for _, scores, logs in _batches(posterior, pool, seed, progress):
        if not posterior.is_weighted:
            values[:, filled : (filled := filled + len(logs))] = scores
            continue
        # Each row goes over to this batch with the batch's share of all the weight so far.
        own = np.logaddexp.reduce([logs, 2 * logs], axis=1)
        log_sums = np.logaddexp(log_sums, own)
        taken = random.choice(rows, random.binomial(rows, math.exp(own[0] - log_sums[0])), replace=False)
        values[:, taken] = scores[:, random.choice(len(logs), len(taken), p=np.exp(logs - own[0]))]
    if posterior.is_weighted:
        notes.append(
            f"These cases are approximate. They were resampled from {pool:,} weighted cases, "
            f"worth about {math.exp(2 * log_sums[0] - log_sums[1]):,.0f} independent ones."
        )
    for place, node in enumerate(network):
        progress.check()
        known = posterior.findings[place].value if place in posterior.findings else None
        values[place] = scale_of(node.continuous.marginal).values(values[place]) if known is None else known
    return values, notes
