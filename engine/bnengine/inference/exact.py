"""The junction tree method: a compiled tree where that is cheap, and otherwise a plan for the evidence."""

import math
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from bnengine.arrays import Floats
from bnengine.errors import TooLargeError
from bnengine.graph.triangulation import Scope
from bnengine.inference import compact, planning
from bnengine.inference.compact import CompactTree
from bnengine.inference.flat import FlatNetwork
from bnengine.inference.planning import Plan, Planner, Purpose, Triangulated
from bnengine.inference.restriction import Restriction
from bnengine.progress import Progress

_COMPILE_AT_ONCE = 2_000_000  # entries; this takes hardly longer than one plan
_COMPILING_SECONDS_PER_ENTRY = 1.5e-8
_SHRINKS_TO = 0.2  # the least share of a quick triangulation's entries that a better one and the zeros leave


class JunctionTreeMethod:
    """Both ways give the same numbers. A large tree is compiled once plans have cost as much, or when asked."""

    def __init__(self, flat: FlatNetwork, planner: Planner) -> None:
        self.flat, self.planner = flat, planner
        self._compiled: CompactTree | None = None
        self._tried = False
        self._last_plan_seconds = self._all_plan_seconds = 0.0
        self._planning_seconds = planning.SECONDS_PER_NODE * len(flat)
        self._lock = threading.Lock()  # the compiled tree keeps its last messages

    @cached_property
    def _prior(self) -> Restriction:
        return Restriction(self.flat, self.flat.no_evidence)

    @cached_property
    def _rough_entries(self) -> float:
        return Triangulated(self._prior.problem(range(len(self.flat)), []), Purpose.ESTIMATE).entries

    @property
    def _least_entries(self) -> float:
        return self._rough_entries * (_SHRINKS_TO if self.flat.with_zeros else 1)

    def compile(self, extra: Sequence[Scope] = ()) -> CompactTree | None:
        """A tree for every node and these further marginals, or None if it would be too large to pay."""
        if self._least_entries <= compact.MOST_ENTRIES:
            marginals = [*self.flat.singles, *extra] if extra else self.flat.singles
            with suppress(TooLargeError):
                triangulated = self.planner.triangulated(
                    self._prior.problem(range(len(self.flat)), marginals), Purpose.COMPILING
                )
                return CompactTree(self._prior, marginals, triangulated.tree)
        return None

    def prepare(self) -> None:
        """Compile now if later queries would gain by it."""
        if not self._tried and (
            self._rough_entries <= _COMPILE_AT_ONCE
            or compact.SECONDS_PER_ENTRY * self._least_entries < self._last_plan_seconds
        ):
            self._compiled, self._tried = self.compile(), True

    def _way(self, weights: Floats, wanted: Collection[int] | None) -> CompactTree | Plan:
        entries = self._rough_entries
        if entries <= _COMPILE_AT_ONCE or _COMPILING_SECONDS_PER_ENTRY * entries < self._all_plan_seconds:
            self.prepare()
        compiled = self._compiled
        if compiled and compiled.seconds <= self._planning_seconds + 0.002:
            return compiled
        plan = self.planner.plan_posteriors(self.flat, weights, wanted)
        return compiled if compiled and compiled.seconds < plan.seconds else plan

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def seconds(self, weights: Floats, wanted: Collection[int]) -> float:
        """An estimate for `posteriors`."""
        return self._way(weights, wanted).seconds

    def posteriors(
        self, weights: Floats, progress: Progress, wanted: Collection[int] | None = None
    ) -> tuple[float, Floats]:
        """ln P(e), and a per-state vector that is right for all nodes, or at least for the `wanted`."""
        way = self._way(weights, wanted)
        if isinstance(way, CompactTree):
            posteriors = weights.copy()
            with self._lock:
                log_total = way.answer(posteriors)
            if not math.isnan(log_total):
                return log_total, posteriors
            way = self.planner.plan_posteriors(self.flat, weights, wanted)
        self._last_plan_seconds = way.seconds
        self._all_plan_seconds += way.seconds
        return way.run(progress)
