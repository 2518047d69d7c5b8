"""Saved cases, their files, pasted lists and the list of problems."""

import pytest

import bnengine as bn
from bnengine.model.evidence import Claim, Expectation
from bnstudio.project import edits
from bnstudio.project.case_files import read_cases, write_cases
from bnstudio.project.document import Document, Selection
from bnstudio.project.node_list import listed_nodes
from bnstudio.project.problems import problems
from support.documents import workbench
from support.reports import html_of


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_cases_come_back_from_their_file(tmp_path, name):
    document = workbench()
    write_cases(document.network, document.cases, tmp_path / name, bn.Progress())
    assert read_cases(document.network, tmp_path / name, bn.Progress()) == (list(document.cases), [])


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    return read_cases(workbench().network, tmp_path / "in.csv", bn.Progress())


def test_a_file_as_typed_gives_the_cases_of_the_clean_one(tmp_path):
    clean, _ = read(tmp_path, "Case,Swab,Age,Expect Flu\nZoë,pos,not: young,yes > 0.8\nBo,,young,yes first\n")
    typed = "Ward 3\r\n\r\nPATIENT;swab;AGE;expect flu;Bed\r\n"
    typed += "Zoë; POS ;Not young;Yes>80%;1\r\n\r\nBo;NA;Young;YES First;2\r\n"
    cases, notes = read(tmp_path, typed, "utf-16")
    assert cases == clean and "“Bed”" in notes[-1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Case,Swab\nA,pos\nB,maybe\n", "because of “B”: “Swab” has no state “maybe”"),
        ("Case,Expect Flu\nA,high\n", "“yes first” or"),
        ("a,b\n1,2\n", "No column is named after a node"),
    ],
)
def test_a_bad_file_says_where(tmp_path, text, words):
    with pytest.raises(bn.BNError, match=words):
        read(tmp_path, text)


def test_expectations_follow_renames_moves_and_removals():
    document = edits.move_state(edits.describe_node(workbench(), 0, "name", "Grippe"), 0, 0, 1)
    assert document.cases[0].expectations[1] == Expectation(0, 1, Claim.FIRST)
    assert document.network["Grippe"].diagnosis.repair_costs == (0, 60)
    assert len(edits.remove_state(document, 1, 1).cases[0].expectations) == 2
    assert [each.node for each in edits.remove(document, Selection.of_node(0)).cases[0].expectations] == [1]


@pytest.mark.parametrize(
    "text",
    [
        "Flu\nFever: none, mild, high",
        "• Flu\r\n\r\n• Fever: none; mild; high\r\nFlu",
        "1. Flu\t\t\n2. Fever\tnone\tmild\thigh\n",
    ],
)
def test_lists_as_people_paste_them(text):
    nodes = listed_nodes(Document().network, text)
    assert [(node.name, node.states) for node in nodes] == [
        ("Flu", ("yes", "no")),
        ("Fever", ("none", "mild", "high")),
    ]


def test_problems_name_their_first_cell():
    states = ["a", "b", "c"]
    network = bn.build_network(
        {
            "Blank": (states, [], None),
            "Never": (states, [], [0.5, 0, 0.5]),
            "Sum": (states, ["Never"], [[0.2, 0.3, 0.5], [0.2, 0.3, 0.4], [0.5, 0.5, 0]]),
            "Fine": (states, [], [0.2, 0.3, 0.5]),
        }
    )
    found = problems(network)
    assert [(*each.cell[:3], each.is_fault) for each in found] == [
        (0, 0, 0, True),
        (1, 0, 1, True),
        (2, 1, 0, True),
        (2, 2, 2, False),
    ]
    assert found[2].text == "The numbers sum to 0.9 instead of 1 if Never is b."


def test_the_report_keeps_a_cases_text_as_text(tmp_path):
    document = edits.describe_node(workbench(), 0, "title", "<script>")
    document = Document(document.network, document.diagram, document.cases[0].findings, cases=document.cases)
    page = html_of(document)
    assert "Why &lt;script&gt;?" in page and "<script>" not in page and "× 18" in page
