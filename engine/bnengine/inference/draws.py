"""Draws one variable for many cases at once, given the variables drawn before it."""

from collections.abc import Sequence

import numpy as np

from bnengine.arrays import Codes, Floats, Ints
from bnengine.graph.triangulation import Scope
from bnengine.inference.factors import logarithm
from bnengine.inference.flat import FlatNetwork
from bnengine.jit import kernel


class Draw:
    """`table` has an axis for each variable of `family`, and the last is drawn. Its rows need not sum to one."""

    def __init__(self, family: Scope, table: Floats, weighs: bool = False) -> None:
        cumulative = table.cumsum(axis=-1)
        self.variable = family[-1]
        log_sums = logarithm(cumulative[..., -1].ravel()) if weighs else np.zeros(0)
        self._inputs = (
            np.array(family, np.int64),
            np.array(table.shape, np.int64),
            cumulative.ravel(),
            log_sums,
        )

    def __call__(self, codes: Codes, log_weights: Floats, random: np.random.Generator) -> None:
        """Fill the variable's row of `codes`. If it weighs, add ln of each case's row sum to `log_weights`."""
        _draw(*self._inputs, random.random(size=(codes.shape[1],)), codes, log_weights)


def forward_draws(flat: FlatNetwork, weights: Floats, variables: Sequence[int]) -> list[Draw]:
    """Each variable given its parents and its own evidence, whose likelihood weighs the case."""
    informed = set(flat.informed(weights))
    return [Draw(flat.families[v], flat.tables[v] * weights[flat.span(v)], v in informed) for v in variables]


@kernel
def _draw(
    family: Ints,
    shape: Ints,
    cumulative: Floats,
    log_sums: Floats,
    uniform: Floats,
    codes: Codes,
    log_weights: Floats,
) -> None:
    width = shape[-1]
    for case in range(len(uniform)):
        row = 0
        for axis in range(len(family) - 1):
            row = row * shape[axis] + codes[np.uint64(family[axis]), case]
        start = np.uint64(row * width)
        threshold, state = uniform[case] * cumulative[start + np.uint64(width - 1)], 0
        for k in range(width - 1):
            state += cumulative[start + np.uint64(k)] <= threshold
        codes[np.uint64(family[-1]), case] = state
        if len(log_sums):
            log_weights[case] += log_sums[row]
