"""Simulated cases."""

import numpy as np

from bnengine.arrays import Codes, Floats, Ints, frozen
from bnengine.data.table import Column, DataTable
from bnengine.errors import BNError
from bnengine.jit import kernel
from bnengine.limits import check_data_size
from bnengine.model.network import Network
from bnengine.progress import Progress


def sample(network: Network, rows: int, seed: int = 0, progress: Progress | None = None) -> DataTable:
    """Forward sampling: each node is drawn given its parents. O(rows × nodes)."""
    if rows < 1:
        raise BNError("The number of cases must be at least 1.")
    check_data_size(rows, len(network))
    progress = progress or Progress()
    random = np.random.default_rng(seed)
    codes = np.empty((len(network), rows), np.int16)
    for done, node_id in enumerate(network.order):
        progress.report("Simulating cases", done / len(network))
        node = network.by_id[node_id]
        parents = np.array([network.position[parent] for parent in node.parents], np.int64)
        table = node.table.probabilities
        shape = np.array(table.shape, np.int64)
        _draw(
            table.cumsum(axis=-1).ravel(),
            shape,
            parents,
            network.position[node_id],
            random.random(rows),
            codes,
        )
    return DataTable(
        tuple(Column(node.name, node.states, frozen(codes[k])) for k, node in enumerate(network))
    )


@kernel
def _draw(cumulative: Floats, shape: Ints, parents: Ints, node: int, uniform: Floats, codes: Codes) -> None:
    width = shape[-1]
    for case in range(len(uniform)):
        start = 0
        for axis in range(len(parents)):
            start = (start + codes[parents[axis], case]) * shape[axis + 1]
        threshold, state = uniform[case] * cumulative[start + width - 1], 0
        for k in range(width - 1):
            state += cumulative[start + k] <= threshold
        codes[node, case] = state
