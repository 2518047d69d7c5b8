"""The UAI competitions' format, with the BAYES header. It has numbers for nodes and states, and no names."""

import math
import re
from itertools import islice

from bnengine.errors import BNError, quoted
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.incoming import Incoming, Unsupported, numbers_in
from bnengine.formats.outgoing import Identifiers, Outgoing
from bnengine.limits import check_network_size, check_table_size

_ANY = Identifiers(r"(?s:.*)", longest=10**9)


def read(text: str) -> NetworkFile:
    text = re.sub(r"#.*", "", text)
    words = re.finditer(r"\S+", text)
    incoming = Incoming(lambda place: text.count("\n", 0, place) + 1)

    def take(count: int) -> list[str]:
        found = list(islice(words, count))
        if len(found) < count:
            incoming.place = len(text.rstrip())
            raise BNError("the file ends too soon.")
        incoming.place = found[0].start() if found else incoming.place
        return [word[0] for word in found]

    def whole() -> int:
        (word,) = take(1)
        if not re.fullmatch(r"[0-9]{1,18}", word):
            raise BNError(f"expected a whole number but found {quoted(word)}.")
        return int(word)

    with incoming.located():
        if (header := take(1)[0].upper()) == "MARKOV":
            raise Unsupported(
                "this is a Markov field (MARKOV), which has no arcs. BN Studio reads UAI files that start with BAYES."
            )
        if header != "BAYES":
            raise BNError(f"expected “BAYES” but found {quoted(header)}.")
        check_network_size(count := whole(), 0)
        for number in range(count):
            size = check_table_size(str(number), [whole()])
            if size > len(text):
                raise BNError(f"the file is too short for a variable of {size:,} states.")
            incoming.declare(str(number), list(map(str, range(size))))
        shapes = {}
        for _ in range(whole()):
            *parents, child = [str(whole()) for _ in range(whole())] or [""]
            if child in shapes:
                raise BNError(f"variable {child} ends two scopes, so this is no Bayesian network.")
            shapes[child] = incoming.link(incoming[child], parents)
        for child, shape in shapes.items():
            if (declared := whole()) != math.prod(shape):
                raise BNError(f"variable {child} needs {math.prod(shape):,} numbers, not {declared:,}.")
            incoming.fill(incoming[child], numbers_in(" ".join(take(declared))))
        if extra := next(words, None):
            incoming.place = extra.start()
            raise BNError(f"expected the end of the file but found {quoted(extra[0])}.")
        return incoming.finish()


def write(content: NetworkFile) -> tuple[str, list[str]]:
    out = Outgoing(content, "UAI", (), _ANY, _ANY)
    number = out.network.position
    lines = [
        "BAYES",
        str(len(out.nodes)),
        " ".join(str(len(node.states)) for node in out.nodes),
        str(len(out.nodes)),
    ]
    for node in out.nodes:
        lines.append(
            " ".join(map(str, [len(node.parents) + 1, *(number[k] for k in (*node.parents, node.id))]))
        )
    for node in out.nodes:
        lines += ["", str(node.table.cells), *map(" ".join, out.rows(node))]
    if renamed := [f"{quoted(node.name)} as {k}" for k, node in enumerate(out.nodes) if node.name != str(k)]:
        out.notes.append(f"Nodes written as numbers: {', '.join(renamed)}.")
    if any(state != str(k) for node in out.nodes for k, state in enumerate(node.states)):
        out.notes.append("States written as numbers, in their order from 0.")
    return "\n".join(lines) + "\n", out.notes
