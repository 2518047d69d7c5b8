"""Hugin's NET language, as Hugin, SamIam and UnBBayes write it. A class is read if it holds no instances."""

from collections.abc import Iterable

import numpy as np

from bnengine.errors import BNError, FileFormatError, listing, quoted
from bnengine.formats.blocks import Block, read_blocks
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import CHANCE, DECISION, UTILITY, Draft, Incoming, Unsupported, no_numbers
from bnengine.formats.outgoing import Identifiers, Outgoing, Part, experience_of, nested
from bnengine.formats.scanner import LONG_STRING, Scanner, string_literal
from bnengine.model.intervals import Intervals, number_text
from bnengine.model.node import Diagnosis, Node, Role

_KINDS = {"node": CHANCE, "discrete node": CHANCE, "decision": DECISION, "utility": UTILITY}
_ROLES = {"TARGET": Role.FAULT, "OBSERVATION": Role.OBSERVATION}
_KEYWORDS = (
    "net",
    "class",
    "node",
    "discrete",
    "continuous",
    "decision",
    "utility",
    "function",
    "potential",
    "instance",
    "temporal",
    "data",
    "normal",
    "true",
    "false",
    "infinity",
)
_HOLDS = (
    Part.DECISIONS,
    Part.POSITIONS,
    Part.TITLES,
    Part.DESCRIPTIONS,
    Part.SOURCES,
    Part.LEVELS,
    Part.INTERVALS,
    Part.EXPERIENCE,
    Part.CLONES,
)


def read(text: str) -> NetworkFile:
    scanner = Scanner(text, "%[^\n]*", LONG_STRING)
    incoming, whole = Incoming(scanner.line_of), read_blocks(scanner)
    classes = whole.find("class")
    header = (classes[-1:] or whole.find("net") or [whole])[0]
    blocks = [block for block in (header if classes else whole).blocks if block is not header]
    if header is whole and not blocks:
        raise FileFormatError("it holds no network.")
    with incoming.located():
        for block in sorted(blocks, key=lambda block: block.keyword == "temporal"):
            incoming.place = block.place
            if block.keyword != "potential":
                _declare(incoming, block)
        for block in (block for block in blocks if block.keyword == "potential"):
            incoming.place = block.place
            _define(incoming, block)
        if clones := [quoted(d.name) for d in incoming.drafts.values() if "earlier_copy_of" in d.details]:
            incoming.notes.append(
                f"The temporal clones {listing(clones)} are nodes of the slice before the others."
            )
        incoming.notes += [
            f"Only the last class is read, not {quoted(other.words[-1])}." for other in classes[:-1]
        ]
        name = header.text("name") or (header.words[-1] if classes else "")
        return incoming.finish(name * (name not in ("unknown", "Unnamed")), header.text("hr_desc"))


def _declare(incoming: Incoming, block: Block) -> None:
    *kind_words, name = block.words
    kind = " ".join(kind_words).lower()
    if block.keyword == "instance":
        raise Unsupported(
            f"{quoted(block.words[1 % len(block.words)].rstrip(':'))} is an instance of another class. "
            "In Hugin, save the run-time domain as a .net file and open that."
        )
    if block.keyword == "temporal" and ":" in block.head:
        name, original = (word.strip() for word in block.head[len("temporal") :].split(":", 1))
        draft = incoming.declare(name, incoming[original].states, incoming[original].kind)
        draft.details.update(incoming[original].details, earlier_copy_of=incoming[original].id)
    elif kind in _KINDS:
        draft = _variable(incoming, block, name, _KINDS[kind])
    elif block.keyword == "continuous" or kind.endswith("function"):
        raise no_numbers(
            name, "a continuous node" if block.keyword == "continuous" else "a function node", "Hugin"
        )
    else:
        raise BNError(f"expected “node” or “potential” but found {quoted(block.head)}.")
    draft.describe(block.text("label"), block.text("hr_desc"), block.text("source"))
    if len(position := block.numbers("position").tolist()) == 2:
        draft.set_centre(position[0], -position[1])  # y grows upward


def _variable(incoming: Incoming, block: Block, name: str, kind: str) -> Draft:
    states, values = block.names("states"), block.numbers("state_values").tolist() if kind != UTILITY else []
    subtype = block.text("subtype").lower()
    intervals = Intervals(tuple(values), block.text("closed") == "right") if subtype == "interval" else None
    if not any(states):
        numbered = intervals.ranges if intervals else list(map(number_text, values))
        states = ["false", "true"] if subtype == "boolean" else numbered or states
    draft = incoming.declare(name, states, kind)
    role = _ROLES.get(block.text("diagnosistype").upper(), Role.NONE)
    draft.details.update(
        intervals=intervals, levels=() if intervals else tuple(values), diagnosis=Diagnosis(role)
    )
    return draft


def _define(incoming: Incoming, block: Block) -> None:
    child, *parents = block.words[1:] or [""]
    draft = incoming[child]
    if parents and "|" not in block.head:
        raise Unsupported(f"{quoted(child)} is in a joint potential. Only directed arcs are supported.")
    incoming.link(draft, parents)
    if "model_data" in block and draft.kind != DECISION:
        if "data" not in block:
            raise Unsupported(
                f"{quoted(child)} has expressions and no table. In Hugin, generate its table and save the file again."
            )
        incoming.drop("the expressions", child)
    if "data" in block:
        incoming.place = block.fields["data"][0]
        incoming.fill(draft, block.numbers("data"))
    if "experience" in block:
        incoming.set_experience(draft, block.numbers("experience"))


def _listed(items: Iterable[object]) -> str:
    texts = [str(item).replace("inf", "infinity") if isinstance(item, float) else str(item) for item in items]
    return f"({' '.join(texts)})"


def _block(head: str, **values: object) -> list[str]:
    return [head, "{", *(f"    {key} = {value};" for key, value in values.items() if value), "}", ""]


def _string(text: str) -> str:
    return text and string_literal(text)


def write(content: NetworkFile) -> tuple[str, list[str]]:
    names = Identifiers(r"(?!\d)\w+", _KEYWORDS, ascii_only=True)
    out = Outgoing(content, "NET", _HOLDS, names, Identifiers(r"(?s:.+)", longest=10**9))
    floor = max((centre[1] for centre in map(out.centre, out.nodes) if centre), default=0) + 60
    texts = {
        "node_size": "(110 44)",
        "name": _string(out.network.name),
        "HR_Desc": _string(out.network.description),
    }
    lines = []
    for node in sorted(out.nodes, key=lambda node: node.earlier_copy_of is not None):
        lines += _declaration(out, node, floor)
    for node in out.nodes:
        lines += _potential(out, node)
    if all(node.earlier_copy_of is None for node in out.nodes):
        return "\n".join([*_block("net", **texts), *lines]), out.notes
    opening = _block(f"class {out.network_name}", inputs="()", outputs="()", **texts)[:-2]
    return "\n".join([*opening, "", *lines, "}", ""]), out.notes


def _declaration(out: Outgoing, node: Node, floor: int) -> list[str]:
    centre, name = out.centre(node), out.names[node.id]
    looks = {
        "label": string_literal(out.title(node)),
        "position": centre and _listed([centre[0], floor - centre[1]]),
        "HR_Desc": _string(node.description),
        "source": _string(node.source),
    }
    original = None if node.earlier_copy_of is None else out.network.by_id[node.earlier_copy_of]
    if original and original.states == node.states:
        return _block(f"temporal {name} : {out.names[original.id]}", **looks)
    scale = node.intervals.edges if node.intervals else node.levels
    if list(scale) != sorted(scale):
        out.notes.append(
            f"{quoted(node.name)}: Hugin needs levels and intervals to rise, so they are left out."
        )
        scale = ()
    return _block(
        f"{'node' if node.is_chance else 'decision' if node.is_decision else 'utility'} {name}",
        **looks,
        states=not node.is_utility and _listed(map(string_literal, node.states)),
        subtype=scale and ("interval" if node.intervals else "number"),
        state_values=scale and _listed(map(float, scale)),
        closed=scale and node.intervals and node.intervals.right_closed and '"right"',
    )


def _potential(out: Outgoing, node: Node) -> list[str]:
    def table(rows: Iterable[str]) -> str:
        text = "\n        ".join(nested(list(rows), node.definition.shape[:-1]))
        return text if text[0] == "(" else f"({text})"

    rows, experience = [] if node.is_decision else out.rows(node), experience_of(node)
    return _block(
        f"potential ({' | '.join(filter(None, [out.names[node.id], ' '.join(out.parents(node))]))})",
        data=rows and table(row[0] if node.is_utility else _listed(row) for row in rows),
        # Hugin takes a negative count to mean that there is none.
        experience=experience is not None
        and table(map(repr, np.nan_to_num(experience, nan=-1).ravel().tolist())),
    )
