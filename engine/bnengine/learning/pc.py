"""PC-stable (Colombo and Maathuis): a graph from tests of independence, whatever the order of the columns."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bnengine.errors import counted
from bnengine.graph.essential import apply_meek_rules
from bnengine.graph.marks import ARROW, TAIL, Marks, neighbours
from bnengine.learning.constraints import Constraints
from bnengine.progress import Progress

Given = tuple[int, ...]
# Which of some columns, in ascending order, are independent of one column given others.
Test = Callable[[int, Sequence[int], Given], list[int]]

MAJORITY = 0.85  # a weak dependence passes for none given any set, so a bare majority finds false colliders


class Skeleton:
    """The edges that no test has yet removed, as tails at both ends.

    A node's sets stop growing once they would outnumber `most_sets`, or for pairs five times that.
    `cut_short` has the nodes where they did.
    """

    def __init__(self, test: Test, constraints: Constraints, most_sets: float, progress: Progress) -> None:
        self._test, self._most_sets, self.progress = test, most_sets, progress
        self.marks: Marks = (constraints.allowed | constraints.allowed.T).astype(np.int8) * np.int8(TAIL)
        self.separators: dict[frozenset[int], Given] = {}
        self.cut_short: set[int] = set()
        self._required = [
            set(row) for row in neighbours((constraints.required | constraints.required.T).view(np.int8))
        ]

    def _sets(self, node: int, pool: Sequence[int], size: int) -> Iterator[Given]:
        if size > 1 and math.comb(len(pool), min(size, len(pool) // 2)) > self._most_sets * (
            5 if size == 2 else 1
        ):
            self.cut_short.add(node)
            return
        for given in itertools.combinations(pool, size):
            self.progress.check()
            if self.progress.stopped:
                return
            yield given

    def thin(self, pools: Sequence[Sequence[int]] | None = None) -> None:
        """Remove each edge whose ends some set separates, trying small sets first.

        The sets come from each node's pool, or else from its neighbours as they were when that size began.
        """
        for size in itertools.count(0 if pools is None else 1):
            frozen = neighbours(self.marks) if pools is None else pools
            if size >= max(map(len, frozen)) or self.progress.stopped:
                return
            for node, pool in enumerate(frozen):
                activity = f"Testing pairs given {counted(size, 'other column')}"
                self.progress.report(activity, node / len(frozen))
                left = [
                    other
                    for other in self.marks[node].nonzero()[0].tolist()
                    if other not in self._required[node]
                ]
                for given in self._sets(node, pool, size) if left and size < len(pool) else ():
                    if others := [other for other in left if other not in given and (size or other > node)]:
                        for other in self._test(node, others, given):
                            self.marks[node, other] = self.marks[other, node] = 0
                            self.separators[frozenset((node, other))] = given
                            left.remove(other)

    def triples(self) -> list[tuple[int, int, int]]:
        """Each a – b – c whose ends have no edge, with a < c."""
        return [
            (a, b, c)
            for b, around in enumerate(neighbours(self.marks))
            for a, c in itertools.combinations(around, 2)
            if not self.marks[a, c]
        ]

    def votes(self) -> dict[tuple[int, int, int], float]:
        """For each triple, the share of the vote that its middle is a collider.

        Sets of either end's neighbours vote if they separate the ends: for, if they lack the middle, and against,
        if they hold it. Each side is weighed by how many such sets were tried. They are at most one larger than
        the set that removed the edge, since tests grow weak with size; with no other vote, that set decides.
        """
        triples, around = self.triples(), neighbours(self.marks)
        opposite: list[set[int]] = [set() for _ in around]
        for a, _, c in triples:
            opposite[a].add(c)
            opposite[c].add(a)
        tried: dict[frozenset[int], dict[Given, bool]] = {frozenset((a, c)): {} for a, _, c in triples}
        for node, partners in enumerate(map(sorted, opposite)):
            self.progress.report("Voting on directions", node / len(around))
            largest = [len(self.separators.get(frozenset((node, other)), ())) + 1 for other in partners]
            for size in range(max(largest, default=-1) + 1):
                others = [other for other, most in zip(partners, largest, strict=True) if size <= most]
                for given in self._sets(node, around[node], size):
                    separated = self._test(node, others, given)
                    for other in others:
                        tried[frozenset((node, other))][given] = other in separated
        shares = {}
        for a, b, c in triples:
            results = tried[pair := frozenset((a, c))]
            if not any(results.values()) and pair in self.separators:
                results = {self.separators[pair]: True}
            sides = [
                [separates for given, separates in results.items() if (b in given) is holds]
                for holds in (False, True)
            ]
            ayes, noes = (sum(side) / (len(side) or 1) for side in sides)
            shares[a, b, c] = ayes / (ayes + noes) if ayes + noes else 0.5
        return shares


def pc(test: Test, constraints: Constraints, most_sets: float, progress: Progress) -> Skeleton:
    """The marks become an essential graph, in which an edge with two arrowheads is a conflict."""
    skeleton = Skeleton(test, constraints, most_sets, progress)
    skeleton.thin()
    marks, votes = skeleton.marks, skeleton.votes()
    known = (marks != 0) & constraints.one_way.T
    marks[known] = ARROW
    for (a, b, c), share in votes.items():
        if share > MAJORITY and not known[b, a] and not known[b, c]:
            marks[a, b] = marks[c, b] = ARROW
    apply_meek_rules(marks)
    return skeleton
