"""The clinician's, the ecologist's and the reliability engineer's jobs, with mouse and keyboard."""

import csv
import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnengine.model.interpolation import Interpolation
from bnstudio.project import store
from bnstudio.ui.cases.comparison import Comparison
from support.networks import full_joint, marginal
from support.steps import click_line, connect, paste_nodes, shown, type_table
from support.user import CONTROL, RIGHT, SHIFT, choose, enter


def test_a_clinician_with_no_data(user, tmp_path):
    causes = ["Pneumonia", "Flu", "Cold", "Asthma", "Reflux", "Smoking"]
    paste_nodes(user, "\n".join([*causes, "X-ray: positive, negative", "Swab: positive, negative", "Cough"]))
    bench = user.window.workbench
    assert bench.health.problems.text() == "9 problems"
    user.draw_arc("Pneumonia", "X-ray")
    connect(user, ["Flu"], "Swab")
    connect(user, causes, "Cough")
    user.select("X-ray")
    user.control("Source").setFocus()
    QTest.keyClicks(user.control("Source"), "Chest audit, 2026")
    user.press("F6")

    user.click_button("9 problems")
    click_line(user, bench.problems.list, 0)
    user.type("1%")
    for name, prior in zip(causes[1:], ("5%", "10%", "4%", "6%", "15%"), strict=True):
        type_table(user, name, prior)
    for name, sensitivity, specificity in (("X-ray", "90", "95%"), ("Swab", "0.7", "98")):
        user.select(name)
        user.define_as("Sensitivity, specificity")
        type_table(user, name, sensitivity, specificity)
    user.select("Cough")
    user.define_as("Noisy-OR")
    type_table(user, "Cough", "0.9", "0.8", "0.6", "0.5", "0.2", "0.3", "0.02")
    typed = bn.noisy_or([0.9, 0.8, 0.6, 0.5, 0.2, 0.3], 0.02)
    assert user.document.network["Cough"].definition.parameters == approx(typed.parameters)
    assert not bench.health.problems.isVisible()
    user.command("fit")
    user.click(user.at("X-ray", "positive"))
    assert round(100 * user.beliefs("Pneumonia")[0], 1) == 15.4

    user.click_button("Diagnose")
    user.click_button("Roles and costs…")
    user.click_button("Suggest")
    user.click_button("OK")
    panel = bench.diagnosis
    assert shown(panel.faults)[0] == ("Pneumonia", "15.4%") and panel.tests.rows[0].text == "Cough"
    click_line(user, panel.tests, 0)
    user.choose_in_menu("yes")
    network, evidence = user.document.network, {"X-ray": "positive", "Cough": "yes"}
    pneumonia = marginal(network, full_joint(network, evidence), ["Pneumonia"])[0]
    assert shown(panel.faults)[0] == ("Pneumonia", f"{100 * pneumonia:.1f}%")
    assert [row.text for row in panel.tests.rows] == ["Swab"] and panel.entered.count() == 2
    given_swab = marginal(network, full_joint(network, evidence | {"Swab": "positive"}), ["Pneumonia"])[0]
    assert panel.preview.figures.values[0, :2] == approx([pneumonia, given_swab])
    click_line(user, panel.tests, 0)
    user.choose_in_menu("positive")
    click_line(user, panel.faults, [row.text for row in panel.faults.rows].index("Pneumonia"))
    user.click_button("Why?")
    weights = dict(shown(bench.reasons.chart))
    assert weights["X-ray: positive"] == "× 18" and weights["Swab: positive"].startswith("÷")

    user.press("Ctrl+Shift+B")
    user.type("Winter fever")
    user.click_button("Expect…")
    user.pick("Node", "Pneumonia")
    user.pick("Claim", "is above")
    user.fill("Bound", "30%")
    assert bench.health.checks.text() == "1 of 1 check not met"
    user.click_button("1 of 1 check not met")
    user.click_button("Which numbers matter?")
    bars = [row.text for row in bench.sensitivity.chart.rows]
    assert set(bars[:2]) == {"Prior of Pneumonia", "Specificity of X-ray"}
    click_line(user, bench.sensitivity.chart, bars.index("Specificity of X-ray"))
    table = user.window.table
    assert table.model.node.name == "X-ray" and table.view.currentIndex().data() == "0.95"
    assert bench.sensitivity.curve.isVisible()
    user.type("0.98")
    assert bench.health.checks.text() == "1 check met"
    user.press("Ctrl+Z")
    user.click_button("Suggest a fix…")
    user.click_button("Apply")
    assert bench.health.checks.text() == "1 check met" and user.beliefs("Pneumonia")[0] == approx(
        0.301, abs=0.002
    )

    page = user.report(tmp_path / "case.pdf")
    for words in (
        "Diagnosis: Winter fever",
        "Why Pneumonia?",
        "Pneumonia is above 30%",
        "Chest audit, 2026",
        "Leak",
    ):
        assert words in page
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "chest.bnproj")
    assert store.load(tmp_path / "chest.bnproj") == user.document


HABITAT = """// ~->[DNET-1]->~
bnet Habitat {
node Cover { kind = NATURE; discrete = TRUE; states = (dense, patchy, open); parents = ();
    probs = (0.3, 0.4, 0.3); visual V1 { center = (100, 60); }; };
node Water { kind = NATURE; discrete = TRUE; states = (far, near); parents = ();
    probs = (0.5, 0.5); visual V1 { center = (350, 60); }; };
node Foxes { kind = NATURE; discrete = TRUE; states = (few, many); parents = ();
    probs = (0.6, 0.4); visual V1 { center = (600, 60); }; };
node Survival { kind = NATURE; discrete = TRUE; states = (high, low); parents = (Cover, Water, Foxes);
    visual V1 { center = (350, 240); }; };
};
"""


def test_an_ecologist_coming_from_netica(user, tmp_path):
    (tmp_path / "habitat.dne").write_text(HABITAT)
    user.open(tmp_path / "habitat.dne")
    bench = user.window.workbench
    assert (
        user.card("Cover").x < user.card("Water").x < user.card("Foxes").x
        and user.card("Survival").y > user.card("Water").y
    )
    user.select("Survival")
    user.define_as("Best and worst case")
    user.pick("Best state of Water", "near")
    user.fill("Weight of Cover", "3")
    user.fill("Weight of Foxes", "4")
    type_table(user, "Survival", "0.9", "0.1")
    expert = user.document.network
    assert isinstance(expert["Survival"].definition, Interpolation)
    assert expert["Survival"].table.values[..., 0][[0, 1, 2], [1, 1, 0], [0, 1, 1]] == approx(
        [0.9, 0.35, 0.1]
    )

    user.command("what should i observe")
    assert [row.text for row in bench.information.ranking.rows] == ["Foxes", "Cover", "Water"]
    user.command("strength of influence")
    assert [remark.strength for remark in user.document.shown_remarks.values()] == approx([0.3, 0.1, 0.4])
    assert user.window.keys.strengths.isVisible()

    field = bn.sample(expert, 600, seed=4)
    bn.write_table(field, tmp_path / "field.csv")
    user.command("fit the tables")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "field.csv")
    user.click_button("Next")
    estimator = QApplication.activeModalWidget().estimator
    choose(estimator.prior, "The current")
    enter(estimator.weight, "20")
    for text in ("Fit", "Use these tables"):
        user.click_button(text)
    codes = np.array([field[name].codes for name in ("Cover", "Water", "Foxes", "Survival")]).T
    best = codes[(codes[:, :3] == [0, 1, 0]).all(axis=1), 3]
    assert user.document.network["Survival"].table.values[0, 1, 0, 0] == approx(
        ((best == 0).sum() + 18) / (len(best) + 20)
    )
    user.command("credible intervals")
    user.settle()
    (low, high), _ = user.workspace.beliefs.reading(user.document.network["Survival"]).intervals
    assert low < user.beliefs("Survival")[0] < high and high - low == approx(
        2 * 1.96 * math.sqrt(0.25 / 700), rel=0.3
    )

    user.command("validation")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "field.csv")
    user.click_button("Next")
    choose(QApplication.activeModalWidget().target, "Survival")
    user.click_button("Validate")
    user.click_button("Keep for the report")
    assert user.document.history.validation.assessments[0].accuracy > 0.6

    user.command("fit")
    for name, node, state in (
        ("Replanted", "Cover", "dense"),
        ("Cleared", "Cover", "open"),
        ("Overrun", "Foxes", "many"),
    ):
        user.click(user.at(node, state))
        user.press("Ctrl+Shift+B")
        user.type(name)
    click_line(user, bench.cases.tree, 0)
    assert list(user.document.evidence) == ["Cover"]
    replanted = user.beliefs("Survival")[0]
    click_line(user, bench.cases.tree, 2, SHIFT)
    user.click_button("Compare")
    comparison = user.window.findChild(Comparison)
    figures = comparison.table.figures
    assert figures.columns == ["Replanted", "Cleared", "Overrun"] and figures.rows[0] == "Survival: high"
    assert (
        figures.values[0, 0] == approx(replanted) and replanted > figures.values[0, 1] > figures.values[0, 2]
    )
    QTest.keyClick(comparison, Qt.Key.Key_Escape)
    user.settle()

    kinds = ["dense,near,few", "open,far,", "patchy,,many"]
    cells = "\n".join(f"{number:07},{kinds[number % 3]}" for number in range(100_000))
    (tmp_path / "map.csv").write_text(f"cell,Cover,Water,Foxes\n{cells}\n")
    user.select("Survival")
    user.command("score a file")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "map.csv")
    user.click_button("Save as…")
    user.choose_file(tmp_path / "scored.csv")
    scored = list(csv.DictReader((tmp_path / "scored.csv").read_text("utf-8-sig").splitlines()))
    assert [row["cell"] for row in scored] == [f"{number:07}" for number in range(100_000)]
    assert [row["Survival predicted"] for row in scored[:2]] == ["high", "low"]


def test_a_reliability_engineer(user):
    basics = {"Seal": "5e-7", "Fuse": "3e-7", "Relay": "2e-7"} | dict.fromkeys(
        ["Pa", "Pb", "Pc", "Grid", "Diesel"], "1e-7"
    )
    paste_nodes(
        user, "\n".join([*(f"{name}: ok, failed" for name in basics), "Pumps", "Dark", "Trip", "Alarm"])
    )
    bench = user.window.workbench
    for name, probability in basics.items():
        user.select(name)
        user.press("Ctrl+T", "Down")
        user.type(probability)
    for gate, kind, inputs in (
        ("Pumps", "k-of-n gate", ["Pa", "Pb", "Pc"]),
        ("Dark", "AND gate", ["Grid", "Diesel"]),
        ("Trip", "OR gate", ["Seal", "Fuse", "Relay", "Pumps", "Dark"]),
    ):
        user.select(gate)
        user.define_as(kind)
        connect(user, inputs, gate)
    assert user.beliefs("Pumps")[0] == approx(3e-14, rel=1e-6, abs=0) and user.beliefs("Dark")[0] == approx(
        1e-14, rel=1e-9, abs=0
    )
    user.select("Pumps")
    user.fill("How many inputs", "4")
    assert any("never switches" in problem.text for problem in user.workspace.problems.value)
    user.press("F6", "Ctrl+Z")
    user.fill("How many inputs", "3")
    assert user.beliefs("Pumps")[0] == approx(1e-21, rel=1e-9, abs=0)
    user.press("F6", "Ctrl+Z")
    connect(user, ["Trip"], "Alarm")
    user.select("Alarm")
    user.define_as("Deterministic")
    for row in range(2):
        click_line(user, user.window.table.view, row, column=row)
    assert user.rows("Alarm") == [[1, 0], [0, 1]]

    user.command("roles and costs")
    user.click_button("Suggest")
    grid = user.control("Roles and costs")
    for row, cost in enumerate(("60", "10", "20")):
        click_line(user, grid, row, column=3)
        user.type(cost)
    click_line(user, grid, 3)
    click_line(user, grid, 7, SHIFT, column=3)
    user.type("500")
    user.click_button("OK")
    user.command("fit")
    user.click(user.at("Alarm", "yes"))
    user.press("Ctrl+G")
    assert shown(bench.diagnosis.faults)[:3] == [
        ("Seal: failed", "50.0%"),
        ("Fuse: failed", "30.0%"),
        ("Relay: failed", "20.0%"),
    ]
    user.press("Ctrl+M")
    assert shown(user.window.explanations.ranking)[0][1] == "50.0%"
    assert dict(shown(user.window.explanations.states))["Seal"] == "failed (fault)"

    user.command("repair first")
    repairs = bench.repairs
    assert [row.text for row in repairs.steps.rows[:3]] == [
        "1. Fuse: failed",
        "2. Relay: failed",
        "3. Seal: failed",
    ]
    assert repairs.total.text() == "Expected cost: 54"
    user.click_button("Repaired, still broken")
    assert shown(repairs.steps)[0] == ("1. Relay: failed", "28.6%")
    assert repairs.plan.expected_cost == approx(20 + 60 * 5 / 7, abs=0.01)

    user.click_button("Clear evidence")
    for name, wear in (("Seal", "0.01"), ("Relay", "0.002")):
        connect(user, [name], name, "arc to the next slice")
        user.press("Ctrl+T", "Down")
        user.type(wear)
        user.press("Down")
        user.type("1")
    user.fill("Slices", "25")
    user.select("Trip")
    user.pick("State to plot", "no")
    _, curve = user.window.reasoning.course.plot.view.listDataItems()
    assert curve.yData == approx((0.99 * 0.998) ** np.arange(25), abs=1e-5)


def test_pursuing_a_fault_and_counting_cost_change_the_best_test(user):
    user.click_button("Pump station")
    user.click(user.at("flow_alarm", "yes"))
    user.click_button("Diagnose")
    panel = user.window.workbench.diagnosis
    click_line(user, panel.faults, [row.text for row in panel.faults.rows].index("Level sensor stuck"))
    assert panel.tests.rows[0].text == "Dip test disagrees"
    click_line(user, panel.faults, 0, CONTROL)
    assert len(panel.faults.selected_keys) == 2
    user.click_button("Pursue all")
    panel.cost_weight.setFocus()
    for key, best in (("Home", "High suction"), ("End", "Trip lamp lit")):
        user.press(key)
        assert panel.tests.rows[0].text == best


def test_why_from_a_states_menu_and_a_warning_of_conflict(asia):
    for node, state in (("xray", "no"), ("tub", "yes")):
        asia.click(asia.at(node, state))
    asia.click(asia.at("dysp", "no"), button=RIGHT)
    asia.choose_in_menu("Why?")
    panel = asia.window.workbench.reasons
    assert panel.summary.text().startswith("“Dyspnoea: no”") and "conflict" in panel.status.text()


def test_cases_are_exported_imported_and_deleted(user, tmp_path):
    user.click_button("Pump station")
    cases = user.document.cases
    user.command("export the cases")
    user.choose_file(tmp_path / "cases.csv")
    user.command("import cases")
    user.choose_file(tmp_path / "cases.csv")
    assert [(case.findings, case.expectations) for case in user.document.cases[3:]] == [
        (case.findings, case.expectations) for case in cases
    ]
    tree = user.window.workbench.cases.tree
    click_line(user, tree, 3)
    click_line(user, tree, 5, SHIFT)
    user.press("Del")
    assert user.document.cases == cases and len(user.document.network) == 18


def test_no_two_commands_share_a_shortcut(user):
    keys = [key.toString() for action in user.window.commands.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_every_expectation_can_be_deleted(user):
    user.click_button("Pump station")
    panel = user.window.workbench.cases
    user.window.docks.focus("Cases", panel.tree)
    for place, case in enumerate(user.document.cases):
        for _ in case.expectations:
            line = panel.tree.visualItemRect(panel.tree.topLevelItem(place).child(0))
            user.click(line.center(), widget=panel.tree.viewport())
            user.press("Del")
    assert [case.expectations for case in user.document.cases] == [(), (), ()]
