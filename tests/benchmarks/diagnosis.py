"""Ranking tests beside the same ranking scripted in pyAgrum, a full tornado, and a two-layer noisy-OR network."""

import gzip
import statistics
from dataclasses import replace

import numpy as np
from measuring import milliseconds, print_table, timed

import bnengine as bn
from support.networks import two_layers
from support.shared import SHARED

CASES, FINDINGS = 5, 6
HEPAR_FAULTS = (
    "THepatitis ChHepatitis PBC fibrosis Steatosis Cirrhosis Hyperbilirubinemia RHepatitis carcinoma"
)
FAULTS = {"hepar2": HEPAR_FAULTS.split(), "pathfinder": ["Fault"]}


def with_roles(network, faults):
    """Every state of a fault node is pursued, and every other node is a test."""
    return network.with_nodes(
        replace(
            node,
            diagnosis=bn.Diagnosis(bn.Role.FAULT, tuple(range(len(node.states))))
            if node.name in faults
            else bn.Diagnosis(bn.Role.OBSERVATION),
        )
        for node in network
    )


def cases(network, faults, seed):
    random, drawn = np.random.default_rng(seed), bn.sample(network, CASES, seed=seed)
    columns = [column for column in drawn.columns if column.name not in faults]
    for row in range(CASES):
        chosen = (columns[k] for k in random.choice(len(columns), FINDINGS, replace=False))
        yield {column.name: column.states[column.codes[row]] for column in chosen}


def peer_ranking(engine, faults, tests, evidence):
    """The same algorithm: one propagation for each possible state of each fault node."""
    engine.setEvidence(evidence)
    engine.makeInference()
    beliefs = {name: engine.posterior(name).toarray() for name in (*faults, *tests)}
    outcomes = np.concatenate([beliefs[name] for name in tests])
    terms = np.zeros(len(outcomes))
    for fault in faults:
        for state in np.flatnonzero(beliefs[fault]).tolist():
            engine.setEvidence({**evidence, fault: state})
            engine.makeInference()
            given = np.concatenate([engine.posterior(name).toarray() for name in tests])
            with np.errstate(divide="ignore", invalid="ignore"):
                terms += beliefs[fault][state] * np.where(given > 0, given * np.log2(given / outcomes), 0)
    starts = np.cumsum([0, *(len(beliefs[name]) for name in tests[:-1])])
    return dict(zip(tests, np.add.reduceat(terms, starts), strict=True))


def ranking_row(scratch, name, seed):
    import pyagrum

    path, faults = scratch / f"{name}.bif", FAULTS[name]
    path.write_bytes(gzip.decompress((SHARED / f"benchmark-networks/{name}.bif.gz").read_bytes()))
    network, theirs = with_roles(bn.read_network(path), faults), pyagrum.loadBN(str(path))
    bn.tornado(network, faults[0], network[faults[0]].states[0])  # loads the kernels
    engine, peers = (
        bn.Inference(network),
        [pyagrum.LazyPropagation(theirs), pyagrum.ShaferShenoyInference(theirs)],
    )
    own, others, tornadoes, gap = [], [[], []], [], 0.0
    for evidence in cases(network, faults, seed):
        seconds, found = timed(bn.diagnose, engine, evidence)
        own.append(seconds)
        for peer, times in zip(peers, others, strict=True):
            seconds, bits = timed(peer_ranking, peer, faults, [test.node for test in found.tests], evidence)
            times.append(seconds)
            gap = max(gap, *(abs(test.bits - bits[test.node]) for test in found.tests))
        tornadoes.append(timed(bn.tornado, network, *found.faults[0].hypothesis, evidence, "points")[0])
    ours, peer = statistics.median(own), min(map(statistics.median, others))
    times = (ours, max(own), peer)
    return [
        name,
        *map(milliseconds, times),
        f"**{peer / ours:.0f}x**",
        f"{gap:.0e}",
        milliseconds(max(tornadoes)),
    ]


def two_layer_row(fewest_causes, seed):
    queries, rankings = [], []
    for random in map(np.random.default_rng, range(seed, seed + CASES)):
        network = two_layers(random, fewest_causes=fewest_causes)
        network = with_roles(network, [node.name for node in network if not node.parents])
        evidence = {
            f"s{k}": "yes" if rank < 10 else "no"
            for rank, k in enumerate(random.choice(300, 40, replace=False))
        }
        seconds, result = timed(lambda: bn.Inference(network).query(evidence))  # noqa: B023 - called at once
        assert not result.approximate
        queries.append(seconds)
        rankings.append(timed(bn.diagnose, network, evidence)[0])
    times = statistics.median(queries), max(queries), max(rankings)
    return [f"{fewest_causes} to 12" if fewest_causes < 12 else "12", *map(milliseconds, times)]


def run(scratch, options):
    print_table(
        [
            "Ranking all tests",
            "Ours, ms",
            "Slowest, ms",
            "Peer, ms",
            "Ratio",
            "Largest difference",
            "Tornado, ms",
        ],
        [ranking_row(scratch, name, options.seed) for name in FAULTS],
    )
    print_table(
        ["Causes of a symptom", "All posteriors, ms", "Slowest, ms", "Ranking 260 tests, ms"],
        [two_layer_row(fewest, options.seed) for fewest in (1, 12)],
    )
