"""A continuous network, learned, asked, edited, saved and converted in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from pytest import approx

import bnengine as bn
from bnengine.model.continuous import Bernstein
from bnstudio.project import store
from bnstudio.project.drawing import cards, curves
from bnstudio.ui.continuous.belief_panel import BeliefPanel
from bnstudio.ui.continuous.fit_editor import FitEditor
from bnstudio.ui.wizards.learn import LearnWizard
from support.measurements import table_of
from support.shared import shared
from support.steps import connect


def learn(user, path, method=None):
    user.click_button("Learn from data…")
    user.click_button("Choose a file…")
    user.choose_file(path)
    user.click_button("Next")
    user.click(QPoint(8, 8), widget=user.button("Keep numbers continuous"))
    if method:
        user.pick("Method", method)
    user.click_button("Learn")


def belief(user, name):
    user.wait_until(lambda: user.workspace.beliefs.is_current)
    return user.workspace.beliefs.densities[name]


def on_curve(user, name, share):
    belief(user, name)
    plot = curves.plot_rect(cards.body_rect(user.card(name)))
    return user.canvas.camera.to_screen((plot.x + share * plot.width, plot.centre[1])).toPoint()


def finding(user, name):
    return user.document.evidence[name].bounds


@pytest.fixture
def prices(user):
    user.click_button("Electricity price")
    return user


def test_continuous_pc_finds_a_u_and_its_copula_answers_with_two_humps(user, tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    table_of(tmp_path / "in.csv", [x, x**2 + 0.5 * noise, noise[::-1]])
    learn(user, tmp_path / "in.csv", "Continuous PC")
    user.click_button("Use this network")
    assert [set(arc) for arc in user.document.network.arcs] == [{"v0", "v1"}]
    user.select("v1")
    user.type("3")
    assert belief(user, "v0").probability(-1, 1) < 0.15 < 0.3 < belief(user, "v0").probability(1) < 0.7
    assert not belief(user, "v2").approximate


def test_a_coarse_column_is_named(user, tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    table_of(tmp_path / "in.csv", [x, y.round()])
    learn(user, tmp_path / "in.csv")
    assert "“v1”" in user.window.findChild(LearnWizard).method.left_out.text()
    user.click_button("Use this network")
    assert list(user.document.network.by_name) == ["v0"] and "“v1”" in user.document.learning.notes[0]
    user.press("N")
    user.type("Spare")
    assert user.document.network["Spare"].is_continuous and user.workspace.problems.value


def test_values_and_ranges_are_clicked_dragged_and_typed(prices):
    axis = (belief(prices, "demand") and prices.workspace.beliefs.densities).axes["demand"]
    prices.click(on_curve(prices, "demand", 0.5))
    assert finding(prices, "demand") == approx((axis.value(0.5),) * 2, rel=0.01)
    prices.click(on_curve(prices, "demand", 0.5))
    assert not prices.document.findings
    prices.drag(on_curve(prices, "demand", 0.5), on_curve(prices, "demand", 1.1))
    assert finding(prices, "demand")[1] == np.inf and belief(prices, "temperature").probability(8, 22) < 0.05
    prices.select("Wind, m")
    prices.type("0,5 to 3")
    assert finding(prices, "wind") == (0.5, 3)
    prices.fill("Finding", "windy")
    assert finding(prices, "wind") == (0.5, 3)
    belief(prices, "wind")
    prices.fill("Probability of", "<3")
    assert prices.window.findChild(BeliefPanel).answer.text().startswith(("≈100", "100", ">99.9"))
    prices.press("Ctrl+E")
    prices.type("sunshine", "", "do(400)")
    assert prices.document.evidence["sunshine"].is_intervention
    prices.press("F6", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert not prices.document.findings


def test_an_impossible_value_is_named_and_can_be_taken_back(prices):
    prices.select("price")
    prices.type("-5")
    prices.wait_until(lambda: prices.canvas.notice.isVisible())
    assert "cannot be -5" in prices.canvas.notice.text.text()
    prices.click_button("Take the last finding back")
    assert belief(prices, "price").mean > 0


def test_the_inspector_plots_and_refits(prices):
    start, editor = prices.document, prices.window.findChild(FitEditor)
    prices.select("demand")
    assert [series.name for series in editor.density.chart.series] == ["Data", "Network"]
    assert editor.scatter.chart.across == "Temperature, °C"
    assert isinstance(prices.document.network["demand"].continuous.copula, Bernstein)
    prices.pick("Copula", "Gaussian")
    prices.pick("Marginal", "Log-normal")
    own, numbers = prices.document.network["demand"].continuous, start.data["demand"].numbers
    assert isinstance(own.copula, bn.Gaussian) and own.marginal.numbers[0] == approx(np.log(numbers).std())
    prices.select("temperature")
    prices.pick("Marginal", "Gamma")
    assert "for numbers above zero" in editor.problem.text() and editor.marginal.currentData() == "kernel"
    prices.press("F6", "Ctrl+Z", "Ctrl+Z")
    assert prices.document is start


def test_a_new_arc_is_fitted_within_its_own_undo_step(prices):
    start = prices.document
    prices.click(prices.at("sunshine"))
    prices.press("Del")
    connect(prices, ["temperature"], "Wind and sun")
    assert not any(node.unfinished_count for node in prices.document.network)
    warm, cold = (
        bn.densities(prices.document.network, {"temperature": degrees})["renewables"] for degrees in (28, 0)
    )
    assert warm.mean > cold.mean + 50
    fitted = prices.document
    prices.press("F6", "Ctrl+Z", "Ctrl+Y")
    assert prices.document is fitted
    prices.press("Ctrl+Z", "Ctrl+Z")
    assert prices.document is start


def test_it_is_saved_reported_rebuilt_and_converted(prices, tmp_path):
    prices.select("demand")
    prices.type(">1000")
    mean = belief(prices, "price").mean
    prices.press("Ctrl+S")
    prices.choose_file(tmp_path / "prices.bnproj")
    assert store.load(tmp_path / "prices.bnproj") == prices.document
    text = prices.report(tmp_path / "prices.pdf")
    assert "above 1000" in text and "Its copula is Bernstein" in text and "Middle 90%" in text
    prices.command("junction tree")
    prices.click_button("Rebuild")
    assert len(prices.document.network.arcs) > 6 and "cliques" in prices.document.history.fits[0].sentence
    prices.press("Ctrl+Z")
    prices.command("convert to a discrete")
    prices.fill("Intervals for each node", "20")
    assert QApplication.activeModalWidget() is None and prices.workspace.file.path is None
    assert np.dot(prices.beliefs("price"), prices.document.network["price"].levels) == approx(mean, rel=0.06)
    prices.press("Ctrl+Z")
    assert prices.document.network.is_continuous and prices.workspace.file.path.name == "prices.bnproj"


def test_sachs_is_learned_and_queried(user):
    learn(user, shared("real-files/data/sachs_continuous.txt"))
    user.click_button("Use this network")
    user.select("raf")
    user.type("500 to 2000")
    raf, mek = (user.document.data[name].numbers for name in ("raf", "mek"))
    assert belief(user, "mek").quantile(0.5) == approx(np.median(mek[(raf >= 500) & (raf <= 2000)]), rel=0.25)
