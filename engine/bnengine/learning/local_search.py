"""Searches that add, remove or reverse one arc at a time.

A step rescores one or two families, then picks among n² moves.
"""

from collections import deque
from collections.abc import Iterable
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import counted
from bnengine.learning.constraints import Constraints, parents_in
from bnengine.learning.scores import Graph, Score, toggled
from bnengine.progress import Progress

_TABU_MEMORY, _TABU_PATIENCE = 30, 100
_ANNEALING_STEPS_PER_NODE = 40


class Move(NamedTuple):
    gain: float
    child: int
    parent: int
    reverse: bool


class Walker:
    """A graph, with the gain of every move from it."""

    def __init__(self, score: Score, constraints: Constraints, graph: Graph, progress: Progress) -> None:
        self.score, self._most, self.graph = score, constraints.most_parents, list(graph)
        self._barred = np.where(constraints.allowed & ~constraints.required, 0, -np.inf)
        # Indexed [child, parent]. `_leads` says whether a path leads from the child to the parent.
        self._gains = np.empty((score.count, score.count))
        self._leads = np.eye(score.count, dtype=bool)
        self.arcs = np.zeros((score.count, score.count), bool)
        self.total = 0.0
        for child, parents in enumerate(graph):
            progress.report("Scoring single arcs", child / score.count)
            self.arcs[child, list(parents)] = True
            self.total += self._rescore(child)
        self._ancestors = self._leads.T
        self._trace(range(score.count))

    def _rescore(self, child: int) -> float:
        family = self.score.family(child, self.graph[child])
        np.add(family.gains, self._barred[child], out=self._gains[child])
        if len(self.graph[child]) >= self._most:
            self._gains[child, ~self.arcs[child]] = -np.inf
        return family.score

    def _trace(self, nodes: Iterable[int]) -> None:
        """Work out these nodes' ancestors afresh."""
        families = {node: self.graph[node] for node in nodes}
        for node in TopologicalSorter(families).static_order():
            if node in families:
                self._ancestors[node] = self._ancestors[list(families[node])].any(axis=0)
                self._ancestors[node, node] = True

    def toggles(self) -> Floats:
        """The gain from adding or removing each arc; -inf where that is barred or makes a cycle."""
        return np.where(self._leads, -np.inf, self._gains)

    def reversals(self, above: float = -np.inf) -> list[Move]:
        children, parents = np.divmod(np.flatnonzero(self.arcs), self.score.count)
        gains = self._gains[children, parents] + self._gains[parents, children]
        good = np.flatnonzero(gains > above)
        if len(good):
            good = good[(self.arcs[children[good]] & self._leads[parents[good]]).sum(axis=1) == 1]
        return [Move(gains[k], int(children[k]), int(parents[k]), True) for k in good]

    def best_move(self, frozen: Iterable[Move] = ()) -> Move:
        """The pairs of nodes that the `frozen` moves changed are left alone."""
        toggles, pairs = self.toggles(), set()
        for _, child, parent, _ in frozen:
            toggles[child, parent] = toggles[parent, child] = -np.inf
            pairs |= {(child, parent), (parent, child)}
        child, parent = divmod(int(toggles.argmax()), self.score.count)
        best = Move(toggles[child, parent], child, parent, False)
        turns = self.reversals(best.gain + self.score.least_gain)
        return max((move for move in turns if move[1:3] not in pairs), default=best)

    def random_move(self, temperature: float, random: np.random.Generator) -> Move | None:
        """A move drawn with odds exp(gain / 2T). Additions, being n times as many, have 1/n of that."""
        toggles, turns = self.toggles().ravel(), self.reversals()
        logits = toggles / (2 * temperature) - np.log(self.score.count) * ~self.arcs.ravel()
        logits = np.append(logits, [move.gain / (2 * temperature) for move in turns])
        if logits.max() == -np.inf:
            return None
        odds = np.exp(logits - logits.max()).cumsum()
        k = int(odds.searchsorted(random.random() * odds[-1], "right"))
        return (
            Move(toggles[k], *divmod(k, self.score.count), False)
            if k < len(toggles)
            else turns[k - len(toggles)]
        )

    def make(self, move: Move) -> None:
        self.total += move.gain
        for child, parent in (move[1:3], move[2:0:-1])[: 1 + move.reverse]:
            self.arcs[child, parent] ^= True
            self.graph[child] = toggled(self.graph[child], parent)
            self._rescore(child)
            if self.arcs[child, parent]:
                self._leads[self._ancestors[parent]] |= self._leads[child]
            else:
                self._trace(np.flatnonzero(self._leads[child]).tolist())

    def climb(self, progress: Progress) -> "Walker":
        """Make the best move until none gains."""
        while not progress.stopped and (move := self.best_move()).gain > self.score.least_gain:
            progress.report(f"Climbing: {counted(sum(map(len, self.graph)), 'arc')} so far")
            if not self._join_by_turning(move):
                self.make(self._better_direction(move))
        return self

    def _join_by_turning(self, move: Move) -> bool:
        """Rather than give a node a further parent, turn the chain above one end round, if that gains more.

        Otherwise two pieces of a chain that grew towards each other meet in a collider that no single move undoes.
        """
        if not self.graph[move.child] or self.arcs[move.child, move.parent]:
            return False
        best, chosen = move.gain + self.score.least_gain, None
        for head, tail in (move[1:3], move[2:0:-1]):
            chain = [head]
            while len(self.graph[chain[-1]]) == 1:
                chain += self.graph[chain[-1]]
            if len(chain) == 1 or self.graph[chain[-1]] or self._leads[chain[-1], tail]:
                continue
            gain = 0.0
            for node, below in zip(chain, [tail, *chain], strict=False):
                alone, barred = self.score.family(node, ()).gains, self._barred[node]
                gain += (
                    alone[below] + barred[below] + sum(barred[old] - alone[old] for old in self.graph[node])
                )
            if gain > best:
                best, chosen = gain, (chain, tail)
        if chosen:
            chain, tail = chosen
            for parent, child in pairwise(reversed(chain)):
                self.make(Move(0, child, parent, True))
            self.make(Move(best, chain[0], tail, False))
        return chosen is not None

    def _better_direction(self, move: Move) -> Move:
        """When an arc gains the same either way, point it at the end that it opens up to another parent."""
        gain, child, parent, _ = move
        tied = abs(self._gains[parent, child] - gain) < self.score.least_gain
        if not tied or self.arcs[child, parent] or self._leads[parent, child]:
            return move

        def opening(head: int, tail: int) -> float:
            after = self.score.family(head, toggled(self.graph[head], tail)).gains
            useful = (after > 0) & (self._gains[head] > -np.inf)
            return float((after[useful] - np.maximum(self._gains[head, useful], 0)).max(initial=0))

        return Move(gain, parent, child, False) if opening(parent, child) > opening(child, parent) else move


def _tabu(walker: Walker, progress: Progress) -> Graph:
    """Go on past the optimum by the best move that undoes no recent one (Glover)."""
    best, graph, idle = walker.total, list(walker.graph), 0
    recent: deque[Move] = deque(maxlen=min(_TABU_MEMORY, walker.score.count))
    while idle < _TABU_PATIENCE and not progress.stopped:
        progress.report(f"Looking past the optimum: {counted(sum(map(len, graph)), 'arc')} so far")
        move = walker.best_move()
        if walker.total + move.gain <= best + walker.score.least_gain:
            move = walker.best_move(recent)
        if move.gain == -np.inf:
            break
        walker.make(move)
        recent.append(move)
        idle += 1
        if walker.total > best + walker.score.least_gain:
            best, graph, idle = walker.total, list(walker.graph), 0
    return graph


def _anneal(walker: Walker, random: np.random.Generator, progress: Progress) -> Graph:
    """Make random moves, ever less willing to lose (Kirkpatrick), from a heat that can undo a weak arc."""
    best, graph = walker.total, list(walker.graph)
    steps = _ANNEALING_STEPS_PER_NODE * walker.score.count
    hottest = max(walker.score.cases / 2000, 2)
    for step, temperature in enumerate(np.geomspace(hottest, 0.2, steps)):
        progress.report("Cooling", step / steps)
        if progress.stopped or not (move := walker.random_move(temperature, random)):
            break
        walker.make(move)
        if walker.total > best + walker.score.least_gain:
            best, graph = walker.total, list(walker.graph)
    return graph


def _shake(walker: Walker, random: np.random.Generator, progress: Progress) -> None:
    """Reverse or remove about a third of the arcs."""
    for _ in range(sum(map(len, walker.graph)) // 3 + 1):
        progress.check()
        removals = np.where(walker.arcs, walker.toggles(), -np.inf)
        moves = [Move(removals[c, p], c, p, False) for c, p in np.argwhere(removals > -np.inf).tolist()]
        if moves := moves + walker.reversals():
            walker.make(moves[random.integers(len(moves))])


def local_search(
    algorithm: str,
    score: Score,
    constraints: Constraints,
    restarts: int,
    random: np.random.Generator,
    progress: Progress,
) -> Graph:
    """Hill climbing, then any tabu search or annealing. Each restart begins at the best graph yet, shaken."""
    best, graph = -np.inf, parents_in(constraints.start)
    for run in range(restarts + 1):
        walker = Walker(score, constraints, graph, progress)
        if run:
            _shake(walker, random, progress)
        walker.climb(progress)
        if algorithm != "hc":
            found = _tabu(walker, progress) if algorithm == "tabu" else _anneal(walker, random, progress)
            walker = Walker(score, constraints, found, progress).climb(progress)
        if walker.total > best + score.least_gain:
            best, graph = walker.total, walker.graph
        if progress.stopped:
            break
    return graph
