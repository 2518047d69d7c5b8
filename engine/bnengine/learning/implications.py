"""Tests, against data, of the independences that a graph implies."""

from dataclasses import dataclass

import numpy as np

from bnengine.data.matching import coded_columns
from bnengine.data.table import DataTable
from bnengine.errors import BNError
from bnengine.learning.counts import Counter
from bnengine.learning.independence import independence_tests
from bnengine.model.network import Network
from bnengine.progress import Progress


@dataclass(frozen=True)
class Implication:
    """`adjusted` is the G test's p-value after Holm's correction for the number of tests."""

    first: str
    second: str
    given: tuple[str, ...]
    p_value: float
    adjusted: float


def check_independences(
    network: Network, table: DataTable, progress: Progress | None = None
) -> list[Implication]:
    """Each node against each earlier one that is not its parent, given its parents; the most doubtful first.

    A statement is left out if one of its nodes has no column.
    """
    if network.slices:
        raise BNError("The rows of a dynamic network depend on each other, so these tests do not apply.")
    columns, progress = coded_columns(network, table), progress or Progress()
    order = [network.by_id[node] for node in network.order if node in columns]
    places = {node.id: place for place, node in enumerate(order)}
    counter = Counter(
        (columns[node.id] for node in order), (len(node.states) for node in order), table.weights
    )
    found = []
    for place, node in enumerate(order):
        progress.report("Testing the independences", place / len(order))
        others = [earlier for earlier in range(place) if order[earlier].id not in node.parents]
        if others and set(node.parents) <= places.keys():
            outcomes = independence_tests(
                counter, "g", place, others, [places[parent] for parent in node.parents]
            )
            given = tuple(parent.name for parent in network.parents_of(node))
            found += [
                (p, node.name, order[k].name, given)
                for k, p in zip(others, outcomes.p_values.tolist(), strict=True)
            ]
    found.sort()
    adjusted = np.maximum.accumulate(
        [min(each[0] * (len(found) - rank), 1) for rank, each in enumerate(found)]
    )
    return [
        Implication(a, b, given, p, holm)
        for (p, a, b, given), holm in zip(found, adjusted.tolist(), strict=True)
    ]
