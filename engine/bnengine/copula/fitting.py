"""Marginals and local copulas from data, made to agree with the graph."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from bnengine.arrays import Floats, Ints, frozen
from bnengine.copula.local import beta_densities, conditional, weighted_sums
from bnengine.copula.marginals import fit_marginal
from bnengine.data.matching import numeric_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError, TooLargeError, counted, listing, quoted
from bnengine.limits import MAX_COPULA_CELLS
from bnengine.model.continuous import Bernstein, Gaussian
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress

FEWEST_VALUES = 20
RIDGE = 1e-10  # keeps a column that copies another from dividing by zero
_ORDERS = (3, 4, 6, 8, 11, 16, 25, 40, 64)
_JUDGED_ROWS = 3000
_SIMULATED = 20_000
_PLAINLY = 3  # standard errors by which a Bernstein copula must win, as it costs the closed forms


def check_measurements(columns: Mapping[str, Floats | None], weights: Floats | None) -> None:
    if weights is not None:
        raise BNError("Rows with weights cannot be ranked. Choose a method that works on states.")
    if coarse := sorted(quoted(name) for name, numbers in columns.items() if not is_measured(numbers)):
        raise BNError(
            f"This method needs numbers with at least {FEWEST_VALUES} different values, unlike {listing(coarse)}. "
            "Leave that out, or choose a method that cuts numbers into intervals."
        )


def is_measured(numbers: Floats | None) -> bool:
    """The first rows nearly always tell."""
    return numbers is not None and any(
        len(np.unique(part[~np.isnan(part)])) >= FEWEST_VALUES for part in (numbers[:1000], numbers)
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


def cell_masses(ranks: Ints, k: int) -> Floats:
    """The share of the rows in each cell, with one imagined row spread over all so that none is empty."""
    rows, shape = ranks.shape[1], (k,) * len(ranks)
    counts = np.bincount(
        np.ravel_multi_index(tuple(_cells(ranks, rows, k)), shape), minlength=k ** len(ranks)
    )
    return (counts + 1 / len(counts)).reshape(shape) / (rows + 1)


def _cells(ranks: Ints, rows: int, k: int) -> Ints:
    return (2 * ranks + 1) * k // (2 * rows)


def _left_out_ratios(ranks: Ints, k: int, judged: Ints) -> Floats:
    """ln R at each judged row, from a Bernstein copula on all the other rows."""
    rows = ranks.shape[1]
    scores, cells = ndtri((ranks[:, judged] + 0.5) / rows), _cells(ranks[:, judged], rows, k)
    densities, cases = [beta_densities(row, k) for row in scores], np.arange(len(judged))
    sums = weighted_sums(cell_masses(ranks, k), scores[:-1])
    own = np.prod([each[cases, cell] for each, cell in zip(densities[:-1], cells, strict=False)], axis=0)
    sums[cases, cells[-1]] = np.maximum(sums[cases, cells[-1]] - own / (rows + 1), 0)
    return np.log(np.maximum((sums * densities[-1]).sum(axis=1) / sums.sum(axis=1), 1e-300))


def fit_copula(name: str, ranks: Ints, choice: str, random: np.random.Generator) -> Gaussian | Bernstein:
    """The node's ranks are last. The order of a Bernstein copula is the one that predicts left-out rows best."""
    gaussian, rows = Gaussian.of_correlations(correlations_of(ranks)), ranks.shape[1]
    orders = [k for k in _ORDERS if k ** len(ranks) <= MAX_COPULA_CELLS and k < rows / 2]
    if len(ranks) == 1 or choice == "gaussian" or (choice == "auto" and not orders):
        return gaussian
    if not orders:
        raise TooLargeError(f"{quoted(name)} has too many parents for a Bernstein copula, which takes 7.")
    judged = random.permutation(rows)[:_JUDGED_ROWS]
    best, ratios = orders[0], _left_out_ratios(ranks, orders[0], judged)
    for k in orders[1:]:
        if (finer := _left_out_ratios(ranks, k, judged)).sum() < ratios.sum():
            break
        best, ratios = k, finer
    scores = normal_scores(rows)[ranks[:, judged]]
    gains = ratios - conditional(gaussian, scores[:-1]).log_ratio(scores[-1])
    if choice == "auto" and gains.mean() < _PLAINLY * gains.std() / math.sqrt(len(gains)):
        return gaussian
    return Bernstein(frozen(cell_masses(ranks, best)))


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
            copula = (
                fit_copula(node.name, family_ranks(node), own.choice, random) if node.parents else Gaussian()
            )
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
