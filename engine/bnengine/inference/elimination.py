"""Variable elimination, in buckets, with barren nodes pruned."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnengine.arrays import Floats
from bnengine.graph.triangulation import best_elimination
from bnengine.inference.factors import Factor, logarithm, normalised, product
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import check_entries
from bnengine.inference.restriction import Restriction
from bnengine.progress import Progress

_SECONDS_PER_ENTRY = 1.5e-8
_MOST_ENTRIES = 150_000_000  # a bucket's product is held whole


@dataclass(frozen=True)
class Buckets:
    """Each variable, in the order eliminated, with the factors that mention it and no earlier one.

    `log_total` is what is left when all are gone. States are those of the restriction.
    """

    factors: dict[int, list[Factor]]
    log_total: float


def eliminate(
    restriction: Restriction,
    variables: Sequence[int],
    progress: Progress,
    last: Sequence[int] = (),
    maximise: bool = False,
) -> Buckets:
    """Sum the variables out of their tables' product, ending with `last`, which are maximised out if asked.

    Time and memory are exponential in the widest bucket.
    """
    free = [variable for variable in variables if restriction.sizes[variable] > 1]
    problem, ending = restriction.problem(variables, []), set(last)
    delayed = tuple(number for number, variable in enumerate(free, 1) if variable in ending)
    elimination = best_elimination(
        problem.sizes, problem.tables, _SECONDS_PER_ENTRY, delayed if len(delayed) < len(free) else ()
    )
    check_entries(elimination.cost, _MOST_ENTRIES)
    buckets: dict[int, list[Factor]] = {free[bag[0] - 1]: [] for bag in elimination.bags if bag[0]}
    rank = {variable: step for step, variable in enumerate(buckets)}
    constants = []

    def file(factor: Factor) -> None:
        if factor.scope:
            buckets[min(factor.scope, key=rank.__getitem__)].append(factor)
        else:
            constants.append(float(factor.logs))

    for variable in variables:
        file(
            Factor(
                restriction.scope(restriction.flat.families[variable]),
                logarithm(restriction.table(variable)).squeeze(),
            )
        )
    for variable, factors in buckets.items():
        progress.check()
        joined = product(factors)
        rest = tuple(other for other in joined.scope if other != variable)
        if maximise and variable in ending:
            file(Factor(rest, np.asarray(joined.logs.max(axis=joined.scope.index(variable)))))
        else:
            file(joined.summed_to(rest))
    return Buckets(buckets, math.fsum(constants))


def posteriors_by_elimination(flat: FlatNetwork, weights: Floats, progress: Progress) -> tuple[float, Floats]:
    """One elimination per node, over the ancestors of that node and of the evidence."""
    restriction, posteriors = Restriction(flat, weights), np.zeros(len(weights))
    core = flat.ancestors(flat.informed(weights))
    log_total = (
        -math.inf if restriction.impossible else eliminate(restriction, sorted(core), progress).log_total
    )
    for variable in range(len(flat) if log_total > -math.inf else 0):
        progress.report("Eliminating variables", variable / len(flat))
        belief = np.ones(1)
        if restriction.sizes[variable] > 1:
            buckets = eliminate(restriction, sorted(core | flat.ancestors([variable])), progress, [variable])
            belief = normalised(product(buckets.factors[variable]).logs)
        posteriors[flat.span(variable)][restriction.states(variable)] = belief
    return log_total, posteriors
