"""Runs the chosen learner on coded columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from bnengine.arrays import Flags
from bnengine.errors import counted, listing, quoted
from bnengine.graph.essential import essential_graph, extension
from bnengine.graph.marks import ARROW, TAIL, Marks, marks_of
from bnengine.learning.constraints import Constraints, parents_in
from bnengine.learning.counts import Counter
from bnengine.learning.imputation import Imputation
from bnengine.learning.local_search import local_search
from bnengine.learning.orderings import order_search
from bnengine.learning.scores import Graph, Joint, Score, make_score
from bnengine.learning.settings import BY_TESTS, CLASSIFIERS, SCORED, SEARCHES, Method, arcs_text
from bnengine.learning.trees import best_branching, naive_bayes
from bnengine.limits import MAX_TABLE_CELLS
from bnengine.progress import Progress

if TYPE_CHECKING:
    from bnengine.learning.measurements import Measurements

_EM_ROUNDS, _SWEEPS = 8, 5
_FEWEST_KICKS = 24
_MOST_SETS = 200  # of one size, for one node
_CASES_PER_FREEDOM = 5


@dataclass
class Found:
    """`marks` has what the data settles, and `graph` is one way to direct the rest."""

    graph: Graph
    marks: Marks
    notes: list[str] = field(default_factory=list)
    score: float | None = None
    imputation: Imputation | None = None


@dataclass(frozen=True)
class Learner:
    names: Sequence[str]
    method: Method
    constraints: Constraints
    joint: Joint | None
    random: np.random.Generator
    progress: Progress
    measurements: "Measurements | None" = None

    def run(self, counter: Counter) -> Found:
        if self.method.algorithm in BY_TESTS:
            return self._by_tests(counter)
        learner, imputation = (
            self._structural_em(counter) if counter.has_gaps and not self.measurements else (self, None)
        )
        graph, score = learner._search(imputation.counter if imputation else counter, self.method.algorithm)
        target, notes = self.constraints.target, []
        if self.method.algorithm in CLASSIFIERS and (
            loose := [quoted(name) for k, name in enumerate(self.names) if target not in (k, *graph[k])]
        ):
            notes.append(
                f"The tiers or other limits keep the target from being a parent of {listing(sorted(loose))}."
            )
        total = score.total(graph) if self.method.algorithm in SCORED and not imputation else None
        return Found(graph, essential_graph(graph, self.constraints.one_way), notes, total, imputation)

    def _structural_em(self, counter: Counter) -> tuple["Learner", Imputation]:
        """Fill the gaps and search, in turn, until the edges settle (Friedman).

        These searches are quick. The learner that is returned starts the chosen one from where they ended.
        """
        imputation, learner = Imputation(counter, self.random), self
        searching = self.method.algorithm in SEARCHES
        imputation.refill(parents_in(self.constraints.start & searching), 1, self.progress)
        for done in range(_EM_ROUNDS):
            part = self.progress.part(f"Filling the gaps: round {done + 1}", done / _EM_ROUNDS)
            graph, _ = replace(learner, progress=part)._search(
                imputation.counter, "quick" if searching else self.method.algorithm
            )
            imputation.refill(graph, _SWEEPS, part)
            before, arcs = learner.constraints.start, (marks_of(graph) == ARROW).T
            learner = replace(self, constraints=replace(self.constraints, start=arcs))
            if part.stopped or (done and ((before | before.T) == (arcs | arcs.T)).all()):
                break
        return learner, imputation

    def _search(self, counter: Counter, algorithm: str) -> tuple[Graph, Score]:
        method, constraints, progress = self.method, self.constraints, self.progress
        scored = method.algorithm in SCORED
        name = method.score if scored else "likelihood"
        score = (
            self.measurements.score()
            if self.measurements
            else make_score(name, counter, method.sample_size, self.joint)
        )
        if algorithm in ("best", "quick"):
            effort = (method.restarts, max(score.count, _FEWEST_KICKS)) if algorithm == "best" else (0, 0)
            graph = order_search(score, constraints, *effort, self.random, progress)
        elif algorithm in SEARCHES:
            graph = local_search(algorithm, score, constraints, method.restarts, self.random, progress)
        else:
            classifies = algorithm in CLASSIFIERS
            fixed = naive_bayes(constraints) if classifies else np.zeros_like(constraints.required)
            graph = (
                parents_in(fixed)
                if algorithm == "naive-bayes"
                else best_branching(score, constraints, fixed, algorithm != "forest", progress)
            )
        return graph, score

    def _by_tests(self, counter: Counter) -> Found:
        from bnengine.learning.independence import independence_tests  # scipy is slow to load
        from bnengine.learning.pc import pc

        def independent(column: int, others: Sequence[int], given: tuple[int, ...]) -> list[int]:
            """A test that cannot tell, for want of variety or of cases, removes no edge."""
            if self.measurements:
                found = self.measurements.p_values(self.method.test, column, others, given, self.progress)
                return [other for other, p in zip(others, found, strict=True) if p > self.method.alpha]
            _, freedom, cases, p_values = independence_tests(counter, self.method.test, column, others, given)
            telling = (freedom > 0) & (cases >= _CASES_PER_FREEDOM * freedom) if given else True
            return [others[k] for k in ((p_values > self.method.alpha) & telling).nonzero()[0].tolist()]

        learn = pc
        if self.method.algorithm == "fci":
            from bnengine.learning.fci import fci  # networkx is slow to load

            learn = fci
        skeleton = learn(independent, self.constraints, _MOST_SETS, self.progress)
        found = directed(
            skeleton.marks, self.names, counter, self.constraints, self.method.algorithm != "fci"
        )
        if self.measurements and self.measurements.was_cut_short:
            found.notes.append(
                "No test was given more than two columns, so an edge among crowded nodes may be spare."
            )
        if skeleton.cut_short:
            crowded = listing(sorted(self.names[node] for node in skeleton.cut_short))
            found.notes.append(
                f"Not every large set was tested around {crowded}, so an edge there may be spare."
            )
        return found


def directed(
    marks: Marks, names: Sequence[str], counter: Counter, constraints: Constraints, is_essential: bool
) -> Found:
    """An acyclic graph on these edges that keeps to the constraints, with notes on what had to give."""
    edges, pattern, notes = (
        marks != 0,
        np.where(marks == ARROW, ARROW, TAIL * (marks != 0)).astype(np.int8),
        [],
    )
    settled: Flags = edges & constraints.one_way
    pattern[settled.T], pattern[settled] = ARROW, TAIL
    order = np.argsort(constraints.start.sum(axis=0) - constraints.start.sum(axis=1), kind="stable").tolist()
    graph, consistent = extension(pattern, order, constraints.required)
    if is_essential and (conflicts := np.argwhere(np.triu((marks == ARROW) & (marks.T == ARROW))).tolist()):
        pairs = listing(" – ".join(sorted((names[a], names[b]))) for a, b in conflicts)
        notes.append(f"The tests conflict on the direction of {pairs}. A hidden common cause can do this.")
    if is_essential and not consistent:
        arbitrary = [
            (names[p], names[c])
            for c, parents in enumerate(graph)
            for p in parents
            if (pattern[p, c], pattern[c, p]) != (ARROW, TAIL)
        ]
        notes.append(
            f"No acyclic graph agrees with all the tests. These arcs are arbitrary: {arcs_text(sorted(arbitrary), 8)}."
        )
    dropped = []
    for child, parents in enumerate(graph):
        kept = [parent for parent in parents if constraints.allowed[child, parent]]
        if len(kept) > constraints.most_parents or counter.cells([child, *kept]) > MAX_TABLE_CELLS:
            kept = _strongest(counter, child, kept, constraints)
        dropped += [(names[parent], names[child]) for parent in parents if parent not in kept]
        graph[child] = tuple(kept)
    if dropped:
        notes.append(
            f"To keep to the limits, the network lacks {counted(len(dropped), 'arc')}: {arcs_text(dropped, 8)}."
        )
    return Found(graph, marks, notes)


def _strongest(counter: Counter, child: int, parents: list[int], constraints: Constraints) -> list[int]:
    from bnengine.learning.independence import independence_tests

    strengths = independence_tests(counter, "mi", child, parents, ()).statistics
    ranked = sorted(zip(constraints.required[child, parents], strengths, parents, strict=True), reverse=True)
    kept = [parent for _, _, parent in ranked[: constraints.most_parents]]
    while counter.cells([child, *kept]) > MAX_TABLE_CELLS:
        kept.pop()
    return sorted(kept)
