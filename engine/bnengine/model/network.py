"""Every `Network` that exists is acyclic and has definitions of the right shape."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError as GraphCycleError
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike

from bnengine.errors import BNError, CycleError, TooLargeError, counted, quoted, suggestion
from bnengine.limits import MAX_CONTINUOUS_NODES, check_network_size, check_table_size
from bnengine.model.decisions import UtilitySum
from bnengine.model.definition import Chance, Shape
from bnengine.model.node import Node, repeated
from bnengine.model.table import ProbabilityTable


@dataclass(frozen=True, repr=False)
class Network:
    """An immutable Bayesian network. Iterating gives its nodes, and `network["name"]` one of them.

    It is dynamic if it has a number of time `slices`.
    """

    nodes: tuple[Node, ...] = ()
    name: str = ""
    description: str = ""
    slices: int = 0

    def __post_init__(self) -> None:
        check_network_size(len(self.nodes), self.cells)
        if (twice := repeated([node.name for node in self.nodes])) is not None:
            raise BNError(f"There is already a node called {quoted(twice)}.")
        sizes = {node.id: len(node.states) for node in self.nodes}
        if len(sizes) < len(self.nodes):
            raise BNError("Two nodes have the same id.")
        for node in self.nodes:
            for definition, family in zip(node.definitions, node.families, strict=True):
                if definition.shape != tuple(map(sizes.get, family)):
                    raise BNError(f"The table of {quoted(node.name)} does not match its parents and states.")
            if (node.transition and not self.slices) or (
                node.earlier_copy_of is not None and node.earlier_copy_of not in sizes
            ):
                raise BNError(
                    f"{quoted(node.name)} refers to a slice or node that the network does not have."
                )
        for parent, child in self.arc_ids if self.slices or self.is_influence_diagram else ():
            check_kinds(self.by_id[parent], self.by_id[child])
        if any(node.is_continuous is not self.is_continuous for node in self.nodes) or (
            self.is_continuous and self.slices
        ):
            raise BNError(
                "Continuous nodes cannot share a network with discrete ones, decisions or time slices."
            )
        if self.is_continuous and len(self.nodes) > MAX_CONTINUOUS_NODES:
            raise TooLargeError(f"A continuous network can have {MAX_CONTINUOUS_NODES:,} nodes at most.")
        self.order  # noqa: B018 - refuses a cycle

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {self.size_text}>"

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __contains__(self, name: object) -> bool:
        return name in self.by_name

    def __getitem__(self, name: str) -> Node:
        try:
            return self.by_name[name]
        except KeyError:
            hint = suggestion(str(name), self.by_name)
            raise BNError(f"The network has no node {quoted(str(name))}.{hint}") from None

    @cached_property
    def cells(self) -> int:
        return sum(definition.cells for node in self.nodes for definition in node.definitions)

    @cached_property
    def is_influence_diagram(self) -> bool:
        return any(node.is_decision or node.is_utility for node in self.nodes if not node.is_chance)

    @cached_property
    def is_continuous(self) -> bool:
        return bool(self.nodes) and self.nodes[0].is_continuous

    @cached_property
    def by_id(self) -> Mapping[int, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def by_name(self) -> Mapping[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def position(self) -> Mapping[int, int]:
        """Each node id's place in `nodes`."""
        return {node.id: place for place, node in enumerate(self.nodes)}

    @cached_property
    def spans(self) -> Mapping[str, slice]:
        """Where each node's states lie when those of all nodes are put end to end."""
        bounds = pairwise(accumulate((len(node.states) for node in self.nodes), initial=0))
        return {node.name: slice(*span) for node, span in zip(self.nodes, bounds, strict=True)}

    @cached_property
    def children(self) -> Mapping[int, Sequence[int]]:
        found: dict[int, list[int]] = {node.id: [] for node in self.nodes}
        for parent, child in self.arc_ids:
            found[parent].append(child)
        return found

    @cached_property
    def order(self) -> tuple[int, ...]:
        """Node ids, parents before children."""
        try:
            return tuple(TopologicalSorter({node.id: node.parents for node in self.nodes}).static_order())
        except GraphCycleError as error:
            cycle = error.args[1]
            names = " → ".join(self.by_id[node].label for node in cycle[:12])
            raise CycleError(f"The arcs would form a cycle: {names}.", cycle) from None

    @cached_property
    def arc_ids(self) -> tuple[tuple[int, int], ...]:
        return tuple((parent, node.id) for node in self.nodes for parent in node.parents)

    @cached_property
    def temporal_arc_ids(self) -> tuple[tuple[int, int], ...]:
        """From a parent in one slice to a child in the next."""
        return tuple((parent, node.id) for node in self.nodes for parent in node.temporal_parents)

    @property
    def free_parameters(self) -> int:
        """The numbers that its chance nodes need, beyond those that follow from summing to one."""
        return sum(
            int((~each.fixed_rows).sum()) * (each.shape[-1] - 1)
            for node in self.nodes
            for each in node.definitions
            if isinstance(each, Chance)
        )

    @cached_property
    def influences(self) -> Mapping[tuple[int, int], float]:
        """For each arc into a chance node, the most probability that a change in the parent alone can move."""
        return {
            (parent, node.id): influence
            for node in self.nodes
            if node.is_chance
            for parent, influence in zip(node.parents, node.chance.influences, strict=True)
        }

    @property
    def arcs(self) -> list[tuple[str, str]]:
        """(parent, child) names."""
        return [(self.by_id[parent].name, self.by_id[child].name) for parent, child in self.arc_ids]

    @property
    def size_text(self) -> str:
        return f"{counted(len(self.nodes), 'node')} and {counted(len(self.arc_ids), 'arc')}"

    @property
    def next_id(self) -> int:
        return max(self.by_id, default=-1) + 1

    def parents_of(self, node: Node) -> list[Node]:
        return [self.by_id[parent] for parent in node.parents]

    def ancestors(self, ids: Iterable[int]) -> set[int]:
        """The given nodes and all that lead to them."""
        return upstream(ids, lambda node: self.by_id[node].parents)

    def row_states(self, node: Node, row: int) -> list[tuple[Node, str]]:
        """The parent states that a row of the node's table stands for."""
        states = np.unravel_index(row, node.definition.shape[:-1])
        return [
            (parent, parent.state_labels[k]) for parent, k in zip(self.parents_of(node), states, strict=True)
        ]

    def with_nodes(self, changed: Iterable[Node]) -> "Network":
        """Replace the nodes that have these ids, and append the others."""
        return replace(self, nodes=tuple({**self.by_id, **{node.id: node for node in changed}}.values()))


def upstream(starts: Iterable[int], parents: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = [parent for parent in parents(waiting.pop()) if parent not in found]
        found.update(fresh)
        waiting += fresh
    return found


def utility_weights(network: Network) -> dict[int, float]:
    """What each table of utilities counts for in the total, which adds up the utility nodes that feed no other."""
    weights = {node.id: float(not network.children[node.id]) for node in network if node.is_utility}
    for node in map(network.by_id.__getitem__, reversed(network.order)):
        if isinstance(node.definition, UtilitySum):
            total = weights.pop(node.id)
            for parent, weight in zip(node.parents, node.definition.weights, strict=True):
                weights[parent] += weight * total
    return weights


def check_kinds(parent: Node, child: Node) -> None:
    if parent.is_utility != isinstance(child.definition, UtilitySum):
        raise BNError(
            f"{quoted(parent.label)} cannot be a parent of {quoted(child.label)}: "
            "utilities, and only they, feed sums of utilities."
        )
    if child.static and not parent.static:
        raise BNError(
            f"{quoted(child.label)} is static, so it cannot depend on {quoted(parent.label)}, which changes."
        )


def unused_name(wanted: str, taken: Iterable[str], separator: str = " ") -> str:
    used = taken if isinstance(taken, set | dict) else set(taken)
    name, number = wanted, 1
    while name in used:
        number += 1
        name = f"{wanted}{separator}{number}"
    return name


def build_network(
    nodes: Mapping[str, tuple[Sequence[str], Sequence[str], ArrayLike | Chance | None]], name: str = ""
) -> Network:
    """Make a network from `{name: (states, parent names, probabilities)}`.

    The probabilities are nested or flat, with the node's state changing fastest; None leaves them blank.
    A rule such as `noisy_or` or `gate` can stand in their place.
    """
    ids = {node_name: number for number, node_name in enumerate(nodes)}
    built = []
    for node_name, (states, parents, values) in nodes.items():
        for parent in parents:
            if parent not in nodes:
                raise BNError(f"{quoted(node_name)} has the unknown parent {quoted(parent)}.")
        shape = (*(len(nodes[parent][0]) for parent in parents), len(states))
        table = _given_definition(node_name, shape, values)
        built.append(
            Node(ids[node_name], node_name, tuple(states), tuple(map(ids.__getitem__, parents)), table)
        )
    return Network(tuple(built), name)


def _given_definition(name: str, shape: Shape, values: ArrayLike | Chance | None) -> Chance:
    if isinstance(values, Chance):
        values.checked_cells(name, shape)
        return values
    check_table_size(name, shape)
    try:
        return (
            ProbabilityTable.blank(shape)
            if values is None
            else ProbabilityTable.of(np.reshape(values, shape))
        )
    except ValueError:
        raise BNError(f"The table of {quoted(name)} needs numbers in the shape {shape}.") from None
