"""Findings as they are typed on the command line."""

from collections.abc import Sequence

from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Finding
from bnengine.model.network import Network
from bnengine.model.node import Node


def _split(network: Network, text: str) -> tuple[Node, bool, str]:
    """The node, whether it is negated, and the value. Either name may itself hold "="."""
    cuts = [
        (text[:place].strip(), text[place + 1 :].strip()) for place, sign in enumerate(text) if sign == "="
    ]
    if not cuts:
        raise BNError(f"Write evidence as NODE=STATE, not {quoted(text)}.")
    name, value = next((cut for cut in cuts if cut[0] in network or cut[0].rstrip("! ") in network), cuts[0])
    negated = name not in network and name.endswith("!")
    return network[name[:-1].rstrip() if negated else name], negated, value


def node_and_state(network: Network, text: str) -> tuple[Node, int | None]:
    """From NODE or NODE=STATE."""
    if text in network or "=" not in text:
        return network[text], None
    node, negated, state = _split(network, text)
    if negated:
        raise BNError(f"Write NODE or NODE=STATE, not {quoted(text)}.")
    return node, node.state_index(state)


def parse_findings(network: Network, states: Sequence[str], likelihoods: Sequence[str]) -> dict[int, Finding]:
    findings: dict[int, Finding] = {}

    def add(node: Node, finding: Finding) -> None:
        if findings.setdefault(node.id, finding) != finding:
            raise BNError(f"{quoted(node.name)} is given two different findings.")

    excluded: dict[int, set[int]] = {}
    for text in states:
        node, negated, state = _split(network, text)
        if negated:
            excluded.setdefault(node.id, set()).add(node.state_index(state))
        else:
            add(node, Finding.observed(node, node.state_index(state)))
    for node_id, indexes in excluded.items():
        add(network.by_id[node_id], Finding.ruled_out(network.by_id[node_id], indexes))
    for text in likelihoods:
        node, _, weights = _split(network, text)
        add(node, Finding.likelihood(node, weights.split(",")))
    return findings
