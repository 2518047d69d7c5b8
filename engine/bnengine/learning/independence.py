"""Tests of conditional independence between columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from bnengine.arrays import Floats, Ints
from bnengine.jit import kernel
from bnengine.learning.counts import N_LN_N, Counter, n_ln_n


class Outcomes(NamedTuple):
    """One entry for each column tested. With no degrees of `freedom` a test is uninformative, and p is 1."""

    statistics: Floats
    freedom: Floats
    cases: Floats
    p_values: Floats


def independence_tests(
    counter: Counter, test: str, column: int, others: Sequence[int], given: Sequence[int]
) -> Outcomes:
    """Test a column against each of the `others`, in ascending order, in one pass over the rows.

    Each test uses the rows that have all its columns. Only the strata, rows and columns that occur count
    towards the degrees of freedom. Mutual information, in nats, is G / 2N and has the same p.
    """
    index, cells = counter.index([*given, column], only_seen=True)
    parts = [
        _statistics(
            counter.beside(index, cells, batch),
            counter.sizes[column],
            batch.starts,
            test == "chi-square",
            N_LN_N,
            counter.weights is None,
        )
        for batch in counter.batches(others, cells)
    ]
    statistics, freedom, cases = parts[0] if len(parts) == 1 else np.hstack(parts)
    p_values = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistics), 1.0)
    return Outcomes(
        statistics / np.maximum(2 * cases, 1e-300) if test == "mi" else statistics, freedom, cases, p_values
    )


@kernel
def _statistics(counts: Floats, size: int, starts: Ints, pearson: bool, known: Floats, whole: bool) -> Floats:
    found, rows = np.zeros((3, len(starts) - 1)), np.zeros(size)
    for first in range(0, len(counts), size):
        for other in range(len(starts) - 1):
            total, filled_rows, filled_columns, half_g = 0.0, 0, 0, 0.0
            for row in range(size):
                seen = 0.0
                for state in range(starts[other], starts[other + 1]):
                    seen += counts[first + row, np.uint64(state)]
                rows[row], total, filled_rows = seen, total + seen, filled_rows + (seen > 0)
                half_g -= n_ln_n(seen, known, whole)
            found[2, other] += total
            if filled_rows < 2:
                continue
            for state in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
                column = 0.0
                for row in range(size):
                    column += counts[first + row, state]
                    half_g += n_ln_n(counts[first + row, state], known, whole)
                filled_columns += column > 0
                half_g -= n_ln_n(column, known, whole)
                for row in range(size if pearson else 0):
                    expected = rows[row] * column / total
                    if expected > 0:
                        found[0, other] += (counts[first + row, state] - expected) ** 2 / expected
            found[0, other] += 0 if pearson else max(2 * (half_g + n_ln_n(total, known, whole)), 0.0)
            found[1, other] += (filled_rows - 1) * (filled_columns - 1)
    return found
