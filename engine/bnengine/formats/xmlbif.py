"""XMLBIF 0.3, and its predecessor 0.2, whose tables run the other way."""

from bnengine.errors import BNError, quoted
from bnengine.formats.bif import PROPERTY_PARTS, key_and_value, node_properties, take_properties
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import CHANCE, DECISION, UTILITY, Draft, Incoming, no_numbers, numbers_in
from bnengine.formats.keyed_rows import KeyedRows, child_slowest
from bnengine.formats.markup import Element, branch, document, leaf
from bnengine.formats.outgoing import Identifiers, Outgoing, Part
from bnengine.model.node import Node

_KINDS = {"nature": CHANCE, "chance": CHANCE, "discrete": CHANCE, "decision": DECISION, "utility": UTILITY}
_FREE_TEXT = Identifiers("(?!\\s)[^\0-\x1f\ud800-\udfff\ufffe\uffff]+(?<!\\s)")


def _properties(element: Element) -> dict[str, str]:
    return dict(key_and_value(each.text) for each in element.all("property"))


def read(root: Element) -> NetworkFile:
    incoming, network = Incoming(int), root.first("network")
    with incoming.located():
        incoming.place = root.line
        if len(root.all("network")) != 1:
            raise BNError(f"expected one <NETWORK> but found {len(root.all('network'))}.")
        for variable in network.all("variable"):
            incoming.place, name = variable.line, variable.first("name").text
            kind = (variable.get("type") or variable.first("type").text or "nature").lower()
            if kind not in _KINDS:
                raise no_numbers(name, f"of type {quoted(kind)}", "the program that made it")
            states = [state.text for state in variable.all("outcome") or variable.all("value")]
            take_properties(incoming.declare(name, states, _KINDS[kind]), _properties(variable))
        for definition in (*network.all("definition"), *network.all("probability")):
            incoming.place = definition.line
            child = incoming[definition.first("for").text]
            incoming.link(child, [given.text for given in definition.all("given")])
            if definition.tag == "probability":
                _read_old_table(incoming, child, definition)
            elif (table := definition.first("table")).text:
                incoming.place = table.line
                incoming.fill(child, numbers_in(table.text))
        name, properties = network.first("name").text, _properties(network)
        return incoming.finish(
            properties.get("title", name * (name != "Unnamed")), properties.get("description", "")
        )


def _read_old_table(incoming: Incoming, child: Draft, definition: Element) -> None:
    keyed, whole = KeyedRows(child), None
    for part in definition.children:
        incoming.place = part.line
        if part.tag == "table":
            whole = child_slowest(child, numbers_in(part.text))
        elif part.tag == "default":
            keyed.set_default(numbers_in(part.first("table").text or part.text).tolist())
        elif part.tag == "entry":
            keyed.add(
                [value.text for value in part.all("value")], numbers_in(part.first("table").text).tolist()
            )
    incoming.fill(child, keyed.rows(whole))


def write(content: NetworkFile) -> tuple[str, list[str]]:
    out = Outgoing(content, "XMLBIF", (*PROPERTY_PARTS, Part.DECISIONS), _FREE_TEXT, _FREE_TEXT)

    def properties(**texts: object) -> list[str]:
        return [line for key, text in texts.items() if text for line in leaf("PROPERTY", f"{key} = {text}")]

    def variable(node: Node) -> list[str]:
        return branch(
            "VARIABLE",
            leaf("NAME", out.names[node.id]),
            *(leaf("OUTCOME", state) for state in out.states[node.id]),
            properties(position=out.centre(node), **node_properties(out, node)),
            TYPE="nature" if node.is_chance else "decision" if node.is_decision else "utility",
        )

    def definition(node: Node) -> list[str]:
        return branch(
            "DEFINITION",
            leaf("FOR", out.names[node.id]),
            *(leaf("GIVEN", parent) for parent in out.parents(node)),
            [] if node.is_decision else leaf("TABLE", " ".join(map(" ".join, out.rows(node)))),
        )

    network = branch(
        "NETWORK",
        leaf("NAME", out.network_name),
        properties(description=out.network.description),
        *map(variable, out.nodes),
        *map(definition, out.nodes),
    )
    return document(branch("BIF", network, VERSION="0.3")), out.notes
