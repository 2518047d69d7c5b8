"""A network by position rather than by name, and evidence as one vector of weights."""

import itertools
import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from bnengine.arrays import Flags, Floats, Ints, ragged
from bnengine.errors import UnsolvedError
from bnengine.graph.triangulation import Scope
from bnengine.inference.methods import obstacle_to_beliefs
from bnengine.model.evidence import Evidence, as_finding
from bnengine.model.network import Network


class FlatNetwork:
    """Variable v is the v-th node. Its states lie at `starts[v]:starts[v + 1]` of any per-state vector."""

    def __init__(self, network: Network) -> None:
        if obstacle := obstacle_to_beliefs(network):
            raise UnsolvedError(obstacle)
        self.network = network
        self.sizes = [len(node.states) for node in network]
        self.families: list[Scope] = [
            tuple(map(network.position.__getitem__, (*node.parents, node.id))) for node in network
        ]
        self.tables = [node.table.probabilities for node in network]
        self.starts = np.array([0, *itertools.accumulate(self.sizes)], np.int64)
        self.singles: list[Scope] = [(variable,) for variable in range(len(network))]
        self.no_evidence = np.ones(self.starts[-1])
        self._observations: dict[tuple[str, str], tuple[slice, Floats]] = {}

    def __len__(self) -> int:
        return len(self.sizes)

    def variable(self, name: str) -> int:
        return self.network.position[self.network[name].id]

    def span(self, variable: int) -> slice:
        return slice(self.starts[variable], self.starts[variable + 1])

    def shape(self, scope: Scope) -> list[int]:
        return [self.sizes[variable] for variable in scope]

    @cached_property
    def order(self) -> list[int]:
        return [self.network.position[node] for node in self.network.order]

    @cached_property
    def with_zeros(self) -> list[int]:
        """The variables whose tables rule something out, parents first."""
        return [variable for variable in self.order if not self.tables[variable].all()]

    @cached_property
    def zero_tables(self) -> tuple[Ints, Ints, Floats]:
        """The families of `with_zeros`, where each starts, and their tables end to end."""
        tables = np.concatenate([self.no_evidence[:0], *(self.tables[v] for v in self.with_zeros)], axis=None)
        return *ragged(self.families[variable] for variable in self.with_zeros), tables

    def ancestors(self, variables: Iterable[int]) -> set[int]:
        nodes, position = self.network.nodes, self.network.position
        return {
            position[node] for node in self.network.ancestors(nodes[variable].id for variable in variables)
        }

    def informed(self, weights: Floats | Flags) -> list[int]:
        """The variables that have a finding."""
        return sorted(set((np.searchsorted(self.starts, np.flatnonzero(weights != 1), "right") - 1).tolist()))

    def weights(self, evidence: Evidence | None) -> tuple[Floats, float]:
        """A weight of at most one for every state, and ln of what the likelihoods were divided by."""
        weights, log_scale = self.no_evidence.copy(), 0.0
        for name, value in evidence.items() if evidence else ():
            known = self._observations.get((name, value)) if isinstance(value, str) else None
            if known is None:
                given = np.array(as_finding(self.network[name], value).weights)
                largest = max(given.tolist())
                known, log_scale = (self.network.spans[name], given / largest), log_scale + math.log(largest)
                if isinstance(value, str):
                    self._observations[name, value] = known
            weights[known[0]] = known[1]
        return weights, log_scale
