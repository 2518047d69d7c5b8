"""The jobs that every installation must do."""

import csv
import math

import pytest
from PySide6.QtGui import QImage
from pytest import approx

import bnengine as bn
from bnstudio.project.numbers import percent
from support.networks import ASIA
from support.shared import benchmark_network, shared


def test_draw_type_diagnose_undo_save_and_reopen(launch, tmp_path):
    user = launch()
    user.click_button("New network")
    for name, x, y in (("Disease", 400, 50), ("Test", 250, 240), ("Fever", 550, 240)):
        user.add_node(name, x, y)
    user.draw_arc("Disease", "Test")
    user.draw_arc("Disease", "Fever")
    for name, entries in (("Disease", ["1%"]), ("Test", ["0,9", "1/20"]), ("Fever", ["0.7", "1e-1"])):
        user.click(user.at(name))
        user.press("Ctrl+T")
        user.type(*entries)
    assert user.rows("Test") == [[0.9, 0.1], [0.05, 0.95]]

    user.click(user.at("Test", "yes"))
    assert percent(user.beliefs("Disease")[0]) == "15.4%"
    assert user.window.evidence.verdict.headline.text() == "P(evidence) = 0.0585"
    user.click(user.at("Fever", "yes"))
    both = 0.0063 / (0.0063 + 0.99 * 0.05 * 0.1)
    assert user.beliefs("Disease")[0] == approx(both)

    finished, steps = user.document, user.workspace.controller.undo_stack.count()
    user.press("Ctrl+Z")
    assert user.beliefs("Disease")[0] == approx(0.009 / 0.0585)
    user.press(*["Ctrl+Z"] * (steps - 1))
    assert not user.canvas.scene.cards
    user.press(*["Ctrl+Shift+Z"] * steps)
    assert user.document == finished

    user.press("Ctrl+S")
    user.choose_file(tmp_path / "screening")
    assert user.window.close()
    later = launch()
    later.click_button("screening.bnproj")
    assert later.document == finished
    assert later.beliefs("Disease")[0] == approx(both)


def test_learn_from_a_file_then_report(user, tmp_path):
    source = shared("real-files/data/college_plans.txt")
    user.click_button("Learn from data…")
    user.click_button("Choose a file…")
    user.choose_file(source)
    for text in ("Next", "Learn", "Use this network"):
        user.click_button(text)
    assert len(user.document.data) == 10_318
    assert {"pe", "cp"} in [set(arc) for arc in user.document.network.arcs]

    user.press("Ctrl+F")
    user.type("pe")
    user.click(user.at("pe", "2"))
    with source.open() as file:
        encouraged = [row["cp"] for row in csv.DictReader(file, delimiter="\t") if row["pe"] == "2"]
    belief = user.beliefs("cp")[0]
    assert belief == approx(encouraged.count("1") / len(encouraged), abs=0.002)

    page = user.report(tmp_path / "plans.html")
    assert all(
        part in page for part in ("<svg", "<td>pe</td><td>2</td>", percent(belief), "Probability tables")
    )


@pytest.mark.parametrize(
    ("name", "node", "state"),
    [("alarm", "BP", "LOW"), ("child", "ChestXray", "Asy/Patch"), ("hepar2", "jaundice", "present")],
)
def test_published_networks_open_and_answer_a_click(user, name, node, state):
    user.open(benchmark_network(name))
    prior = user.beliefs(node)[user.document.network[node].state_index(state)]
    user.press("Ctrl+F")
    user.type(node)
    user.click(user.at(node, state))
    assert max(user.beliefs(node)) == 1
    assert user.workspace.beliefs.answer.posteriors.log_evidence == approx(math.log(prior))


def test_exports(asia, tmp_path):
    asia.click(asia.at("xray", "yes"))
    for words, name in (("png", "a.png"), ("svg", "a.svg"), ("as bif", "a.bif")):
        asia.command(f"export {words}")
        asia.choose_file(tmp_path / name)
    assert QImage(str(tmp_path / "a.png")).width() > 1200
    assert percent(asia.beliefs("lung")[0]) in (tmp_path / "a.svg").read_text("utf-8")
    assert bn.read_network(tmp_path / "a.bif") == bn.read_network(ASIA)
    assert "BIF has no place for colours, text notes, evidence and diagnosis roles." in asia.message
