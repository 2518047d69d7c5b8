"""A network by position rather than by name, and evidence as one vector of weights."""

import copy
import itertools
import math
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np

from bnengine.arrays import Flags, Floats, Ints, ragged
from bnengine.errors import UnsolvedError
from bnengine.graph.triangulation import Scope
from bnengine.inference.methods import refuse_if_continuous, refuse_if_dynamic
from bnengine.model.evidence import Evidence, as_finding
from bnengine.model.network import Network, upstream
from bnengine.model.table import ProbabilityTable


class FlatNetwork:
    """Variable v is the v-th node. Its states lie at `starts[v]:starts[v + 1]` of any per-state vector.

    A node that is defined by a rule is the end of a chain of helper variables, which follow all the nodes.
    """

    def __init__(self, network: Network) -> None:
        refuse_if_dynamic(network)
        refuse_if_continuous(network)
        if network.is_influence_diagram:
            raise UnsolvedError("This needs a network without decisions and utilities.")
        self.network = network
        self.sizes = [len(node.states) for node in network]
        self.families: list[Scope] = [
            tuple(map(network.position.__getitem__, (*node.parents, node.id))) for node in network
        ]
        self.tables = [node.chance.entries.probabilities for node in network]
        self.entries = list(self.tables)
        self._chains: dict[int, tuple[list[int], list[int]]] = {}
        for variable, node in enumerate(network):
            if not isinstance(node.definition, ProbabilityTable):
                self._add_chain(variable)
        self.starts = np.array([0, *itertools.accumulate(self.sizes)], np.int64)
        self.singles: list[Scope] = [(variable,) for variable in range(len(self.sizes))]
        self.no_evidence = np.ones(self.starts[-1])
        self._observations: dict[tuple[str, str], tuple[slice, Floats]] = {}

    def _add_chain(self, variable: int) -> None:
        """Every chain takes its parents in the network's order, so that chains with shared parents run abreast."""
        parents = self.families[variable][:-1]
        order = sorted(range(len(parents)), key=parents.__getitem__)
        steps = self.network.nodes[variable].chance.steps(order, self.tables[variable])
        chain = [*range(len(self), len(self) + len(steps) - 1), variable]
        families = [
            (*chain[max(k - 1, 0) : k], *(parents[axis] for axis in step.parents), chain[k])
            for k, step in enumerate(steps)
        ]
        self.sizes += [step.table.shape[-1] for step in steps[:-1]]
        self.families += families[:-1]
        self.tables += [step.table for step in steps[:-1]]
        self.families[variable], self.tables[variable] = families[-1], steps[-1].table
        self._chains[variable] = order, chain

    @property
    def ruled(self) -> Collection[int]:
        """The nodes that are chains."""
        return self._chains.keys()

    def chain(self, variable: int) -> tuple[list[int], list[int]]:
        """The order in which a node takes in its parents, and the variable of each of its steps."""
        return self._chains.get(variable) or (list(range(len(self.families[variable]) - 1)), [variable])

    def varied(self, entries: Mapping[int, Floats]) -> "FlatNetwork":
        """With other rows of entries for some nodes."""
        other = copy.copy(self)
        other.tables, other.entries = list(self.tables), list(self.entries)
        for derived in ("with_zeros", "zero_tables"):
            vars(other).pop(derived, None)
        for variable, rows in entries.items():
            other.entries[variable], (order, chain) = rows, self.chain(variable)
            for member, step in zip(
                chain, self.network.nodes[variable].chance.steps(order, rows), strict=True
            ):
                other.tables[member] = step.table
        return other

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
        nodes = [self.network.position[node] for node in self.network.order]
        return [member for node in nodes for member in self.chain(node)[1]] if self._chains else nodes

    @cached_property
    def turns(self) -> list[int]:
        """An order of elimination that runs the chains abreast: each helper goes just before the parent it meets."""
        turns = [2 * variable + 1 for variable in range(len(self))]
        for _, chain in self._chains.values():
            for helper, step in itertools.pairwise(chain):
                family = self.families[step]
                turns[helper] = 2 * family[1] if len(family) > 2 else turns[chain[-1]] - 1
        return turns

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
        return upstream(variables, self.families.__getitem__)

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
