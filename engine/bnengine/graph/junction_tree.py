"""From an elimination order to a tree of cliques with the running intersection property."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from bnengine.graph.triangulation import Elimination, Scope


@dataclass(frozen=True)
class Clique:
    """`held` lists the scopes given to `junction_tree` that this clique takes in or answers for."""

    scope: Scope
    size: int
    separator: Scope
    parent: int  # -1 at a root
    children: list[int]
    held: list[int]


def junction_tree(
    sizes: Sequence[int], scopes: Sequence[Scope], elimination: Elimination, branch_above: float = math.inf
) -> list[Clique]:
    """Cliques with children before parents, one tree per component, each rooted at its centre of weight.

    Each scope goes to the smallest clique that holds it. A clique of more than `branch_above`
    entries passes neighbours that need only part of it to smaller cliques made for them.
    """
    forest = _Forest(sizes)
    forest.add_bags(elimination.bags)
    forest.hold(scopes)
    for clique, size in enumerate(forest.entries):  # grows as branches are added
        if size > branch_above:
            while forest.branch(clique):
                pass
    return forest.rooted()


_Link = tuple[frozenset[int], int]
"""The variables shared with a neighbour, and that neighbour: a clique's index, or ~i for the i-th scope."""
_Visit = tuple[int, int, frozenset[int]]


class _Forest:
    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.rank = [0] * len(sizes)
        self.variables: list[frozenset[int]] = []
        self.entries: list[int] = []
        self.links: list[list[_Link]] = []

    def size_of(self, variables: frozenset[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, variables))

    def add_clique(self, variables: frozenset[int]) -> int:
        self.variables.append(variables)
        self.entries.append(self.size_of(variables))
        self.links.append([])
        return len(self.links) - 1

    def join(self, one: int, other: int, separator: frozenset[int]) -> None:
        self.links[one].append((separator, other))
        self.links[other].append((separator, one))

    def add_bags(self, bags: list[list[int]]) -> None:
        """A bag hangs on the bag of its first neighbour to be eliminated, and absorbs it if it contains it."""
        rank = self.rank
        for step, bag in enumerate(bags):
            rank[bag[0]] = step
        waiting: list[list[_Link]] = [[] for _ in bags]
        for bag, below in zip(bags, waiting, strict=True):
            clique = next((child for shared, child in below if len(shared) == len(bag)), None)
            if clique is None:
                clique = self.add_clique(frozenset(bag))
            for shared, child in below:
                if child != clique:
                    self.join(clique, child, shared)
            if neighbours := bag[1:]:
                waiting[min(map(rank.__getitem__, neighbours))].append((frozenset(neighbours), clique))

    def hold(self, scopes: Sequence[Scope]) -> None:
        containing: list[list[int]] = [[] for _ in self.sizes]
        for clique in sorted(range(len(self.entries)), key=self.entries.__getitem__):
            for variable in self.variables[clique]:
                containing[variable].append(clique)
        for number, scope in enumerate(scopes):
            wanted = frozenset(scope)
            for clique in containing[min(scope, key=self.rank.__getitem__)]:
                if wanted <= self.variables[clique]:
                    self.links[clique].append((wanted, ~number))
                    break

    def branch(self, clique: int) -> bool:
        """Move the group of links that saves most work to a clique of their own. False if none saves any."""
        links, size = self.links[clique], self.entries[clique]
        distinct = list(dict.fromkeys(shared for shared, _ in links))[:24]
        unions = dict.fromkeys(
            itertools.starmap(frozenset.union, itertools.combinations_with_replacement(distinct, 2))
        )
        best, most = None, 0.0
        for union in unions:
            if len(union) < len(self.variables[clique]):
                moved = sum(shared <= union for shared, _ in links)
                saving = size * (moved - 1) - self.size_of(union) * (moved + 2)
                if saving > most and moved < len(links):
                    best, most = union, saving
        if best is None:
            return False
        branch = self.add_clique(best)
        self.links[clique] = [link for link in links if not link[0] <= best]
        for shared, neighbour in links:
            if shared <= best:
                self.links[branch].append((shared, neighbour))
                if neighbour >= 0:
                    theirs = self.links[neighbour]
                    theirs[theirs.index((shared, clique))] = (shared, branch)
        self.join(clique, branch, best)
        return True

    def walk(self, root: int) -> list[_Visit]:
        """A component's cliques, depth first, each with its parent and their separator."""
        visits, stack = [], [(root, -1, frozenset[int]())]
        while stack:
            visits.append(visit := stack.pop())
            clique, parent, _ = visit
            stack += [(other, clique, shared) for shared, other in self.links[clique] if 0 <= other != parent]
        return visits

    def centre(self, visits: list[_Visit]) -> int:
        """The clique none of whose branches has over half of all entries, so that two cores can share them."""
        below = {clique: self.entries[clique] for clique, _, _ in visits}
        half = sum(below.values()) / 2
        for clique, parent, _ in reversed(visits):
            if below[clique] > half:
                break
            below[parent] += below[clique]
        return clique

    def rooted(self) -> list[Clique]:
        count = len(self.entries)
        place = [-1] * count
        visits: list[_Visit] = []
        for start in range(count):
            for visit in self.walk(self.centre(self.walk(start))) if place[start] < 0 else ():
                visits.append(visit)
                place[visit[0]] = count - len(visits)
        by_rank = self.rank.__getitem__
        return [
            Clique(
                tuple(sorted(self.variables[clique], key=by_rank)),
                self.entries[clique],
                tuple(sorted(separator, key=by_rank)),
                place[parent] if parent >= 0 else -1,
                [place[other] for _, other in self.links[clique] if 0 <= other != parent],
                [~other for _, other in self.links[clique] if other < 0],
            )
            for clique, parent, separator in reversed(visits)
        ]
