"""The heaviest forest of arcs in which no node has two parents (Chu, Liu and Edmonds), in n² time."""

import numpy as np

from bnengine.arrays import Floats


def maximum_branching(weights: Floats) -> list[tuple[int, int]]:
    """(parent, child) arcs, from weights indexed [child, parent]. Only positive ones are worth taking.

    Each node takes its best parent, or none. A cycle is merged into one node, which chooses again;
    at the end, the arc into a cycle displaces one of the cycle's own.
    """
    count = len(weights)
    gains = np.hstack(
        [np.where(weights > 0, weights, -np.inf), np.zeros((count, 1))]
    )  # the last column is "none"
    np.fill_diagonal(gains, -np.inf)
    arcs = np.arange(gains.size).reshape(gains.shape)  # the original arc behind each entry
    members, settled = [{node} for node in range(count)], {count}
    entering: dict[int, int] = {}
    cycles: list[list[tuple[int, set[int], int]]] = []
    for start in range(count):
        path = [] if start in settled else [start]
        while path:
            node, parent = path[-1], int(gains[path[-1]].argmax())
            entering[node] = int(arcs[node, parent])
            if parent in settled:
                settled.update(path)
                break
            if parent not in path:
                path.append(parent)
                continue
            cycle, path = path[path.index(parent) :], path[: path.index(parent) + 1]
            cycles.append([(each, members[each], entering[each]) for each in cycle])
            members[parent] = set().union(*(members[each] for each in cycle))
            gains[cycle] -= gains[cycle].max(axis=1, keepdims=True)
            for values, origins in ((gains, arcs), (gains.T, arcs.T)):
                best = np.array(cycle)[values[cycle].argmax(axis=0)], np.arange(values.shape[1])
                values[parent], origins[parent] = values[best], origins[best]
            gains[:, cycle[1:]] = gains[parent, parent] = -np.inf
            settled.update(cycle[1:])
    for merged in reversed(cycles):
        into = entering[merged[0][0]]
        entering.update((node, into if into // (count + 1) in nodes else own) for node, nodes, own in merged)
    found = (divmod(arc, count + 1) for arc in entering.values())
    return [(parent, child) for child, parent in found if parent < count]
