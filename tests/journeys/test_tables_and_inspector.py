import math

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from support.user import RIGHT


def click_cell(user, row, state, **options):
    view = user.window.table.view
    user.click(view.visualRect(view.table.index_of(row, state)).center(), widget=view.viewport(), **options)


def test_a_longer_row_may_be_half_finished(asia):
    asia.click(asia.at("smoke"))
    asia.click_button("Add a state")
    asia.type("gave up")
    assert asia.document.network["smoke"].states == ("yes", "no", "gave up")
    click_cell(asia, 0, 0)
    asia.type("0.2", "0.4")
    assert asia.rows("smoke")[0] == approx([0.2, 0.4, math.nan], nan_ok=True)
    assert asia.button("1 distribution unfinished")
    asia.click_button("Complement")
    assert asia.rows("smoke") == [[0.2, 0.4, 0.4]]
    assert math.isnan(asia.rows("lung")[2][0])


def test_bad_text_is_explained_and_can_be_corrected(asia):
    asia.click(asia.at("dysp"))
    click_cell(asia, 1, 0)
    status = asia.window.table.status
    assert (
        status.text()
        == "If Bronchitis is yes and Tuberculosis or cancer is no, the chance that Dyspnoea is yes is 80%."
    )
    asia.type("75")
    assert "type 75%" in status.text()
    asia.type("75%")
    assert asia.rows("dysp")[1] == [0.75, 0.25]


def test_transpose_percent_and_a_spreadsheet(asia):
    asia.click(asia.at("xray"))
    click_cell(asia, 0, 0)
    asia.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == "0.98\t0.05\n0.02\t0.95\n"
    asia.click_button("Transpose")
    asia.click_button("Percent")
    QApplication.clipboard().setText("\tyes\tno\r\nill\t90\t10\r\nwell\t2,5%\t97,5%\r\n")
    click_cell(asia, 0, 0)
    asia.press("Ctrl+V")
    assert asia.rows("xray") == [[0.9, 0.1], [0.025, 0.975]]
    click_cell(asia, 1, 0)
    asia.press("Ctrl+V")
    assert "room for 1 by 2" in asia.window.table.status.text()
    asia.press("Del")
    assert "xray" in asia.document.network and math.isnan(asia.rows("xray")[1][1])


def test_a_merged_header_selects_its_distributions(asia):
    asia.click(asia.at("dysp"))
    asia.click(QPoint(20, 8), widget=asia.window.table.view.horizontalHeader().viewport())
    asia.click_button("Uniform")
    assert [row[0] for row in asia.rows("dysp")] == [0.5, 0.5, 0.7, 0.1]


def test_reordering_parents_and_states_keeps_beliefs_and_evidence(asia):
    asia.click(asia.at("dysp", "yes"))
    before = asia.beliefs("lung")
    asia.click_button("Parents")
    asia.click_button("Move down")
    asia.click_button("OK")
    assert [row[0] for row in asia.rows("dysp")] == [0.9, 0.7, 0.8, 0.1]
    asia.window.table.view.customContextMenuRequested.emit(QPoint(5, 5))  # sent by the platform, not by QTest
    asia.choose_in_menu("Move “yes” later")
    assert asia.beliefs("dysp") == [0, 1] and asia.beliefs("lung") == approx(before)


def test_an_arc_that_would_make_a_huge_table_is_refused(user, tmp_path):
    ids = [f"s{k}" for k in range(10_000)]
    flat = [1e-4] * 10_000
    network = bn.build_network(
        {"a": (ids, [], flat), "b": (ids, [], flat), "c": (["x", "y"], ["a"], [0.5] * 20_000)}
    )
    bn.write_network(network, tmp_path / "ids.bif")
    user.open(tmp_path / "ids.bif")
    user.draw_arc("b", "c")
    assert "200,000,000 cells (1.6 GB)" in user.message


def test_the_inspector(asia, tmp_path):
    asia.click(asia.at("tub", "yes"))
    fields = asia.window.inspector.node_fields
    for name, text in (("name", "lung"), ("name", "tb"), ("title", "<TB>"), ("source", "Page 4")):
        asia.click(
            QPoint(5, 5), widget=fields[name].editor if name != "source" else fields[name].editor.viewport()
        )
        asia.press("Ctrl+A")
        asia.type(text)
        assert fields["name"].problem.isVisible() == (text == "lung")
    asia.press("Ctrl+S")  # while the source is still being typed
    asia.choose_file(tmp_path / "a.bnproj")
    node = asia.document.network["tb"]
    assert (node.title, node.source) == ("<TB>", "Page 4") and not asia.workspace.file.is_modified
    assert asia.beliefs("tb") == [1, 0]
    asia.click_button("Yellow")
    assert asia.document.diagram.placements[node.id].colour == "#f0e442"
    asia.click(asia.at("tb"), button=RIGHT)
    asia.choose_in_menu("Take the finding back")
    assert not asia.document.findings
