"""Findings as they are typed on the command line."""

import re
from collections.abc import Sequence

from bnengine.errors import BNError, quoted
from bnengine.model.evidence import Finding
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.unrolling import node_and_slice
from bnstudio.project.continuous import parse_measurement


def _split(network: Network, text: str) -> tuple[Node, int, bool, str]:
    """The node, its slice, whether it is negated, and the value. Either name may itself hold "="."""
    cuts = [
        (text[:place].strip(), text[place + 1 :].strip()) for place, sign in enumerate(text) if sign == "="
    ]
    if not cuts:
        raise BNError(f"Write evidence as NODE=STATE, not {quoted(text)}.")
    name, value = next((cut for cut in cuts if cut[0] in network or cut[0].rstrip("! ") in network), cuts[0])
    negated = name not in network and name.endswith("!")
    name = name[:-1].rstrip() if negated else name
    return *(node_and_slice(network, name) if network.slices else (network[name], 0)), negated, value


def node_and_state(network: Network, text: str) -> tuple[Node, int | None]:
    """From NODE or NODE=STATE."""
    if text in network or "=" not in text:
        return network[text], None
    node, _, negated, state = _split(network, text)
    if negated:
        raise BNError(f"Write NODE or NODE=STATE, not {quoted(text)}.")
    return node, node.state_index(state)


def parse_findings(
    network: Network, states: Sequence[str], likelihoods: Sequence[str], interventions: Sequence[str]
) -> dict[tuple[int, int], Finding]:
    """By node id and slice, which is 0 unless the network is dynamic."""
    findings: dict[tuple[int, int], Finding] = {}

    def add(node: Node, time: int, finding: Finding) -> None:
        if findings.setdefault((node.id, time), finding) != finding:
            raise BNError(f"{quoted(node.name)} is given two different findings.")

    if network.is_continuous and likelihoods:
        raise BNError("A continuous node takes a value or a range, not a likelihood.")
    if network.is_continuous:
        for text, prefix in (*((each, "") for each in states), *((each, "do:") for each in interventions)):
            cuts = [sign.start() for sign in re.finditer("[=<>]", text)]
            if not cuts:
                raise BNError(f"Write evidence as NODE=1.5, NODE=1..2 or NODE>1, not {quoted(text)}.")
            cut = next((cut for cut in cuts if text[:cut].strip() in network), cuts[0])
            node = network[text[:cut].strip()]
            add(node, 0, parse_measurement(node, prefix + text[cut:].removeprefix("=")))
        return findings
    excluded: dict[tuple[int, int], set[int]] = {}
    for text in states:
        node, time, negated, state = _split(network, text)
        if negated:
            excluded.setdefault((node.id, time), set()).add(node.state_index(state))
        else:
            add(node, time, Finding.observed(node, node.state_index(state)))
    for (node_id, time), indexes in excluded.items():
        add(network.by_id[node_id], time, Finding.ruled_out(network.by_id[node_id], indexes))
    for text in likelihoods:
        node, time, _, weights = _split(network, text)
        add(node, time, Finding.likelihood(node, weights.split(",")))
    for text in interventions:
        node, time, negated, state = _split(network, text)
        if negated:
            raise BNError(f"An intervention sets one state. Write it as NODE=STATE, not {quoted(text)}.")
        add(node, time, Finding.intervened(node, node.state_index(state)))
    return findings
