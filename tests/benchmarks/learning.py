"""Structure learning and EM, beside pyAgrum and, if Rscript can load it, bnlearn."""

import gzip
import shutil
import statistics
import subprocess
import time
import warnings
from dataclasses import replace

import numpy as np
from measuring import in_child, milliseconds, peak_megabytes, print_header, print_row, print_table

import bnengine as bn
from bnengine.graph.comparison import compare, essential_edges
from bnengine.graph.marks import Edge, Mark
from bnengine.learning.counts import Counter
from bnengine.learning.scores import make_score
from support.networks import ASIA
from support.shared import SHARED

DATA_SETS = ("alarm", "insurance", "hepar2", "andes", "alarm:500000")
PATIENCE = 300  # seconds, after which a peer is reported as having no result
BNLEARN = """
suppressMessages(library(bnlearn)); given <- commandArgs(TRUE)
cases <- read.csv(given[1], colClasses = "factor", check.names = FALSE, na.strings = "")
learn <- get(given[2]); invisible(learn(learning.test[1:100, ]))
for (run in 1:2) {
  seconds <- system.time(found <- suppressWarnings(learn(cases)))[["elapsed"]]
  if (seconds > 5) break
}
cat(seconds, t(arcs(found)), sep = "\\n")
"""


def published(name):
    return bn.read_network(SHARED / f"benchmark-networks/{name}.bif.gz")


def shuffled_sample(network, rows, seed, gaps=0.0):
    """Constant columns, which bnlearn refuses, are left out."""
    table = bn.sample(network, rows, gaps=gaps, seed=seed)
    order = np.random.default_rng(seed).permutation(len(network))
    return replace(
        table, columns=tuple(table.columns[k] for k in order if np.count_nonzero(table.columns[k].counts) > 1)
    )


def twice(work):
    """The second run's seconds and result, unless the first takes over five."""
    for _ in range(2):
        began = time.perf_counter()
        result = work()
        if (seconds := time.perf_counter() - began) > 5:
            break
    return seconds, result


def edges_from(arcs):
    """A pair that is listed both ways is undirected."""
    return [Edge(a, b, end=Mark.TAIL if (b, a) in arcs else Mark.ARROW) for a, b in arcs]


def load_kernels(algorithm):
    bn.learn_structure(bn.sample(bn.read_network(ASIA), 500), algorithm)


def ours(path, algorithm):
    load_kernels(algorithm)
    table = bn.read_table(path)
    seconds, learned = twice(lambda: bn.learn_structure(table, algorithm, columns=list(table.by_name)))
    yield seconds, list(learned.edges) if algorithm == "pc" else learned.arcs


def pyagrum_run(path, algorithm):
    import pyagrum

    learner = pyagrum.BNLearner(str(path))
    names = learner.names()
    if algorithm == "pc":
        learner.usePC()
        seconds, graph = twice(learner.learnPDAG)
        pairs = {*graph.arcs(), *graph.edges(), *((b, a) for a, b in graph.edges())}
        yield seconds, edges_from({(names[a], names[b]) for a, b in pairs})
    else:
        learner.useGreedyHillClimbing() if algorithm == "hc" else learner.useLocalSearchWithTabuList()
        learner.useScoreBIC()
        learner.useNoPrior()
        seconds, graph = twice(learner.learnDAG)
        yield seconds, [(names[a], names[b]) for a, b in graph.arcs()]


def bnlearn_run(path, algorithm):
    command = ["Rscript", "-e", BNLEARN, path, algorithm.replace("pc", "pc.stable")]
    try:
        seconds, *ends = subprocess.check_output(command, text=True, timeout=PATIENCE).split()
    except subprocess.TimeoutExpired:
        return []
    arcs = set(zip(ends[::2], ends[1::2], strict=True))
    return [(float(seconds), edges_from(arcs) if algorithm == "pc" else list(arcs))]


def has_bnlearn():
    command = ["Rscript", "-e", "library(bnlearn)"]
    return (
        shutil.which("Rscript") and not subprocess.run(command, capture_output=True, check=False).returncode
    )


class Judge:
    """Scores every learner's graph with the same BIC, and counts its errors against the true essential graph."""

    def __init__(self, network, table):
        self.names, self.truth = list(table.by_name), essential_edges(network)
        counter = Counter([c.codes for c in table.columns], [len(c.states) for c in table.columns])
        self.score = make_score("bic", counter)
        self.true_score = self.total([arc for arc in network.arcs if {*arc} <= {*self.names}])

    def total(self, arcs):
        return self.score.total(
            tuple(sorted(self.names.index(a) for a, b in arcs if b == name)) for name in self.names
        )

    def __call__(self, seconds, found):
        """Seconds, structural errors, and BIC above the true graph's."""
        if found and isinstance(found[0], Edge):
            return seconds, compare(found, self.truth).distance, None
        graph = bn.build_network(
            {name: (["x"], [a for a, b in found if b == name], None) for name in self.names}
        )
        return seconds, compare(graph, self.truth).distance, self.total(found) - self.true_score


def results_on(name, scratch, seed, with_r):
    network, path = published(name.split(":")[0]), scratch / "cases.csv"
    bn.write_table(shuffled_sample(network, int(name.partition(":")[2] or 20_000), seed), path)
    judge, found = Judge(network, bn.read_table(path)), {}
    for algorithm in ("hc", "tabu", "pc", "best"):
        runs = {"ours": in_child(ours, path, algorithm, patience=PATIENCE)}
        if algorithm != "best":
            runs["pyAgrum"] = in_child(pyagrum_run, path, algorithm, patience=PATIENCE)
            runs["bnlearn"] = bnlearn_run(path, algorithm) if with_r else []
        found[algorithm] = {side: judge(*run[0]) for side, run in runs.items() if run}
    return found


def structure(scratch, options):
    with_r, results = has_bnlearn(), {}
    for number, name in enumerate(options.only or DATA_SETS):
        results[name] = results_on(name, scratch, options.seed + number, with_r)
    sides = ("ours", "pyAgrum", "bnlearn")[: 2 + bool(with_r)]
    print(f"Each cell lists {' / '.join(sides)}. BIC is in nats above the true graph's.\n")
    for algorithm in ("hc", "tabu", "pc"):
        print_header([f"`{algorithm}`", "Milliseconds", "Ratio", "Errors", "BIC"][: 4 + (algorithm != "pc")])
        ratios = []
        for name, found in results.items():
            runs = [found[algorithm].get(side) for side in sides]
            ratios.append(min((run[0] for run in runs[1:] if run), default=PATIENCE) / runs[0][0])
            formats = (milliseconds, str, "{:+,.0f}".format)[: 2 + (algorithm != "pc")]
            times, *others = (
                " / ".join(show(run[k]) if run else "–" for run in runs) for k, show in enumerate(formats)
            )
            print_row([name, times, f"**{ratios[-1]:.0f}x**", *others])
        print_row(
            ["Geometric mean", "", f"**{statistics.geometric_mean(ratios):.0f}x**", *[""] * len(others)]
        )
        print()
    rows = []
    for name, found in results.items():
        seconds, errors, score = found["best"]["ours"]
        peers = [run for search in ("hc", "tabu") for side, run in found[search].items() if side != "ours"]
        climbing = min(run[0] for side, run in found["hc"].items() if side != "ours")
        times = f"{milliseconds(seconds)} / {milliseconds(climbing)}"
        rows.append(
            [
                name,
                times,
                f"{errors} / {min(run[1] for run in peers)}",
                f"{score:+,.0f} / {max(run[2] for run in peers):+,.0f}",
            ]
        )
    print_table(
        [
            "`best`",
            "Milliseconds, against the faster `hc`",
            "Errors, against the fewest",
            "BIC, against the highest",
        ],
        rows,
    )


def em(scratch, options):
    import pyagrum

    network, path = published("alarm"), scratch / "gaps.csv"
    (scratch / "alarm.bif").write_bytes(
        gzip.decompress((SHARED / "benchmark-networks/alarm.bif.gz").read_bytes())
    )
    table = bn.sample(network, 2000, gaps=0.2, seed=options.seed)
    bn.write_table(table, path)
    theirs = pyagrum.loadBN(str(scratch / "alarm.bif"))

    def peer(rounds):
        learner = pyagrum.BNLearner(str(path), theirs, [""])
        learner.useSmoothingPrior()
        learner.useEM(1e-12)
        learner.EMsetMaxIter(rounds)
        with warnings.catch_warnings(action="ignore"):
            return twice(lambda: learner.learnParameters(theirs.dag()))[0] / learner.EMnbrIterations()

    own, other = twice(lambda: bn.fit(network, table, 3, 0))[0] / 3, peer(3)
    row = ["alarm, 2,000 rows, 20% gaps", milliseconds(own), milliseconds(other), f"**{other / own:.0f}x**"]
    print_table(["One round of EM", "Ours, ms", "pyAgrum, ms", "Ratio"], [row])


def read_and_learn(path, algorithm):
    load_kernels(algorithm)
    began = time.perf_counter()
    table = bn.read_table(path)
    read = time.perf_counter()
    bn.learn_structure(table, algorithm)
    yield f"{read - began:.1f}", f"{time.perf_counter() - read:.1f}", f"{peak_megabytes():,.0f}"


def scale(scratch, options):
    rows, path = [], scratch / "cases.parquet"
    for name, count, gaps, algorithms in (
        ("alarm", 10**7, 0, ("hc", "best")),
        ("pigs", 5000, 0, ("hc", "best")),
        ("alarm", 20_000, 0.2, ("best", "pc")),
    ):
        bn.write_table(shuffled_sample(published(name), count, options.seed, gaps), path)
        title = f"{name}, {count:,} rows{f', {gaps:.0%} gaps' * (gaps > 0)}"
        rows += [
            [title, f"`{each}`", *in_child(read_and_learn, path, each, patience=PATIENCE)[0]]
            for each in algorithms
        ]
    print_table(["From Parquet", "By", "Reading, s", "Learning, s", "Peak MB"], rows)
