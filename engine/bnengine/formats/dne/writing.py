"""A network to DNE."""

from collections.abc import Iterable

import numpy as np

from bnengine.errors import quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.outgoing import EXCHANGED, Identifiers, Outgoing, Part, experience_of, nested
from bnengine.formats.scanner import string_literal
from bnengine.model.network import unused_name
from bnengine.model.node import Node

_HOLDS = EXCHANGED - {
    Part.TIME,
    Part.SUMS,
    Part.CLONES,
    Part.SOURCES,
    Part.COLLAPSED,
    Part.CASES,
    Part.DIAGNOSIS,
    Part.NOISY_MAX,
}
_IDENTIFIERS = Identifiers(ascii_only=True, longest=30)


def _listed(items: Iterable[object]) -> str:
    texts = [str(item).replace("inf", "INFINITY") if isinstance(item, float) else str(item) for item in items]
    return f"({', '.join(texts)})"


def _string(text: str) -> str:
    return text and string_literal(text)


def _fields(**values: object) -> list[str]:
    return [f"\t{key} = {value};" for key, value in values.items() if value]


def _visual(centre: tuple[int, int] | None) -> list[str]:
    return [f"\tvisual V1 {{center = {centre};}};"] if centre else []


def write(content: NetworkFile) -> tuple[str, list[str]]:
    out = Outgoing(content, "DNE", _HOLDS, _IDENTIFIERS, _IDENTIFIERS)
    network = out.network
    by_colour: dict[str, list[str]] = {}
    for node in filter(out.colour, out.nodes):
        by_colour.setdefault(out.colour(node), []).append(out.names[node.id])
    lines = [
        "// ~->[DNET-1]->~",
        "",
        f"bnet {out.network_name} {{",
        *_fields(autoupdate="TRUE", title=_string(network.name), comment=_string(network.description)),
        "\tvisual V1 {",
        "\t\tdefdispform = BELIEFBARS;",
        "\t\tnodelabeling = TITLE;",
        *(f"\t\tNodeSet Colour_{colour} {{Color = 0x00{colour.upper()};}};" for colour in by_colour),
        "\t\t};",
    ]
    for node in out.parents_first:
        lines += ["", f"node {out.names[node.id]} {{", *_node(out, node), *_visual(out.centre(node)), "\t};"]
    taken = set(out.names.values())
    for number, note in enumerate(content.diagram.notes.values(), 1):
        caption = _fields(kind="CONSTANT", discrete="FALSE", parents="()", title=_string(note.text))
        centre = out.point(note.x + 100, note.y + 20)
        lines += [
            "",
            f"node {unused_name(f'NOTE{number}', taken, '_')} {{",
            *caption,
            *_visual(centre),
            "\t};",
        ]
    lines += [
        f"NodeSet Colour_{colour} {{Nodes = {_listed(names)};}};" for colour, names in by_colour.items()
    ]
    return "\n".join([*lines, "};", ""]), out.notes


def _node(out: Outgoing, node: Node) -> list[str]:
    sizes = node.definition.shape[:-1]

    def table(rows: Iterable[str]) -> str:
        text = ",\n\t\t".join(nested(list(rows), sizes))
        return f"\n\t\t{text if text[0] == '(' else f'({text})'}"

    results = [row[0] for row in out.rows(node)] if node.is_utility else out.results(node)
    probabilities = node.is_chance and not results and table(map(_listed, out.rows(node)))
    experience, finding = experience_of(node), out.content.findings.get(node.id)
    if node.intervals and node.intervals.right_closed:
        out.notes.append(
            f"{quoted(node.name)}: Netica puts a value on an edge in the upper interval, not the lower."
        )
    scale = node.intervals.edges if node.intervals else node.levels
    counts = experience is not None and [
        "@undef" if np.isnan(n) else repr(n) for n in experience.ravel().tolist()
    ]
    titles = out.state_titles(node)
    return _fields(
        kind="NATURE" if node.is_chance else "DECISION" if node.is_decision else "UTILITY",
        discrete="FALSE" if node.is_utility or node.intervals else "TRUE",
        chance="CHANCE" if probabilities else "DETERMIN",
        states=not node.is_utility and _listed(out.states[node.id]),
        statetitles=titles and _listed(map(string_literal, titles)),
        levels=scale and _listed(map(float, scale)),
        parents=_listed(out.parents(node)),
        probs=probabilities,
        functable=results and table(results),
        numcases=counts and table(counts),
        title=_string(out.title(node)),
        comment=_string(node.description),
        evidence=finding and finding.state is not None and out.states[node.id][finding.state],
        likelihood=finding
        and finding.state is None
        and _listed(w / max(finding.weights) for w in finding.weights),
    )
