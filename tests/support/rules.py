"""Random networks with rules and roles, and each rule's table worked out row by row."""

import itertools
from dataclasses import replace

import numpy as np

from bnengine.model.gate import Gate, Logic
from bnengine.model.interpolation import Interpolation
from bnengine.model.node import Diagnosis, Role
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax
from bnengine.model.table import ProbabilityTable
from support.networks import random_network


def random_rule(random, shape):
    *sizes, states = shape
    kind = random.integers(3 if states == 2 else 2)
    if kind == 0:
        noisy = (NoisyMax, RisingNoisyMax)[random.integers(2)]
        effects = [random.dirichlet(np.ones(states), size) for size in sizes]
        for effect in effects:
            effect[random.integers(len(effect))] = np.eye(states)[-1 if noisy is NoisyMax else 0]
        return noisy.of(effects, random.dirichlet(np.ones(states)))
    if kind == 1:
        merits = tuple(tuple(random.random(size).tolist()) for size in sizes)
        ends = ProbabilityTable.of(random.dirichlet(np.ones(states), 2))
        return Interpolation(ends, tuple(random.uniform(0.5, 3, len(sizes)).tolist()), merits)
    inputs = tuple(tuple((random.random(size) < 0.5).tolist()) for size in sizes)
    return Gate(Logic(random.integers(4)), inputs, int(random.integers(2)), int(random.integers(1, 4)))


def table_by_rows(rule):
    *sizes, states = rule.shape
    table = np.zeros(rule.shape)
    for given in itertools.product(*map(range, sizes)):
        if isinstance(rule, Gate):
            count = sum(flags[state] for flags, state in zip(rule.inputs, given, strict=True))
            is_on = [count == len(sizes), count > 0, count == 0, count >= rule.least][rule.logic]
            table[given][rule.on if is_on else 1 - rule.on] = 1
        elif isinstance(rule, Interpolation):
            merits = [each[state] for each, state in zip(rule.merits, given, strict=True)]
            merit = np.average(merits, weights=rule.weights)
            table[given] = merit * rule.ends.values[0] + (1 - merit) * rule.ends.values[1]
        else:
            sources = [rule.leak, *(effect[state] for effect, state in zip(rule.effects, given, strict=True))]
            strongest = max if isinstance(rule, RisingNoisyMax) else min
            for effects in itertools.product(range(states), repeat=len(sources)):
                table[given][strongest(effects)] += np.prod(
                    [p[k] for p, k in zip(sources, effects, strict=True)]
                )
    return table


def ruled_network(random, nodes=7, zeros=0.0):
    """About half its children are rules. Its first three nodes are faults, and the others observations."""
    network = random_network(random, nodes, most_states=3, fewest_states=2, zeros=zeros)

    def dressed(place, node):
        if node.parents and random.random() < 0.55:
            node = replace(node, definition=random_rule(random, node.definition.shape))
        if place >= 3:
            return replace(node, diagnosis=Diagnosis(Role.OBSERVATION, cost=float(random.integers(4))))
        costs = tuple(random.uniform(1, 50, len(node.states)).tolist())
        return replace(
            node, diagnosis=Diagnosis(Role.FAULT, tuple(range(len(node.states) - 1)), repair_costs=costs)
        )

    return network.with_nodes(itertools.starmap(dressed, enumerate(network)))
