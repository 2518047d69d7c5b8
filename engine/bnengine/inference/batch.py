"""Many rows of evidence in one call."""

import numpy as np

from bnengine.arrays import Codes, Floats
from bnengine.inference.engine import compile_tree
from bnengine.model.network import Network
from bnengine.progress import Progress


def expected_counts(
    network: Network, cases: Codes, weights: Floats, progress: Progress
) -> tuple[float, list[Floats]]:
    """The cases' log-likelihood, and each table's expected counts. `cases` has a row per case."""
    families = [tuple(network.position[k] for k in (*node.parents, node.id)) for node in network]
    tree = compile_tree(network, families)
    tables = [node.table.probabilities for node in network]
    choices = [np.vstack([np.eye(len(node.states)), np.ones(len(node.states))]) for node in network]
    total, counts = 0.0, np.zeros(sum(table.size for table in tables))
    for case, weight in zip(cases.tolist(), weights.tolist(), strict=True):
        progress.check()
        log_total, marginals = tree.run(
            tables + [choice[code] for choice, code in zip(choices, case, strict=True)]
        )
        total += weight * log_total
        counts += weight * marginals
    parts = np.split(counts, np.cumsum([table.size for table in tables])[:-1])
    return total, [part.reshape(table.shape) for part, table in zip(parts, tables, strict=True)]
