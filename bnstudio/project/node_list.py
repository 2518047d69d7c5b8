"""Nodes from a pasted list of names."""

import math
import re
from dataclasses import replace

from bnengine.data.spelling import tidied
from bnengine.edits.structure import DEFAULT_STATES
from bnengine.errors import BNError, listing, quoted
from bnengine.inference.methods import refuse_if_continuous
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.diagram import Placement
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.table import ProbabilityTable
from bnstudio.project.document import Document
from bnstudio.project.drawing.cards import card_size
from bnstudio.project.drawing.shapes import Point, Rect
from bnstudio.project.layout import free_spot

_BULLET = re.compile(r"^\s*(?:[-–*•·▪◦]|\(?\d+[.)])\s+")
_GAP = 36


def _parts(text: str) -> list[str]:
    """Split at tabs, or else at semicolons, or else at commas, so that a name may hold the weaker signs."""
    sign = next((sign for sign in "\t;" if sign in text), ",")
    return list(filter(None, map(tidied, text.split(sign))))


def listed_nodes(network: Network, text: str) -> list[Node]:
    """One node per line, with any states after a colon or a tab. A single line is a list of names."""
    refuse_if_continuous(network)
    lines = [_BULLET.sub("", line).strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and ":" not in lines[0]:
        lines = _parts(lines[0])
    check_network_size(len(network) + len(lines), network.cells)
    nodes: dict[str, Node] = {}
    for line in lines:
        name, _, rest = line.partition("\t" if "\t" in line else ":")
        name, states = tidied(name).rstrip(":,;"), tuple(_parts(rest)) or DEFAULT_STATES
        if len(states) < 2:
            raise BNError(f"{quoted(name)} needs two states or more after its colon, or none for yes and no.")
        check_table_size(name, [len(states)])
        node = Node(network.next_id + len(nodes), name, states, (), ProbabilityTable.blank((len(states),)))
        if nodes.setdefault(name, node).states != states:
            raise BNError(f"{quoted(name)} is listed twice, with different states.")
    if taken := [quoted(name) for name in nodes if name in network]:
        raise BNError(f"The network already has {listing(taken)}.")
    return list(nodes.values())


def add_listed_nodes(document: Document, text: str, near: Point) -> Document:
    """They are set out in rows, in a free place."""
    if not (nodes := listed_nodes(document.network, text)):
        raise BNError("Type or paste at least one name.")
    width, height = (
        max(sides) + _GAP for sides in zip(*(card_size(node, False) for node in nodes), strict=True)
    )
    across = math.ceil(math.sqrt(len(nodes)))
    block = width * across - _GAP, height * math.ceil(len(nodes) / across) - _GAP
    x, y = free_spot(document, Rect(near[0] - block[0] / 2, near[1] - block[1] / 2, *block))
    places = {
        node.id: Placement(x + k % across * width, y + k // across * height) for k, node in enumerate(nodes)
    }
    return replace(
        document, network=document.network.with_nodes(nodes), diagram=document.diagram.with_placements(places)
    )
