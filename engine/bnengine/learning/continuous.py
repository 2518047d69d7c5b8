"""Fits a continuous network to data again, and records how."""

from collections.abc import Collection
from dataclasses import replace

from bnengine.copula.fitting import fit_continuous
from bnengine.data.table import DataTable
from bnengine.learning.settings import Estimator, FitRecord, check_choice
from bnengine.model.continuous import COPULAS, MARGINALS
from bnengine.model.network import Network
from bnengine.progress import Progress


def refitted(
    network: Network,
    table: DataTable,
    nodes: Collection[str] | None = None,
    marginal: str | None = None,
    copula: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> tuple[Network, FitRecord]:
    """Each node keeps its kind of marginal and its choice of copula, unless others are given."""
    check_choice("marginal", marginal or "kernel", MARGINALS)
    check_choice("copula", copula or "auto", COPULAS)
    chosen = [network[name] for name in (network.by_name if nodes is None else nodes)]
    marginals = {node.id: marginal or node.continuous.marginal.kind for node in chosen}
    if copula:
        network = network.with_nodes(
            replace(n, definition=replace(n.continuous, choice=copula)) for n in chosen
        )
    network, notes = fit_continuous(network, table, marginals, marginals, seed, progress or Progress())
    how = "marginals from the values and copulas from the ranks"
    names = tuple(node.name for node in chosen)
    return network, FitRecord(
        table.source, len(table), names, Estimator(), seed=seed, notes=tuple(notes), how=how
    )
