"""Other programs' networks, and messy tables, through the window."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnengine.formats.registry import read_file
from bnstudio.project import store
from bnstudio.ui.importing.data_page import DataPage
from support.documents import every_kind
from support.shared import FIXTURES, shared
from support.user import CONTROL, LEFT, PLAIN, click_row


@pytest.fixture
def survey(tmp_path):
    random, lines = np.random.default_rng(0), ["Survey 2024", "", "id;Région;Income;Smoker;Pain"]
    for number in range(400):
        region, smoker = random.choice(["Basel", "Basle", "Genève"]), random.choice(["Yes", "yes ", "no"])
        income = f"{random.uniform(0, 100):.2f}".replace(".", ",")
        lines.append(f"{number + 1};{region};{income};{smoker};{random.choice(['None', 'Mild', 'NA'])}")
    (tmp_path / "survey.csv").write_text("\n".join(lines), "cp1252")
    return tmp_path / "survey.csv"


def page_for(user, path):
    user.click_button("Choose a file…")
    user.choose_file(path)
    return (QApplication.activeModalWidget() or user.window).findChild(DataPage)


def test_a_messy_survey_is_mended_in_the_wizard(user, survey):
    user.click_button("Learn from data…")
    page = page_for(user, survey)
    values, cuts = page.editor.values.values, page.editor.cuts
    assert not page.source.is_used("id") and "read “Yes” as “yes”" in page.notes.text()

    click_row(user, values, "Basel")
    click_row(user, values, "Basle", CONTROL)
    user.click_button("Merge")
    user.click_button("Move down")
    assert page.table["Région"].states == ("Genève", "Basel")
    click_row(user, page.columns, "Pain")
    click_row(user, values, "NA")
    user.click_button("Is a state")
    assert page.table["Pain"].gaps == 0

    click_row(user, page.columns, "Income")
    first, *others = page.table["Income"].intervals.edges[1:-1]
    start, end = (QPoint(round(cuts.histogram.x_of(value)), 60) for value in (first, 10))
    QTest.mousePress(cuts.histogram, LEFT, PLAIN, start)
    QTest.mouseMove(cuts.histogram, end)
    QTest.mouseRelease(cuts.histogram, LEFT, PLAIN, end)
    user.settle()
    assert page.table["Income"].intervals.edges[1:-1] == approx((10, *others), abs=0.5)
    user.click(QPoint(5, 5), widget=cuts.points)
    cuts.points.selectAll()
    QTest.keyClicks(cuts.points, "30 60,5")
    QTest.keyClick(cuts.points, Qt.Key.Key_Return)
    user.settle()

    for text in ("Next", "Learn", "Use this network"):
        user.click_button(text)
    assert user.document.network["Income"].states == ("up to 30", "30 to 60.5", "over 60.5")
    assert list(user.document.network.by_name) == ["Région", "Income", "Smoker", "Pain"]
    assert user.beliefs("Income") == approx([0.3, 0.305, 0.395], abs=0.06)


def test_columns_and_values_are_matched_to_the_network(asia, tmp_path):
    (tmp_path / "in.csv").write_text("cell,Tobacco\n007,never\n008,daily\n009,daily\n")
    asia.click(asia.at("lung"))
    asia.command("score a file")
    page = page_for(asia, tmp_path / "in.csv")
    click_row(asia, page.columns, "Tobacco")
    QTest.keyClicks(page.editor.node, asia.document.network["smoke"].label)
    asia.settle()
    for value, state in (("never", "no"), ("daily", "yes")):
        assert not asia.button("Save as…").isEnabled()
        click_row(asia, page.editor.values.values, value)
        QTest.mouseClick(asia.button("Read as…"), LEFT)
        asia.choose_in_menu(state)
    asia.click_button("Save as…")
    asia.choose_file(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [(row["cell"], float(row["P(lung=yes)"])) for row in rows[:2]] == [
        ("007", approx(0.01)),
        ("008", approx(0.1)),
    ]


@pytest.mark.parametrize(
    "name", ["xdsl/asia_deterministic.xdsl", "dne/cancer_netica5.dne", "net/chest_clinic_hugin.net"]
)
def test_a_file_opens_in_its_authors_layout(user, name):
    path = shared(f"real-files/networks/{name}")
    user.open(path)
    theirs = np.array([(place.x, place.y) for place in read_file(path).diagram.placements.values()])
    ours = np.array([rect.centre for rect in user.canvas.scene.cards.values()])
    assert all(np.corrcoef(theirs[:, axis], ours[:, axis])[0, 1] > 0.99 for axis in (0, 1))


def test_a_netica_file_brings_its_findings_and_leaves_as_xdsl(user, tmp_path):
    user.open(shared("real-files/networks/dne/vehicles_findings.dne"))
    assert user.beliefs("ObjectType") == approx([0.318457, 0.661191, 0.0203523], abs=1e-5)
    user.command("export as genie")
    user.choose_file(tmp_path / "vehicles")
    user.open(tmp_path / "vehicles.xdsl")
    user.command("enter a saved case")
    user.type("evidence")
    assert user.beliefs("ObjectType") == approx([0.318457, 0.661191, 0.0203523], abs=1e-5)


def test_every_kind_of_node_can_be_selected_reported_and_saved(user, tmp_path):
    user.open(FIXTURES / "format-1-kinds.bnproj")
    assert user.beliefs("A") == [] and "unrolled" in user.canvas.notice.text.text()
    shown = {}
    for node in user.document.network:
        user.press("Ctrl+F")
        user.type(node.name)
        user.window.grab()
        shown[node.name] = user.window.inspector.facts.text()
    assert "noisy-OR" in shown["Noisy"] and "knowing Gate" in shown["Act"] and "0.5 × Gain" in shown["Total"]
    assert "Belief" not in (page := user.report(tmp_path / "kinds.html")) and "Utility" in page
    user.click(user.at("Noisy"))
    user.define_as("Table")
    assert user.document.network["Noisy"].definition == every_kind().network["Noisy"].table
    user.press("Ctrl+Z", "Ctrl+Shift+S")
    user.choose_file(tmp_path / "kinds.bnproj")
    assert store.load(tmp_path / "kinds.bnproj") == every_kind()


def test_a_million_attached_rows_can_be_scrolled_to_their_end(asia, tmp_path):
    table = bn.sample(asia.document.network, 1_000_000)
    bn.write_table(table, tmp_path / "many.parquet")
    asia.command("attach data")
    grid = page_for(asia, tmp_path / "many.parquet").grid
    QTest.keyClick(grid.verticalScrollBar(), Qt.Key.Key_End)
    index, column = grid.indexAt(QPoint(5, 5)), table.columns[0]
    assert index.row() > 999_980 and index.data() == column.states[column.codes[index.row()]]
    asia.click_button("Attach")
    assert len(asia.document.data) == 1_000_000
