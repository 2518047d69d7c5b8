"""The default search. It moves nodes within an ordering, and gives each the best parents among those before it.

Sweeps of best moves are BOSS (Andrews and others, 2023). An optimum is then kicked, by turning an arc round
as GRaSP does or by shuffling its neighbourhood, and repaired nearby. The result stays unless it is worse.
"""

import itertools
from collections import deque
from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from bnengine.learning.constraints import Constraints, parents_in
from bnengine.learning.local_search import Walker
from bnengine.learning.scores import Graph, Parents, Score, toggled
from bnengine.progress import Progress


class _Choice(NamedTuple):
    """A node's parents. Bit sets say which columns were `taken` on the way there, and which were `missed`."""

    score: float
    parents: Parents
    taken: int
    missed: int


class _Step:
    """A set of parents, with the changes that would gain, best first."""

    __slots__ = ("gaining", "next", "parents", "ranked", "score")

    def __init__(self, score: float, parents: Parents, ranked: list[int]) -> None:
        self.score, self.parents = score, parents
        self.ranked = [1 << column for column in ranked]
        self.gaining = sum(self.ranked)
        self.next: dict[int, _Step] = {}


class _Chooser:
    """Grow-shrink: add or drop the parent that gains most, until none does. The steps are kept."""

    def __init__(self, score: Score, constraints: Constraints, progress: Progress) -> None:
        self._score, self._most, self._progress = score, constraints.most_parents, progress
        self._needed = np.where(constraints.allowed & ~constraints.required, score.least_gain, np.inf)
        self._steps: dict[tuple[int, Parents], _Step] = {}
        self.required = parents_in(constraints.required)
        self._first = [self._step(child, parents) for child, parents in enumerate(self.required)]

    def _step(self, child: int, parents: Parents) -> _Step:
        if (child, parents) not in self._steps:
            self._progress.check()
            score, gains = self._score.family(child, parents)
            gaining = (gains > self._needed[child]).nonzero()[0]
            ranked = gaining[(-gains[gaining]).argsort(kind="stable")].tolist()
            if len(parents) >= self._most:
                ranked = [column for column in ranked if column in parents]
            self._steps[child, parents] = _Step(score, parents, ranked)
        return self._steps[child, parents]

    def choose(self, child: int, before: int) -> _Choice:
        step, taken, missed = self._first[child], 0, 0
        while step.gaining & before:
            for bit in step.ranked:
                if bit & before:
                    break
                missed |= bit
            taken |= bit
            if bit not in step.next:
                step.next[bit] = self._step(child, toggled(step.parents, bit.bit_length() - 1))
            step = step.next[bit]
        return _Choice(step.score, step.parents, taken, missed | step.gaining)


class _Ordering:
    def __init__(self, chooser: _Chooser, order: list[int], least_gain: float) -> None:
        self._chooser, self._least_gain = chooser, least_gain
        self.order, self.choices = order, dict[int, _Choice]()
        self.rearrange(order)

    @property
    def total(self) -> float:
        return sum(choice.score for choice in self.choices.values())

    def rearrange(self, order: list[int]) -> set[int]:
        """Take this order, and return the nodes at the ends of the arcs that changed."""
        self.order, before, changed = order, 0, set()
        for node in order:
            old = self.choices.get(node)
            if not old or old.missed & before or old.taken & ~before:
                self.choices[node] = new = self._chooser.choose(node, before)
                if old and new.parents != old.parents:
                    changed |= {node, *old.parents, *new.parents}
            before |= 1 << node
        return changed

    def best_places(self, node: int) -> tuple[float, list[int]]:
        """The most that moving the node can gain, and the places that do."""
        order, choices, choose, required = (
            self.order,
            self.choices,
            self._chooser.choose,
            self._chooser.required,
        )
        place, bit = order.index(node), 1 << node
        prefix = sum(1 << other for other in order[:place])
        best, places = 0.0, [place]
        for step, end in ((-1, -1), (1, len(order))):
            before, own, gain = prefix, choices[node], 0.0
            for there in range(place + step, end, step):
                other = order[there]
                if other in required[node] or node in required[other]:
                    break
                passed, theirs = 1 << other, choices[other]
                if (theirs.missed if step < 0 else theirs.taken) & bit:
                    gain += choose(other, before ^ passed | bit if step < 0 else before).score - theirs.score
                before ^= passed
                if (own.taken if step < 0 else own.missed) & passed:
                    gain, own = gain - own.score, choose(node, before)
                    gain += own.score
                if gain > best + self._least_gain:
                    best, places = gain, [there]
                elif gain >= best - self._least_gain:
                    places.append(there)
        return best, places

    def settle(self, nodes: Iterable[int], random: np.random.Generator, progress: Progress) -> None:
        """Move each of these nodes to one of its best places, and then each node that a gain touches."""
        waiting = deque(nodes)
        while waiting and not progress.stopped:
            progress.check()
            node = waiting.popleft()
            gain, places = self.best_places(node)
            order = [other for other in self.order if other != node]
            order.insert(places[int(random.random() * len(places))], node)
            changed = self.rearrange(order)
            if gain:
                waiting.extend(sorted(changed - {node, *waiting}))

    def kick(self, number: int, random: np.random.Generator, progress: Progress) -> None:
        """Disturb the order at one arc, repair it, and go back if that loses."""
        order, choices, total = self.order, dict(self.choices), self.total
        families = {node: {*choice.parents} for node, choice in choices.items()}
        arcs = [(parent, child) for child, choice in choices.items() for parent in choice.parents]
        if number % 4:  # an arc the wrong way round usually leaves a triangle
            corners = [(a, b, c) for b, c in arcs for a in sorted(families[b] & families[c])]
            arcs = [arc for corner in corners for arc in itertools.combinations(corner, 2)] or arcs
        if not arcs:
            return
        arc = arcs[int(random.random() * len(arcs))]
        self._uproot(arc[0])
        nearby = sorted((self._stir(arc, random) if number % 8 == 1 else self._turn(*arc)) - {*arc})
        random.shuffle(nearby)
        self.settle([*nearby, *arc] if nearby else [], random, progress)
        if self.total < total - self._least_gain:
            self.order, self.choices = order, choices

    def _uproot(self, node: int) -> None:
        """If the node's ancestors are one chain, turn it round. That costs nothing, yet no small move could do it."""
        chain = [node]
        while len(parents := self.choices[chain[-1]].parents) == 1 and not self._chooser.required[chain[-1]]:
            chain += parents
        if len(chain) > 1 and not parents:
            self.rearrange([*chain, *(other for other in self.order if other not in chain)])

    def _stir(self, nodes: Iterable[int], random: np.random.Generator) -> set[int]:
        """Shuffle these nodes and their neighbours among the places that they hold."""
        centre, required = {*nodes}, self._chooser.required
        region = {*centre, *(parent for node in centre for parent in self.choices[node].parents)}
        region |= {node for node, choice in self.choices.items() if not centre.isdisjoint(choice.parents)}
        moved = sorted(
            region.difference(*((child, *parents) for child, parents in enumerate(required) if parents))
        )
        swaps = dict(zip(moved, random.permutation(moved).tolist(), strict=True))
        return self.rearrange([swaps.get(node, node) for node in self.order])

    def _turn(self, parent: int, child: int) -> set[int]:
        """Put the child, and its ancestors between the two, before the parent."""
        first, last = self.order.index(parent), self.order.index(child)
        if last < first:
            return set()
        between, moved = self.order[first : last + 1], {child}
        for node in reversed(between):
            if node in moved:
                if parent in self._chooser.required[node]:
                    return set()
                moved |= {*self.choices[node].parents} - {parent}
        between.sort(key=lambda node: node not in moved)
        return self.rearrange([*self.order[:first], *between, *self.order[last + 1 :]])


def order_search(
    score: Score,
    constraints: Constraints,
    restarts: int,
    kicks: int,
    random: np.random.Generator,
    progress: Progress,
) -> Graph:
    """The first run starts from hill climbing's graph, which it never scores below; the others at random."""
    best = Walker(score, constraints, parents_in(constraints.start), progress).climb(progress)
    chooser = _Chooser(score, constraints, progress)
    for run in range(restarts + 1):
        if progress.stopped:
            break
        nodes, sorter = random.permutation(score.count).tolist(), TopologicalSorter[int]()
        for node in nodes:
            sorter.add(node, *(chooser.required if run else best.graph)[node])
        progress.report("Trying other orderings", run / (restarts + 1))
        ordering = _Ordering(chooser, list(sorter.static_order()), score.least_gain)
        for _ in range(2):
            ordering.settle(nodes, random, progress)
        for kick in range(kicks):
            if progress.stopped:
                break
            progress.report("Trying other orderings", (run + kick / kicks) / (restarts + 1))
            ordering.kick(kick, random, progress)
        graph = [ordering.choices[node].parents for node in range(score.count)]
        found = Walker(score, constraints, graph, progress).climb(progress)
        best = found if found.total > best.total + score.least_gain else best
    return best.graph
