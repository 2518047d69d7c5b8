"""Whether P(outcome | do(treatment)) follows from the observed nodes, and by what formula. Nodes go by id."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import networkx

from bnengine.graph.separation import descendants, digraph, touched
from bnengine.model.network import Network

Nodes = frozenset[int]
_MOST_SETS, _MOST_TRIES, _LARGEST_DOOR = 5, 500, 3


@dataclass(frozen=True)
class Term:
    """P(nodes | given), of the observed distribution."""

    nodes: Nodes
    given: Nodes = frozenset()


@dataclass(frozen=True)
class Sum:
    """The product of the `parts`, summed over any nodes."""

    over: Nodes
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Ratio:
    """The `whole`, divided by its own sum over a `node`."""

    node: int
    whole: "Formula"


Formula = Term | Sum | Ratio


@dataclass(frozen=True)
class Identification:
    """Without a `formula`, `hedge` holds the nodes whose hidden common causes prevent one."""

    formula: Formula | None
    back_doors: list[Nodes]
    front_door: Nodes | None
    hedge: Nodes = frozenset()


def identify(network: Network, treatment: int, outcome: int) -> Identification:
    """The formula is the plainest that applies: no effect, a back door, a front door, or that of the ID algorithm."""
    x, y = frozenset([treatment]), frozenset([outcome])
    if outcome not in descendants(network, x):
        return Identification(Term(y), [], None)
    graph, observed = digraph(network), frozenset(node.id for node in network if not node.unobserved)
    back_doors = _back_doors(graph, treatment, outcome, observed)
    front_door = next(_front_doors(graph, treatment, outcome, observed), None)
    formula: Formula
    if back_doors:
        z = back_doors[0]
        formula = Sum(z, (Term(y, x | z), Term(z))) if z else Term(y, x)
    elif front_door:
        formula = Sum(front_door, (Term(front_door, x), Sum(x, (Term(y, x | front_door), Term(x)))))
    else:
        try:
            formula = _Projection(network, observed).identified(y, x, None, observed)
        except _HedgeError as hedge:
            return Identification(None, [], None, hedge.args[0])
    return Identification(formula, back_doors, front_door)


def _without_arcs_from(graph: networkx.DiGraph, nodes: Nodes) -> networkx.DiGraph:
    return networkx.restricted_view(graph, [], list(graph.out_edges(nodes)))


def _back_doors(graph: networkx.DiGraph, treatment: int, outcome: int, observed: Nodes) -> list[Nodes]:
    """Some minimal sets, smallest first. Each next one is found by doing without a member of an earlier one."""
    cut = networkx.DiGraph(_without_arcs_from(graph, frozenset([treatment])))
    found: list[Nodes] = []
    choices = [observed - networkx.descendants(graph, treatment) - {treatment}]
    for allowed in itertools.islice(choices, 4 * _MOST_SETS):  # it grows as sets are found
        door = networkx.find_minimal_d_separator(cut, treatment, outcome, restricted=set(allowed))
        if door is not None:
            found += [frozenset(door)] * (door not in found)
            choices += [fewer for member in sorted(door) if (fewer := allowed - {member}) not in choices]
    return sorted(found, key=len)[:_MOST_SETS]


def _front_doors(graph: networkx.DiGraph, treatment: int, outcome: int, observed: Nodes) -> Iterator[Nodes]:
    cut = _without_arcs_from(graph, frozenset([treatment]))
    between = observed & networkx.descendants(graph, treatment) & networkx.ancestors(graph, outcome)
    clean = [node for node in sorted(between) if networkx.is_d_separator(cut, treatment, node, set())]
    sets = (door for size in range(1, _LARGEST_DOOR + 1) for door in itertools.combinations(clean, size))
    for door in map(frozenset, itertools.islice(sets, _MOST_TRIES)):
        rest = _without_arcs_from(graph, door)
        if not networkx.has_path(rest, treatment, outcome) and networkx.is_d_separator(
            rest, set(door), outcome, treatment
        ):
            yield door


class _HedgeError(Exception):
    pass


def _summed(over: Nodes, *parts: Formula) -> Formula:
    """A term whose own node is summed over, and mentioned by no other, is one and drops out."""
    for part in parts:
        others = tuple(other for other in parts if other is not part)
        if (
            isinstance(part, Term)
            and part.nodes <= over
            and not any(part.nodes & free_nodes(each) for each in others)
        ):
            return _summed(over - part.nodes, *others)
    return parts[0] if len(parts) == 1 and not over else Sum(over, parts)


def free_nodes(formula: Formula) -> Nodes:
    if isinstance(formula, Term):
        return formula.nodes | formula.given
    if isinstance(formula, Ratio):
        return free_nodes(formula.whole)
    return frozenset().union(*map(free_nodes, formula.parts)) - formula.over


class _Projection:
    """The graph of the observed nodes: an arc for each hidden path, and a link for each hidden common cause."""

    def __init__(self, network: Network, observed: Nodes) -> None:
        self._network, self._order = network, [node for node in network.order if node in observed]
        self._arcs, self._links = networkx.DiGraph(), networkx.empty_graph(observed)
        self._arcs.add_nodes_from(observed)
        first_seen: dict[int, set[int]] = {}
        for node in reversed(network.order):
            below = ({child} if child in observed else first_seen[child] for child in network.children[node])
            first_seen[node] = set().union(*below)
            if node in observed:
                self._arcs.add_edges_from((node, child) for child in first_seen[node])
            else:
                self._links.add_edges_from(itertools.combinations(first_seen[node], 2))

    def _ancestors(self, nodes: Nodes, within: Nodes) -> Nodes:
        graph = self._arcs.subgraph(within)
        return nodes.union(*(networkx.ancestors(graph, node) for node in nodes))

    def _districts(self, within: Nodes) -> list[Nodes]:
        return sorted(map(frozenset, networkx.connected_components(self._links.subgraph(within))), key=min)

    def _factors(self, district: Nodes, joint: Formula | None, nodes: Nodes) -> list[Formula]:
        """Each member given all before it, under the `joint` of the `nodes`. None is the observed distribution."""
        order, factors = [node for node in self._order if node in nodes], list[Formula]()
        for place, node in reversed(list(enumerate(order))):
            if node in district and joint is None:
                earlier = frozenset(order[:place])
                factors.append(Term(frozenset([node]), earlier & touched(self._network, [node], earlier)))
            elif node in district and joint is not None:
                parts = joint.parts if isinstance(joint, Sum) and not joint.over else (joint,)
                factors.append(Ratio(node, _summed(frozenset(order[place + 1 :]), *parts)))
        return factors

    def identified(self, y: Nodes, x: Nodes, joint: Formula | None, nodes: Nodes) -> Formula:
        """Shpitser and Pearl's ID, line by line. It is complete: it fails only where no formula exists."""
        if not x:
            return Term(y) if joint is None else _summed(nodes - y, joint)
        if (relevant := self._ancestors(y, nodes)) != nodes:
            return self.identified(y, x & relevant, joint and _summed(nodes - relevant, joint), relevant)
        if idle := nodes - x - self._ancestors(y, nodes - x):
            return self.identified(y, x | idle, joint, nodes)
        if len(districts := self._districts(nodes - x)) > 1:
            return _summed(
                nodes - y - x, *(self.identified(each, nodes - each, joint, nodes) for each in districts)
            )
        around = next(each for each in self._districts(nodes) if districts[0] <= each)
        if around == nodes:
            raise _HedgeError(nodes)
        factors = self._factors(around, joint, nodes)
        if around == districts[0]:
            return _summed(around - y, *factors)
        return self.identified(y, x & around, _summed(frozenset(), *factors), around)
