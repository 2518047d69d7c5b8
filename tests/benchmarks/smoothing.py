"""Smoothing 1,000 slices, beside pyAgrum on the unrolled network; and how the time grows to 100,000."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from measuring import milliseconds, print_table, timed

import bnengine as bn
from bnengine.model.node import Transition
from bnengine.model.table import ProbabilityTable

SLICES, MANY = 1000, 100_000
SHAPES = {
    "Hidden Markov, 3 states": (1, 3),
    "Hidden Markov, 20 states": (1, 20),
    "4 coupled chains, 3 states": (4, 3),
}


def coupled(random, chains, states):
    """Each hidden chain depends on its own past and its neighbour's, and has one observation."""
    names = [f"s{k}" for k in range(states)]

    def table(parents):
        return random.dirichlet(np.ones(states), [states] * parents)

    hidden = {f"H{k}": (names, [], table(0)) for k in range(chains)}
    network = bn.build_network(hidden | {f"O{k}": (names, [f"H{k}"], table(1)) for k in range(chains)})
    parents = [tuple(range(max(k - 1, 0), k + 1)) for k in range(chains)]
    return replace(network, slices=SLICES).with_nodes(
        replace(network.nodes[k], transition=Transition(own, ProbabilityTable.of(table(len(own)))))
        for k, own in enumerate(parents)
    )


def in_pyagrum(network):
    import pyagrum

    theirs = pyagrum.BayesNet()
    for node in network:
        theirs.add(pyagrum.LabelizedVariable(node.name, "", list(node.states)))
    for node in network:
        for parent in reversed(network.parents_of(node)):
            theirs.addArc(parent.name, node.name)
        theirs.cpt(node.name).fillWith(node.table.values.ravel().tolist())
    return theirs


def peer_smoothing(kind, theirs, evidence, names):
    engine = kind(theirs)
    engine.setEvidence(evidence)
    engine.makeInference()
    return np.array([engine.posterior(name).toarray() for name in names])


def row(network, evidence, chains):
    """Our time, and the peer's with the ratio and the largest difference."""
    import pyagrum

    own, course = timed(bn.track, network, evidence)
    theirs, peers = in_pyagrum(bn.unroll(network)), []
    names = [f"H{k}[{t}]" for k in range(chains) for t in range(SLICES)]
    for kind in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference):
        with suppress(pyagrum.IncompatibleEvidence):  # P(evidence) has underflowed
            peers.append(timed(peer_smoothing, kind, theirs, evidence, names))
    if not peers:
        return [milliseconds(own), "underflows", "", ""]
    peer, answer = min(peers, key=lambda each: each[0])
    gap = np.abs(np.vstack([course.smoothed[f"H{k}"] for k in range(chains)]) - answer).max()
    return [milliseconds(own), milliseconds(peer), f"**{peer / own:.0f}x**", f"{gap:.0e}"]


def run(scratch, options):
    rows, random = [], np.random.default_rng(options.seed)
    bn.track(coupled(random, 1, 2))  # loads the kernels
    for title, (chains, states) in SHAPES.items():
        network = coupled(random, chains, states)
        seen = {f"O{k}": [f"s{state}" for state in random.integers(states, size=MANY)] for k in range(chains)}
        sparse, full = (
            row(
                network,
                {f"{name}[{t}]": own[t] for name, own in seen.items() for t in range(0, SLICES, step)},
                chains,
            )
            for step in (10, 1)
        )
        rows.append(
            [title, *sparse, "; ".join(full[:2]), milliseconds(timed(bn.track, network, seen, MANY)[0])]
        )
    header = [
        "Ours, ms",
        "Peer, ms",
        "Ratio",
        "Largest difference",
        "All observed: ours; peer",
        "100,000 slices, ms",
    ]
    print_table(["1,000 slices", *header], rows)
