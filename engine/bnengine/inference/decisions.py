"""Influence diagrams, solved exactly by eliminating variables in the reverse of the order in which they become known.

Decisions are made in the order of their arcs, and nothing once known is forgotten (Jensen, Jensen and Dittmer).
One upstream of a finding has been made already. If nobody says how, its options start out equally likely.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bnengine.arrays import Flags
from bnengine.inference.factors import Factor, logarithm, product
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import check_entries
from bnengine.inference.result import Policy
from bnengine.model.evidence import Evidence, as_finding
from bnengine.model.network import Network, utility_weights
from bnengine.model.node import Node
from bnengine.model.table import Deterministic, ProbabilityTable
from bnengine.progress import Progress

_MOST_ENTRIES = 50_000_000  # in one table; several are held at once


def set_states(network: Network, evidence: Evidence | None) -> dict[int, int]:
    """The states that are set rather than seen, by node id: interventions, and decisions already made."""
    findings = ((network[name], as_finding(network[name], value)) for name, value in (evidence or {}).items())
    return {
        node.id: finding.state
        for node, finding in findings
        if finding.state is not None and (node.is_decision or finding.is_intervention)
    }


def cut_network(network: Network, states: Mapping[int, int], policies: Mapping[str, Policy]) -> Network:
    """An ordinary network in which nodes that are set have lost their parents, and decisions follow the policies.

    Any other decision is made at random.
    """

    def plain(node: Node) -> Node:
        if node.id in states:
            return replace(
                node, parents=(), definition=Deterministic.giving([states[node.id]], (len(node.states),))
            )
        if policy := policies.get(node.name):
            rule = Deterministic.giving(policy.choices.ravel().tolist(), policy.regrets.shape)
            return replace(node, parents=tuple(network[name].id for name in policy.known), definition=rule)
        if node.is_chance:
            return node
        return replace(
            node, parents=(), definition=ProbabilityTable.of([1 / len(node.states)] * len(node.states))
        )

    return replace(network, nodes=tuple(map(plain, network)))


def decisions_in_order(network: Network) -> list[Node]:
    """Those with no path between them go by the network's order."""
    decisions = [node for node in network if node.is_decision]
    earlier = {node.id: network.ancestors(node.parents) for node in decisions}
    order: list[Node] = []
    while decisions:
        order.append(
            next(node for node in decisions if not any(other.id in earlier[node.id] for other in decisions))
        )
        decisions.remove(order[-1])
    return order


@dataclass(frozen=True)
class Optimum:
    """`expected_utility` is NaN if the findings are impossible. There are `policies` for the decisions still open."""

    policies: dict[str, Policy]
    expected_utility: float


def optimise(
    network: Network, evidence: Evidence | None, progress: Progress, foreseen: tuple[int, int] | None = None
) -> Optimum:
    """`foreseen` is a node, and a decision before which it is to be seen although no arc says so."""
    made, decisions, place = set_states(network, evidence), decisions_in_order(network), network.position
    plain = cut_network(network, made, {})
    flat, past = (
        FlatNetwork(plain),
        plain.ancestors(child for name in evidence or {} for child in plain[name].parents),
    )
    open_ones = [node for node in decisions if node.id not in made and node.id not in past]
    weights, _ = flat.weights(evidence)
    known_at: dict[int, int] = {}
    for stage, node in enumerate(decisions):
        for seen in (*node.parents, *([foreseen[0]] if foreseen and foreseen[1] == node.id else [])):
            known_at.setdefault(place[seen], 2 * stage)
        known_at[place[node.id]] = 2 * stage + 1
    utilities = [
        Factor(
            tuple(map(place.__getitem__, node.parents)),
            weight * np.nan_to_num(node.definition.parameters).reshape(node.definition.shape[:-1]),
        )
        for node_id, weight in utility_weights(network).items()
        for node in [network.by_id[node_id]]
    ]
    needed = flat.ancestors(
        [*known_at, *flat.informed(weights), *(v for each in utilities for v in each.scope)]
    )
    chosen = {place[node.id] for node in open_ones}
    chances = [
        Factor(flat.families[v], logarithm(flat.tables[v] * weights[flat.span(v)]))
        for v in sorted(needed - chosen)
    ]
    stages = defaultdict(set)
    for variable in needed:
        stages[known_at.get(variable, 2 * len(decisions))].add(variable)
    elimination, policies = _Elimination(flat.sizes, chances, utilities), {}
    for stage in sorted(stages, reverse=True):
        while left := stages[stage]:
            progress.check()
            left.remove(variable := min(left, key=elimination.cells))
            if variable in chosen:
                policies[network.nodes[variable].name] = _policy(
                    network, elimination.decide(variable, weights[flat.span(variable)] > 0)
                )
            else:
                elimination.average(variable)
    is_possible = float(product(elimination.chances).logs) > -math.inf
    expected = float(product(elimination.utilities).logs) if is_possible else math.nan
    return Optimum({node.name: policies[node.name] for node in open_ones}, expected)


class _Elimination:
    """A product of probabilities and a sum of utilities. A `Factor` holds either, as its product adds numbers."""

    def __init__(self, sizes: list[int], chances: list[Factor], utilities: list[Factor]) -> None:
        self._sizes, self.chances, self.utilities = sizes, chances, utilities

    def cells(self, variable: int) -> int:
        scopes = (each.scope for each in (*self.chances, *self.utilities) if variable in each.scope)
        return math.prod(map(self._sizes.__getitem__, set().union(*scopes)))

    def _take(self, variable: int) -> tuple[Factor, Factor]:
        check_entries(self.cells(variable), _MOST_ENTRIES)
        taken = []
        for factors in (self.chances, self.utilities):
            taken.append(product([each for each in factors if variable in each.scope]))
            factors[:] = [each for each in factors if variable not in each.scope]
        return taken[0], taken[1]

    def average(self, variable: int) -> None:
        chance, utility = self._take(variable)
        total = chance.summed_to(set(chance.scope) - {variable})
        self.chances.append(total)
        if utility.scope:
            scope = (*(other for other in {*chance.scope, *utility.scope} if other != variable), variable)
            shares = np.exp(
                (chance * Factor(total.scope, -np.where(total.logs > -np.inf, total.logs, 0))).over(scope)
            )
            self.utilities.append(Factor(scope[:-1], np.asarray((shares * utility.over(scope)).sum(axis=-1))))

    def decide(self, variable: int, allowed: Flags) -> Factor:
        """Returns what each option falls short of the best by. What is known by now cannot depend on the decision."""
        chance, utility = self._take(variable)
        if chance.scope:
            rest = tuple(other for other in chance.scope if other != variable)
            self.chances.append(Factor(rest, np.asarray(chance.logs.max(axis=chance.scope.index(variable)))))
        scope = (*sorted(set(utility.scope) - {variable}), variable)
        values = utility.over(scope) + np.where(allowed, 0, -np.inf)
        self.utilities.append(Factor(scope[:-1], np.asarray(values.max(axis=-1))))
        return Factor(scope, values.max(axis=-1, keepdims=True) - values)


def _policy(network: Network, regrets: Factor) -> Policy:
    """Without the nodes that make no difference to it."""
    values, known = regrets.logs, list(regrets.scope[:-1])
    values = np.where(values > 1e-12 * values[np.isfinite(values)].max(), values, 0)
    for axis in reversed(range(len(known))):
        if np.allclose(values, first := values.take([0], axis), rtol=1e-9, atol=0):
            values = first.squeeze(axis)
            del known[axis]
    return Policy(tuple(network.nodes[variable].name for variable in known), values)
