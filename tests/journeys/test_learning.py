"""Learning, fitting and testing a network through the window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnengine.graph.marks import Mark
from bnstudio.project import store
from bnstudio.project.methods import methods
from bnstudio.ui.wizards.comparison import ComparisonDialog
from bnstudio.ui.wizards.learn import LearnWizard
from support.networks import ASIA, random_network
from support.tables import table_with_counts
from support.user import CONTROL, choose, click_row, enter


def start_learning(user, path):
    user.click_button("Learn from data…")
    user.click_button("Choose a file…")
    user.choose_file(path)
    return user.window.findChild(LearnWizard)


@pytest.fixture
def survey(tmp_path):
    """3,000 rows by 45 columns, as a European spreadsheet saves them."""
    random = np.random.default_rng(1)
    table = bn.sample(random_network(random, 41, 3, 2, fewest_states=2, reach=8), 3000, gaps=0.02, seed=3)
    region, income = random.integers(3, size=3000), random.lognormal(10, 0.3, 3000)
    owns = random.random(3000) < np.where(income * (1 + region) > 45_000, 0.8, 0.2)
    columns = {
        "id": range(1, 3001),
        "Région": np.array(["Nord", "Süd", "Ouest"])[region],
        "Income": [f"{value:.2f}".replace(".", ",") for value in income * (1 + region)],
        "Owner": np.where(owns, random.choice(["Yes", "yes "], 3000), "no"),
        **{column.name: np.array(column.texts)[column.codes] for column in table.columns},
    }
    lines = [
        "Household survey",
        ";".join(columns),
        *(";".join(map(str, row)) for row in zip(*columns.values(), strict=True)),
    ]
    (tmp_path / "survey.csv").write_text("\r\n".join(lines), "cp1252")
    return tmp_path / "survey.csv"


def test_job_d_an_analyst_with_a_messy_survey(user, survey, tmp_path):
    wizard = start_learning(user, survey)
    assert not wizard.data.source.is_used("id") and "as “yes”" in " ".join(wizard.data.table.notes).replace(
        "Yes", "yes"
    )
    click_row(user, wizard.data.columns, "Income")
    enter(wizard.data.editor.cuts.points, "30000 45000 60000")
    QTest.keyClick(wizard.data.editor.cuts.points, Qt.Key.Key_Return)
    user.settle()
    user.click_button("Next")
    knowledge = wizard.method.knowledge
    click_row(user, knowledge.columns, "Région")
    click_row(user, knowledge.columns, "Income", CONTROL)
    QTest.keyClick(knowledge.tier, Qt.Key.Key_Down)
    assert "missing at random" in knowledge.gaps_note.text()
    enter(wizard.method.seed, "7")
    user.click_button("Learn")
    user.click_button("Back")
    choose(wizard.method.algorithm, "PC")
    user.click_button("Learn")
    user.click_button("Compare with")
    comparison = wizard.findChild(ComparisonDialog).comparison
    assert len(comparison.same) > comparison.distance > 0
    user.click_button("Close")
    choose(wizard.runs, "Run 1")
    user.click_button("Use this network")
    network = user.document.network
    assert len(network) == 44 and ("Income", "Owner") in network.arcs and user.document.learning.rows == 3000
    assert network["Income"].states[1] == "30000 to 45000"

    user.command("how sure")
    enter(QApplication.activeModalWidget().resamples, "4")
    user.click_button("Resample")
    pairs = QApplication.activeModalWidget().pairs
    edges = [pairs.topLevelItem(row).text(0) for row in range(pairs.topLevelItemCount())]
    assert len(edges) > len(network.arcs)
    for edge in edges:
        a, b = re.split(" [→–] ", edge.removesuffix(" (not drawn)"))
        assert edge.endswith("(not drawn)") == {(a, b), (b, a)}.isdisjoint(network.arcs)
    user.click_button("Show on the arcs")
    assert user.document.remarks[network["Income"].id, network["Owner"].id].confidence == 1

    user.command("validation")
    choose(QApplication.activeModalWidget().target, "Owner")
    enter(QApplication.activeModalWidget().folds, "3")
    user.click_button("Validate")
    user.click_button("Keep for the report")
    search, naive, baseline = user.document.history.validation.assessments
    assert search.accuracy == approx(0.8, abs=0.03) and search.log_loss < naive.log_loss < baseline.log_loss

    page = user.report(tmp_path / "report.html")
    for words in (
        "3,000 rows",
        "seed 7",
        "Time order: Région, Income",
        "“id” is left out",
        "4 bootstrap",
        "Naive Bayes",
        "ROC for",
    ):
        assert words in page
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "survey.bnproj")
    assert store.load(tmp_path / "survey.bnproj") == user.document
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.document.history.validation is None and not user.document.history.resampling


def test_a_contradiction_is_refused_and_fci_draws_its_marks(user, tmp_path):
    counts = [530, 250, 170, 450, 170, 50, 130, 250, 250, 130, 50, 170, 450, 170, 250, 530]
    bn.write_table(table_with_counts("ABCD", counts), tmp_path / "cases.csv")
    wizard = start_learning(user, tmp_path / "cases.csv")
    user.click_button("Next")
    knowledge = wizard.method.knowledge
    user.click_button("Require")
    choose(knowledge.parent_column, "B")
    choose(knowledge.child_column, "A")
    user.click_button("Require")
    user.click_button("Learn")
    assert "cycle" in wizard.problem.text() and wizard.job is None
    click_row(user, knowledge.arcs, "A → B")
    click_row(user, knowledge.arcs, "B → A", CONTROL)
    user.click_button("Remove the selected arcs")
    choose(wizard.method.algorithm, "FCI")
    user.click_button("Learn")
    user.click_button("Use this network")
    assert sorted(remark.start for remark in user.document.remarks.values()) == [
        Mark.ARROW,
        Mark.CIRCLE,
        Mark.CIRCLE,
    ]
    marked = user.canvas.grab().toImage()
    user.command("show marks")
    assert user.canvas.grab().toImage() != marked
    user.click(user.at("A"))
    user.press("Delete")
    assert len(user.document.remarks) == 2


def test_em_teaches_the_example_its_hidden_node(user):
    user.click_button("No gold standard")
    before = user.document
    user.command("fit the tables")
    wizard = QApplication.activeModalWidget()
    user.click_button("Fit")
    assert len(wizard.curves) == 5 and all(curve[0][1] < curve[-1][1] for curve in wizard.curves)
    user.click_button("Use these tables")
    assert user.beliefs("infection") == approx([0.2, 0.8], abs=0.01)
    assert user.rows("swab") == [approx([0.9, 0.1], abs=0.015), approx([0.08, 0.92], abs=0.015)]
    user.press("Ctrl+Z")
    assert user.document == before


def test_one_table_is_fitted_to_a_file_and_its_unseen_rows_are_marked(asia, tmp_path):
    (tmp_path / "in.csv").write_text("smoke,lung\n" + "yes,yes\nyes,no\nyes,no\nyes,no\n" * 3)
    smoke = asia.document.network["smoke"]
    asia.click(asia.at("lung"))
    asia.command("fit the tables")
    asia.click_button("Choose a file…")
    asia.choose_file(tmp_path / "in.csv")
    for text in ("Next", "Those selected on the canvas"):
        asia.click_button(text)
    choose(QApplication.activeModalWidget().estimator.estimate, "Maximum")
    for text in ("Fit", "Use these tables"):
        asia.click_button(text)
    assert asia.rows("lung") == [[0.25, 0.75], [0.5, 0.5]] and asia.document.network["smoke"] == smoke
    model = asia.window.table.model
    assert "from 12 cases" in model.sentence(model.index(0, 0)) and "no case" in model.sentence(
        model.index(1, 1)
    )


def test_the_averaged_network_is_compared_with_the_truth(user, tmp_path):
    bn.write_table(bn.sample(bn.read_network(ASIA), 20_000), tmp_path / "cases.csv")
    start_learning(user, tmp_path / "cases.csv")
    for text in ("Next", "Learn", "Use this network"):
        user.click_button(text)
    user.click(user.at("smoke"))
    user.press("F2")
    user.type("smoker")
    assert "smoker" in user.document.data.by_name
    user.press("Ctrl+Z")
    user.click(user.at("asia"))
    user.press("Delete")
    assert "edited by hand" in methods(user.document)[0]
    user.command("how sure")
    enter(QApplication.activeModalWidget().resamples, "10")
    for text in ("Resample", "Open the averaged network", "Don't save"):
        user.click_button(text)
    assert user.document.learning.resamples == 10 and "asia" not in user.document.network
    user.command("compare with")
    user.choose_file(ASIA)
    assert len(QApplication.activeModalWidget().comparison.same) >= 7
    user.click_button("Close")
