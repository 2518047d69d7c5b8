"""Layered layout by Graphviz. It imports nothing of ours, so that it starts quickly as a process of its own."""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Sequence

Pair = tuple[float, float]
Arcs = Sequence[tuple[int, int]]

_POINTS_PER_INCH = 72
_SCREEN_SHAPE = 2.1
_MANY_ARCS = 300  # no screen holds these anyway, and wrapping would only tangle them
_SMALL = 560  # a layout no taller than this, and in the screen's shape, needs no help to fit
_GAP = 26


def lay_out(sizes: Sequence[Pair], arcs: Arcs) -> list[Pair]:
    """Top left corners for boxes of these sizes.

    dot's plain downward layout is kept unless running rightward, or wrapping its widest layers,
    fills a screen much better.
    """
    if not sizes:
        return []

    def span(corners: list[Pair]) -> float:
        ends = [(x + width, y + height) for (x, y), (width, height) in zip(corners, sizes, strict=True)]
        return max(max(x for x, _ in ends) / _SCREEN_SHAPE, max(y for _, y in ends))

    centres = _dot(sizes, arcs, None, 56)
    best = _corners(sizes, centres)
    if span(best) < _SMALL or len(arcs) > _MANY_ARCS:
        return best
    ranks = _ranks(centres)
    turned = [(height, width) for width, height in sizes]
    root = math.sqrt(len(sizes))
    for rightward, most in ((False, 1.6 * root), (True, 1.5 * root), (False, 1.25 * root)):
        boxes = turned if rightward else sizes
        centres = _dot(boxes, arcs, _wrapped(ranks, arcs, math.ceil(most)), 90 if rightward else 56)
        corners = _corners(boxes, _squeezed(boxes, centres))
        corners = [(y, x) for x, y in corners] if rightward else corners
        if span(corners) < 0.9 * span(best):
            best = corners
    return best


def _dot(sizes: Sequence[Pair], arcs: Arcs, ranks: Sequence[int] | None, rank_gap: float) -> list[Pair]:
    """The boxes' centres, in layers of dot's choosing or in the given ones."""
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, splines="none")
    graph.graph_attr.update(nodesep=0.05, ranksep=rank_gap / _POINTS_PER_INCH)
    if len(arcs) > _MANY_ARCS:
        graph.graph_attr.update(nslimit=1, mclimit=0.2)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    # The gap is part of each box, so that arcs passing through a layer take little room in it.
    for box, (width, height) in enumerate(sizes):
        graph.add_node(box, width=(width + _GAP) / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    for parent, child in arcs:
        graph.add_edge(parent, child, minlen=ranks[child] - ranks[parent] if ranks else 1)
    children = {child for _, child in arcs}
    for box, rank in enumerate(ranks or ()):
        if box not in children:  # hang it from a common point, or each component would start at the top
            graph.add_edge("top", box, minlen=rank + 1, weight=0)
    graph.layout(prog="dot")
    places = [graph.get_node(box).attr["pos"].split(",") for box in range(len(sizes))]
    return [(float(x), -float(y)) for x, y in places]


def _ranks(centres: Sequence[Pair]) -> list[int]:
    rank_at = {y: rank for rank, y in enumerate(sorted({y for _, y in centres}))}
    return [rank_at[y] for _, y in centres]


def _wrapped(ranks: Sequence[int], arcs: Arcs, most: int) -> list[int]:
    """Ranks with at most `most` boxes each. Boxes with least below them are the first to move down."""
    parents, depth = defaultdict(list), [0] * len(ranks)
    for parent, child in sorted(arcs, key=lambda arc: -ranks[arc[0]]):
        parents[child].append(parent)
        depth[parent] = max(depth[parent], depth[child] + 1)
    filled: defaultdict[int, int] = defaultdict(int)
    result = list(ranks)
    for box in sorted(range(len(ranks)), key=lambda box: (-depth[box], ranks[box])):
        result[box] = max([ranks[box], *(result[parent] + 1 for parent in parents[box])])
        while filled[result[box]] >= most:
            result[box] += 1
        filled[result[box]] += 1
    return result


def _squeezed(sizes: Sequence[Pair], centres: Sequence[Pair]) -> list[Pair]:
    """Narrow the drawing to little more than its fullest layer, keeping each layer's order."""
    layers = defaultdict(list)
    for box in sorted(range(len(sizes)), key=centres.__getitem__):
        layers[centres[box][1]].append(box)
    left = min(x - width / 2 for (x, _), (width, _) in zip(centres, sizes, strict=True))
    right = max(x + width / 2 for (x, _), (width, _) in zip(centres, sizes, strict=True))
    room = min(
        1.12 * max(sum(sizes[box][0] + _GAP for box in layer) for layer in layers.values()),
        right - left + _GAP,
    )
    result = list(centres)
    for y, layer in layers.items():
        # Push overlaps apart from each side in turn, and take the middle.
        xs = dict.fromkeys(layer, 0.0)
        for boxes, side in ((layer, 1), (layer[::-1], -1)):
            edge, needed = -room / 2, sum(sizes[box][0] + _GAP for box in layer)
            for box in boxes:
                width = sizes[box][0] + _GAP
                wanted = side * room * ((centres[box][0] - left) / (right - left) - 0.5) - width / 2
                start = min(max(wanted, edge), room / 2 - needed)
                edge, needed = start + width, needed - width
                xs[box] += side * (start + width / 2) / 2
        for box, x in xs.items():
            result[box] = (x, y)
    return result


def _corners(sizes: Sequence[Pair], centres: Sequence[Pair]) -> list[Pair]:
    corners = [
        (x - width / 2, y - height / 2) for (x, y), (width, height) in zip(centres, sizes, strict=True)
    ]
    left, top = min(x for x, _ in corners), min(y for _, y in corners)
    return [(round(x - left), round(y - top)) for x, y in corners]


def serve() -> None:
    json.dump(lay_out(*json.load(sys.stdin)), sys.stdout)


if __name__ == "__main__":
    serve()
