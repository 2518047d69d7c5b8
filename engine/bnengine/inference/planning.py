"""Exact inference by a plan made for one set of evidence.

Observed nodes and impossible states are taken out before triangulating. If the tree is still large,
the childless nodes are split into groups, each solved with only its own and the evidence's ancestors,
or those that are noisy-MAX are swept.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache, partial

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.errors import TooLargeError
from bnengine.graph.junction_tree import junction_tree
from bnengine.graph.triangulation import Scope, best_elimination
from bnengine.inference.dense import DenseTree
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.leaves import TRUSTED_ABOVE, LeafSweep, quiet_leaves
from bnengine.inference.restriction import Problem, Restriction
from bnengine.limits import MAX_EXACT_BYTES, MAX_EXACT_ENTRIES, memory_text
from bnengine.progress import Progress
from bnengine.threads import in_parallel

# Rough costs, used only to choose between ways of getting the same answer.
SECONDS_PER_ENTRY = 3e-9
SECONDS_PER_NODE = 2e-5
_SECONDS_PER_TREE = 2e-4
_SECONDS_PER_TABLE = 1.5e-6  # to run a tree that is already laid out
_SECONDS_TO_TRY = 4e-6  # per node, to see what a group would cost
_SWEEP_UNTRIED = 20  # a sweep that costs no more than this many plans is not compared with others


class Purpose(Enum):
    """What a triangulation is for. The value scales the time spent looking for a good one."""

    ESTIMATE = 0
    ONE_QUERY = 1
    COMPILING = 4


class Triangulated:
    """A problem with its elimination order."""

    def __init__(self, problem: Problem, purpose: Purpose) -> None:
        self.problem, self._compiling = problem, purpose is Purpose.COMPILING
        self._elimination = best_elimination(
            problem.sizes, problem.scopes, SECONDS_PER_ENTRY * purpose.value, turns=problem.turns
        )
        self.entries = self._elimination.cost
        self.seconds = (
            _SECONDS_PER_TREE + SECONDS_PER_NODE * len(problem.tables) + SECONDS_PER_ENTRY * self.entries
        )

    @cached_property
    def tree(self) -> DenseTree:
        return self.branched_above(1000 if self._compiling else 20_000)

    def branched_above(self, entries: int) -> DenseTree:
        """Its tree, as `junction_tree` would branch it. Raises, before allocating, if that is past the limits."""
        check_entries(self.entries)
        problem = self.problem
        cliques = junction_tree(problem.sizes, problem.scopes, self._elimination, entries)
        tree = DenseTree(problem, cliques, everywhere=self._compiling)
        if 8 * tree.length > MAX_EXACT_BYTES:
            raise TooLargeError(
                f"Exact inference would need {memory_text(8 * tree.length)} of memory; "
                f"the limit is {memory_text(MAX_EXACT_BYTES)}."
            )
        return tree


def check_entries(entries: float, limit: int = MAX_EXACT_ENTRIES) -> None:
    if entries > limit:
        amount = f"{entries:,.0f}" if math.isfinite(entries) else "more than 10^18"
        raise TooLargeError(f"Exact inference would need tables of {amount} entries; the limit is {limit:,}.")


@dataclass(frozen=True)
class _Part:
    variables: Sequence[int]
    marginals: Sequence[Scope]
    triangulated: Triangulated

    def places(self, restriction: Restriction) -> Ints:
        """Where its marginals, which are of single variables, lie in a per-state vector."""
        own = np.zeros(len(restriction.flat), bool)
        own[[variable for (variable,) in self.marginals]] = True
        return (restriction.alive & own.repeat(restriction.flat.sizes)).nonzero()[0]


@dataclass(frozen=True)
class Plan:
    """Parts that each cover the evidence, and between them every marginal wanted."""

    restriction: Restriction
    marginals: Sequence[Scope]
    parts: Sequence[_Part]

    @property
    def seconds(self) -> float:
        return sum(part.triangulated.seconds for part in self.parts)

    def run(self, progress: Progress) -> tuple[float, Floats]:
        """ln P(e), and the marginals end to end, which mean nothing if that is -inf."""
        restriction, flat = self.restriction, self.restriction.flat
        if restriction.impossible:
            return -math.inf, flat.no_evidence[:0]
        check_entries(sum(part.triangulated.entries for part in self.parts))

        def solve(part: _Part) -> tuple[float, Floats]:
            progress.check()
            return part.triangulated.tree.run([restriction.table(variable) for variable in part.variables])

        tasks = [partial(solve, part) for part in self.parts]
        fit_together = sum(8 * part.triangulated.tree.length for part in self.parts) <= MAX_EXACT_BYTES
        solved = in_parallel(tasks) if fit_together else [task() for task in tasks]
        places, length = restriction.places(self.marginals)
        result = np.zeros(length)
        for part, (_, marginals) in zip(self.parts, solved, strict=True):
            result[places if part.marginals is self.marginals else part.places(restriction)] = marginals
        return solved[0][0], result


@dataclass(frozen=True)
class SweptPlan(Plan):
    """One part for all but the `leaves`, whose `totals` tree is then run again for each of them."""

    leaves: Sequence[int]
    totals: Triangulated
    planner: "Planner"

    @property
    def seconds(self) -> float:
        runs = sum(self.restriction.flat.sizes[leaf] - 1 for leaf in self.leaves)
        each = (
            _SECONDS_PER_TABLE * len(self.totals.problem.tables) + SECONDS_PER_ENTRY * self.totals.entries / 2
        )
        return super().seconds + self.totals.seconds + runs * each

    def run(self, progress: Progress) -> tuple[float, Floats]:
        log_total, result = super().run(progress)
        if log_total == -math.inf:
            return log_total, result
        restriction, flat = self.restriction, self.restriction.flat
        sweep = LeafSweep(restriction, self.parts[0].variables, self.totals.tree)
        for leaf in self.leaves:
            progress.check()
            alive = restriction.alive[flat.span(leaf)]
            posterior = sweep.joint(leaf)[:, 0] * alive
            if posterior[alive].min() < TRUSTED_ABOVE:
                posterior = self.planner.plan(flat, restriction.weights, [(leaf,)]).run(progress)[1]
            result[flat.span(leaf)] = posterior / posterior.sum()
        return log_total, result

    def joints(self, progress: Progress) -> Iterator[tuple[int, Floats]]:
        """Each leaf, with P(its state, a state of any node but a leaf | evidence) as a per-state vector for each."""
        (part,), flat = self.parts, self.restriction.flat
        sweep = LeafSweep(self.restriction, part.variables, part.triangulated.tree)
        places = part.places(self.restriction)
        for done, leaf in enumerate(self.leaves):
            progress.report("Trying each result in turn", done / len(self.leaves))
            joint = np.zeros((flat.sizes[leaf], len(flat.no_evidence)))
            joint[:, places] = sweep.joint(leaf)[:, 1:] * self.restriction.alive[flat.span(leaf), None]
            yield leaf, joint


class Planner:
    """Remembers recent triangulations, which serve again when only states or numbers change."""

    def __init__(self) -> None:
        self.triangulated = lru_cache(maxsize=32)(Triangulated)

    def _part(self, restriction: Restriction, variables: Sequence[int], marginals: Sequence[Scope]) -> _Part:
        return _Part(
            variables,
            marginals,
            self.triangulated(restriction.problem(variables, marginals), Purpose.ONE_QUERY),
        )

    def plan(self, flat: FlatNetwork, weights: Floats, marginals: Sequence[Scope]) -> Plan:
        """A plan for these marginals, in which nodes that lead to neither them nor the evidence are barren."""
        restriction = Restriction(flat, weights)
        if restriction.impossible:
            return Plan(restriction, marginals, [])
        needed = flat.ancestors(
            [*flat.informed(weights), *(variable for scope in marginals for variable in scope)]
        )
        return Plan(restriction, marginals, [self._part(restriction, sorted(needed), marginals)])

    def plan_posteriors(
        self, flat: FlatNetwork, weights: Floats, wanted: Collection[int] | None = None
    ) -> Plan:
        """A plan whose answer has a place for every variable. It fills those of all nodes, or at least the `wanted`."""
        restriction, informed = Restriction(flat, weights), flat.informed(weights)
        if restriction.impossible:
            return Plan(restriction, flat.singles, [])
        variables = range(len(flat)) if wanted is None else sorted(flat.ancestors([*informed, *wanted]))
        marginals = flat.singles if wanted is None else [(variable,) for variable in variables]
        swept = self._swept(restriction, variables, informed)
        if swept and swept.seconds < _SWEEP_UNTRIED * SECONDS_PER_NODE * len(variables):
            return swept
        whole = Triangulated(restriction.problem(variables, marginals), Purpose.ESTIMATE)
        plan = self._grouped(restriction, _Part(variables, marginals, whole), informed)
        return swept if swept and swept.seconds < plan.seconds else plan

    def _swept(self, restriction: Restriction, variables: Sequence[int], informed: list[int]) -> Plan | None:
        flat = restriction.flat
        if not (flat.ruled and (leaves := quiet_leaves(flat, set(variables), set(informed)))):
            return None
        rest = sorted(set(variables).difference(*(flat.chain(leaf)[1] for leaf in leaves)))
        part = self._part(
            restriction, rest, [(variable,) for variable in rest if variable < len(flat.network)]
        )
        totals = self._part(restriction, rest, []).triangulated
        return SweptPlan(restriction, flat.singles, [part], leaves, totals, self)

    def _grouped(self, restriction: Restriction, whole: _Part, informed: list[int]) -> Plan:
        marginals = restriction.flat.singles
        groups = _groups(restriction, informed, whole)
        if len(groups) == 1:
            triangulated = self.triangulated(whole.triangulated.problem, Purpose.ONE_QUERY)
            return Plan(restriction, marginals, [replace(whole, triangulated=triangulated)])
        parts, answered = [], set[int]()
        for group in groups:
            parts.append(
                self._part(restriction, sorted(group), [(variable,) for variable in sorted(group - answered)])
            )
            answered |= group
        return Plan(restriction, marginals, parts)


def _groups(restriction: Restriction, informed: list[int], part: _Part) -> list[set[int]]:
    """Sets of variables that are cheaper to solve one by one than together: keep halving the dearest."""
    flat, whole = restriction.flat, part.triangulated
    best, least = [set(part.variables)], whole.seconds
    if SECONDS_PER_ENTRY * whole.entries < 4 * SECONDS_PER_NODE * len(part.variables):
        return best
    core = flat.ancestors(informed)
    rank = {variable: place for place, variable in enumerate(flat.order)}
    parents = {parent for variable in part.variables for parent in flat.families[variable][:-1]}
    # Childless nodes with the same early ancestors become neighbours, and so stay together.
    lineages = sorted(
        (
            flat.ancestors([sink]) - core
            for sink in part.variables
            if sink not in parents and sink not in core
        ),
        key=lambda lineage: sorted(map(rank.__getitem__, lineage)),
    )
    groups, spent = [(whole.seconds, lineages, best[0])], 0.0
    while spent < min(least / 3, 0.5):
        dearest = max(range(len(groups)), key=lambda place: groups[place][0])
        members = groups.pop(dearest)[1]
        if len(members) < 2:
            break
        for half in (members[: len(members) // 2], members[len(members) // 2 :]):
            variables = core.union(*half)
            groups.append(
                (
                    Triangulated(restriction.problem(sorted(variables), []), Purpose.ESTIMATE).seconds,
                    half,
                    variables,
                )
            )
            spent += _SECONDS_TO_TRY * len(variables)
        if (seconds := sum(group[0] for group in groups)) < least:
            best, least = [group[2] for group in groups], seconds
    return best
