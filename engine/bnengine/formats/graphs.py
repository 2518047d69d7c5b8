"""The graph alone, for drawing and graph programs: DOT and GraphML."""

from bnengine.formats.exchange import NetworkFile
from bnengine.formats.markup import branch, document, leaf
from bnengine.formats.outgoing import Identifiers, Outgoing, Part
from bnengine.formats.scanner import string_literal
from bnengine.model.node import Node

_NAMES = Identifiers("[^\0-\x1f\\\\\ud800-\udfff\ufffe\uffff]+")
_ANY = Identifiers(r"(?s:.*)", longest=10**9)


def _prepared(content: NetworkFile, title: str) -> Outgoing:
    out = Outgoing(content, title, set(Part), _NAMES, _ANY)
    out.notes.append(f"{title} holds the graph and its look, without the tables.")
    return out


def _kind(node: Node) -> str:
    return "chance" if node.is_chance else "decision" if node.is_decision else "utility"


def _arcs(out: Outgoing) -> list[tuple[str, str, int]]:
    """Parent, child and lag."""
    return [
        (out.names[parent], out.names[node.id], lag)
        for node in out.nodes
        for lag, parents in enumerate((node.parents, node.temporal_parents))
        for parent in parents
    ]


def write_dot(content: NetworkFile) -> tuple[str, list[str]]:
    out = _prepared(content, "DOT")
    lines = [f"digraph {string_literal(out.network_name)} {{"]
    for node in out.nodes:
        centre, colour = out.centre(node), out.colour(node)
        attributes = {
            "label": node.label.replace("&", "&amp;"),
            "shape": {"chance": "ellipse", "decision": "box", "utility": "hexagon"}[_kind(node)],
            "pos": f"{centre[0]},{-centre[1]}" if centre else "",
            "style": colour and "filled",
            "fillcolor": colour and f"#{colour}",
        }
        listed = ", ".join(f"{key}={string_literal(value)}" for key, value in attributes.items() if value)
        lines.append(f"  {string_literal(out.names[node.id])} [{listed}];")
    for parent, child, lag in _arcs(out):
        lines.append(f"  {string_literal(parent)} -> {string_literal(child)}{' [style=dashed]' * lag};")
    return "\n".join([*lines, "}", ""]), out.notes


def write_graphml(content: NetworkFile) -> tuple[str, list[str]]:
    out = _prepared(content, "GraphML")

    def vertex(node: Node) -> list[str]:
        x, y = out.centre(node) or ("", "")
        data = {
            "label": node.label,
            "kind": _kind(node),
            "states": "\n".join(node.states),
            "description": node.description,
            "x": x,
            "y": y,
        }
        return branch(
            "node", *(leaf("data", str(value), key=key) for key, value in data.items()), id=out.names[node.id]
        )

    keys = [
        leaf("key", id=key, **{"for": owner, "attr.name": key, "attr.type": kind})
        for owner, kind, names in (
            ("node", "string", "label kind states description"),
            ("node", "double", "x y"),
            ("edge", "int", "lag"),
        )
        for key in names.split()
    ]
    edges = [
        branch("edge", leaf("data", str(lag), key="lag"), source=tail, target=head)
        for tail, head, lag in _arcs(out)
    ]
    graph = branch("graph", *map(vertex, out.nodes), *edges, edgedefault="directed")
    return document(branch("graphml", *keys, graph, xmlns="http://graphml.graphdrawing.org/xmlns")), out.notes
