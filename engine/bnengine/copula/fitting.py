"""Marginals and local copulas from data, made to agree with the graph."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, starmap

import numpy as np
from scipy.special import ndtri

from bnengine.arrays import Floats, Ints, frozen
from bnengine.copula.local import beta_densities, conditional, summed, weighted_sums
from bnengine.copula.marginals import fit_marginal
from bnengine.data.matching import numeric_columns
from bnengine.data.table import FEWEST_VALUES, DataTable, is_measured
from bnengine.errors import BNError, counted, listing, quoted
from bnengine.limits import MAX_COPULA_CELLS
from bnengine.model.continuous import Bernstein, Gaussian
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress

RIDGE = 1e-10  # keeps a column that copies another from dividing by zero
_ORDERS = (3, 4, 6, 8, 11, 16, 25, 40, 64, 100)
_JUDGED_ROWS = 2000
_SIMULATED = 20_000
_PLAINLY = 3  # standard errors by which a Bernstein copula must win, as it costs the closed forms


def check_measurements(columns: Mapping[str, Floats | None], weights: Floats | None) -> None:
    if weights is not None:
        raise BNError("Rows with weights cannot be ranked. Choose a method that works on states.")
    if coarse := sorted(quoted(name) for name, numbers in columns.items() if not is_measured(numbers)):
        raise BNError(
            f"This method needs numbers with at least {FEWEST_VALUES} different values, unlike {listing(coarse)}. "
            f"Leave {'them' if len(coarse) > 1 else 'it'} out, or learn a discrete network, which cuts the "
            "numbers into intervals."
        )


def ranks_of(values: Floats, random: np.random.Generator) -> Ints:
    """From zero, with ties broken at random."""
    shuffled, ranks = random.permutation(len(values)), np.empty(len(values), np.int64)
    ranks[shuffled[np.argsort(values[shuffled])]] = np.arange(len(values))
    return ranks


def normal_scores(rows: int) -> Floats:
    """Of each rank."""
    return ndtri((np.arange(rows) + 0.5) / rows)


def correlations_of(ranks: Ints) -> Floats:
    return np.atleast_2d(np.corrcoef(normal_scores(ranks.shape[1])[ranks])) + RIDGE * np.eye(len(ranks))


def cell_masses(ranks: Ints, orders: Sequence[int]) -> Floats:
    """The share of the rows in each cell, with one imagined row spread over all so that none is empty."""
    rows, cells = ranks.shape[1], math.prod(orders)
    counts = np.bincount(np.ravel_multi_index(tuple(_cells(ranks, rows, orders)), orders), minlength=cells)
    return (counts + 1 / cells).reshape(orders) / (rows + 1)


def _cells(ranks: Ints, rows: int, orders: Sequence[int]) -> Ints:
    return (2 * ranks + 1) * np.array(orders)[:, None] // (2 * rows)


class _Trial:
    """Judges copulas of one family by ln R at some of its rows, each left out of the fit in turn."""

    def __init__(self, ranks: Ints, random: np.random.Generator) -> None:
        self._ranks, self._rows = ranks, ranks.shape[1]
        self._judged = ranks[:, random.permutation(self._rows)[:_JUDGED_ROWS]]
        self._scores = ndtri((self._judged + 0.5) / self._rows)
        self._correlations = correlations_of(ranks)
        self._densities = cache(lambda axis, k: beta_densities(self._scores[axis], k))
        self._cells = cache(
            lambda axis, k: (
                _cells(ranks[[axis]], self._rows, [k])[0],
                _cells(self._judged[[axis]], self._rows, [k])[0],
            )
        )

    def gaussian(self, parents: Sequence[int]) -> Gaussian:
        return Gaussian.of_correlations(self._correlations[np.ix_([*parents, -1], [*parents, -1])])

    def bernstein_ratios(self, orders: Sequence[int]) -> Floats:
        axes = [(axis, k) for axis, k in enumerate(orders) if k > 1]
        sizes, cases = [k for _, k in axes], np.arange(self._judged.shape[1])
        everyone, judged = zip(*starmap(self._cells, axes), strict=True)
        *given, own = starmap(self._densities, axes)
        counts = np.bincount(np.ravel_multi_index(everyone, sizes), minlength=math.prod(sizes))
        sums = summed((counts + 1 / len(counts)).reshape(sizes).astype(np.float64), given, len(cases))
        itself = np.prod([each[cases, cell] for each, cell in zip(given, judged, strict=False)], axis=0)
        sums[cases, judged[-1]] = np.maximum(sums[cases, judged[-1]] - itself, 0)
        return np.log(np.maximum((sums * own).sum(axis=1) / sums.sum(axis=1), 1e-300))

    def lead(self, orders: Sequence[int], parents: Sequence[int]) -> float:
        """Of a Bernstein copula over the Gaussian one on these parents, in standard errors."""
        gaussian = conditional(self.gaussian(parents), self._scores[list(parents)])
        gains = self.bernstein_ratios(orders) - gaussian.log_ratio(self._scores[-1])
        return float(gains.mean() / (gains.std() or 1) * math.sqrt(len(gains)))

    def looks_gaussian(self) -> bool:
        """Against each parent alone, and against all at once. It saves the search for orders."""
        count = len(self._ranks)
        even = max(k for k in (1, *_ORDERS[:6]) if k**count <= MAX_COPULA_CELLS)
        pairs = (
            ([16 if axis in (parent, count - 1) else 1 for axis in range(count)], [parent])
            for parent in range(count - 1)
        )
        return all(
            self.lead(*each) < 1
            for each in (*pairs, *[([even] * count, range(count - 1))] * (even > 2 < count))
        )

    def best_orders(self) -> tuple[int, ...]:
        """Refine one axis at a time, or one with the node's own, while that predicts better.

        A parent that matters much thus gets many cells, and one that matters little gets few.
        """
        finer = dict(pairwise((1, *(k for k in _ORDERS if k < self._rows / 2))))
        own, orders = len(self._ranks) - 1, (*[1] * (len(self._ranks) - 1), _ORDERS[1])
        worth = cache(lambda tried: float(self.bernstein_ratios(tried).sum()))
        moves = [*({axis} for axis in range(own + 1)), *({axis, own} for axis in range(own))]
        while True:
            steps = (
                tuple(finer.get(k, k) if axis in move else k for axis, k in enumerate(orders))
                for move in moves
            )
            cost = {
                step: math.prod(step) / math.prod(orders)
                for step in steps
                if step != orders and math.prod(step) <= MAX_COPULA_CELLS
            }
            best = max(
                cost, key=lambda step: (worth(step) - worth(orders)) / math.log(cost[step]), default=orders
            )
            if worth(best) <= worth(orders):
                return orders
            orders = best


def fit_copula(ranks: Ints, choice: str, random: np.random.Generator) -> Gaussian | Bernstein:
    """The node's ranks are last."""
    trial, parents = _Trial(ranks, random), range(len(ranks) - 1)
    if choice == "gaussian" or (choice == "auto" and trial.looks_gaussian()):
        return trial.gaussian(parents)
    orders = trial.best_orders()
    if choice == "auto" and trial.lead(orders, parents) < _PLAINLY:
        return trial.gaussian(parents)
    return Bernstein(frozen(cell_masses(ranks, orders)))


class _Agreement:
    """Rescales each copula, parents first, so that its node keeps its stated marginal in the network.

    A copula is fitted to how the parents go together in the data, but the graph may make them go otherwise.
    Among Gaussian copulas the remedy is exact. Elsewhere it rests on simulated parents.
    """

    def __init__(self, count: int, random: np.random.Generator) -> None:
        self._random, self._count = random, count
        self._loadings: dict[int, Floats] = {}
        self._copulas: dict[int, tuple[Sequence[int], Gaussian | Bernstein]] = {}
        self._simulated: dict[int, Floats] = {}

    def _scores(self, nodes: Sequence[int]) -> Floats:
        for node, (parents, copula) in list(self._copulas.items())[len(self._simulated) :]:
            given = np.array([self._simulated[parent] for parent in parents]).reshape(-1, _SIMULATED)
            self._simulated[node] = conditional(copula, given).draw(self._random)
        return np.array([self._simulated[node] for node in nodes])

    def keep(self, node: Node, copula: Gaussian | Bernstein, rescale: bool) -> Gaussian | Bernstein:
        is_normal = isinstance(copula, Gaussian) and all(parent in self._loadings for parent in node.parents)
        if isinstance(copula, Bernstein):
            copula = _balanced(copula, self._scores(node.parents)) if rescale else copula
        elif rescale and node.parents:
            slopes = np.array(copula.slopes)
            explained = (
                np.square(slopes @ [self._loadings[parent] for parent in node.parents]).sum()
                if is_normal
                else (slopes @ self._scores(node.parents)).var()
            )
            whole = math.sqrt(explained + copula.noise**2)
            copula = Gaussian(tuple((slopes / whole).tolist()), copula.noise / whole)
        if is_normal and isinstance(copula, Gaussian):
            own = np.zeros(self._count)
            own[len(self._copulas)] = copula.noise
            self._loadings[node.id] = sum(
                (s * self._loadings[k] for s, k in zip(copula.slopes, node.parents, strict=True)), own
            )
        self._copulas[node.id] = node.parents, copula
        return copula


def _balanced(copula: Bernstein, parents: Floats) -> Bernstein:
    """Sinkhorn's scaling: each of the node's cells is reweighted until all are equally likely."""
    sums = weighted_sums(copula.masses, parents)
    factors = np.ones(k := sums.shape[1])
    for _ in range(100):
        shares = k * factors * (1 / (sums @ factors) @ sums) / len(sums)
        factors /= shares
        if np.abs(shares - 1).max() < 1e-4:
            break
    masses = copula.masses * factors
    return Bernstein(frozen(masses / masses.sum()))


def fit_continuous(
    network: Network,
    table: DataTable,
    marginals: Mapping[int, str],
    copulas: Collection[int],
    seed: int,
    progress: Progress,
) -> tuple[Network, list[str]]:
    """With new marginals of the given kinds and new copulas for some nodes, by id. Also returns notes.

    Each family uses the rows that have all of it. A node with no column keeps what it has, as do its children.
    """
    columns, random = numeric_columns(network, table), np.random.default_rng(seed)
    check_measurements(
        {network.by_id[node].name: numbers for node, numbers in columns.items()}, table.weights
    )
    agreement, fitted, kept, gapped = _Agreement(len(network), random), dict[int, Node](), [], 0
    ranked, changed = dict[int, Ints](), set[int]()

    def family_ranks(node: Node) -> Ints:
        nonlocal gapped
        family = (*node.parents, node.id)
        whole = ~np.any([np.isnan(columns[member]) for member in family], axis=0)
        if whole.all():
            ranked.update({k: ranks_of(columns[k], random) for k in family if k not in ranked})
            return np.array([ranked[member] for member in family])
        if (rows := int(whole.sum())) < FEWEST_VALUES:
            raise BNError(
                f"{quoted(node.name)} and its parents share only {counted(rows, 'row')} without a gap."
            )
        gapped += 1
        return np.array([ranks_of(columns[member][whole], random) for member in family])

    for done, node in enumerate(map(network.by_id.__getitem__, network.order)):
        progress.report("Fitting the marginals and copulas", done / len(network))
        own = node.continuous
        if node.id in marginals and node.id in columns:
            own = replace(own, marginal=fit_marginal(node.name, columns[node.id], marginals[node.id]))
        if node.id in copulas and columns.keys() >= {node.id, *node.parents}:
            copula = fit_copula(family_ranks(node), own.choice, random) if node.parents else Gaussian()
            own = replace(own, copula=copula, stale=False)
            changed.add(node.id)
        elif node.id in copulas:
            kept.append(quoted(node.name))
        if not changed.isdisjoint(node.parents):
            changed.add(node.id)
        fitted[node.id] = replace(
            node, definition=replace(own, copula=agreement.keep(node, own.copula, node.id in changed))
        )
    notes = [f"The data lacks a column for {listing(kept)} or a parent, so that was not fitted."] * bool(kept)
    notes += ["Each copula is fitted to the rows that have its node and all the parents."] * bool(gapped)
    return network.with_nodes(fitted.values()), notes
