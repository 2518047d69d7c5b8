"""The Bayesian Interchange Format, in the bnlearn, JavaBayes and aGrUM dialects."""

import itertools
import re
from dataclasses import dataclass, field
from urllib.parse import unquote as percent_decoded

import numpy as np

from bnengine.errors import FileFormatError, quoted
from bnengine.formats.exchange import (
    NetworkFile,
    exported_rows,
    imported_table,
    plain_identifiers,
    renaming_note,
)
from bnengine.formats.scanner import Scanner, unquote
from bnengine.limits import check_network_size, check_table_size
from bnengine.model.diagram import Diagram, Placement
from bnengine.model.network import Network, Node
from bnengine.model.table import ProbabilityTable

_KEYWORDS = frozenset(
    {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
)
_POSITION = re.compile(r"\(\s*(-?\d{1,7}(?:\.\d*)?)\s*,\s*(-?\d{1,7}(?:\.\d*)?)\s*\)")
_PROPERTY = re.compile(r"(\w*)\s*=?\s*(.*)", re.DOTALL)
_UNSAFE_IN_PROPERTY = re.compile(r'[%";\\{}\x00-\x1f]')
_NODE_TEXTS = ("title", "description", "source")


@dataclass
class _Variable:
    states: tuple[str, ...]
    properties: dict[str, str]


@dataclass
class _Potential:
    """A probability block. Each entry is its place in the text, its key and its numbers."""

    position: int
    parents: list[str]
    entries: list[tuple[int, str | list[list[str]], list[float]]] = field(default_factory=list)


def read(text: str) -> NetworkFile:
    scanner = Scanner(text)
    name, properties = None, {}
    variables: dict[str, _Variable] = {}
    potentials: dict[str, _Potential] = {}
    while keyword := scanner.take():
        match keyword.lower():
            case "network":
                name = " ".join(itertools.chain(*scanner.names("{")))
                properties = _read_body(scanner).properties
            case "variable":
                _read_variable(scanner, variables)
            case "probability":
                _read_potential(scanner, potentials)
            case ";":
                pass
            case _:
                raise scanner.unexpected("“network”, “variable” or “probability”", keyword)
    if name is None and not variables:
        raise FileFormatError("it holds no network.")
    notes: list[str] = []
    nodes = _nodes(scanner, variables, potentials, notes)
    placements = {
        node.id: Placement(float(found[1]), float(found[2]))
        for node in nodes
        if (found := _POSITION.match(variables[node.name].properties.get("position", "")))
    }
    title = properties.get("title", "" if name in (None, "unknown") else str(name))
    return NetworkFile(
        Network(nodes, title, properties.get("description", "")), Diagram(placements), tuple(notes)
    )


def _read_property(scanner: Scanner) -> tuple[str, str]:
    text = scanner.rest_of_line()
    # A property may run over several lines, but some writers also leave out its semicolon.
    while not scanner.accept(";") and scanner.peek().lower() not in ("", "}", "(", *_KEYWORDS):
        text += f" {scanner.take()} {scanner.rest_of_line()}"
    found = _PROPERTY.match(unquote(text))
    assert found
    return found[1].lower(), percent_decoded(unquote(found[2]))


def _read_body(scanner: Scanner) -> _Variable:
    states: list[str] = []
    properties = {}
    while (keyword := scanner.take()) != "}":
        if keyword.lower() == "property":
            key, value = _read_property(scanner)
            properties[key] = value
        elif keyword.lower() == "type":
            if not scanner.accept("discrete"):
                raise scanner.error(f"only discrete variables are supported, not {quoted(scanner.peek())}.")
            scanner.expect("[")
            declared = scanner.numbers("]")
            scanner.expect("{")
            states = _as_names(scanner.names("}"), declared == [1])
            if declared != [len(states)]:
                raise scanner.error(f"{len(states)} states are listed, which is not the declared number.")
        elif keyword != ";":
            raise scanner.unexpected("“type”, “property” or “}”", keyword)
    return _Variable(tuple(states), properties)


def _as_names(groups: list[list[str]], single: bool) -> list[str]:
    """Commas separate names where there are any, so that a name may hold spaces."""
    return groups[0] if len(groups) == 1 and not single else [" ".join(group) for group in groups]


def _read_variable(scanner: Scanner, variables: dict[str, _Variable]) -> None:
    name = " ".join(itertools.chain(*scanner.names("{")))
    if name in variables:
        raise scanner.error(f"the variable {quoted(name)} is declared twice.")
    check_network_size(len(variables) + 1, 0)
    variables[name] = _read_body(scanner)
    if not variables[name].states:
        raise scanner.error(f"the variable {quoted(name)} has no states.")


def _read_potential(scanner: Scanner, potentials: dict[str, _Potential]) -> None:
    scanner.expect("(")
    child, *parents = list(itertools.chain(*scanner.names(")"))) or [""]
    if child in potentials:
        raise scanner.error(f"{quoted(child)} has two probability blocks.")
    potential = potentials[child] = _Potential(scanner.position, parents)
    scanner.expect("{")
    while (token := scanner.take()) != "}":
        if token == "(":
            potential.entries.append((scanner.position, scanner.names(")"), scanner.numbers(";")))
        elif token.lower() in ("table", "default"):
            potential.entries.append((scanner.position, token.lower(), scanner.numbers(";")))
        elif token.lower() == "property":
            key, value = _read_property(scanner)
            if key == "function":
                raise scanner.error(
                    f"{quoted(child)} is defined by “property function {value}”, which lists only some rows. "
                    "Export the network with full tables from the program that made it."
                )
        elif token != ";":
            raise scanner.unexpected("a row of probabilities or “}”", token)


def _nodes(
    scanner: Scanner, variables: dict[str, _Variable], potentials: dict[str, _Potential], notes: list[str]
) -> tuple[Node, ...]:
    cells = 0
    for child, potential in potentials.items():
        for name in (child, *potential.parents):
            if name not in variables:
                raise scanner.error(f"{quoted(name)} is not a declared variable.", potential.position)
        shape = [len(variables[name].states) for name in (*potential.parents, child)]
        check_table_size(child, shape)
        cells += int(np.prod(shape))
        check_network_size(len(variables), cells)
    ids = {name: number for number, name in enumerate(variables)}
    nodes = []
    for name, variable in variables.items():
        potential = potentials.get(name, _Potential(0, []))
        table = _table(scanner, name, potential, variables, notes)
        texts = [variable.properties.get(key, "") for key in _NODE_TEXTS]
        parents = tuple(ids[parent] for parent in potential.parents)
        nodes.append(Node(ids[name], name, variable.states, parents, table, *texts))
    return tuple(nodes)


def _table(
    scanner: Scanner, name: str, potential: _Potential, variables: dict[str, _Variable], notes: list[str]
) -> ProbabilityTable:
    parent_states = [variables[parent].states for parent in potential.parents]
    indexes = [{state: k for k, state in enumerate(states)} for states in parent_states]
    width = len(variables[name].states)
    values = np.zeros((*map(len, parent_states), width))
    rows = values.reshape(-1, width)
    listed: dict[int, list[float]] = {}
    for position, key, numbers in sorted(potential.entries, key=lambda entry: entry[1] != "default"):
        needed = values.size if key == "table" else width
        if len(numbers) != needed:
            raise scanner.error(f"{quoted(name)} needs {needed} numbers here, not {len(numbers)}.", position)
        if isinstance(key, str):
            # In a `table` the child's state changes slowest.
            rows[:] = np.reshape(numbers, (width, -1)).T
            continue
        states, row = _as_names(key, len(indexes) == 1), 0
        if len(states) != len(indexes):
            raise scanner.error(f"this row must name one state of each parent of {quoted(name)}.", position)
        for parent, index, state in zip(potential.parents, indexes, states, strict=True):
            if state not in index:
                raise scanner.error(f"{quoted(parent)} has no state {quoted(state)}.", position)
            row = row * len(index) + index[state]
        if listed.setdefault(row, numbers) is not numbers and listed[row] != numbers:
            raise scanner.error(f"this row of {quoted(name)} was already given other numbers.", position)
    if listed:
        rows[list(listed)] = list(listed.values())
    return imported_table(name, values, parent_states, notes)


def write(content: NetworkFile) -> tuple[str, list[str]]:
    """The file's text, and notes on what was changed or left out."""
    network, diagram = content.network, content.diagram
    originals = [node.name for node in network]
    identifiers = plain_identifiers(originals, _KEYWORDS, digits_allowed=False)
    notes = renaming_note("Nodes", originals, identifiers)
    names = {node.id: name for node, name in zip(network, identifiers, strict=True)}
    states = {node.id: plain_identifiers(node.states, _KEYWORDS, digits_allowed=True) for node in network}
    (network_name,) = plain_identifiers([network.name or "unknown"], _KEYWORDS, digits_allowed=False)
    title = network.name if network.name != network_name else ""
    lines = [f"network {network_name} {{", *_properties(title=title, description=network.description), "}"]
    # Not every reader takes negative coordinates.
    left = min([0.0, *(place.x for place in diagram.placements.values())])
    top = min([0.0, *(place.y for place in diagram.placements.values())])
    for node in network:
        notes += renaming_note(f"States of {quoted(node.name)}", node.states, states[node.id])
        place = diagram.placements.get(node.id)
        lines += [
            f"variable {names[node.id]} {{",
            f"  type discrete [ {len(node.states)} ] {{ {', '.join(states[node.id])} }};",
            *([f"  property position = ({place.x - left:.0f}, {place.y - top:.0f});"] if place else []),
            *_properties(
                title=node.label if node.label != names[node.id] else "",
                description=node.description,
                source=node.source,
            ),
            "}",
        ]
    for node in network:
        given = " | " + ", ".join(names[parent] for parent in node.parents) if node.parents else ""
        lines.append(f"probability ( {names[node.id]}{given} ) {{")
        combinations = itertools.product(*(states[parent] for parent in node.parents))
        for combination, row in zip(
            combinations, exported_rows(node.name, node.table, notes).tolist(), strict=True
        ):
            key = f"({', '.join(combination)})" if combination else "table"
            lines.append(f"  {key} {', '.join(map(repr, row))};")
        lines.append("}")
    if diagram.notes or any(place.colour or place.collapsed for place in diagram.placements.values()):
        notes.append("BIF has no place for text notes, colours or collapsed nodes.")
    return "\n".join(lines) + "\n", notes


def _properties(**texts: str) -> list[str]:
    """Other readers end a property at any semicolon or quote, so those are percent-encoded."""
    return [
        f'  property {key} = "{_UNSAFE_IN_PROPERTY.sub(_percent_encoded, text)}";'
        for key, text in texts.items()
        if text
    ]


def _percent_encoded(sign: re.Match[str]) -> str:
    return f"%{ord(sign[0]):02X}"
