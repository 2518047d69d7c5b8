"""FCI (Spirtes, Glymour and Scheines) with Zhang's complete rules: hidden common causes, but no selection bias."""

import itertools
from collections.abc import Iterator

import networkx as nx
import numpy as np

from bnengine.graph.marks import ARROW, CIRCLE, TAIL, Marks, neighbours
from bnengine.learning.constraints import Constraints
from bnengine.learning.pc import MAJORITY, Skeleton, Test
from bnengine.progress import Progress

_Change = tuple[int, int, int]  # the edge from a to b gets this mark at b


def fci(test: Test, constraints: Constraints, most_sets: float, progress: Progress) -> Skeleton:
    """The marks become a partial ancestral graph."""
    skeleton = Skeleton(test, constraints, most_sets, progress)
    skeleton.thin()
    _mark_colliders(skeleton, skeleton.votes())
    skeleton.thin(_possible_separators(skeleton.marks))
    votes, marks = skeleton.votes(), skeleton.marks
    _mark_colliders(skeleton, votes)
    marks[(marks != 0) & ~constraints.allowed] = ARROW  # no arc from b to a: b is not a cause of a
    marks[constraints.required.T], marks[constraints.required] = ARROW, TAIL
    rules = _Rules(skeleton, votes)
    for rule in itertools.cycle([rules.local, rules.by_paths]):
        progress.report("Marking the edges")
        changed = False
        while changes := sorted({change for change in rule() if marks[change[:2]] == CIRCLE}):
            # Where rules disagree the arrowhead, which claims no cause, comes last.
            for a, b, mark in changes:
                marks[a, b], changed = mark, True
        if not changed and rule == rules.by_paths:
            break
    return skeleton


def _mark_colliders(skeleton: Skeleton, votes: dict[tuple[int, int, int], float]) -> None:
    skeleton.marks[skeleton.marks != 0] = CIRCLE
    for (a, b, c), share in votes.items():
        if share > MAJORITY:
            skeleton.marks[a, b] = skeleton.marks[c, b] = ARROW


def _possible_separators(marks: Marks) -> list[list[int]]:
    """Possible-D-Sep: what each node reaches through colliders and triangles, within its cycles."""
    around, pools = neighbours(marks), []
    blocks = [block for block in nx.biconnected_components(nx.from_numpy_array(marks != 0)) if len(block) > 2]
    for node, first in enumerate(around):
        waiting = [(node, other) for other in first]
        seen = set(waiting)
        while waiting:
            a, b = waiting.pop()
            for c in around[b]:
                if c != a and (b, c) not in seen and (marks[a, c] or marks[a, b] == marks[c, b] == ARROW):
                    seen.add((b, c))
                    waiting.append((b, c))
        pool = {b for _, b in seen} & set().union(*(block for block in blocks if node in block)) - {node}
        pools.append(sorted(pool | {*first}) if pool - {*first} else [])
    return pools


class _Rules:
    """Each rule yields the marks that it finds. Their numbers are Zhang's (2008)."""

    def __init__(self, skeleton: Skeleton, votes: dict[tuple[int, int, int], float]) -> None:
        self._marks, self._separators, self._progress = skeleton.marks, skeleton.separators, skeleton.progress
        self._around = neighbours(skeleton.marks)
        self._through = {
            t for (a, b, c), share in votes.items() if share <= 0.5 for t in ((a, b, c), (c, b, a))
        }

    def _causes(self, a: int, b: int) -> bool:
        return bool(self._marks[a, b] == ARROW and self._marks[b, a] == TAIL)

    def local(self) -> Iterator[_Change]:
        m = self._marks
        for b, around in enumerate(self._around):
            for a, c in itertools.permutations(around, 2):
                if (a, b, c) in self._through and m[a, b] == ARROW and m[c, b] == CIRCLE:
                    yield from ((c, b, TAIL), (b, c, ARROW))  # R1
                if m[a, b] == m[b, c] == ARROW and TAIL in (m[b, a], m[c, b]):
                    yield a, c, ARROW  # R2
                if (a, b, c) in self._through and m[a, b] == m[c, b] == CIRCLE:
                    yield from ((b, d, ARROW) for d in around if m[a, d] == m[c, d] == ARROW)  # R3
                if self._causes(a, b) and self._causes(b, c) and m[a, c] == ARROW:
                    yield c, a, TAIL  # R8

    def by_paths(self) -> Iterator[_Change]:
        m = self._marks
        for c, b in np.argwhere(m == CIRCLE).tolist():
            self._progress.check()
            yield from self._discriminated(b, c)
            if m[b, c] == ARROW and self._has_other_route(b, c):
                yield c, b, TAIL

    def _discriminated(self, b: int, c: int) -> Iterator[_Change]:
        """R4: walk back from b through colliders that are parents of c, to a node that is not next to c."""
        m = self._marks
        for a in (a for a in self._around[b] if m[b, a] == ARROW and self._causes(a, c)):
            path = [a]
            for node in path:
                for d in self._around[node]:
                    if m[d, node] != ARROW or d in (b, c) or d in path:
                        continue
                    if (given := self._separators.get(frozenset((d, c)))) is not None:
                        collider = (a, b, ARROW), (c, b, ARROW), (b, c, ARROW)
                        yield from ((c, b, TAIL), (b, c, ARROW)) if b in given else collider
                        return
                    if m[node, d] == ARROW and self._causes(d, c):
                        path.append(d)

    def _may_cause(self, a: int, b: int) -> bool:
        return bool(self._marks[b, a] != ARROW and self._marks[a, b] != TAIL)

    def _has_other_route(self, a: int, c: int) -> bool:
        """R9 and R10, for a o-> c: uncovered paths that could be directed lead from a to c or its parents."""
        reach = {b: self._reach(a, b) for b in self._around[a] if b != c and self._may_cause(a, b)}
        if any(c in ends and (b, a, c) in self._through for b, ends in reach.items()):
            return True
        parents = {node for node in self._around[c] if self._causes(node, c)}
        return any(
            (one, a, other) in self._through
            and all(ends := (reach[one] & parents, reach[other] & parents))
            and len(ends[0] | ends[1]) > 1
            for one, other in itertools.combinations(reach, 2)
        )

    def _reach(self, origin: int, first: int) -> set[int]:
        steps = [(origin, first)]
        seen = set(steps)
        for a, b in steps:
            for c in self._around[b]:
                if (
                    c != origin
                    and (b, c) not in seen
                    and (a, b, c) in self._through
                    and self._may_cause(b, c)
                ):
                    seen.add((b, c))
                    steps.append((b, c))
        return {b for _, b in steps}
