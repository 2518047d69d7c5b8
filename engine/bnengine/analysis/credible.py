"""Credible intervals: how far the beliefs could lie from their bars, as the tables rest on only so many cases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bnengine.analysis.situation import Situation, Subject
from bnengine.arrays import Floats
from bnengine.errors import BNError
from bnengine.inference.restriction import Restriction
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress

LEVEL = 0.95
_MOST_DRAWS, _FEWEST_DRAWS, _SECONDS = 2000, 200, 3.0
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class CredibleIntervals:
    """`intervals["name"]` has a row of (low, high) for each state. `fixed` nodes had no counts and no confidence."""

    network: Network
    bounds: Floats
    draws: int
    fixed: tuple[str, ...]

    def __getitem__(self, name: str) -> Floats:
        return self.bounds[self.network.spans[self.network[name].name]]


def cases_behind(node: Node) -> Floats:
    """For each row of its entries, the counted cases, or else the stated confidence. NaN where there is neither."""
    entries, stated = node.chance.entries, node.confidence or np.nan
    counted = np.full(len(entries.rows), np.nan) if entries.experience is None else entries.experience.ravel()
    cases: Floats = np.where(np.isnan(counted), stated, counted)
    return np.where(node.chance.fixed_rows, np.nan, cases)


def _drawn_rows(node: Node, draws: int, random: np.random.Generator) -> Floats:
    """From Dirichlet(cases × row + 1 / states). A zero that was typed, not counted, stays zero."""
    entries, cases = node.chance.entries, cases_behind(node)[:, None]
    rows = entries.probabilities.reshape(entries.rows.shape)
    counted = entries.experience is not None and ~np.isnan(entries.experience.reshape(-1, 1))
    gammas = random.standard_gamma(np.nan_to_num(cases) * rows + 1 / len(node.states), (draws, *rows.shape))
    gammas = np.maximum(gammas, 1e-100) * (counted | (rows > 0))
    return np.where(np.isnan(cases), rows, gammas / gammas.sum(axis=-1, keepdims=True))


def credible_intervals(
    subject: Subject,
    evidence: Evidence | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> CredibleIntervals:
    """The middle 95% of the exact posteriors of networks whose rows are drawn independently, widened to hold the bar.

    Unless `draws` is given, a larger network gets fewer.
    """
    situation = Situation(subject, evidence, progress)
    network, flat, random = situation.network, situation.flat, np.random.default_rng(seed)
    doubtful = {v: node for v, node in enumerate(network) if not np.isnan(cases_behind(node)).all()}
    if not doubtful:
        raise BNError("No table rests on counted cases or on a stated confidence, so there are no intervals.")
    if draws is not None and draws < 1:
        raise BNError("There must be at least one draw.")
    length = flat.starts[len(network)]
    now = situation.posteriors(range(len(network)))[:length]
    block = max(min(_CELLS_AT_ONCE // sum(node.chance.entries.cells for node in doubtful.values()), 250), 1)

    def restrictions() -> Iterator[Restriction]:
        while True:
            drawn = {v: _drawn_rows(node, block, random) for v, node in doubtful.items()}
            for k in range(block):
                yield Restriction(flat.varied({v: rows[k] for v, rows in drawn.items()}), situation.weights)

    varied = restrictions()  # all have their zeros in the same places, so one plan serves
    plan = situation.exact.planner.plan_posteriors(next(varied).flat, situation.weights)
    draws = draws or min(max(int(_SECONDS / plan.seconds), _FEWEST_DRAWS), _MOST_DRAWS)
    found = np.empty((draws, length))
    for done, restriction in zip(range(draws), varied, strict=False):
        situation.progress.report("Drawing possible tables", done / draws)
        found[done] = replace(plan, restriction=restriction).run(situation.progress)[1][:length]
    low, high = np.quantile(found, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    fixed = tuple(
        node.name for v, node in enumerate(network) if v not in doubtful and not node.chance.fixed_rows.all()
    )
    return CredibleIntervals(
        network, np.stack([np.minimum(low, now), np.maximum(high, now)], axis=1), draws, fixed
    )
