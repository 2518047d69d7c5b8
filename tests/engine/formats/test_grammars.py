"""Constructs that the sample files lack, and files made to exhaust memory or time."""

import gzip
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import bnengine as bn
from bnengine.formats.registry import READERS
from bnengine.model.node import Diagnosis, Role

ROOT = '<cpt id="{}" {}><state id="t" fault="true"/><state id="f"/><probabilities>.5 .5</probabilities></cpt>'


def xdsl(nodes, rest=""):
    return f"<smile id='n'>\n<nodes>\n{nodes}\n</nodes>{rest}</smile>"


def test_xdsl_noisy_max_and_its_strengths():
    three = (
        '<cpt id="B"><state id="a"/><state id="b"/><state id="c"/><probabilities>1 0 0</probabilities></cpt>'
    )
    node = """<noisymax id="N"><state id="t"/><state id="f"/><parents>A B</parents><strengths>0 1 2 0 1</strengths>
        <parameters>0.8 0.2 0 1  0.5 0.5 0.25 0.75 0 1  0.1 0.9</parameters></noisymax>"""
    network = READERS[".xdsl"](xdsl(ROOT.format("A", 'diagtype="target"') + three + node)).network
    assert network["N"].table.values[..., 0] == approx(np.array([[0.865, 0.82, 0.91], [0.325, 0.1, 0.55]]))
    assert network["A"].diagnosis == Diagnosis(Role.FAULT, (0,))


def test_dne_intervals_functions_and_findings():
    content = READERS[".dne"]("""bnet N {
        node Age { kind = NATURE; discrete = FALSE; levels = (0, 0, 18, INFINITY); probs = (.1, .2, .7); value = 30; };
        node Band { discrete = FALSE; levels = (10, 5, 0); parents = (Age); functable = (1, @undef, 7.5); };
        node Count { discrete = TRUE; numstates = 2; parents = (Band); functable = (#1, #0); likelihood = (1, .5); };
    };""")
    age, band, count = content.network
    assert age.states == ("0", "0 to 18", "18 to inf")
    assert age.intervals.states_of(np.array([0, 0.1, 18, np.nan])).tolist() == [0, 1, 2, -1]
    assert (band.definition.results.tolist(), count.definition.results.tolist()) == ([1, -1, 0], [1, 0])
    assert [finding.weights for finding in content.findings.values()] == [(0, 0, 1), (1, 0.5)]


def test_dne_time_delays():
    network = READERS[".dne"]("""bnet N { node A { states = (x, y, z); probs = (1, 0, 0); };
        node B { states = (t, f); parents = (B, A); delays = (1, 0);
            probs = (.1,.9, .2,.8, .3,.7, .4,.6, .5,.5, .6,.4); };
    };""").network
    assert network["B"].temporal_parents == (1,) and network.arcs == [("A", "B")]
    assert network["B"].transition.definition.values[..., 0].tolist() == [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]]


def test_net_subtypes():
    content = READERS[".net"]("""net {} % a "comment
        discrete node A { subtype = boolean; states = ("" ""); label = "50% {sure}; " "really"; }
        node B { subtype = interval; states = ("" ""); state_values = (-infinity 1.5 infinity); }
        potential (B | A) { model_data = ("Normal(0, 1)"); data = ((1 3) % A=false
            (1 0)); }""")
    a, b = content.network
    assert (a.states, a.title, b.states) == (
        ("false", "true"),
        "50% {sure}; really",
        ("-inf to 1.5", "1.5 to inf"),
    )
    assert b.table.rows.tolist() == [[0.25, 0.75], [1, 0]] and len(content.notes) == 3


def test_dsc_from_msbnx_and_with_repeated_keys():
    content = READERS[".dsc"]("""network "Car" { version = 1; } properties { type MS_label = choice of [a, b], "x"; }
        node default { name = "First"; type = discrete[2] { "a", "b" }; position = (15000, 30000); MS_label = a; }
        node B { type : discrete [ 2 ] = { "t", "f" }; }  node C { type : discrete [ 2 ] = { "t", "f" }; }
        probability (default) { 0.25, 0.75; }
        probability (B | default) { default = 0.5, 0.5; (1) = 0.1, 0.9; }
        probability (C | B) { (0) : 0.2, 0.8; (0) : 0.3, 0.7; }""")
    first, b, c = content.network
    assert first.title == "First" and content.diagram.placements[0].x == 1000
    assert (b.table.values[:, 0].tolist(), c.table.values[:, 0].tolist()) == ([0.5, 0.1], [0.2, 0.3])
    assert "in sequence" in content.notes[0]


def test_pgmx_minimum_gate():
    variables = "".join(
        f'<Variable name="{name}"><States><State name="0"/><State name="1"/></States></Variable>'
        for name in "ABC"
    )

    def potential(kind, family, body):
        listed = "".join(f'<Variable name="{name}"/>' for name in family)
        return f'<Potential type="{kind}"><Variables>{listed}</Variables>{body}</Potential>'

    parts = potential("Table", "CA", "<Values>1 0 .2 .8</Values>") + potential(
        "Table", "CB", "<Values>.9 .1 .5 .5</Values>"
    )
    gate = potential("ICIModel", "CAB", f"<Model>AND / MIN</Model><Subpotentials>{parts}</Subpotentials>")
    body = f"<Variables>{variables}</Variables><Potentials>{gate}</Potentials>"
    text = f'<ProbModelXML><ProbNet type="BayesianNetwork">{body}</ProbNet></ProbModelXML>'
    assert READERS[".pgmx"](text).network["C"].table.values[..., 1] == approx(np.array([[0, 0], [0.08, 0.4]]))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.neta", "\x01\x02", "Netica's binary format.*Save As"),
        ("a.xdsl", xdsl('<noisyadder id="A"/>'), "line 3: “A” is a noisy-adder"),
        ("a.xdsl", xdsl(ROOT.format("A", 'dynamic="anchor"')), "anchor node"),
        ("a.xdsl", xdsl(ROOT.format("A", ""), '<dynamic><cpt id="A" order="2"/></dynamic>'), "order 2"),
        ("a.xdsl", xdsl(ROOT.format("A", "").replace(".5 .5", "1")), "line 3: “A” needs 2 numbers"),
        ("a.xdsl", xdsl("<cpt>"), "line 4: this is not valid XML"),
        ("a.xml", "<html/>", "<html> starts no"),
        (
            "a.net",
            'net {}\nnode A { states = ("a")\n label = ""; }',
            "line 2: the value of “states” does not end",
        ),
        ("a.net", "class C { instance I : D (); }", "line 1"),
        (
            "a.net",
            'node A { states = ("a"); }\npotential (A) { model_data = (1); }',
            "line 2: “A” has expressions",
        ),
        (
            "a.dne",
            'bnet N {\nnode A { states = (a); equation = "A() = 1"; }; };',
            "line 2: “A” has an equation and no",
        ),
        ("a.dne", "bnet N { node A { states = (a);\n parents = (B); }; };", "“B” is not a declared node"),
        ("a.uai", "BAYES\n1\n2\n1\n1 0\n2\n.5", "line 7: the file ends too soon"),
    ],
)
def test_refusals_name_the_construct_and_its_line(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(bn.BNError, match=message):
        bn.read_network(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_hostile_files_are_refused_under_a_memory_cap(tmp_path):
    laughs = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(10))
    wide = " ".join(f"p{k}" for k in range(39))
    roots = "".join(ROOT.format(name, "") for name in wide.split())
    files = {
        "laughs.xml": f'<!DOCTYPE BIF [<!ENTITY e0 "ha">{laughs}]><BIF>&e10;</BIF>',
        "outside.xdsl": '<!DOCTYPE smile [<!ENTITY e SYSTEM "secret.txt">]><smile>&e;</smile>',
        "deep.pgmx": "<a>" * 200_000,
        "deep.dne": "bnet a {" * 200_000,
        "deep.net": 'node A { states = ("a"); } potential (A) { data = ' + "(" * 10**6 + "; }",
        "deep.dsc": "{" * 200_000,
        "quotes.bif": "network a { property /" + '\\"' * 300_000,
        "quotes.dne": '/ "' + '\\"' * 300_000,
        "states.uai": "BAYES 1 999999999999",
        "nodes.uai": "BAYES 999999999999",
        "states.dne": "bnet a { node A { numstates = 1e15; }; };",
        "wide.xdsl": xdsl(f'{roots}<noisymax id="c"><state id="a"/><parents>{wide}</parents></noisymax>'),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "zeros.net.gz").write_bytes(gzip.compress(b" " * 2**20) * 4000)
    script = """
import pathlib, resource, sys
import bnengine as bn
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 600 * 2**20,) * 2)
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        bn.read_network(path)
    except bn.BNError as error:
        print(len(str(error)) < 300)
"""
    printed = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, timeout=120
    )
    assert printed.stdout.split() == ["True"] * (len(files) + 1), printed.stderr
