"""PC, FCI and essential graphs, against enumeration."""

import itertools
import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import bnengine as bn
from bnengine.graph.essential import essential_graph, extension
from bnengine.graph.marks import ARROW, CIRCLE, TAIL, edges_of, marks_of
from bnengine.learning.constraints import constraints_of
from bnengine.learning.fci import fci
from bnengine.learning.pc import pc
from support.networks import ASIA
from support.tables import table_with_counts


def random_graph(seed, nodes, density):
    random = np.random.default_rng(seed)
    order, graph = random.permutation(nodes).tolist(), nx.empty_graph(nodes, nx.DiGraph)
    graph.add_edges_from(arc for arc in itertools.combinations(order, 2) if random.random() < density)
    return graph


def parents_in(graph):
    return [tuple(graph.pred[node]) for node in range(len(graph))]


def run(learner, names, independent):
    def test(node, others, given):
        return [
            other for other in others if independent(names[node], names[other], {names[k] for k in given})
        ]

    constraints = constraints_of(bn.Method("pc"), list(map(str, names)), [2] * len(names))
    return learner(test, constraints, math.inf, bn.Progress()).marks


def oracle(graph):
    return lambda a, b, given: nx.is_d_separator(graph, a, b, given)


def colliders(graph):
    skeleton = graph.to_undirected()
    return {
        (a, b, c)
        for b in graph
        for a, c in itertools.permutations(graph.pred[b], 2)
        if not skeleton.has_edge(a, c)
    }


@pytest.mark.parametrize("seed", range(25))
def test_the_essential_graph_has_the_arrows_that_all_equivalent_graphs_share(seed):
    graph, arrows = random_graph(seed, 5, 0.6), []
    for turns in itertools.product([1, -1], repeat=len(graph.edges)):
        other = nx.empty_graph(5, nx.DiGraph)
        other.add_edges_from(arc[::turn] for arc, turn in zip(graph.edges, turns, strict=True))
        if nx.is_directed_acyclic_graph(other) and colliders(other) == colliders(graph):
            arrows.append(marks_of(parents_in(other)))
    marks = essential_graph(parents_in(graph))
    assert (marks == np.min(arrows, axis=0)).all()
    member, consistent = extension(marks, range(5), np.zeros((5, 5), bool))
    assert consistent and any((marks_of(member) == each).all() for each in arrows)


@pytest.mark.parametrize("seed", range(25))
def test_pc_is_exact_with_an_oracle(seed):
    graph = random_graph(seed, 8, 0.35)
    assert (run(pc, range(8), oracle(graph)) == essential_graph(parents_in(graph))).all()


def test_s11_asia_with_an_oracle():
    asia = bn.read_network(ASIA)
    names = list(asia.by_name)
    assert not bn.compare(edges_of(run(pc, names, oracle(nx.DiGraph(asia.arcs))), names), asia).distance


def test_s11_a_collider_from_scripted_tests():
    """The lecture's five edges are a tree, and T and L are independent only when O is not given."""
    left = nx.DiGraph(["SL", "SB", "TO", "LO", "BD"])
    left.add_nodes_from("AX")
    edges = edges_of(run(pc, "ATOXSLBD", oracle(left)), "ATOXSLBD")
    assert set(map(str, edges)) == {"T -> O", "L -> O", "S -- L", "S -- B", "B -- D"}


@pytest.mark.parametrize("order", list(itertools.permutations("ABC")))
def test_f28_no_order_keeps_an_edge(order):
    accepted = [({"B", "C"}, set()), ({"A", "B"}, {"C"}), ({"A", "C"}, {"B"})]
    assert not run(pc, order, lambda a, b, given: ({a, b}, given) in accepted).any()


def test_f29_a_conflict_is_shown_in_every_order():
    table = table_with_counts(
        "ABCD", [530, 250, 170, 450, 170, 50, 130, 250, 250, 130, 50, 170, 450, 170, 250, 530]
    )
    for seed, columns in enumerate(itertools.permutations(table.columns)):
        learned = bn.learn_structure(replace(table, columns=columns), "pc", seed=seed)
        assert {str(e if e.first != "C" else e.turned()) for e in learned.edges} == {
            "A -> B",
            "B <-> C",
            "D -> C",
        }
        assert "conflict on the direction of B – C" in learned.notes[0] and "arbitrary" in learned.notes[1]
    assert {edge.sign for edge in bn.learn_structure(table, "fci").edges} == {"o->", "<->"}


def test_f29_a_ring_has_no_extension():
    graph, consistent = extension(
        nx.to_numpy_array(nx.cycle_graph(4), dtype=np.int8) * TAIL, range(4), np.zeros((4, 4), bool)
    )
    arcs = nx.DiGraph((parent, child) for child, parents in enumerate(graph) for parent in parents)
    assert not consistent and len(arcs.edges) == 4 and nx.is_directed_acyclic_graph(arcs)


def partial_ancestral_graph(graph, seen):
    """By trying every ancestral graph on the skeleton, with a hidden parent for each two-headed edge."""
    queries = [
        (a, b, set(given))
        for a, b in itertools.combinations(range(seen), 2)
        for size in range(seen - 1)
        for given in itertools.combinations(set(range(seen)) - {a, b}, size)
    ]
    truths = sorted(
        ((nx.is_d_separator(graph, *query), query) for query in queries), key=lambda pair: not pair[0]
    )
    pairs = sorted({query[:2] for query in queries} - {query[:2] for holds, query in truths if holds})
    members = []
    for kinds in itertools.product([(TAIL, ARROW), (ARROW, TAIL), (ARROW, ARROW)], repeat=len(pairs)):
        other, marks = nx.empty_graph(seen, nx.DiGraph), np.zeros((seen, seen), np.int8)
        for (a, b), ends in zip(pairs, kinds, strict=True):
            marks[b, a], marks[a, b] = ends
            other.add_edges_from(
                [(a, b)] if ends[0] == TAIL else [(b, a)] if ends[1] == TAIL else [((a, b), a), ((a, b), b)]
            )
        ancestral = all(
            marks[b, a] == TAIL or not nx.has_path(other, a, b) for a, b in np.argwhere(marks).tolist()
        )
        if ancestral and all(nx.is_d_separator(other, *query) == holds for holds, query in truths):
            members.append(marks)
    return np.where(np.ptp(members, axis=0) == 0, members[0], CIRCLE)


def with_hidden_causes(arcs, shared):
    graph = nx.DiGraph([tuple(map(int, arc)) for arc in arcs.split()])
    graph.add_edges_from((pair, int(end)) for pair in shared.split() for end in pair)
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        *(random_graph(seed, 7, 0.33) for seed in range(24)),
        with_hidden_causes("01 13 23 34", "12"),  # a discriminating path
        with_hidden_causes("01 13 34", "12 23"),
        with_hidden_causes("01 02 13 24", "34"),
        with_hidden_causes("10 20 13 24", "03 04"),
        with_hidden_causes(
            "21 23 14 30", "01 34"
        ),  # 0 and 4 are separated only by a set beyond their neighbours
    ],
)
def test_fci_is_exact_with_an_oracle(graph):
    assert run(fci, range(5), oracle(graph)).tolist() == partial_ancestral_graph(graph, 5).tolist()


@pytest.mark.parametrize("seed", range(30))
def test_fci_claims_no_wrong_cause_in_larger_graphs(seed):
    graph = random_graph(seed, 11, 0.27)
    marks = run(fci, range(8), oracle(graph))
    for a, b in itertools.permutations(range(8), 2):
        separable = nx.find_minimal_d_separator(graph, a, b, restricted=set(range(8))) is not None
        assert (marks[a, b] == 0) == separable
        assert marks[a, b] in (0, CIRCLE, TAIL if nx.has_path(graph, b, a) else ARROW)
