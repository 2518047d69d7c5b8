"""The numbers that a node's states stand for."""

import math
from collections.abc import Sequence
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


def mean_and_deviation(node: Node, beliefs: Sequence[float]) -> tuple[float, float]:
    """Of a node with `numeric_levels`. Within an interval the numbers are taken to lie evenly, or to fall off
    exponentially from one edge if their mean is near it.
    """
    levels = numeric_levels(node)
    edges = pairwise(node.intervals.edges) if node.intervals else ((level, level) for level in levels)
    within = (
        min(abs(b - a) / 12**0.5, abs(level - a), abs(b - level))
        for level, (a, b) in zip(levels, edges, strict=True)
    )
    mean = sum(p * level for p, level in zip(beliefs, levels, strict=True))
    parts = zip(beliefs, levels, within, strict=True)
    return mean, math.sqrt(
        sum(p * ((level - mean) ** 2 + (spread if spread < 1e100 else 0) ** 2) for p, level, spread in parts)
    )
