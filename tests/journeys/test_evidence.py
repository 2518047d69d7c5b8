from pytest import approx

from support.user import RIGHT, SHIFT


def test_click_again_clears_and_a_double_click_stays(asia):
    asia.click(asia.at("smoke", "yes"))
    assert asia.beliefs("lung")[0] == approx(0.1)
    assert asia.workspace.beliefs.reading(asia.document.network["lung"]).before[0] == approx(0.055)
    asia.click(asia.at("smoke", "yes"))
    assert not asia.document.findings
    for _ in range(2):
        asia.double_click(asia.at("smoke", "no"))
        assert asia.beliefs("smoke") == [0, 1]


def test_ruling_out(asia):
    asia.click(asia.at("smoke", "yes"), SHIFT)
    assert asia.beliefs("lung")[0] == approx(0.01)
    asia.click(asia.at("smoke", "no"), SHIFT)
    assert "must stay possible" in asia.message


def test_a_likelihood(asia):
    asia.click(asia.at("asia"), button=RIGHT)
    asia.choose_in_menu("Enter a likelihood…")
    asia.type("99")
    assert asia.beliefs("asia") == approx([0.5, 0.5])


def test_the_panel_by_keyboard(asia):
    asia.press("Ctrl+E")
    asia.type("x-ray")
    asia.press("Down", "Space")
    assert asia.beliefs("xray") == [1, 0]
    verdict = asia.window.evidence.verdict
    assert verdict.headline.text() == "P(evidence) = 0.1103" and verdict.detail.text().endswith("s")
    asia.click_button("Clear all")
    assert not asia.document.findings


def test_impossible_evidence_is_said_and_taken_back(asia):
    asia.click(asia.at("smoke", "yes"))
    asia.click(asia.at("tub", "yes"))
    asia.click(asia.at("either", "no"))
    asia.beliefs("xray")
    assert asia.window.evidence.verdict.headline.text() == "Impossible evidence"
    assert asia.beliefs("xray") == [] and len(asia.document.findings) == 3
    names = [asia.document.network[name].label for name in ("tub", "either", "smoke")]
    assert [name in asia.canvas.notice.text.text() for name in names] == [True, True, False]
    asia.click_button(f"Take back “{names[1]}”")
    assert asia.beliefs("xray")[0] == approx(0.98) and not asia.canvas.notice.isVisible()
