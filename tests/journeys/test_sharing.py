"""Reports, tables, plots and the manual, on their way out of the window."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnengine.model.evidence import Finding, FindingKind
from bnstudio.project import edits
from bnstudio.ui.importing.histogram import CutsHistogram
from bnstudio.ui.manual import Manual
from bnstudio.ui.reports.dialog import ReportDialog
from support.networks import random_network
from support.reports import pages_of_pdf, text_of_pdf
from support.steps import click_line
from support.user import CONTROL


def from_menu(user, widget, text):
    target, middle = getattr(widget, "viewport", lambda: widget)(), QPoint(30, 10)
    QApplication.sendEvent(
        target, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, target.mapToGlobal(middle))
    )
    user.choose_in_menu(text)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def test_sections_are_chosen_beside_a_preview_and_remembered(asia, tmp_path):
    asia.press("Ctrl+R")
    dialog = asia.window.findChild(ReportDialog)
    whole = len(dialog.sheets.pages)
    assert whole > 1 and not dialog.boxes["validation"].isEnabled()
    for text in ("Tables", "Nodes and their sources"):
        asia.click(QPoint(8, 8), widget=asia.button(text))
    assert len(dialog.sheets.pages) < whole
    asia.click_button("Target")
    asia.type("lung")
    asia.click_button("Cancel")
    asia.press("Ctrl+R")
    asia.fill("Title", "<5 & others")
    asia.click_button("Save as PDF…")
    asia.choose_file(tmp_path / "a.pdf")
    text = text_of_pdf(tmp_path / "a.pdf")
    assert text.startswith("<5 & others") and asia.document.network.name == "<5 & others"
    assert (
        "Which numbers matter" in text
        and "Probability tables" not in text
        and f"BN Studio {bn.__version__} computed" in text
    )
    assert not any(
        page.images for page in pages_of_pdf(tmp_path / "a.pdf")
    )  # the diagram is drawn, not pasted


def test_impossible_evidence_is_named_in_the_preview(asia):
    asia.click(asia.at("lung", "yes"))
    asia.click(asia.at("either", "no"))
    asia.press("Ctrl+R")
    assert (
        "cannot all be true" in asia.window.findChild(ReportDialog).status.text()
        and not asia.button("Save as PDF…").isEnabled()
    )


def test_the_diagram_is_saved_as_pdf_and_printed(asia, tmp_path):
    asia.command("diagram as PDF")
    asia.choose_file(tmp_path / "a.pdf")
    asia.press("Ctrl+P")
    dialog = asia.window.findChild(QPrintDialog)
    dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.done(1)
    asia.settle()
    for name in ("a.pdf", "printed.pdf"):
        assert len(pages_of_pdf(tmp_path / name)) == 1 and "Lung cancer yes 5.5%" in text_of_pdf(
            tmp_path / name
        )


def test_a_ranking_and_a_plot_leave_in_every_form(asia, tmp_path):
    asia.workspace.controller.apply(
        "", lambda document: edits.describe_node(document, document.network["smoke"].id, "title", "=<b>")
    )
    asia.select("lung")
    asia.command("what should I observe")
    ranking = asia.window.workbench.information.ranking
    ranking.setFocus()
    asia.press("Ctrl+C")
    copied = {
        line.split("\t")[0]: line.split("\t")[1] for line in QApplication.clipboard().text().splitlines()
    }
    exact = {each.node: each.bits for each in bn.informants(asia.document.network, "lung")}
    assert float(copied["'=<b>"]) == exact["smoke"]
    from_menu(asia, ranking, "Save the table as CSV or Excel…")
    asia.choose_file(tmp_path / "a.xlsx")
    assert len(bn.read_table(tmp_path / "a.xlsx")) == len(exact)
    from_menu(asia, ranking, "Save as PNG or SVG…")
    asia.choose_file(tmp_path / "a.svg")
    assert "=<b>" in {element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()}

    asia.command("which numbers matter")
    panel = asia.window.workbench.sensitivity
    click_line(asia, panel.chart, 0)
    from_menu(asia, panel.curve, "Save as PNG or SVG…")
    asia.choose_file(tmp_path / "b")
    assert QImage(str(tmp_path / "b.png")).width() == 960
    from_menu(asia, panel.curve, "Save the table as CSV or Excel…")
    asia.choose_file(tmp_path / "b")
    _, x, y = rows_of(tmp_path / "b.csv")[-1]
    assert float(y) == approx(0.5 * float(x) + 0.005)
    from_menu(asia, panel.curve, "Copy as a picture")
    assert QApplication.clipboard().image().width() == 960


def test_a_probability_table_and_all_beliefs_are_saved_with_their_headings(asia, tmp_path):
    asia.select("dysp")
    from_menu(asia, asia.window.table.view, "Save the table as CSV or Excel…")
    asia.choose_file(tmp_path / "table.csv")
    headings, *rows = rows_of(tmp_path / "table.csv")
    assert headings[2:] == ["yes", "no"] and [[float(x) for x in row[2:]] for row in rows] == asia.rows(
        "dysp"
    )
    from_menu(asia, asia.window.evidence.tree, "Save the table as CSV or Excel…")
    asia.choose_file(tmp_path / "beliefs.csv")
    assert float(next(row for row in rows_of(tmp_path / "beliefs.csv") if row[0] == "Dyspnoea")[2]) == approx(
        0.4359706
    )


def test_the_manual_opens_offline_and_is_searched(user):
    user.press("F1")
    manual = user.window.findChild(Manual)
    assert manual.reader.toPlainText().startswith("A first model") and "start.png" in manual.reader.toHtml()
    manual.activateWindow()
    manual.search.setFocus()
    QTest.keyClicks(manual.search, "weibull")
    assert (
        manual.pages.currentItem().text(0) == "Continuous networks"
        and manual.reader.textCursor().selectedText() == "Weibull"
    )
    manual.reader.anchorClicked.emit(QUrl("benchmarks.md#numbers-without-bins"))
    user.settle()
    assert (
        manual.reader.toPlainText().startswith("Benchmarks")
        and manual.reader.verticalScrollBar().value() > 1000
    )


def test_a_long_report_lists_where_its_sections_start(user, tmp_path):
    bn.write_network(random_network(np.random.default_rng(0), nodes=60, fewest_states=2), tmp_path / "a.bif")
    user.open(tmp_path / "a.bif")
    start = int(re.search(r"Probability tables (\d+)", user.report(tmp_path / "a.pdf"))[1])
    assert start > 3 and "Probability tables" in " ".join(
        pages_of_pdf(tmp_path / "a.pdf")[start - 1].extract_text().split()
    )


def test_the_exported_diagram_shows_what_an_analysis_shows(asia, tmp_path):
    asia.click(asia.at("asia"))
    asia.click(asia.at("smoke"), CONTROL)
    asia.command("are these independent")
    asia.command("diagram as SVG")
    asia.choose_file(tmp_path / "a.svg")
    assert "collider: blocks" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_histogram_of_cuts_is_copied_with_every_row_in_it(user, tmp_path):
    numbers = np.random.default_rng(0).lognormal(0, 1.5, 300)
    (tmp_path / "doses.csv").write_text(
        "\n".join(["Dose,Ill", *(f"{dose:.3f},{dose > 1}" for dose in numbers)])
    )
    user.click_button("Learn from data…")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "doses.csv")
    histogram = (QApplication.activeModalWidget() or user.window).findChild(CutsHistogram)
    from_menu(user, histogram, "Copy the table")
    corners = [float(line.split("\t")[2]) for line in QApplication.clipboard().text().splitlines()[1:]]
    assert sum(corners[::2]) == approx(1)
    from_menu(user, histogram, "Copy as a picture")
    assert QApplication.clipboard().image().width() == 960


def test_a_diagram_is_exported_with_what_a_node_reaches_under_a_doubtful_finding(asia, tmp_path):
    controller, network = asia.workspace.controller, asia.document.network
    controller.apply(
        "Weigh",
        lambda now: replace(now, findings={network["xray"].id: Finding(FindingKind.LIKELIHOOD, (0.8, 0.3))}),
    )
    asia.select("smoke")
    asia.command("bear on")
    asia.command("diagram as SVG")
    asia.choose_file(tmp_path / "a.svg")
    assert "reached" in (tmp_path / "a.svg").read_text("utf-8")
