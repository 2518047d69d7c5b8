"""The size and power of the Bernstein-Hellinger test, and continuous PC on a nonlinear network."""

import sys
from itertools import permutations

import numpy as np
import scipy.stats
from measuring import milliseconds, print_header, print_row, print_table, timed

import bnengine as bn
from support.measurements import nonlinear_columns, rejection_rate, skeleton_errors, table_of
from support.shared import shared

SETTINGS = (  # the kind of data, its rows, and the runs
    ("strong common cause", 500, 1000),
    ("strong common cause", 10_000, 200),
    ("curved common cause", 500, 1000),
    ("shared noise scale", 500, 1000),
    ("partial correlation 0.3", 500, 1000),
    ("U shape", 500, 1000),
)


def calibration(scratch, options):
    print_header(["Rejected at the 5% level", "Rows", "Runs", "None given", "One", "Two"])
    for kind, rows, runs in SETTINGS:
        rates = (f"{rejection_rate(kind, rows, given, runs, options.seed):.1%}" for given in range(3))
        print_row([kind[0].upper() + kind[1:], f"{rows:,}", f"{runs:,}", *rates])
    print()


def continuous(scratch, options):
    rows = []
    table = table_of(scratch / "curves.csv", nonlinear_columns(np.random.default_rng(options.seed), 10_000))
    for title, settings in (
        ("`continuous-pc`", {"algorithm": "continuous-pc"}),
        ("`continuous-pc`, rank test", {"algorithm": "continuous-pc", "test": "rank"}),
        ("`best`, copula score", {"score": "copula"}),
        ("`pc` on intervals", {"algorithm": "pc"}),
    ):
        seconds, learned = timed(lambda: bn.learn_structure(table, **settings))  # noqa: B023 - called at once
        rows.append([title, f"{seconds:.2g}", *map(str, skeleton_errors(learned))])
    print_table(["10 columns, 10,000 rows, 11 edges", "Seconds", "Missing", "Spare"], rows)


def _gaussian_network(training, test, arcs):
    """Mean log density of the test columns under least-squares regressions of each node on its parents."""
    total = 0
    for name in training:
        fit, held = (
            np.column_stack(
                [np.ones(len(rows[name])), *(rows[parent] for parent, child in arcs if child == name)]
            )
            for rows in (training, test)
        )
        slopes = np.linalg.lstsq(fit, training[name])[0]
        total += (
            scipy.stats.norm(held @ slopes, (training[name] - fit @ slopes).std()).logpdf(test[name]).mean()
        )
    return total


def sachs(scratch, options):
    """Learns from four fifths of the cells, and scores the rest."""
    table = bn.read_table(shared("real-files/data/sachs_continuous.txt"))
    published = bn.read_network(shared("real-files/networks/net/bnlearn_sachs.net"))
    true = {(a.lower().replace("plcg", "plc"), b.lower().replace("plcg", "plc")) for a, b in published.arcs}
    order = np.random.default_rng(options.seed).permutation(len(table))
    parts = table.take(order[len(table) // 5 :]), table.take(order[: len(table) // 5])
    plain, logs = (
        [{c.name: scale(c.numbers) for c in part.columns} for part in parts] for scale in (np.array, np.log)
    )
    jacobian = sum(logs[1].values()).mean()
    print_header(
        [
            "Graph by",
            "Seconds",
            "Arcs",
            "Published edges, of 17",
            "Directed as published",
            "Copula network",
            "Gaussian",
            "Gaussian on logarithms",
        ]
    )
    for title, settings in (
        ("`continuous-pc`", {"algorithm": "continuous-pc"}),
        ("`continuous-pc`, rank test", {"algorithm": "continuous-pc", "test": "rank"}),
        ("`best`, copula score", {"score": "copula"}),
        ("The same, with two parents at most", {"score": "copula", "max_parents": 2}),
        (
            "The publication",
            {
                "score": "copula",
                "required": sorted(true),
                "forbidden": [arc for arc in permutations(table.by_name, 2) if arc not in true],
            },
        ),
    ):
        seconds, learned = timed(lambda: bn.learn_structure(parts[0], **settings))  # noqa: B023 - called at once
        arcs = set(learned.arcs)
        found = [arc for arc in true if arc in arcs or arc[::-1] in arcs]
        scores = (
            bn.log_density(learned.network, parts[1]).mean(),
            _gaussian_network(*plain, arcs),
            _gaussian_network(*logs, arcs) - jacobian,
        )
        print_row(
            [
                title,
                f"{seconds:.2g}",
                *map(str, (len(arcs), len(found), len(true & arcs))),
                *(f"{each:.2f}" for each in scores),
            ]
        )
        print("  missed:", sorted(true - set(found)), file=sys.stderr)
    print()


def gaussian(scratch, options):
    """Every posterior of a linear Gaussian network, beside pyAgrum's, which needs pandas and IPython installed."""
    try:
        from pyagrum import clg
    except ImportError as error:
        print(f"Skipped the Gaussian networks: {error}.\n")
        return
    print_header(["Gaussian nodes", "Ours, ms", "pyAgrum, ms", "Ratio", "Largest difference"])
    for count in (10, 50, 200):
        random, theirs, nodes = np.random.default_rng(options.seed), clg.CLG(), {}
        for node in range(count):
            parents = [f"v{k}" for k in random.permutation(np.arange(node)[-8:])[:2]]
            slopes = (random.uniform(0.2, 0.6, len(parents)) * random.choice([-1, 1], len(parents))).tolist()
            nodes[f"v{node}"] = bn.Marginal(), parents, bn.Gaussian(tuple(slopes))
            theirs.add(clg.GaussianVariable(f"v{node}", 0, 1))
            for parent, slope in zip(parents, slopes, strict=True):
                theirs.addArc(parent, f"v{node}", slope)
        network, evidence = bn.build_continuous(nodes), {f"v{count - 1}": 1.0, f"v{count // 2}": -1.0}
        bn.densities(network)
        ours, found = timed(bn.densities, network, evidence)
        engine = clg.CLGVariableElimination(theirs)
        engine.updateEvidence(evidence)
        names = [name for name in nodes if name not in evidence]
        seconds, answers = timed(list, map(engine.posterior, names))
        gaps = (
            (abs(each.mu() - found[k].mean), abs(each.sigma() - found[k].deviation))
            for k, each in zip(names, answers, strict=True)
        )
        print_row(
            [
                str(count),
                milliseconds(ours),
                milliseconds(seconds),
                f"{seconds / ours:.0f}x",
                f"{max(map(max, gaps)):.0e}",
            ]
        )
    print()
