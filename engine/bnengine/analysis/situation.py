"""A network under evidence, of which the analyses ask "and what if…?"."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bnengine.arrays import Floats, Ints
from bnengine.inference.decisions import set_states
from bnengine.inference.engine import Inference
from bnengine.inference.planning import SweptPlan
from bnengine.model.evidence import Evidence
from bnengine.model.network import Network
from bnengine.model.node import Node
from bnengine.progress import Progress

Subject = Network | Inference
"""An `Inference` keeps what it has compiled, and so is quicker for a second question."""


def engine_of(subject: Subject) -> Inference:
    return subject if isinstance(subject, Inference) else Inference(subject)


class Hypothesis(NamedTuple):
    """That a node is in a state, both by name."""

    node: str
    state: str


class Situation:
    """Every answer is exact. It raises if the evidence is impossible or the network too large for that.

    Its `network` is the one that the evidence comes to, with interventions made and policies followed.
    """

    def __init__(self, subject: Subject, evidence: Evidence | None, progress: Progress | None) -> None:
        uncut = engine_of(subject)
        self.engine = uncut.under(evidence, progress or Progress())
        self.network, self.exact, self.flat = self.engine.network, self.engine.exact, self.engine.exact.flat
        self.evidence, self.progress = evidence, progress or Progress()
        # What has been set is part of the network now, and no finding to weigh.
        made = set_states(uncut.network, evidence) if self.engine is not uncut else {}
        self.weights, _ = self.flat.weights(
            {k: v for k, v in (evidence or {}).items() if self.network[k].id not in made}
        )

    def given(self, weights: Floats, wanted: Collection[int]) -> tuple[float, Floats]:
        """ln P(weights), and the posteriors of at least the `wanted`, which are zeros if that is -inf."""
        self.progress.check()
        log_total, posteriors = self.exact.posteriors(weights, self.progress, wanted)
        return log_total, posteriors if log_total > -math.inf else np.zeros_like(weights)

    def posteriors(self, wanted: Collection[int]) -> Floats:
        log_total, posteriors = self.given(self.weights, wanted)
        self.check(log_total)
        return posteriors

    def check(self, log_total: float) -> None:
        if log_total == -math.inf:
            self.engine.check_possible(self.evidence, self.progress)

    @cached_property
    def informed(self) -> list[int]:
        """The nodes that have a finding."""
        return self.flat.informed(self.weights)

    def variable(self, node: Node) -> int:
        return self.network.position[node.id]

    def locate(self, hypothesis: tuple[str, str]) -> tuple[int, int]:
        """Its variable, and its place in a per-state vector."""
        node = self.network[hypothesis[0]]
        return self.variable(node), self.network.spans[node.name].start + node.state_index(hypothesis[1])

    def places(self, variables: Sequence[int]) -> Ints:
        """Those of all their states, end to end."""
        starts = self.flat.starts.tolist()
        return np.array([k for v in variables for k in range(starts[v], starts[v + 1])], np.int64)

    def supposing(self, variable: int, place: int) -> Floats:
        """The evidence's weights, with the variable in that state."""
        weights = self.weights.copy()
        weights[self.flat.span(variable)] = 0
        weights[place] = self.weights[place]
        return weights

    def pairs(self, ones: Sequence[int], others: Sequence[int]) -> Floats:
        """P(a, b | evidence), with a row for each state a of the `ones` and a column for each b of the `others`.

        It takes one propagation for each state on the cheaper side.
        """
        rows, columns = self.places(ones), self.places(others)
        posteriors, found = self.posteriors([*ones, *others]), np.zeros((len(rows), len(columns)))
        if not self.exact.is_compiled:
            plan = self.exact.planner.plan_posteriors(self.flat, self.weights, [*ones, *others])
            if isinstance(plan, SweptPlan) and set(plan.leaves).isdisjoint(ones):
                for leaf, joint in plan.joints(self.progress):
                    first = np.flatnonzero(columns == self.flat.starts[leaf])[0]
                    found[:, first : first + len(joint)] = joint[:, rows].T
                others = [variable for variable in others if variable not in plan.leaves]
        left = self.places(others)
        if len(left):
            by_rows = np.count_nonzero(posteriors[rows]) * self.exact.seconds(self.weights, others)
            by_columns = np.count_nonzero(posteriors[left]) * self.exact.seconds(self.weights, ones)
            found[:, np.isin(columns, left)] = (
                self._by_supposing(ones, others, posteriors)
                if by_rows <= by_columns
                else self._by_supposing(others, ones, posteriors).T
            )
        return found

    def _by_supposing(self, ones: Sequence[int], others: Sequence[int], posteriors: Floats) -> Floats:
        places, columns = self.places(ones), self.places(others)
        variables = np.repeat(ones, self.flat.shape(tuple(ones))).tolist()
        found = np.zeros((len(places), len(columns)))
        for row, (variable, place) in enumerate(zip(variables, places.tolist(), strict=True)):
            if posteriors[place]:
                self.progress.report("Trying each state in turn", row / len(places))
                found[row] = (
                    posteriors[place] * self.given(self.supposing(variable, place), others)[1][columns]
                )
        return found
