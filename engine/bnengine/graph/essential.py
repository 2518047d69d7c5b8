"""Essential graphs: the arrows that all equivalent graphs share, and a graph that has them."""

from collections.abc import Iterable, Sequence

import numpy as np

from bnengine.arrays import Flags
from bnengine.graph.marks import ARROW, TAIL, Marks, marks_of


def essential_graph(graph: Sequence[Sequence[int]], known: Flags | None = None) -> Marks:
    """Keep the v-structures and the `known` directions, indexed [child, parent]; then apply Meek's rules."""
    marks = marks_of(graph)
    for child, parents in enumerate(graph):
        for parent in parents:
            collides = any(other != parent and not marks[other, parent] for other in parents)
            if not collides and (known is None or not known[child, parent]):
                marks[parent, child] = TAIL
    apply_meek_rules(marks)
    return marks


def apply_meek_rules(marks: Marks) -> None:
    """Direct each edge that could only go one way without a new v-structure or a cycle (Meek, 1995).

    A round applies all its findings at once, so the nodes' order does not matter. An edge that is wanted
    both ways gets two arrowheads, as a conflict, and no rule builds on it.
    """
    apart = (marks == 0) & ~np.eye(len(marks), dtype=bool)
    while True:
        directed, loose = (marks == ARROW) & (marks.T == TAIL), (marks == TAIL) & (marks.T == TAIL)
        found = [(a, b) for a, b in np.argwhere(loose).tolist() if _is_forced(a, b, directed, loose, apart)]
        if not found:
            return
        for a, b in found:
            marks[a, b] = ARROW


def _is_forced(a: int, b: int, directed: Flags, loose: Flags, apart: Flags) -> bool:
    if (directed[:, a] & apart[b] | directed[a] & directed[:, b]).any():
        return True
    return any(
        (loose[a] & (loose[a, c] & directed[:, b] & apart[c] | directed[:, c] & apart[b])).any()
        for c in (directed[:, b] & ~apart[a]).nonzero()[0]
    )


def extension(marks: Marks, last_first: Iterable[int], fixed: Flags) -> tuple[list[tuple[int, ...]], bool]:
    """Each node's parents in an acyclic graph on these edges, and whether it has just the same v-structures.

    This takes sinks off one by one (Dor and Tarsi), the first in `last_first` that will do. If none will, it
    takes the one that overrules the fewest arrows, but never one of the `fixed` arcs, indexed [child, parent].
    """
    adjacent, pointing = marks != 0, (marks == ARROW) & (marks.T != ARROW)
    graph: list[tuple[int, ...]] = [()] * len(marks)
    left, consistent = list(last_first), not ((marks == ARROW) & (marks.T == ARROW)).any()
    fixed = fixed.copy()

    def harm(node: int) -> tuple[int, int]:
        around = adjacent[node].nonzero()[0]
        undecided = around[~pointing[around, node]]
        unlinked = int((~adjacent[np.ix_(undecided, around)]).sum()) - len(undecided)
        return int(pointing[node, around].sum()), unlinked

    while left:
        sinks = ~(pointing & adjacent).any(axis=1) & ~fixed.any(axis=0)
        node = next((node for node in left if sinks[node] and harm(node) == (0, 0)), None)
        if node is None:
            node, consistent = min((node for node in left if not fixed[:, node].any()), key=harm), False
        graph[node] = tuple(adjacent[node].nonzero()[0].tolist())
        adjacent[node] = adjacent[:, node] = fixed[node] = False
        left.remove(node)
    return graph, consistent
