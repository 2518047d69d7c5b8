"""Elimination orders by greedy search, the best of several rules and random restarts."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bnengine.arrays import Floats, Ints, ragged
from bnengine.jit import kernel, popcount, subroutine

Scope = tuple[int, ...]
"""Variables, as indexes into a list of their sizes."""

_WIDEST_BAG = 64  # with two states or more each, a wider bag is past any memory
_ONE = np.uint64(1)
# Rows of the per-variable tally that elimination keeps up to date.
_FILL, _NEIGHBOUR_WEIGHT, _LOG_SIZE = range(3)


@dataclass(frozen=True)
class Elimination:
    """`bags[i]` is the i-th variable eliminated, followed by its neighbours at that time.

    `cost` is the number of entries in all bags; it is infinite, with no bags, past the search's limit.
    """

    cost: float
    members: Ints
    starts: Ints

    @property
    def bags(self) -> list[list[int]]:
        members = self.members.tolist()
        return [members[start:end] for start, end in itertools.pairwise(self.starts.tolist())]


def best_elimination(
    sizes: Sequence[int],
    scopes: Sequence[Scope],
    seconds_per_entry: float,
    last: Scope = (),
    turns: Scope = (),
) -> Elimination:
    """A cheap order for the graph in which each scope is a clique, with the variables `last` at its end.

    Any `turns` suggest an order, by a number for each variable, and are tried first.
    The search goes on while its own estimated time is small beside the time that the best order
    so far would take to use, at `seconds_per_entry`. It is deterministic. Each try costs O(n² + fill).
    """
    count = len(sizes)
    members, starts = ragged(scopes)
    states = np.array(sizes, np.float64)
    delay = np.zeros(count)
    delay[list(last)] = 1e30
    best = Elimination(math.inf, members[:0], starts[:1])
    seconds_per_try = 1.5e-5 + 6e-7 * count + 2e-10 * count**2
    rules = ((*rule, delay) for rule in _rules(states))
    suggested = [(states, 0 * states, 0 * states, delay + turns)] if turns else []
    for tries, (weights, fill_rates, size_rates, delays) in enumerate(
        itertools.chain(suggested, rules), 1 - len(suggested)
    ):
        adjacency = np.zeros((count, count // 64 + 1), np.uint64)
        bag_members, bag_starts = np.empty(count * _WIDEST_BAG, np.int64), np.zeros(count + 1, np.int64)
        rates = np.array([weights, np.log(states), fill_rates, size_rates, delays])
        work = np.zeros((3, count)), np.arange(count), bag_members, bag_starts
        cost = _eliminate(members, starts, rates, min(best.cost, 1e18), adjacency, *work)
        if cost < best.cost:
            best = Elimination(cost, bag_members[: bag_starts[-1]].copy(), bag_starts)
        if tries * seconds_per_try > min(best.cost * seconds_per_entry / 4, 0.25):
            break
    return best


def _rules(states: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each rule is a weight per variable for counting fill, and the price of its fill and of its bag's size."""
    ones = np.ones(len(states))
    plain = [(states, ones, ones * 0.01), (ones, ones, ones * 0.01), (ones, ones * 1e-6, ones)]
    yield from plain
    random = np.random.default_rng(0)
    for weights, fill_rates, size_rates in itertools.cycle(plain):
        noise = 1 + random.random(len(states)) * (0.1 if size_rates[0] == 1 else 0.5)
        yield weights, fill_rates * noise, size_rates * noise


@subroutine
def _lowest_bit(word: np.uint64) -> int:
    return popcount((word & (~word + _ONE)) - _ONE)


@subroutine
def _connect(
    members: Ints, start: int, end: int, rates: Floats, adjacency: NDArray[np.uint64], tally: Floats
) -> None:
    """Make `members[start:end]` a clique, keeping every variable's weighted count of missing edges."""
    for i in range(start, end):
        a = members[i]
        for j in range(i + 1, end):
            b = members[j]
            if adjacency[a, b >> 6] >> np.uint64(b & 63) & _ONE:
                continue
            shared = 0.0
            for word in range(adjacency.shape[1]):
                common = adjacency[a, word] & adjacency[b, word]
                while common:
                    both = word * 64 + _lowest_bit(common)
                    tally[_FILL, both] -= rates[0, a] * rates[0, b]
                    shared += rates[0, both]
                    common &= common - _ONE
            for one, other in ((a, b), (b, a)):
                tally[_FILL, one] += rates[0, other] * (tally[_NEIGHBOUR_WEIGHT, one] - shared)
                tally[_NEIGHBOUR_WEIGHT, one] += rates[0, other]
                tally[_LOG_SIZE, one] += rates[1, other]
                adjacency[one, other >> 6] |= _ONE << np.uint64(other & 63)


@kernel
def _eliminate(
    members: Ints,
    starts: Ints,
    rates: Floats,
    bound: float,
    adjacency: NDArray[np.uint64],
    tally: Floats,
    remaining: Ints,
    bag_members: Ints,
    bag_starts: Ints,
) -> float:
    """One greedy elimination. The rows of `rates` are weight, ln states, fill price, size price and delay."""
    count = len(remaining)
    for scope in range(len(starts) - 1):
        _connect(members, starts[scope], starts[scope + 1], rates, adjacency, tally)
    cost = 0.0
    for step in range(count):
        chosen, lowest = step, np.inf
        for place in range(step, count):
            v = remaining[place]
            if tally[_FILL, v] + rates[4, v] == 0:
                chosen = place  # adding no edge is never a mistake
                break
            price = tally[_FILL, v] * rates[2, v] + (tally[_LOG_SIZE, v] + rates[1, v]) * rates[3, v]
            price = (price + 1) * (1 + rates[4, v])
            if price < lowest:
                chosen, lowest = place, price
        v = remaining[chosen]
        remaining[chosen] = remaining[step]
        cost += math.exp(tally[_LOG_SIZE, v] + rates[1, v])
        if cost >= bound:
            return np.inf
        start = bag_starts[step]
        bag_members[start] = v
        end = start + 1
        for word in range(adjacency.shape[1]):
            neighbours = adjacency[v, word]
            while neighbours:
                bag_members[end] = word * 64 + _lowest_bit(neighbours)
                end += 1
                neighbours &= neighbours - _ONE
        bag_starts[step + 1] = end
        _connect(bag_members, start + 1, end, rates, adjacency, tally)
        for place in range(start + 1, end):
            a = bag_members[place]
            outside = tally[_NEIGHBOUR_WEIGHT, a] + rates[0, a] - tally[_NEIGHBOUR_WEIGHT, v] - rates[0, v]
            tally[_FILL, a] -= rates[0, v] * outside
            tally[_NEIGHBOUR_WEIGHT, a] -= rates[0, v]
            tally[_LOG_SIZE, a] -= rates[1, v]
            adjacency[a, v >> 6] &= ~(_ONE << np.uint64(v & 63))
    return cost
