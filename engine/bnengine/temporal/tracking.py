"""Beliefs through time: filtering, smoothing, forecasting and the most probable sequence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from bnengine.arrays import Ints
from bnengine.errors import BNError, TooLargeError, UnsolvedError, quoted
from bnengine.inference.engine import Inference
from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.inference.result import Course
from bnengine.limits import check_course_size, check_slices, check_table_size
from bnengine.model.evidence import EvidenceValue, Finding, as_finding
from bnengine.model.gate import Gate
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.model.rule import Rule
from bnengine.model.unrolling import node_and_slice, slice_name, unroll
from bnengine.progress import Progress
from bnengine.temporal.chain import Chain

Timeline = Mapping[str, EvidenceValue | Sequence[str | None]]
"""Findings by names such as `Rain[3]`, or under a node's own name, a state or None for each slice from the first."""


@dataclass(frozen=True)
class Trajectory:
    """Each node's state, by index, in each slice, and ln P(all of them | evidence)."""

    states: dict[str, Ints]
    log_probability: float


class _Findings:
    def __init__(self, network: Network, evidence: Timeline | None, slices: int | None) -> None:
        if obstacle := obstacle_to_beliefs(network):
            raise UnsolvedError(obstacle)
        if not len(network):
            raise BNError("The network has no nodes.")
        self.slices = check_slices(network.slices if slices is None else slices)
        width = sum(len(node.states) for node in network)
        check_course_size(self.slices, 3 * width)
        times: dict[tuple[int, Any], list[int]] = {}  # equal findings are entered together
        for name, value in (evidence or {}).items():
            is_listed = isinstance(value, list | tuple) and all(
                isinstance(each, str | None) for each in value
            )
            if is_listed and name in network:
                node = network[name]
                for time, state in enumerate(cast(Sequence[str | None], value)):
                    times.setdefault((node.id, state), []).append(0 if node.static else time)
            else:
                node, time = node_and_slice(network, name)
                given = (
                    value
                    if isinstance(value, str | Finding)
                    else as_finding(node, cast(EvidenceValue, value))
                )
                times.setdefault((node.id, given), []).append(time)
        self.listed = [
            (network.by_id[node_id], sorted(own), as_finding(network.by_id[node_id], given))
            for (node_id, given), own in times.items()
            if given is not None
        ]
        self.weights, self.log_scale = np.ones((self.slices, width)), 0.0
        for node, own, finding in self.listed:
            if own[-1] >= self.slices:
                raise BNError(
                    f"{quoted(node.name)} has a finding in slice {own[-1]:,}, but the last is {self.slices - 1:,}."
                )
            largest = max(finding.weights)
            self.weights[own, network.spans[node.name]] *= np.array(finding.weights) / largest
            self.log_scale += len(own) * math.log(largest)

    @property
    def by_copy(self) -> dict[str, Finding]:
        return {slice_name(node, time): finding for node, times, finding in self.listed for time in times}

    def chain(self, network: Network) -> Chain:
        if any(finding.is_intervention for *_, finding in self.listed):
            raise TooLargeError("Under do(), the slices are not all alike.")
        return Chain(network)


def track(
    network: Network,
    evidence: Timeline | None = None,
    slices: int | None = None,
    progress: Progress | None = None,
) -> Course:
    """Every node's beliefs in every slice. Past the last finding they are forecasts.

    Under do(), or if too many nodes link the slices, the unrolled network is solved instead. That gives no filtering.
    """
    findings, progress = _Findings(network, evidence, slices), progress or Progress()
    try:
        chain = findings.chain(network)
    except TooLargeError:
        posteriors = Inference(unroll(network, findings.slices)).query(findings.by_copy, progress)
        smoothed = np.array(
            [
                np.concatenate([posteriors[slice_name(node, t)] for node in network])
                for t in range(findings.slices)
            ]
        )
        return Course(
            network,
            smoothed,
            None if findings.listed else smoothed,
            posteriors.log_evidence,
            posteriors.approximation,
        )
    filtered, smoothed, logs = chain.smooth(findings.weights, np.arange(findings.slices) == 0, progress)
    return Course(
        network, smoothed, filtered, (math.fsum(logs) if findings.listed else 0) + findings.log_scale
    )


def likeliest_sequence(
    network: Network,
    evidence: Timeline | None = None,
    slices: int | None = None,
    progress: Progress | None = None,
) -> Trajectory:
    """Of all nodes together (Viterbi)."""
    findings, progress = _Findings(network, evidence, slices), progress or Progress()

    def spelled_out(node: Node) -> Node:
        """A chain's helpers would be maximised where they must be summed."""
        for each in (
            each for each in node.definitions if isinstance(each, Rule) and not isinstance(each, Gate)
        ):
            check_table_size(node.label, each.shape)
        return node.defined_by(
            [
                each.table if isinstance(each, Rule) and not isinstance(each, Gate) else each
                for each in node.definitions
            ]
        )

    try:
        chain = findings.chain(replace(network, nodes=tuple(map(spelled_out, network))))
    except TooLargeError:
        (best,) = Inference(unroll(network, findings.slices)).most_probable(
            findings.by_copy, progress=progress
        )
        states = {
            node.name: [node.state_index(best.states[slice_name(node, t)]) for t in range(findings.slices)]
            for node in network
        }
        return Trajectory({name: np.array(own) for name, own in states.items()}, best.log_probability)
    logs = chain.smooth(findings.weights, np.arange(findings.slices) == 0, progress)[2]
    chosen, log_joint = chain.decode(findings.weights, progress)
    found: dict[str, Ints] = {name: chosen[:, span].argmax(axis=1) for name, span in network.spans.items()}
    return Trajectory(found, min(log_joint - math.fsum(logs), 0.0))
