"""Small networks, and answers by enumeration that share no code with the engine."""

import numpy as np

import bnengine as bn
from bnstudio_resources import FOLDER

ASIA = FOLDER / "examples" / "asia.bif"


def binary(**nodes):
    """Nodes with states 0 and 1: `A=.3` or `B=("A", [.2, .9])`, giving P(1) for each row."""
    spec = {}
    for name, given in nodes.items():
        parents, ones = given if isinstance(given, tuple) else ("", [given])
        spec[name] = (["0", "1"], parents.split(), [[1 - p, p] for p in ones])
    return bn.build_network(spec)


def n0(**more):
    return binary(A=0.3, B=("A", [0.2, 0.9]), **more)


def _with_random_tables(random, sizes, parents, zeros):
    spec = {}
    for node in random.permutation(len(sizes)):  # so that the nodes are not listed parents first
        table = random.gamma(0.7, size=[*sizes[parents[node]], sizes[node]]) + 1e-9
        table *= (random.random(table.shape) >= zeros) | (table == table.max(axis=-1, keepdims=True))
        states, names = [f"s{k}" for k in range(sizes[node])], [f"n{parent}" for parent in parents[node]]
        spec[f"n{node}"] = (states, names, table / table.sum(axis=-1, keepdims=True))
    return bn.build_network(spec)


def random_network(random, nodes=7, most_states=4, most_parents=3, zeros=0.0, fewest_states=1, reach=None):
    """Each node's parents are among the `reach` nodes before it."""
    parents = [
        random.permutation(np.arange(node)[-(reach or nodes) :])[: random.integers(most_parents + 1)]
        for node in range(nodes)
    ]
    return _with_random_tables(random, random.integers(fewest_states, most_states + 1, nodes), parents, zeros)


def grid(random, side):
    """Binary nodes with arcs to the right and down."""
    parents = [[node - 1] * (node % side > 0) + [node - side] * (node >= side) for node in range(side**2)]
    return _with_random_tables(random, np.full(side**2, 2), parents, 0)


def random_evidence(random, network, share=0.35):
    evidence = {}
    for node in network:
        if random.random() < share:
            kind, state = random.integers(4), node.states[random.integers(len(node.states))]
            if kind == 0:
                evidence[node.name] = list(3 * random.random(len(node.states)))
            else:
                evidence[node.name] = bn.RuledOut(state) if kind == 1 and len(node.states) > 1 else state
    return evidence


def full_joint(network, evidence=None):
    """P(all nodes, evidence), with one axis per node in the network's order."""
    axis = {node.id: number for number, node in enumerate(network)}
    operands = []
    for node in network:
        operands += [node.table.probabilities, [axis[member] for member in (*node.parents, node.id)]]
        value = (evidence or {}).get(node.name)
        if isinstance(value, str):
            value = [state == value for state in node.states]
        elif isinstance(value, bn.RuledOut):
            value = [state not in value.states for state in node.states]
        if value is not None:
            operands += [np.array(value, float), [axis[node.id]]]
    return np.einsum(*operands, list(range(len(network))))


def marginal(network, joint, names):
    summed = np.einsum(joint, list(range(joint.ndim)), [list(network.by_name).index(name) for name in names])
    return summed / summed.sum()


def assert_matches_enumeration(network, evidence, result):
    joint = full_joint(network, evidence)
    assert result.impossible == (joint.sum() == 0)
    if not result.impossible:
        assert abs(result.log_evidence - np.log(joint.sum())) < 1e-12
        for node in network:
            np.testing.assert_allclose(
                result[node.name], marginal(network, joint, [node.name]), rtol=0, atol=1e-12
            )


def two_layers(random, diseases=50, symptoms=300, fewest_causes=1, most_causes=12):
    """Diseases d0… and noisy-OR symptoms s0…, all with the states yes and no."""
    spec = {f"d{k}": (["yes", "no"], [], [p := random.uniform(0.005, 0.08), 1 - p]) for k in range(diseases)}
    for k in range(symptoms):
        causes = random.choice(diseases, random.integers(fewest_causes, most_causes + 1), replace=False)
        rule = bn.noisy_or(random.uniform(0.1, 0.9, len(causes)), random.uniform(0.001, 0.05))
        spec[f"s{k}"] = (["yes", "no"], [f"d{cause}" for cause in causes], rule)
    return bn.build_network(spec)
