import csv

import numpy as np
from PySide6.QtCore import QPoint
from pytest import approx

import bnengine as bn
from bnstudio.project.numbers import percent
from support.networks import grid
from support.user import CONTROL


def rows(user, panel):
    user.wait_until(lambda: panel.is_current)
    return [(row.text, row.figure) for row in panel.ranking.rows]


def test_explanations_follow_the_evidence_and_can_be_entered(asia):
    asia.click_button("Explain")
    panel = asia.window.explanations
    assert rows(asia, panel)[0] == ("1. The most likely", "29.0%")
    asia.click(asia.at("dysp", "yes"))
    assert rows(asia, panel)[0] == ("1. The most likely", percent(0.20111652 / 0.4359706))
    asia.click_button("Enter as evidence")
    assert asia.beliefs("bronc") == [1, 0] and len(asia.document.findings) == 8
    asia.press("Ctrl+Z")
    assert len(asia.document.findings) == 1


def test_joint_and_map_over_selected_nodes(asia):
    asia.click(asia.at("smoke"))
    asia.click(asia.at("bronc"), CONTROL)
    asia.press("Ctrl+J")
    expected = [("no\tno", "35.0%"), ("yes\tyes", "30.0%"), ("yes\tno", "20.0%"), ("no\tyes", "15.0%")]
    assert rows(asia, asia.window.joint) == expected
    asia.press("Ctrl+M")
    assert [figure for _, figure in rows(asia, asia.window.explanations)] == [
        figure for _, figure in expected
    ]


def test_each_method_can_be_chosen(asia):
    asia.click(asia.at("xray", "yes"))
    exact = asia.beliefs("lung")
    for method in ("Variable elimination", "Cutset conditioning"):
        asia.command(f"beliefs by {method}")
        assert asia.beliefs("lung") == approx(exact) and method in asia.window.evidence.verdict.detail.text()
    asia.command("beliefs by polytree")
    assert asia.beliefs("lung") == [] and "no polytree" in asia.canvas.notice.text.text()
    asia.click_button("Use the junction tree")
    assert asia.beliefs("lung") == approx(exact)
    asia.command("beliefs by likelihood")
    assert asia.beliefs("lung") == approx(exact, abs=0.03) and "Approximate" in asia.canvas.notice.text.text()


def test_a_network_past_exact_inference_is_marked_and_stays_editable(user, tmp_path):
    bn.write_network(grid(np.random.default_rng(0), 30), tmp_path / "grid.bif")
    user.open(tmp_path / "grid.bif")
    user.press("Ctrl+F")
    user.type("n899")
    user.press("Del")
    assert user.beliefs("n898") and len(user.document.network) == 899
    assert user.workspace.beliefs.reading(user.document.network["n898"]).text(0).startswith("≈")
    assert "Approximate, from 100,000 weighted samples" in user.report(tmp_path / "grid.html")


def test_simulate_cases_then_score_them(asia, tmp_path):
    asia.click(asia.at("smoke", "yes"))
    asia.command("simulate")
    given = asia.button("Given the evidence (1 finding)")
    assert not given.isChecked()
    asia.click(QPoint(8, 8), widget=given)
    asia.fill("Cases", "300")
    asia.choose_file(tmp_path / "cases.csv")
    asia.click(asia.at("either"))
    asia.command("score a file")
    asia.click_button("Choose a file…")
    asia.choose_file(tmp_path / "cases.csv")
    asia.click_button("Save as…")
    asia.choose_file(tmp_path / "scored.csv")
    scored = list(csv.DictReader((tmp_path / "scored.csv").read_text("utf-8").splitlines()))
    assert len(scored) == 300
    assert all(row["smoke"] == "yes" and row["either predicted"] == row["either"] for row in scored)
