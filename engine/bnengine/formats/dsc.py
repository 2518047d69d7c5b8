"""Microsoft's DSC, as MSBNx and bnlearn write it."""

import itertools
from dataclasses import dataclass, field

from bnengine.errors import FileFormatError, quoted
from bnengine.formats.bif import partly_listed, read_states
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import Incoming, is_number
from bnengine.formats.keyed_rows import KeyedRows
from bnengine.formats.scanner import Scanner, unquote

_TWIPS_FROM, _TWIPS_PER_PIXEL = 10_000, 15  # MSBNx measures in these


@dataclass
class _Potential:
    """Each row is its place, its parents' state numbers or None for the default, and its probabilities."""

    place: int
    family: list[str]
    rows: list[tuple[int, list[str] | None, list[float]]] = field(default_factory=list)


def read(text: str) -> NetworkFile:
    scanner = Scanner(text, signs=":=")
    incoming = Incoming(scanner.line_of)
    name, potentials = "", []
    with incoming.located():
        while keyword := scanner.take():
            scanner.count_part()
            incoming.place = scanner.position
            match keyword.lower():
                case "network":
                    name = "" if scanner.peek() == "{" else unquote(scanner.take())
                case "{":
                    _skip_to(scanner, "}")
                case "node":
                    _read_node(scanner, incoming)
                case "probability":
                    potentials.append(_read_potential(scanner, incoming))
                case "belief" | "properties" | ";":
                    pass
                case _:
                    raise scanner.unexpected("“network”, “node” or “probability”", keyword)
        if not incoming.drafts:
            raise FileFormatError("it holds no network.")
        for potential in potentials:
            _define(incoming, potential)
        placed = [(draft, draft.centre) for draft in incoming.drafts.values() if draft.centre]
        if any(max(centre) > _TWIPS_FROM for _, centre in placed):
            for draft, (x, y) in placed:
                draft.centre = x / _TWIPS_PER_PIXEL, y / _TWIPS_PER_PIXEL
        return incoming.finish("" if name == "unknown" else name)


def _skip_to(scanner: Scanner, closer: str) -> None:
    depth = 0
    while (token := scanner.take()) != closer or depth:
        scanner.count_part()
        depth += (token == "{") - (token == "}")
        if not token or depth < 0:
            raise scanner.unexpected(quoted(closer), token)


def _assignment(scanner: Scanner) -> None:
    if not scanner.accept("="):
        scanner.expect(":")


def _read_node(scanner: Scanner, incoming: Incoming) -> None:
    name, states, texts, position = unquote(scanner.take()), [], {}, []
    scanner.expect("{")
    while (key := scanner.take().lower()) != "}":
        scanner.count_part()
        if key == ";":
            continue
        _assignment(scanner)
        if key == "type":
            states = read_states(scanner)
        elif key == "position":
            scanner.expect("(")
            position = scanner.numbers(")")
        else:
            texts[key] = unquote(scanner.peek())
            _skip_to(scanner, ";")
    draft = incoming.declare(name, states)
    draft.describe(texts.get("name", ""), texts.get("description", texts.get("ms_desc", "")))
    if len(position) == 2:
        draft.set_centre(*position)


def _read_potential(scanner: Scanner, incoming: Incoming) -> _Potential:
    scanner.expect("(")
    potential = _Potential(scanner.position, list(itertools.chain(*scanner.names(")"))) or [""])
    if scanner.accept(";"):
        return potential
    scanner.expect("{")
    while not scanner.accept("}"):
        scanner.count_part()
        key: list[str] | None = []
        if not is_number(token := scanner.peek()):
            scanner.take()
            if token == "(":
                key = list(itertools.chain(*scanner.names(")")))
            elif token.lower() == "default":
                key = None
            elif token.lower() in ("function", "type"):
                _assignment(scanner)
                incoming.place = scanner.position
                raise partly_listed(potential.family[0], f"{token} {scanner.peek()}")
            else:
                raise scanner.unexpected("a row of probabilities or “}”", token)
            _assignment(scanner)
        potential.rows.append((scanner.position, key, scanner.numbers(";")))
    return potential


def _define(incoming: Incoming, potential: _Potential) -> None:
    incoming.place = potential.place
    child = incoming[potential.family[0]]
    shape = incoming.link(child, potential.family[1:])
    keys = [key for _, key, _ in potential.rows]
    if len(keys) > 1 and keys.count(keys[0]) == len(keys):
        incoming.notes.append(
            f"{quoted(child.name)}: its rows all have the same key, so they were read in sequence, "
            "with the last parent changing fastest. Check this table."
        )
        incoming.fill(child, [number for _, _, numbers in potential.rows for number in numbers])
    elif keys:
        keyed = KeyedRows(child, [{str(k): k for k in range(size)} for size in shape[:-1]])
        for incoming.place, key, numbers in potential.rows:
            if key is None:
                keyed.set_default(numbers)
            else:
                keyed.add(key, numbers)
        incoming.fill(child, keyed.rows())
