"""The most probable combinations of states, best first."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from bnengine.arrays import Floats
from bnengine.inference.elimination import eliminate
from bnengine.inference.restriction import Restriction
from bnengine.progress import Progress


def _is_certain(table: Floats) -> bool:
    return bool(((table == 0) | (table == 1)).all())


def best_assignments(
    restriction: Restriction, variables: Sequence[int], chosen: Sequence[int], count: int, progress: Progress
) -> Iterator[tuple[float, list[int]]]:
    """Up to `count` of ln P(states, e) with the `chosen` variables' states, the other `variables` summed out.

    Max-elimination tells exactly what any deviation from a best completion costs, so each runner-up
    is the cheapest deviation not yet taken, completed greedily (Lawler's partition). O(count × n) after it.
    """
    wanted, flat, relevant = set(chosen), restriction.flat, set(variables)
    for variable in flat.order:  # where the chosen settle a variable, its maximum is its sum, and far cheaper
        if (
            variable in relevant
            and wanted.issuperset(flat.families[variable][:-1])
            and _is_certain(flat.tables[variable])
        ):
            wanted.add(variable)
    buckets = eliminate(restriction, variables, progress, sorted(wanted), maximise=True)
    order = [variable for variable in reversed(buckets.factors) if variable in wanted]
    # Each candidate: its loss, an earlier solution, how much of that it keeps, and the state that it takes next.
    candidates: list[tuple[float, list[int], int, list[int]]] = [(0.0, [], 0, [])]
    for found in range(count if buckets.log_total > -np.inf else 0):
        if not candidates:
            return
        progress.check()
        loss, earlier, kept, deviation = candidates.pop(0)
        solution = earlier[:kept] + deviation
        states = dict(zip(order, solution, strict=False))
        for variable in order[len(solution) :]:
            logs = np.sum([factor.at(states) for factor in buckets.factors[variable]], axis=0).tolist()
            best = logs.index(max(logs))
            candidates += [
                (loss + logs[best] - value, solution, len(solution), [state])
                for state, value in enumerate(logs)
                if state != best and value > -np.inf
            ]
            solution.append(best)
            states[variable] = best
        yield (
            buckets.log_total - loss,
            [int(restriction.states(variable)[states.get(variable, 0)]) for variable in chosen],
        )
        candidates = heapq.nsmallest(count - found - 1, candidates, key=lambda candidate: candidate[0])
