"""Evidence to all posteriors, beside pyAgrum's two exact engines."""

import gzip
import statistics
import time
import warnings

import numpy as np
from measuring import in_child, milliseconds, peak_megabytes, print_header, print_row

import bnengine as bn
from support.networks import ASIA, grid, random_network
from support.shared import SHARED

HEADER = [
    "Network",
    "Findings, median",
    "Findings, mean",
    "One finding",
    "Clearing",
    "First answer",
    "Peak MB",
    "Largest difference",
]
CASES, SINGLE_CASES = 20, 5
SECONDS_PER_SCENARIO = 20  # after which a slow engine skips the rest of the scenario


def networks(scratch, seed):
    """Plain BIF files that both sides read. The generated ones differ with the seed."""
    for path in sorted((SHARED / "benchmark-networks").glob("*.bif.gz")):
        copy = scratch / path.stem
        if path.stem == "child.bif":
            with warnings.catch_warnings(action="ignore"):
                bn.write_network(bn.read_network(path), copy)
        else:
            copy.write_bytes(gzip.decompress(path.read_bytes()))
        yield copy
    random = np.random.default_rng(seed)
    for name, network in (
        ("generated-sparse", random_network(random, 300, fewest_states=2, most_states=4, reach=12)),
        ("generated-zeros", random_network(random, 150, fewest_states=2, most_states=6, reach=20, zeros=0.5)),
        ("generated-wide", random_network(random, 60, fewest_states=2, most_states=14, reach=12)),
        ("generated-grid", grid(random, 13)),
    ):
        bn.write_network(network, scratch / f"{name}.bif")
        yield scratch / f"{name}.bif"


def queries(network, seed):
    """(scenario, evidence) pairs in which no query repeats the one before it."""
    random, cases = np.random.default_rng(seed), bn.sample(network, 200, seed=seed).columns
    rows, previous = iter(range(200)), None
    usual = min(max(len(network) // 5, 1), 20)
    for scenario, count in [
        ("first", usual),
        *[("usual", usual)] * CASES,
        *[("one", 1), ("clear", 0)] * SINGLE_CASES,
    ]:
        evidence = previous
        while evidence == previous:
            row, chosen = next(rows), random.choice(len(cases), count, replace=False)
            evidence = {cases[k].name: cases[k].states[cases[k].codes[row]] for k in chosen}
        previous = evidence
        yield scenario, evidence


def timed(start, ask, asked):
    spent, engine, previous = dict.fromkeys(("first", "usual", "one", "clear"), 0), None, None
    for number, (scenario, evidence) in enumerate(asked):
        if spent[scenario] > SECONDS_PER_SCENARIO or evidence == previous:
            continue
        began = time.perf_counter()
        engine = engine or start()
        read = ask(engine, evidence)
        seconds = time.perf_counter() - began
        spent[scenario] += seconds
        previous = evidence
        yield number, (seconds, read(), peak_megabytes())


def ours(path, asked):
    bn.Inference(bn.read_network(ASIA)).query()  # loads the kernels
    network = bn.read_network(path)

    def ask(engine, evidence):
        result = engine.query(evidence)
        assert not result.approximate
        return lambda: np.concatenate(list(result.values()))

    return timed(lambda: bn.Inference(network), ask, asked)


def peer(path, asked, kind, names):
    import pyagrum

    small = pyagrum.loadBN(str(ASIA))
    getattr(pyagrum, kind)(small).makeInference()
    network = pyagrum.loadBN(str(path))
    nodes = [network.idFromName(name) for name in names]

    def ask(engine, evidence):
        engine.setEvidence(evidence)
        engine.makeInference()
        posteriors = [engine.posterior(node) for node in nodes]
        return lambda: np.concatenate([posterior.toarray() for posterior in posteriors])

    return timed(lambda: getattr(pyagrum, kind)(network), ask, asked)


def compare(mine, peers, numbers, statistic):
    """Our time and the faster peer's, over the queries that the peer finished."""
    options = []
    for theirs in peers:
        if both := [number for number in numbers if number in theirs and number in mine]:
            options.append(tuple(statistic([side[number][0] for number in both]) for side in (mine, theirs)))
    alone = statistic([mine[number][0] for number in numbers if number in mine]), None
    return min(options, key=lambda pair: pair[1] / pair[0], default=alone)


def run(scratch, options):
    ratios = {}
    print("Milliseconds, ours / the faster peer's.\n")
    print_header(HEADER)
    for path in networks(scratch, options.seed):
        if options.only and path.stem not in options.only:
            continue
        network = bn.read_network(path)
        asked = list(queries(network, options.seed))
        mine = dict(in_child(ours, path, asked))
        peers = [
            dict(in_child(peer, path, asked, kind, list(network.by_name)))
            for kind in ("LazyPropagation", "ShaferShenoyInference")
        ]
        cells = [path.stem]
        for scenario, statistic in (
            ("usual", statistics.median),
            ("usual", statistics.mean),
            ("one", statistics.median),
            ("clear", statistics.median),
            ("first", statistics.mean),
        ):
            own, other = compare(
                mine, peers, [k for k, query in enumerate(asked) if query[0] == scenario], statistic
            )
            cells.append(
                f"{milliseconds(own)} / {milliseconds(other)} = **{other / own:.1f}x**"
                if other
                else milliseconds(own)
            )
            if other and not path.stem.startswith("generated"):
                ratios.setdefault(len(cells), []).append(other / own)
        gaps = [
            np.abs(mine[number][1] - answer[1]).max() for theirs in peers for number, answer in theirs.items()
        ]
        peaks = [max(answer[2] for answer in side.values()) for side in (mine, *peers) if side]
        memory = f"{peaks[0]:,.0f}" + (f" / {min(peaks[1:]):,.0f}" if peaks[1:] else "")
        print_row([*cells, memory, f"{max(gaps):.0e}" if gaps else ""])
    means = [f"**{statistics.geometric_mean(column):.1f}x**" for column in ratios.values()]
    print_row(["Geometric mean, published networks", *means, "", ""])
    print()
