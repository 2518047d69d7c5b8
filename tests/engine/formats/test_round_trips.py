"""Exports, read back by us and by other programs."""

import re
import warnings
from dataclasses import replace

import networkx
import numpy as np
import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import bnengine as bn
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import READERS, WRITERS, read_file, write_file
from bnengine.model.evidence import Case, Finding
from support.documents import every_kind, full_document, without_time
from support.networks import binary, random_network

WRITTEN = [".xdsl", ".dne", ".net", ".bif", ".xmlbif", ".uai"]
F17 = ["<5", "5-12", ">=7.5", "a b", "a_b", "a,b", "Asy/Patch", "table"]
names = st.one_of(
    st.sampled_from([*F17, "node", "été", "高", "x" * 40, "x" * 41, '"', "\\", "%", "//", "inf"]),
    st.text(min_size=1, max_size=6).filter(str.strip),
)


def again(content, extension):
    text, notes = WRITERS[extension](content)
    return READERS[extension](text), notes


@pytest.mark.parametrize("extension", WRITTEN)
@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(0, 10**6), st.lists(names, min_size=5, max_size=5, unique=True))
def test_random_networks_return_up_to_the_reported_renaming(extension, seed, words):
    network = random_network(np.random.default_rng(seed), nodes=5, zeros=0.2)
    network = network.with_nodes(
        replace(node, name=words[node.id], states=tuple(words[::-1][: len(node.states)])) for node in network
    )
    content, notes = again(NetworkFile(network), extension)

    def renamed(name, lead):
        note = next((note for note in notes if note.startswith(lead)), "")
        found = re.search(f"“{re.escape(name)}” as (\\w+)", note.removeprefix(lead))
        return found[1] if found else name

    assert not content.notes and len(content.network) == len(network)
    for node in network:
        twin = content.network[renamed(node.name, "Nodes written")]
        states = [renamed(state, f"States of “{node.name}” written") for state in node.states]
        assert list(twin.states) == (states if extension != ".uai" else list(map(str, range(len(states)))))
        assert [parent.name for parent in content.network.parents_of(twin)] == [
            renamed(parent.name, "Nodes written") for parent in network.parents_of(node)
        ]
        assert twin.table == node.table


@pytest.mark.parametrize("extension", WRITTEN)
def test_floats_and_letters_return_from_disk(extension, tmp_path):
    network = binary(A=1e-7, B=("A", [1e-9, 1]), C=0.123456789012345)
    network = network.with_nodes([replace(network["C"], states=("été", "高"))])
    write_file(NetworkFile(network), tmp_path / f"out{extension}.gz")
    read = bn.read_network(tmp_path / f"out{extension}.gz")
    assert [node.table for node in read] == [node.table for node in network]
    assert extension == ".uai" or read.nodes[2].state_labels == ("été", "高")


@pytest.mark.parametrize("extension", WRITTEN[:-1])
def test_texts_and_looks_return_or_are_reported(extension):
    document = full_document()
    network = replace(document.network, description='Two\nlines; "quoted" & 100% <b>\\ // é')
    content, notes = again(
        NetworkFile(network, document.diagram, document.findings, document.cases), extension
    )
    assert content.network.description == network.description
    assert [(node.label, node.description) for node in content.network] == [
        (n.label, n.description) for n in network
    ]
    (first, _, last), kept = content.diagram.placements.values(), " ".join(notes)
    assert (last.x - first.x, last.y - first.y) == (260, 120)
    assert (first.colour == "#56b4e9") != ("colours" in kept)
    assert bool(content.diagram.notes) != ("text notes" in kept)
    assert bool(content.network.nodes[2].source) != ("sources" in kept)
    assert (len(content.findings) == 3) != ("evidence" in kept)
    assert "1 unfinished row completed" in kept


def test_xdsl_keeps_every_kind_of_node():
    network = every_kind().network
    case = Case("Ward 4", {1: Finding.observed(network["B"], 2)}, "Two\nlines")
    content, notes = again(NetworkFile(network, cases=(case,)), ".xdsl")
    assert content.cases == (case,) and content.network.slices == 5 and len(notes) == 2
    for name in ("B", "Noisy", "Gate", "Act", "Gain", "Total"):
        assert replace(content.network[name], state_titles=network[name].state_titles) == network[name]
    assert content.network["B"].state_labels == network["B"].state_labels
    assert content.network["Rising"].table == network["Rising"].table
    assert (content.network["A"].diagnosis, content.network["A"].static) == (network["A"].diagnosis, True)


@pytest.mark.parametrize("extension", [".dne", ".net", ".xmlbif"])
def test_influence_diagrams_keep_their_meaning(extension):
    network = without_time(every_kind().network)
    read = again(NetworkFile(network), extension)[0].network
    assert read["Act"].is_decision and "Total" not in read
    assert read["Gain"].definition.values == approx(network["Gain"].definition.values / 2)
    assert (
        read["Noisy"].table == network["Noisy"].table
        and read["Gate"].table.rows.tolist() == network["Gate"].table.rows.tolist()
    )
    assert extension == ".xmlbif" or (read["B"].intervals, read["A"].table) == (
        network["B"].intervals,
        network["A"].table,
    )


@pytest.mark.parametrize(
    ("extension", "message"), [(".bif", "decision and utility"), (".dne", "temporal arcs")]
)
def test_an_export_that_would_be_another_model_is_refused(extension, message):
    with pytest.raises(bn.BNError, match=message):
        WRITERS[extension](NetworkFile(every_kind().network))


@pytest.mark.parametrize("extension", [".bif", ".net", ".bifxml"])
def test_pyagrum_reads_our_axes(extension, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    network = random_network(np.random.default_rng(3), nodes=8, fewest_states=2)
    network = network.with_nodes([replace(network["n0"], description="A; b", source="c")])
    bn.write_network(network, tmp_path / f"out{extension}")
    theirs = pyagrum.loadBN(str(tmp_path / f"out{extension}"))
    for node in network:
        for row, values in enumerate(node.table.rows):
            condition = {parent.name: state for parent, state in network.row_states(node, row)}
            assert theirs.cpt(node.name).extract(condition).tolist() == approx(values, abs=1e-6)


@pytest.mark.parametrize("extension", [".bif", ".net", ".bifxml"])
def test_we_read_what_pyagrum_writes(extension, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    theirs = pyagrum.fastBN("A{lo|hi}->C[4]<-B{x|y|z}")
    pyagrum.saveBN(theirs, str(tmp_path / f"in{extension}"))
    ours = read_file(tmp_path / f"in{extension}").network
    expected = theirs.cpt("C").extract({"A": "hi", "B": "x"}).tolist()
    assert bn.Inference(ours).query({"A": "hi", "B": "x"})["C"] == approx(expected, abs=1e-5)


@pytest.mark.parametrize("extension", WRITTEN)
def test_tables_are_written_with_the_child_fastest_and_the_first_parent_slowest(extension):
    ones = np.array([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]])
    table = np.stack([(1 - ones).round(1), ones], axis=-1)
    network = bn.build_network(
        {"A": (["lo", "hi"], [], [1, 0]), "B": ("xyz", [], [1, 0, 0]), "C": ("ft", ["A", "B"], table)}
    )
    text = WRITERS[extension](NetworkFile(network))[0]
    assert "".join(re.findall(r"\b0\.([1-9])\b", text.replace('"0.3"', ""))) == "918273645546"


def test_graph_programs_read_dot_and_graphml(tmp_path):
    network = full_document().network
    with warnings.catch_warnings(action="ignore"):
        for name in ("a.dot", "a.graphml"):
            bn.write_network(network, tmp_path / name)
    assert pygraphviz.AGraph(tmp_path / "a.dot").edges() == network.arcs
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert list(graph.edges) == network.arcs and graph.nodes["C"]["label"] == "The title"
