"""Small tables, and scores by their textbook formulas."""

import itertools
import math
from collections import Counter

import numpy as np

from bnengine.data.table import Column, DataTable


def table_of(states="01", **columns):
    return DataTable(
        tuple(Column(name, tuple(states), np.array(codes, np.int16)) for name, codes in columns.items())
    )


def table_with_counts(names, counts):
    """Binary columns, with one count for each pattern from all zeros to all ones."""
    patterns = np.repeat(list(itertools.product([0, 1], repeat=len(names))), counts, axis=0)
    return table_of(**dict(zip(names, patterns.T, strict=True)))


def plain_score(name, table, child, parents, imagined=1.0, joint=None):
    """`joint` is a prior's table over the parents and then the child."""
    cells, rows = Counter(), Counter()
    weights = np.ones(len(table)) if table.weights is None else table.weights
    for *cell, weight in zip(
        *(table[each].codes.tolist() for each in (*parents, child)), weights, strict=True
    ):
        cells[tuple(cell)] += weight
        rows[tuple(cell[:-1])] += weight
    shape = [len(table[each].states) for each in (*parents, child)]
    if name in ("k2", "bdeu", "bd"):
        alphas = (
            imagined * joint
            if name == "bd"
            else np.full(shape, 1 if name == "k2" else imagined / math.prod(shape))
        )
        return sum(
            math.lgamma(alphas[cell] + n) - math.lgamma(alphas[cell]) for cell, n in cells.items()
        ) - sum(
            math.lgamma(alphas[row].sum() + n) - math.lgamma(alphas[row].sum()) for row, n in rows.items()
        )
    price = {"likelihood": 0, "aic": 1}.get(name, math.log(weights.sum()) / 2)
    penalty = price * math.prod(shape[:-1]) * (shape[-1] - 1) + (name == "mdl") * len(parents) * math.log(
        len(table.columns)
    )
    return sum(n * math.log(n / rows[cell[:-1]]) for cell, n in cells.items() if n) - penalty


def plain_total(name, table, arcs):
    return sum(plain_score(name, table, child, [a for a, b in arcs if b == child]) for child in table.by_name)
