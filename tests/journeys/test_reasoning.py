"""The teacher's job, and decisions and time, with mouse and keyboard."""

import numpy as np
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnstudio.project import store
from bnstudio.project.document import Look
from bnstudio.ui.wizards.comparison import ComparisonDialog
from support.networks import ASIA, full_joint
from support.steps import click_line, connect, shown, type_table
from support.user import CONTROL, RIGHT


def lines(view):
    return [view.item(row).text() for row in range(view.count())]


def arcs_that_look(user, look):
    nodes = user.document.network.by_id
    return {
        (nodes[a].name, nodes[b].name)
        for (a, b), remark in user.canvas.scene.remarks.items()
        if remark.look is look
    }


def open_example(user, title):
    user.command(f"example {title}")
    if QApplication.activeModalWidget():
        user.click_button("Don't save")


def test_a_teacher(asia, tmp_path):
    user, tools = asia, asia.window.reasoning
    user.click(user.at("xray", "yes"))
    suspected = user.beliefs("tub")[0]
    user.click(user.at("lung", "yes"))
    assert user.beliefs("tub")[0] == approx(0.0104) and suspected > 0.09
    user.click_button("Clear evidence")

    user.click(user.at("tub"))
    user.click(user.at("smoke"), CONTROL)
    user.command("are these independent")
    assert "is independent of" in tools.paths.verdict.text() and not arcs_that_look(user, Look.LIT)
    assert all("Blocked: the arrows meet at" in line for line in lines(tools.paths.paths))
    user.click_button("given")
    user.type("xray")
    assert (
        "may depend on" in tools.paths.verdict.text() and "below it is given" in lines(tools.paths.paths)[0]
    )
    assert arcs_that_look(user, Look.LIT) == {("tub", "either"), ("lung", "either"), ("smoke", "lung")}
    user.click_button("given")
    user.type("lung")
    assert "“Lung cancer” is given" in lines(tools.paths.paths)[0] and not arcs_that_look(user, Look.LIT)

    user.select("lung")
    user.command("markov blanket")
    user.pick("Question", "Its Markov blanket")
    tagged = {
        user.document.network.by_id[k].name
        for k, (text, _) in user.canvas.spotlight.tags.items()
        if text == "blanket"
    }
    assert tagged == {"smoke", "tub", "either"} and not arcs_that_look(user, Look.FADED)
    user.command("essential graph")
    assert arcs_that_look(user, Look.UNDIRECTED) == {("asia", "tub"), ("smoke", "lung"), ("smoke", "bronc")}
    assert tools.essential.colliders.count() == 2 and "18 free parameters" in tools.essential.size_text.text()
    assert "255" in tools.essential.size_text.text()

    open_example(user, "simpson")
    user.click(user.at("drug", "yes"))
    assert user.beliefs("cured")[0] == approx(0.575)
    user.click(user.at("drug", "yes"), button=RIGHT)
    user.choose_in_menu("Do: set to “yes”")
    assert user.beliefs("cured")[0] == approx(0.45) and arcs_that_look(user, Look.FADED) == {("sex", "drug")}
    user.click(user.at("cured"), CONTROL)
    user.command("causal effect")
    assert tools.causes.table.figures.values[:, 0] == approx([0.575, 0.5, 0.45, 0.6])
    assert "adjust for “Sex”" in tools.causes.verdict.text() and tools.causes.values.figures.values[
        :, 0
    ] == approx([0.45, 0.6])
    user.select("sex")
    user.command("unobserved")
    assert tools.causes.verdict.text().startswith("No.")

    open_example(user, "asia")
    user.command("step through")
    walk, titles = QApplication.activeModalWidget(), []
    while user.button("Next").isEnabled():
        user.click_button("Next")
        titles.append(walk.title.text())
    assert titles[0] == "Marry the parents" and sum(title.startswith("Eliminate") for title in titles) == 8
    assert "Distribute: message 5 of 5" in titles and "Tuberculosis is yes at 1.0%" in walk.text.text()
    user.click_button("Close")

    user.command("simulate")
    user.type("5000")
    user.choose_file(tmp_path / "cases.csv")
    user.command("attach data")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "cases.csv")
    user.click_button("Attach")
    user.command("does the data agree")
    assert "refutes none of 20 statements" in tools.implications.summary.text()
    user.click_button("Learn from data")
    user.click_button("Choose a file…")
    user.choose_file(tmp_path / "cases.csv")
    for text in ("Next", "Learn", "Use this network", "Don't save"):
        user.click_button(text)
    user.command("compare with")
    user.choose_file(ASIA)
    assert (
        user.window.findChild(ComparisonDialog).isVisible()
        and bn.compare(user.document.network, bn.read_network(ASIA)).distance <= 2
    )
    user.window.findChild(ComparisonDialog).close()
    user.settle()
    user.command("export svg")
    user.choose_file(tmp_path / "learned.svg")
    assert "dysp" in (tmp_path / "learned.svg").read_text("utf-8")


def test_reshaping_keeps_the_distribution(asia):
    before = asia.document.network
    route = asia.canvas.scene.routes[before["smoke"].id, before["bronc"].id]
    asia.click(
        asia.canvas.camera.to_screen(tuple(np.mean([route[0], route[-1]], axis=0))).toPoint(), button=RIGHT
    )
    asia.choose_in_menu("Reverse the arc, keeping the distribution")
    assert ("bronc", "smoke") in asia.document.network.arcs
    asia.command("minimal i-map")
    for _ in range(7):
        asia.click_button("Move down")
    asia.click_button("OK")
    assert "free parameters" in asia.message and full_joint(asia.document.network) == approx(
        full_joint(before)
    )


def test_a_decision_is_drawn_solved_and_made(user, tmp_path):
    user.click_button("New network")
    user.add_node("Rain", 150, 80)
    for kind, name in (("decision", "Umbrella"), ("utility", "Comfort")):
        user.command(f"add a {kind}")
        user.type(name)
    connect(user, ["Rain", "Umbrella"], "Comfort")
    type_table(user, "Rain", "0.3")
    type_table(user, "Comfort", "70", "-1,000", "80", "100")
    user.beliefs("Rain")
    network, beliefs = user.document.network, user.workspace.beliefs
    assert beliefs.reading(network["Umbrella"]).worth == approx([77, -230]) and beliefs.reading(
        network["Comfort"]
    ).worth == approx([77])
    user.command("what should i decide")
    panel = user.window.reasoning.decisions
    assert shown(panel.gains) == [("Rain", "14")] and panel.policy.topLevelItem(0).text(0) == "yes"
    connect(user, ["Rain"], "Umbrella")
    assert [panel.policy.topLevelItem(row).text(1) for row in range(2)] == [
        "yes",
        "no",
    ] and "91" in panel.total.text()
    assert user.beliefs("Umbrella") == approx([0.3, 0.7]) and arcs_that_look(user, Look.INFORMS) == {
        ("Rain", "Umbrella")
    }
    user.command("fit in the")
    user.click(user.at("Umbrella", "no"))
    assert "-230" in panel.total.text()
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "umbrella.bnproj")
    assert store.load(tmp_path / "umbrella.bnproj") == user.document


def test_findings_through_time(user, tmp_path):
    user.click_button("Umbrella")
    panel = user.window.reasoning.course
    user.click_button("Clear evidence")
    click_line(user, panel.grid, 1)
    user.type("yes", "YES")
    assert user.beliefs("rain")[0] == approx(0.883, abs=1e-3)
    user.pick("Beliefs", "As known then (filtering)")
    assert panel.curves["rain"][:3, 0] == approx([0.818, 0.883, 0.653], abs=1e-3)
    QApplication.clipboard().setText("no\n" * 13)
    panel.grid.setFocus()
    user.press("Ctrl+V")
    user.pick("Beliefs", "Most probable sequence")
    assert user.document.network.slices == 15 and panel.curves["rain"][:, 0].tolist() == [1, 1] + [0] * 13
    user.fill("Slice on the canvas", "14")
    user.click(user.at("umbrella", "yes"))
    assert user.document.evidence["umbrella[14]"].state == 0 and len(user.document.evidence) == 15
    last = user.beliefs("rain")
    user.command("unroll")
    assert user.beliefs("rain[14]") == approx(last) and len(user.document.network) == 30
    user.press("Ctrl+Z")
    rain = user.document.network["rain"].id
    user.click(user.canvas.camera.to_screen(user.canvas.scene.routes[~rain, rain][9]).toPoint())
    user.press("Del")
    assert not user.document.network.temporal_arc_ids and user.beliefs("rain")[0] == approx(0.818, abs=1e-3)


def test_a_template_is_fitted_to_sequences_and_another_network_learned_from_them(user, tmp_path):
    user.click_button("New network")
    user.command("add a hidden markov")
    cases = bn.sample(bn.unroll(user.document.network), 300, seed=1)
    rows = (
        f"P{row};2026-03-{t + 1:02};"
        + ";".join("abc"[cases[f"{name}[{t}]"].codes[row]] for name in ("State", "Observation"))
        for t in range(10)
        for row in range(300)
    )
    (tmp_path / "visits.csv").write_text("Patient ID;Date;State;Observation\n" + "\n".join(rows))
    for command, steps in (
        ("fit the tables", ("Fit", "Use these tables")),
        ("from sequences", ("Learn", "Use this network", "Don't save")),
    ):
        user.command(command)
        user.click_button("Choose a file…")
        user.choose_file(tmp_path / "visits.csv")
        for text in ("Next", *steps):
            user.click_button(text)
        network = user.document.network
        staying = network["State"].transition.definition
        assert staying.values.diagonal() == approx([0.8] * 3, abs=0.04) and staying.experience.sum() == 2700
        assert network.arcs == [("State", "Observation")] and network.slices == 10
