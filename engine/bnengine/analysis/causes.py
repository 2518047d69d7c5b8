"""Seeing against doing, and the effect of a treatment as far as the observed nodes identify it."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from bnengine.analysis.situation import Subject, engine_of
from bnengine.arrays import Floats
from bnengine.errors import BNError, TooLargeError, quoted
from bnengine.graph.identification import Formula, Nodes, Ratio, Term, free_nodes, identify
from bnengine.inference.engine import Inference
from bnengine.inference.factors import Factor, logarithm, normalised, product
from bnengine.inference.planning import check_entries
from bnengine.limits import MAX_JOINT_CELLS
from bnengine.model.evidence import Do, Evidence
from bnengine.model.network import Network
from bnengine.progress import Progress


@dataclass(frozen=True)
class Effect:
    """`formula` is empty if the effect is not identifiable, and `hedge` then names the nodes at fault.

    `values` has a row for each treatment and a column for each outcome. A row is NaN if the formula needs a
    combination that never occurs. The formula has the same value for any state of the nodes that are `free`.
    """

    formula: str
    values: Floats | None
    back_doors: list[list[str]]
    front_door: list[str]
    hedge: list[str]
    free: list[str]


def _check_pair(network: Network, treatment: str, outcome: str) -> None:
    if network[treatment] is network[outcome]:
        raise BNError("The treatment and the outcome must be different nodes.")


def seeing_and_doing(
    subject: Subject,
    treatment: str,
    outcome: str,
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> tuple[Floats, Floats]:
    """P(outcome | treatment) and P(outcome | do(treatment)), under the other findings. What is impossible is NaN."""
    engine = engine_of(subject)
    _check_pair(engine.network, treatment, outcome)
    others = {name: value for name, value in (evidence or {}).items() if name not in (treatment, outcome)}
    states = engine.network[treatment].states
    found = np.full((2, len(states), len(engine.network[outcome].states)), np.nan)
    for kind, (row, state) in itertools.product(range(2), enumerate(states)):
        posteriors = engine.query({**others, treatment: Do(state) if kind else state}, progress or Progress())
        if posteriors.approximation:
            raise TooLargeError(posteriors.approximation.reason)
        if not posteriors.impossible:
            found[kind, row] = posteriors[outcome]
    return found[0], found[1]


def causal_effect(subject: Subject, treatment: str, outcome: str, progress: Progress | None = None) -> Effect:
    """The value comes from the formula alone, applied to the network's distribution of its observed nodes."""
    engine = engine_of(subject)
    network, x, y = engine.network, engine.network[treatment], engine.network[outcome]
    _check_pair(network, treatment, outcome)
    if network.is_influence_diagram:
        raise BNError("This is not worked out for a network with decisions.")
    for node in (node for node in (x, y) if node.unobserved):
        raise BNError(f"{quoted(node.label)} is marked as unobserved, so no data could show this effect.")
    found = identify(network, x.id, y.id)

    def names(nodes: Nodes | None) -> list[str]:
        return [node.name for node in network if node.id in (nodes or ())]

    text, values, free = "", None, frozenset[int]()
    if found.formula:
        free = free_nodes(found.formula) - {x.id, y.id}
        text = _written(network, found.formula, dict.fromkeys(free | {x.id, y.id}, 0))
        # What the data leaves undefined is filled in twice over, and matters only if the two answers differ.
        shape = (len(x.states), len(y.states), *(len(network.by_id[node].states) for node in free))
        tries = [
            _value(engine, found.formula, np.random.default_rng(seed), progress or Progress())
            for seed in (0, 1)
        ]
        one, other = (
            np.broadcast_to(np.exp(each.over((x.id, y.id, *free))), shape).reshape(*shape[:2], -1)
            for each in tries
        )
        defined = np.isclose(one, other, rtol=1e-9, atol=1e-13).all(axis=1, keepdims=True)
        values = np.fmax.reduce(np.where(defined, one, np.nan), axis=2)
    return Effect(
        text,
        values,
        list(map(names, found.back_doors)),
        names(found.front_door),
        names(found.hedge),
        names(free),
    )


def _written(network: Network, formula: Formula, primes: dict[int, int]) -> str:
    """A node that is summed over gets a prime if it is already in use."""

    def listed(nodes: Nodes, marks: dict[int, int]) -> str:
        return ", ".join(node.label + "′" * marks[node.id] for node in network if node.id in nodes)

    def summing(nodes: Nodes) -> tuple[str, dict[int, int]]:
        inner = primes | {node: primes.get(node, -1) + 1 for node in nodes}
        return f"Σ[{listed(nodes, inner)}] " * bool(nodes), inner

    if isinstance(formula, Term):
        return (
            f"P({listed(formula.nodes, primes)}{' | ' * bool(formula.given)}{listed(formula.given, primes)})"
        )
    if isinstance(formula, Ratio):
        sign, inner = summing(frozenset([formula.node]))
        return f"({_written(network, formula.whole, primes)}) / ({sign}{_written(network, formula.whole, inner)})"
    sign, inner = summing(formula.over)
    parts = [
        (_written(network, part, inner), isinstance(part, Term) or len(formula.parts) == 1)
        for part in formula.parts
    ]
    return sign + (" ".join(text if is_bare else f"({text})" for text, is_bare in parts) or "1")


def _value(engine: Inference, formula: Formula, random: np.random.Generator, progress: Progress) -> Factor:
    nodes = engine.network.by_id

    def conditional(joint: Factor, own: Nodes) -> Factor:
        scope = (*(node for node in joint.scope if node not in own), *own)
        logs = joint.over(scope)
        rows = normalised(logs.reshape(-1, math.prod(len(nodes[node].states) for node in own)))
        empty = ~rows.any(axis=1)
        rows[empty] = random.dirichlet(np.ones(rows.shape[1]), empty.sum())
        return Factor(scope, logarithm(rows).reshape(logs.shape))

    if isinstance(formula, Term):
        scope = (*formula.given, *formula.nodes)
        joint = engine.joint([nodes[node].name for node in scope], None, progress)
        if joint.approximation:
            raise TooLargeError(joint.approximation.reason)
        return conditional(Factor(scope, logarithm(joint.probabilities)), formula.nodes)
    if isinstance(formula, Ratio):
        return conditional(_value(engine, formula.whole, random, progress), frozenset([formula.node]))
    factors, left = [_value(engine, part, random, progress) for part in formula.parts], set(formula.over)

    def cells(group: list[Factor]) -> int:
        return math.prod(
            len(nodes[node].states) for node in {node for factor in group for node in factor.scope}
        )

    while left:
        left.remove(node := min(left, key=lambda node: cells([f for f in factors if node in f.scope])))
        check_entries(
            cells(joined := [factor for factor in factors if node in factor.scope]), MAX_JOINT_CELLS
        )
        whole = product(joined)
        factors = [
            *(factor for factor in factors if node not in factor.scope),
            whole.summed_to(set(whole.scope) - {node}),
        ]
    check_entries(cells(factors), MAX_JOINT_CELLS)
    return product(factors)
