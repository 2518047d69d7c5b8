"""The numbers that a node's states stand for."""

from functools import lru_cache
from itertools import pairwise

from bnengine.data.spelling import number_in
from bnengine.model.node import Node


def numeric_levels(node: Node) -> tuple[float, ...]:
    """The number that each state stands for, if they make a scale."""
    if node.intervals and not node.levels:
        levels = tuple((low + high) / 2 for low, high in pairwise(node.intervals.edges))
    else:
        levels = node.levels if len(node.levels) > 2 or node.intervals else _named_levels(node.states)
    return levels if node.is_chance and all(abs(level) < 1e100 for level in levels) else ()


@lru_cache(maxsize=32768)
def _named_levels(states: tuple[str, ...]) -> tuple[float, ...]:
    numbers = [number_in(state) for state in states]
    levels = tuple(float(number) for number in numbers if number is not None and abs(number) < 1e100)
    return levels if len(levels) == len(states) > 2 else ()
