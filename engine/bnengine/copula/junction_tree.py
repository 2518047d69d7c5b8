"""The copula junction tree: the copulas of a graph's cliques, divided by those of their separators."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnengine.arrays import Floats, frozen
from bnengine.copula.density import log_marginals, scores_of, values_in
from bnengine.copula.fitting import cell_masses, check_measurements, correlations_of, ranks_of
from bnengine.copula.local import weighted_sums
from bnengine.data.table import FEWEST_VALUES, DataTable
from bnengine.errors import BNError, TooLargeError, counted, quoted
from bnengine.graph.junction_tree import junction_tree
from bnengine.graph.triangulation import best_elimination
from bnengine.limits import MAX_COPULA_CELLS
from bnengine.model.continuous import Bernstein, Gaussian
from bnengine.model.network import Network
from bnengine.progress import Progress

_FINEST = 64


@dataclass(frozen=True, eq=False)
class Copula:
    """Of some nodes, by name. Its `numbers` are a correlation matrix, or the masses of a Bernstein grid."""

    nodes: tuple[str, ...]
    numbers: Floats
    is_gaussian: bool

    def margin(self, nodes: Sequence[str]) -> "Copula":
        kept = list(map(self.nodes.index, nodes))
        if self.is_gaussian:
            numbers = self.numbers[np.ix_(kept, kept)]
        else:
            others = tuple(range(len(kept), len(self.nodes)))
            numbers = np.moveaxis(self.numbers, kept, range(len(kept))).sum(axis=others)
        return Copula(tuple(nodes), np.array(numbers, order="C"), self.is_gaussian)

    def log_density(self, scores: Floats) -> Floats:
        """`scores` has a row for each of its nodes."""
        if len(self.nodes) < 2:
            return np.zeros(scores.shape[1])
        if not self.is_gaussian:
            return np.log(weighted_sums(self.numbers[..., None], scores)[:, 0])
        bent = np.linalg.solve(self.numbers, scores) - scores
        return -0.5 * (np.linalg.slogdet(self.numbers)[1] + (scores * bent).sum(axis=0))

    def local(self) -> Gaussian | Bernstein:
        """Of its last node, given the others."""
        if len(self.nodes) < 2:
            return Gaussian()
        return Gaussian.of_correlations(self.numbers) if self.is_gaussian else Bernstein(frozen(self.numbers))


@dataclass(frozen=True)
class CopulaJunctionTree:
    """`separators[i]` joins `cliques[i]` to those before it.

    `network` is the same law as an ordinary continuous network, which can be sampled, queried and saved.
    """

    cliques: tuple[Copula, ...]
    separators: tuple[Copula, ...]
    network: Network
    notes: tuple[str, ...]

    def log_density(self, table: DataTable) -> Floats:
        values = values_in(self.network, table)
        scores, logs = scores_of(self.network, values), log_marginals(self.network, values)
        place = {name: k for k, name in enumerate(self.network.by_name)}
        for sign, copulas in ((1, self.cliques), (-1, self.separators)):
            for copula in copulas:
                logs += sign * copula.log_density(scores[[place[name] for name in copula.nodes]])
        return logs


def copula_junction_tree(
    network: Network,
    table: DataTable,
    copula: str = "gaussian",
    seed: int = 0,
    progress: Progress | None = None,
) -> CopulaJunctionTree:
    """Fit a copula to each clique of the network's triangulated graph. The marginals stay.

    Neighbours agree on their separator, as all come from the same ranks and, if Bernstein, have one order.
    """
    if copula not in ("gaussian", "bernstein"):
        raise BNError(f"A clique's copula is gaussian or bernstein, not {quoted(copula)}.")
    progress, random, names = progress or Progress(), np.random.default_rng(seed), list(network.by_name)
    values = values_in(network, table)
    check_measurements(dict(zip(names, values, strict=True)), table.weights)
    values = values[:, ~np.isnan(values).any(axis=0)]
    if (rows := values.shape[1]) < FEWEST_VALUES:
        raise BNError(f"Only {counted(rows, 'row')} have every column, and this needs {FEWEST_VALUES}.")
    sizes = [2] * len(network)
    families = [tuple(network.position[k] for k in (*node.parents, node.id)) for node in network]
    tree = junction_tree(sizes, families, best_elimination(sizes, families, 0.0))[::-1]
    k = 1 if copula == "gaussian" else _order(rows, max(len(clique.scope) for clique in tree))
    values = values[
        :, np.sort(random.permutation(rows)[rows % k :])
    ]  # margins are uniform only if k divides the rows
    ranks = np.array([ranks_of(row, random) for row in values])
    cliques, separators, nodes = [], [], []
    for done, clique in enumerate(tree):
        progress.report("Fitting the cliques", done / len(tree))
        scope = [*clique.separator, *(place for place in clique.scope if place not in clique.separator)]
        numbers = (
            correlations_of(ranks[scope])
            if copula == "gaussian"
            else cell_masses(ranks[scope], [k] * len(scope))
        )
        cliques.append(whole := Copula(tuple(names[place] for place in scope), numbers, copula == "gaussian"))
        separators.append(whole.margin(whole.nodes[: len(clique.separator)]))
        for count in range(len(clique.separator), len(scope)):
            node, local = network.nodes[scope[count]], whole.margin(whole.nodes[: count + 1]).local()
            definition = replace(node.continuous, copula=local, choice=copula, stale=False)
            parents = tuple(network.nodes[place].id for place in scope[:count])
            nodes.append(replace(node, parents=parents, definition=definition))
    gaps, spare = len(table) - rows, rows % k
    notes = [f"It leaves out {counted(gaps, 'row')} with a gap."] * bool(gaps)
    notes += [
        f"It leaves out {counted(spare, 'row')} at random, so that {k} cells share the rest evenly."
    ] * bool(spare)
    return CopulaJunctionTree(tuple(cliques), tuple(separators), network.with_nodes(nodes), tuple(notes))


def _order(rows: int, widest: int) -> int:
    """The lecture's bandwidth for the widest clique, or as near as fits."""
    wanted = min(1 + int(rows ** (2 / (4 + widest))), _FINEST)
    k = max(k for k in range(1, wanted + 1) if k**widest <= MAX_COPULA_CELLS)
    if k < min(wanted, 3):
        raise TooLargeError(
            f"A clique of {widest} nodes is too large for a Bernstein copula, which takes 8. "
            "Choose Gaussian, or learn a graph with fewer parents."
        )
    return k
