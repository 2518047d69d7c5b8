"""What a graph says about independence: d-separation, and the sets and paths behind it. Nodes go by id."""

import heapq
import itertools
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bnengine.errors import BNError
from bnengine.model.network import Network, upstream

if TYPE_CHECKING:
    import networkx

_MOST_STEPS = 50_000  # of a search for paths, of which there can be exponentially many

_Visit = tuple[int, bool]
"""A node, and whether it was entered from a parent."""


def digraph(network: Network) -> "networkx.DiGraph":
    import networkx  # slow to load

    graph = networkx.DiGraph(network.arc_ids)
    graph.add_nodes_from(network.by_id)
    return graph


def _moves(
    network: Network, visit: _Visit, given: Collection[int], opened: Collection[int]
) -> Iterator[_Visit]:
    """Where an active path can go on to. `opened` are the given nodes and their ancestors."""
    node, from_parent = visit
    if node not in given:
        yield from ((child, True) for child in network.children[node])
    if node in opened if from_parent else node not in given:
        yield from ((parent, False) for parent in network.by_id[node].parents)


def _distances(
    network: Network, sources: Iterable[int], given: Collection[int], opened: Collection[int]
) -> dict[_Visit, int]:
    found = dict.fromkeys(((source, False) for source in sources), 0)
    waiting = deque(found)
    while waiting:
        for move in _moves(network, visit := waiting.popleft(), given, opened):
            if move not in found:
                found[move] = found[visit] + 1
                waiting.append(move)
    return found


def touched(network: Network, sources: Iterable[int], given: Collection[int]) -> set[int]:
    """The ends of all active paths from the sources, given nodes included (Bayes ball). O(nodes + arcs)."""
    return {node for node, _ in _distances(network, sources, given, network.ancestors(given))}


def reachable(network: Network, sources: Collection[int], given: Collection[int]) -> set[int]:
    """The other nodes that are not given and may depend on the sources."""
    return touched(network, sources, given).difference(sources, given)


def _check_apart(*groups: Collection[int]) -> None:
    if len(set().union(*groups)) < sum(map(len, groups)):
        raise BNError("A node cannot be in two of the sets at once.")


def are_separated(
    network: Network, first: Collection[int], second: Collection[int], given: Collection[int]
) -> bool:
    _check_apart(first, second, given)
    return reachable(network, first, given).isdisjoint(second)


def d_separated(
    network: Network, first: Iterable[str], second: Iterable[str], given: Iterable[str] = ()
) -> bool:
    """By name."""
    groups = ([names] if isinstance(names, str) else names for names in (first, second, given))
    return are_separated(network, *({network[name].id for name in names} for names in groups))


def markov_blanket(network: Network, nodes: Collection[int]) -> set[int]:
    children = {child for node in nodes for child in network.children[node]}
    return children.union(*(network.by_id[k].parents for k in (*nodes, *children))).difference(nodes)


def minimal_separator(network: Network, first: Collection[int], second: Collection[int]) -> set[int] | None:
    """A separating set from which no node can be dropped, or None if no set separates them."""
    import networkx  # slow to load

    _check_apart(first, second)
    found: set[int] | None = networkx.find_minimal_d_separator(digraph(network), set(first), set(second))
    return found


def descendants(network: Network, nodes: Iterable[int]) -> set[int]:
    """The given nodes and all that they lead to."""
    return upstream(nodes, network.children.__getitem__)


def local_markov(network: Network, node: int) -> set[int]:
    """The nodes that it is independent of given its parents: all but those and its descendants."""
    return network.by_id.keys() - descendants(network, [node]) - set(network.by_id[node].parents)


def v_structures(network: Network) -> Iterator[tuple[int, int, int]]:
    """Each (parent, child, other parent) whose parents are not joined."""
    arcs = set(network.arc_ids)
    for node in network:
        for one, other in itertools.combinations(node.parents, 2):
            if (one, other) not in arcs and (other, one) not in arcs:
                yield one, node.id, other


@dataclass(frozen=True)
class Path:
    """`blockers` are the colliders with nothing given at or below them, and the other nodes that are given."""

    nodes: tuple[int, ...]
    colliders: tuple[int, ...]
    blockers: tuple[int, ...]


def paths(
    network: Network, first: Collection[int], second: Collection[int], given: Collection[int], most: int
) -> tuple[list[Path], bool]:
    """Up to `most` active paths and as many blocked ones, shortest first, and whether that is all of them."""
    _check_apart(first, second, given)
    opened = network.ancestors(given)

    def described(nodes: tuple[int, ...]) -> Path:
        triples = zip(nodes, nodes[1:], nodes[2:], strict=False)
        colliders = tuple(node for a, node, b in triples if {a, b} <= set(network.by_id[node].parents))
        blockers = tuple(k for k in nodes[1:-1] if (k not in opened if k in colliders else k in given))
        return Path(nodes, colliders, blockers)

    active, all_active = _shortest(network, first, second, given, opened, most)
    anyhow, all_others = _shortest(network, first, second, (), network.by_id, most + len(active))
    blocked = [path for path in map(described, anyhow) if path.blockers]
    return [*map(described, active), *blocked[:most]], all_active and all_others and len(blocked) <= most


def _shortest(
    network: Network,
    first: Collection[int],
    second: Collection[int],
    given: Collection[int],
    opened: Collection[int],
    most: int,
) -> tuple[list[tuple[int, ...]], bool]:
    """A* over paths that repeat no node, guided by the active distance from the second set."""
    left: dict[int, int] = {}
    for (node, _), distance in _distances(network, second, given, opened).items():
        left.setdefault(node, distance)
    waiting: list[tuple[int, int, tuple[int, ...], bool]] = sorted(
        (left[node], 0, (node,), False) for node in first if node in left
    )
    found: list[tuple[int, ...]] = []
    for _ in range(_MOST_STEPS):
        if not waiting or len(found) > most:
            break
        _, _, nodes, from_parent = heapq.heappop(waiting)
        if nodes[-1] in second:
            found.append(nodes)
            continue
        for node, down in _moves(network, (nodes[-1], from_parent), given, opened):
            if node in left and node not in nodes and node not in first:
                heapq.heappush(waiting, (len(nodes) + left[node], -len(nodes), (*nodes, node), down))
    return found[:most], not waiting and len(found) <= most
