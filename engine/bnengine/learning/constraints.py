"""Prior knowledge by column number, the same for every learner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from bnengine.arrays import Flags
from bnengine.errors import BNError, TooLargeError, counted, quoted, suggestion
from bnengine.learning.settings import ALGORITHMS, CLASSIFIERS, SEARCHES, Arc, Method
from bnengine.limits import MAX_LEARNED_COLUMNS, MAX_PARENTS, check_table_size

_LIKELIHOOD_PARENTS = 3  # with no penalty, every further parent gains


@dataclass(frozen=True)
class Constraints:
    """`allowed` and `required` are indexed [child, parent]. `start` holds the required arcs too."""

    allowed: Flags
    required: Flags
    most_parents: int
    start: Flags
    target: int | None = None

    @property
    def one_way(self) -> Flags:
        """The arcs whose direction is known, should their ends be joined at all."""
        return self.required | ~self.allowed.T


def parents_in(arcs: Flags) -> list[tuple[int, ...]]:
    return [tuple(np.flatnonzero(row).tolist()) for row in arcs]


def constraints_of(method: Method, names: Sequence[str], sizes: Sequence[int]) -> Constraints:
    """Raises, naming the cause, if the knowledge contradicts itself or the learner."""
    if len(names) > MAX_LEARNED_COLUMNS:
        raise TooLargeError(
            f"A graph can be learned on {MAX_LEARNED_COLUMNS:,} columns at most, not {len(names):,}."
        )
    numbers = {name: number for number, name in enumerate(names)}

    def number(name: str) -> int:
        if name not in numbers:
            raise BNError(f"{quoted(name)} is not among the columns learned from.{suggestion(name, names)}")
        return numbers[name]

    def matrix(arcs: Iterable[Arc]) -> Flags:
        flags = np.zeros((len(names), len(names)), bool)
        for parent, child in arcs:
            flags[number(child), number(parent)] = True
        return flags

    tiers = np.full(len(names), len(method.tiers))
    for tier, members in enumerate(method.tiers):
        for name in members:
            if tiers[number(name)] < tier:
                raise BNError(f"{quoted(name)} is in two time tiers.")
            tiers[number(name)] = tier
    target = number(method.target) if method.target else None
    bans = {"it is also forbidden": matrix(method.forbidden), "it runs back in time": tiers[:, None] < tiers}
    bans["a node cannot be its own parent"] = np.eye(len(names), dtype=bool)
    if method.algorithm in CLASSIFIERS:
        into_target = matrix((name, method.target) for name in names)
        bans[f"in {ALGORITHMS[method.algorithm]} the target has no parents"] = into_target
    required, most = matrix(method.required), min(method.max_parents, MAX_PARENTS)
    if method.algorithm in ("chow-liu", "forest"):
        most = min(most, 1)
    start = required | matrix(method.start)
    for what, arcs in (("required", required), ("starting", start)):
        if arcs.any() and (arcs is required or method.algorithm in SEARCHES):
            _check_arcs(what, arcs, bans, most, names, sizes)
    if method.algorithm == "tan" and (others := required.sum(axis=1) - required[:, target]).max() > 1:
        raise BNError(f"In TAN, {quoted(names[others.argmax()])} can have only one parent beside the target.")
    if method.score == "likelihood" and method.algorithm in SEARCHES and most == MAX_PARENTS:
        most = max(_LIKELIHOOD_PARENTS, int(start.sum(axis=1).max()))
    return Constraints(~np.logical_or.reduce(list(bans.values())), required, most, start, target)


def _check_arcs(
    what: str, arcs: Flags, bans: dict[str, Flags], most: int, names: Sequence[str], sizes: Sequence[int]
) -> None:
    for why, banned in bans.items():
        for child, parent in np.argwhere(arcs & banned):
            raise BNError(f"The {what} arc {names[parent]} → {names[child]} cannot be kept: {why}.")
    graph = parents_in(arcs)
    try:
        TopologicalSorter(dict(enumerate(graph))).prepare()
    except CycleError as error:
        cycle = " → ".join(names[node] for node in error.args[1])
        raise BNError(f"The {what} arcs would form a cycle: {cycle}.") from None
    for child, parents in enumerate(graph):
        if len(parents) > most:
            raise BNError(
                f"The {what} arcs give {quoted(names[child])} {counted(len(parents), 'parent')}, "
                f"but the limit is {most}."
            )
        check_table_size(names[child], [sizes[node] for node in (*parents, child)])
