"""Follows the manual's walk-throughs. `python3 start.py pictures` also saves what they show."""

import os
from pathlib import Path

import pytest
from PySide6.QtWidgets import QDialog

from bnstudio.project.numbers import percent
from support.steps import type_table
from support.user import CONTROL

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture
def picture(user):
    def take(name, widget=None):
        if len(user.document.network):
            user.wait_until(lambda: user.workspace.beliefs.is_current)
        if widget and name != "scenarios":
            widget.resize(1100, 690)
        user.settle()
        user.window.toast.hide()
        user.canvas.set_overlay([])
        if os.environ.get("BNSTUDIO_PICTURES"):
            (widget or user.window).grab().save(str(DOCS / "images" / f"{name}.png"))
        assert (DOCS / "images" / f"{name}.png").exists()

    return take


def says(page, *texts):
    manual = (DOCS / f"{page}.md").read_text("utf-8")
    return all(text in manual for text in texts)


def top_dialog(user):
    return [each for each in user.window.findChildren(QDialog) if each.isVisible()][-1]


def test_the_first_model(user, picture, tmp_path):
    picture("start")
    user.click_button("New network")
    for name, x, y in (("Flu", 300, 60), ("Cold", 560, 60), ("Test", 200, 250), ("Cough", 460, 250)):
        user.add_node(name, x, y)
    for parent, child in (("Flu", "Test"), ("Flu", "Cough"), ("Cold", "Cough")):
        user.draw_arc(parent, child)
    picture("first-drawn")
    type_table(user, "Flu", "1%")
    type_table(user, "Cold", "20%")
    type_table(user, "Test", "0.9", "0.05")
    type_table(user, "Cough", "0.95", "0.8", "0.6", "0.02")
    assert user.rows("Cough")[1] == pytest.approx([0.8, 0.2]) and not user.workspace.problems.value
    picture("first-table")
    for name in ("Test", "Cough", "Cold"):
        user.click(user.at(name, "yes"))
        assert says("first-model", f"**{percent(user.beliefs('Flu')[0])}**")
    user.click(user.at("Flu"))
    user.press("Ctrl+Shift+Y")
    user.command("fit")
    picture("first-why")
    assert "Belief" in user.report(tmp_path / "first.pdf")


def test_diagnosis_scenarios_and_the_report(user, picture):
    user.click_button("A car that will not start")
    for title in ("Headlights", "Engine starts"):
        node = next(node for node in user.document.network if node.label == title)
        user.click(user.at(node.name, node.states[-1]))
    picture("studio")
    user.command("example: pump")
    user.click_button("Don't save")
    user.command("enter a saved case")
    user.type("rags")
    user.click_button("Diagnose")
    user.command("fit")
    picture("diagnosis")
    user.command("repair first")
    user.select("Two pumps")
    user.command("fit")
    picture("repairs")
    user.command("compare cases")
    picture("scenarios", top_dialog(user))
    user.click_button("Close")
    user.press("Ctrl+R")
    picture("report", top_dialog(user))


def test_learning(user, picture):
    user.click_button("Learn from data…")
    user.click_button("Use the sample data")
    picture("import", top_dialog(user))
    user.click_button("Next")
    user.click_button("Learn")
    picture("learned", top_dialog(user))


def test_teaching(user, picture):
    user.click_button("Asia")
    user.click(user.at("either", "yes"))
    user.click(user.at("asia"))
    user.click(user.at("smoke"), CONTROL)
    user.command("are these independent")
    user.command("fit")
    picture("independence")


def test_a_continuous_network(user, picture):
    user.click_button("Electricity price")
    user.select("demand")
    user.type(">1000")
    user.click(user.at("temperature"))
    user.pick("Plot against", "Demand, MW")
    picture("continuous")
