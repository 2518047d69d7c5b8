"""The Bayesian Interchange Format, in the bnlearn, JavaBayes and aGrUM dialects."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote as percent_decoded

import numpy as np

from bnengine.arrays import Floats
from bnengine.errors import FileFormatError, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import Draft, Incoming, Unsupported
from bnengine.formats.keyed_rows import KeyedRows, child_slowest
from bnengine.formats.outgoing import Identifiers, Outgoing, Part
from bnengine.formats.scanner import Scanner, unquote
from bnengine.model.node import Node

PROPERTY_PARTS = (Part.POSITIONS, Part.TITLES, Part.DESCRIPTIONS, Part.SOURCES)

_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "default", "table")
_NAMES, _STATES = Identifiers(r"(?!\d)\w+", _KEYWORDS), Identifiers(r"(?!\d)\w+|[0-9]+", _KEYWORDS)
_POSITION = re.compile(r"\(\s*(-?\d+(?:\.\d*)?)\s*,\s*(-?\d+(?:\.\d*)?)\s*\)")
_PROPERTY = re.compile(r"(\w*)\s*=?\s*(.*)", re.DOTALL)
_UNSAFE_IN_PROPERTY = re.compile(r'[%";\\{}\x00-\x1f]')


@dataclass(frozen=True)
class _Potential:
    """A probability block, whose body is read once all variables are known."""

    place: int
    family: list[str]


def key_and_value(text: str) -> tuple[str, str]:
    found = _PROPERTY.match(text.strip())
    assert found
    return found[1].lower(), found[2]


def take_properties(draft: Draft, properties: Mapping[str, str]) -> None:
    description = properties.get("description", "")
    draft.describe(
        properties.get("title", ""), description * (description != draft.name), properties.get("source", "")
    )
    if found := _POSITION.match(properties.get("position", "")):
        draft.set_centre(float(found[1]), float(found[2]))


def node_properties(out: Outgoing, node: Node) -> dict[str, str]:
    return {"title": out.title(node), "description": node.description, "source": node.source}


def partly_listed(child: str, construct: str) -> Unsupported:
    return Unsupported(
        f"{quoted(child)} is defined by {quoted(construct)}, which lists only some rows. "
        "Export the network with full tables from the program that made it."
    )


def read(text: str) -> NetworkFile:
    scanner = Scanner(text)
    incoming = Incoming(scanner.line_of)
    name, properties = None, {}
    potentials: dict[str, _Potential] = {}
    with incoming.located():
        while keyword := scanner.take():
            scanner.count_part()
            incoming.place = scanner.position
            match keyword.lower():
                case "network":
                    name = " ".join(itertools.chain(*scanner.names("{")))
                    properties = _read_body(scanner)[1]
                case "variable":
                    variable = " ".join(itertools.chain(*scanner.names("{")))
                    states, details = _read_body(scanner)
                    take_properties(incoming.declare(variable, states), details)
                case "probability":
                    _skim_potential(scanner, potentials)
                case ";":
                    pass
                case _:
                    raise scanner.unexpected("“network”, “variable” or “probability”", keyword)
        if name is None and not incoming.drafts:
            raise FileFormatError("it holds no network.")
        for potential in potentials.values():
            incoming.place = potential.place
            incoming.link(incoming[potential.family[0]], potential.family[1:])
        for child, potential in potentials.items():
            scanner.position = potential.place
            rows = _regular_rows(scanner, incoming[child])
            rows = _read_rows(scanner, incoming, incoming[child]) if rows is None else rows
            incoming.place = potential.place
            incoming.fill(incoming[child], rows)
        title = properties.get("title", "" if name in (None, "unknown", "Unnamed") else str(name))
        return incoming.finish(title, properties.get("description", ""))


def _read_property(scanner: Scanner) -> tuple[str, str]:
    lines = [scanner.rest_of_line()]
    # A property may run over several lines, but some writers also leave out its semicolon.
    while not scanner.accept(";") and scanner.peek().lower() not in ("", "}", "(", *_KEYWORDS):
        scanner.count_part()
        lines += scanner.take(), scanner.rest_of_line()
    key, value = key_and_value(unquote(" ".join(lines)))
    return key, percent_decoded(unquote(value))


def _read_body(scanner: Scanner) -> tuple[list[str], dict[str, str]]:
    states: list[str] = []
    properties = {}
    while (keyword := scanner.take()) != "}":
        scanner.count_part()
        if keyword.lower() == "property":
            key, value = _read_property(scanner)
            properties[key] = value
        elif keyword.lower() == "type":
            states = read_states(scanner)
        elif keyword != ";":
            raise scanner.unexpected("“type”, “property” or “}”", keyword)
    return states, properties


def read_states(scanner: Scanner) -> list[str]:
    """`discrete [ n ] { names }`, which DSC writes with or without an equals sign."""
    if not scanner.accept("discrete"):
        raise scanner.error(f"only discrete variables are supported, not {quoted(scanner.peek())}.")
    scanner.expect("[")
    declared = scanner.numbers("]")
    scanner.accept("=")
    scanner.expect("{")
    states = _as_names(scanner.names("}"), declared == [1])
    if declared != [len(states)]:
        raise scanner.error(f"{len(states)} states are listed, which is not the declared number.")
    return states


def _as_names(groups: list[list[str]], single: bool) -> list[str]:
    """Commas separate names where there are any, so that a name may hold spaces."""
    return groups[0] if len(groups) == 1 and not single else [" ".join(group) for group in groups]


def _plain_body(scanner: Scanner) -> str:
    """The text up to the closing brace, unless a string or another brace may hide that."""
    end = scanner.text.find("}", scanner.position)
    body = scanner.text[scanner.position : max(end, 0)]
    return "" if '"' in body or "{" in body else body


def _skim_potential(scanner: Scanner, potentials: dict[str, _Potential]) -> None:
    scanner.expect("(")
    family = list(itertools.chain(*scanner.names(")"))) or [""]
    if family[0] in potentials:
        raise scanner.error(f"{quoted(family[0])} has two probability blocks.")
    scanner.expect("{")
    potentials[family[0]] = _Potential(scanner.position, family)
    if body := _plain_body(scanner):
        scanner.position += len(body) + 1
        return
    while (token := scanner.take()) != "}":
        if token in ("", "{"):
            raise scanner.unexpected("“}”", token)


def _regular_rows(scanner: Scanner, child: Draft) -> Floats | None:
    """All rows at once, if each is listed exactly once in plain words. Large files are like that."""
    body = _plain_body(scanner)
    if not body or not child.parents:
        return None
    words = body.replace(",", " ").replace("(", " ").replace(")", " ) ").replace(";", " ; ").split()
    parents, width = len(child.parents), len(child.states)
    step, count = parents + width + 2, math.prod(len(parent.states) for parent in child.parents)
    if len(words) != step * count or {*words[parents::step]} != {")"} or {*words[step - 1 :: step]} != {";"}:
        return None
    places, rows = np.zeros(count, np.int64), np.full((count, width), np.inf)
    try:
        for column, parent in enumerate(child.parents):
            index = {state: k for k, state in enumerate(parent.states)}
            places = places * len(index) + np.fromiter(map(index.__getitem__, words[column::step]), np.int64)
        numbers = itertools.chain.from_iterable(words[parents + 1 + k :: step] for k in range(width))
        rows[places] = np.fromiter(map(float, numbers), np.float64, count * width).reshape(width, count).T
    except (KeyError, ValueError):
        return None
    return None if np.isinf(rows).any() else rows


def _read_rows(scanner: Scanner, incoming: Incoming, child: Draft) -> Floats:
    keyed, whole = KeyedRows(child), None
    while (token := scanner.take()) != "}":
        incoming.place = scanner.position
        if token == "(":
            keyed.add(_as_names(scanner.names(")"), len(child.parents) == 1), scanner.numbers(";"))
        elif token.lower() == "table":
            whole = child_slowest(child, scanner.numbers(";"))
        elif token.lower() == "default":
            keyed.set_default(scanner.numbers(";"))
        elif token.lower() == "property":
            key, value = _read_property(scanner)
            if key == "function":
                raise partly_listed(child.name, f"property function {value}")
        elif token != ";":
            raise scanner.unexpected("a row of probabilities or “}”", token)
    return keyed.rows(whole)


def write(content: NetworkFile) -> tuple[str, list[str]]:
    """The file's text, and notes on what was changed or left out."""
    out = Outgoing(content, "BIF", PROPERTY_PARTS, _NAMES, _STATES)
    title = out.network.name if out.network.name != out.network_name else ""
    lines = [
        f"network {out.network_name} {{",
        *_properties(title=title, description=out.network.description),
        "}",
    ]
    for node in out.nodes:
        centre = out.centre(node)
        lines += [
            f"variable {out.names[node.id]} {{",
            f"  type discrete [ {len(node.states)} ] {{ {', '.join(out.states[node.id])} }};",
            *([f"  property position = {centre};"] if centre else []),
            *_properties(**node_properties(out, node)),
            "}",
        ]
    for node in out.nodes:
        given = " | " + ", ".join(out.parents(node)) if node.parents else ""
        lines.append(f"probability ( {out.names[node.id]}{given} ) {{")
        combinations = itertools.product(*(out.states[parent] for parent in node.parents))
        for combination, row in zip(combinations, out.rows(node), strict=True):
            key = f"({', '.join(combination)})" if combination else "table"
            lines.append(f"  {key} {', '.join(row)};")
        lines.append("}")
    return "\n".join(lines) + "\n", out.notes


def _properties(**texts: str) -> list[str]:
    """Other readers end a property at any semicolon or quote, so those are percent-encoded."""
    return [
        f'  property {key} = "{_UNSAFE_IN_PROPERTY.sub(_percent_encoded, text)}";'
        for key, text in texts.items()
        if text
    ]


def _percent_encoded(sign: re.Match[str]) -> str:
    return f"%{ord(sign[0]):02X}"
