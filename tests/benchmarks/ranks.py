"""The size and power of the Bernstein-Hellinger test, and continuous PC on a nonlinear network."""

import numpy as np
from measuring import print_header, print_row, print_table, timed

import bnengine as bn
from support.measurements import nonlinear_columns, rejection_rate, skeleton_errors, table_of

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
