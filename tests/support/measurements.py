"""Made-up measurements, for the tests of independence that need no bins."""

import numpy as np

import bnengine as bn
from bnengine.learning.hellinger import Neighbourhoods, hellinger_test
from bnengine.progress import Progress


def scenario(random, kind, rows, given):
    """Y, Z and the given columns. In the first three kinds Y and Z are independent given those."""
    x, (first, second) = random.normal(size=(given, rows)), random.normal(size=(2, rows))
    cause = x.sum(axis=0) / np.sqrt(given or 1)
    if kind == "strong common cause":
        y, z = 0.8 * cause + 0.6 * first, 0.8 * cause + 0.6 * second
    elif kind == "curved common cause":
        y, z = cause**2 + first, np.sin(2 * cause) + 0.5 * second
    elif kind == "shared noise scale":
        y, z = np.exp(cause / 2) * first, np.exp(cause / 2) * second
    else:
        tied = (
            0.3 * first + 0.91**0.5 * second
            if kind == "partial correlation 0.3"
            else (first**2 - 1) / 2 + second
        )
        y, z = 0.5 * cause + 0.75**0.5 * first, 0.5 * cause + 0.75**0.5 * tied
    return y, z, x


def rejection_rate(kind, rows, given, runs, seed):
    """At the 5% level."""
    random, rejected = np.random.default_rng([seed, rows, given]), 0
    for _ in range(runs):
        y, z, x = scenario(random, kind, rows, given)
        y, z, *x = (values.argsort().argsort() for values in (y, z, *x))
        rejected += hellinger_test(y, z, Neighbourhoods(x, rows), random, Progress())[1] <= 0.05
    return rejected / runs


NONLINEAR_ARCS = [(0, 2), (1, 2), (1, 3), (2, 4), (3, 5), (4, 6), (5, 6), (5, 7), (6, 8), (7, 9), (0, 9)]


def nonlinear_columns(random, rows):
    """Ten columns. Each is a sum of curves of its parents, some of them U-shaped, and noise."""
    curves = (np.square, np.tanh, lambda x: np.sin(1.5 * x), np.abs)
    columns = random.normal(size=(10, rows))
    for child in range(10):
        for number, (parent, _) in (each for each in enumerate(NONLINEAR_ARCS) if each[1][1] == child):
            effect = curves[number % 4](columns[parent] / columns[parent].std())
            columns[child] += (effect - effect.mean()) / effect.std()
    return columns


def table_of(path, columns):
    np.savetxt(
        path,
        np.transpose(columns),
        "%.6f",
        ",",
        header=",".join(f"v{k}" for k in range(len(columns))),
        comments="",
    )
    return bn.read_table(path)


def skeleton_errors(learned):
    """The edges that are missing, and those that are spare."""
    found, true = (
        {frozenset(arc) for arc in learned.arcs},
        {frozenset(f"v{k}" for k in arc) for arc in NONLINEAR_ARCS},
    )
    return len(true - found), len(found - true)
