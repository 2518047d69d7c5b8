"""Calls Graphviz. It imports nothing of ours, so that it starts quickly as a process of its own."""

import json
import sys
from collections import Counter
from collections.abc import Sequence

Pair = tuple[float, float]

_POINTS_PER_INCH = 72
_SCREEN_SHAPE = 1.6
_GAP = 24


def lay_out(sizes: Sequence[Pair], arcs: Sequence[tuple[int, int]]) -> list[Pair]:
    """Top left corners for boxes of these sizes: downward or rightward, whichever fills a screen better."""
    if not sizes:
        return []

    def span(corners: list[Pair]) -> float:
        ends = [(x + width, y + height) for (x, y), (width, height) in zip(corners, sizes, strict=True)]
        return max(max(x for x, _ in ends) / _SCREEN_SHAPE, max(y for _, y in ends))

    downward = _dot(sizes, arcs, "TB")
    if span(downward) < 560:
        return downward
    return min(downward, _dot(sizes, arcs, "LR"), key=span)


def _dot(sizes: Sequence[Pair], arcs: Sequence[tuple[int, int]], direction: str) -> list[Pair]:
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, splines="none")
    graph.graph_attr.update(nodesep=0.07, ranksep=0.7 if direction == "TB" else 0.85, pack=20)
    if len(arcs) > 300:
        graph.graph_attr.update(nslimit=2, nslimit1=2, mclimit=0.3)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    # The gap is part of each box, so that arcs passing through a layer take little room in it.
    across, down = (_GAP, 0) if direction == "TB" else (0, _GAP)
    for box, (width, height) in enumerate(sizes):
        graph.add_node(
            box, width=(width + across) / _POINTS_PER_INCH, height=(height + down) / _POINTS_PER_INCH
        )
    # A parent's many leaves are staggered over several layers, or theirs would be far the widest.
    parents = {parent for parent, _ in arcs}
    leaves = Counter(parent for parent, child in arcs if child not in parents)
    seen: Counter[int] = Counter()
    for parent, child in arcs:
        seen[parent] += child not in parents
        layers = 1 if child in parents else 1 + int((leaves[parent] / 6) ** 0.5)
        graph.add_edge(parent, child, minlen=1 + seen[parent] % layers)
    graph.layout(prog="dot")
    centres = [map(float, graph.get_node(box).attr["pos"].split(",")) for box in range(len(sizes))]
    corners = [
        (x - width / 2, -y - height / 2) for (x, y), (width, height) in zip(centres, sizes, strict=True)
    ]
    left, top = min(x for x, _ in corners), min(y for _, y in corners)
    return [(round(x - left), round(y - top)) for x, y in corners]


if __name__ == "__main__":
    json.dump(lay_out(*json.load(sys.stdin)), sys.stdout)
