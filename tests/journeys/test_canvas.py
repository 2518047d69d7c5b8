from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from pytest import approx

from support.user import CONTROL, PLAIN, RIGHT


def selected(user):
    return {user.document.network.by_id[node].name for node in user.workspace.controller.selection.nodes}


def test_a_cycle_is_refused_while_its_path_lights_up(asia):
    before, calm = asia.document, asia.canvas.grab().toImage()
    asia.draw_arc("xray", "asia")
    assert asia.document is before
    assert "Visit to Asia → Tuberculosis → Tuberculosis or cancer → Abnormal X-ray" in asia.message
    on_path = (asia.at("asia") + asia.at("tub")) / 2 + QPoint(0, 22)
    lit = asia.canvas.grab().toImage().pixelColor(on_path)
    assert lit.red() > 2 * lit.green() and lit != calm.pixelColor(on_path)


def test_the_arc_tool_takes_a_drag_or_two_clicks(asia):
    asia.click_button("Arc")
    asia.click(asia.at("asia"))
    asia.click(asia.at("smoke"))
    asia.drag(asia.at("tub"), asia.at("bronc"))
    assert {("asia", "smoke"), ("tub", "bronc")} <= set(asia.document.network.arcs)
    asia.press("Esc")
    assert not asia.canvas.arc_tool


def test_select_move_align_and_undo_without_inference(asia):
    asia.beliefs("asia")
    before, answer, start = asia.document, asia.workspace.beliefs.answer, asia.card("tub")
    asia.drag(QPoint(5, 5), asia.at("tub"))
    assert selected(asia) == {"asia", "tub"}
    asia.drag(asia.at("asia"), asia.at("asia") - QPoint(50, 0))
    assert asia.card("tub").x == approx(start.x - 50 / asia.canvas.camera.zoom, abs=1)
    asia.click(asia.at("xray"), CONTROL)
    asia.command("align left")
    assert asia.card("xray").x == asia.card("asia").x
    asia.press("C", "Right", "Ctrl+L")
    assert asia.card("xray").height == 28
    assert asia.workspace.beliefs.is_current and asia.workspace.beliefs.answer is answer
    asia.press(*["Ctrl+Z"] * 5)
    assert asia.document is before


def test_copy_paste_duplicate_and_delete(asia):
    asia.click(asia.at("lung"))
    asia.press("Ctrl+C", "Ctrl+V")
    assert asia.rows("lung 2") == [approx([0.055, 0.945])]
    asia.click(asia.at("lung"))
    asia.press("Ctrl+D")
    assert ("smoke", "lung 3") in asia.document.network.arcs
    asia.press("Del")
    assert "lung 3" not in asia.document.network


def test_deleting_an_arc_keeps_the_childs_belief(asia):
    start, *_, end = asia.canvas.scene.routes[0, 1]
    asia.click((asia.canvas.camera.to_screen(start) + asia.canvas.camera.to_screen(end)).toPoint() / 2)
    asia.press("Del")
    assert asia.rows("tub") == [approx([0.0104, 0.9896])]


def test_notes(asia):
    asia.click(QPoint(20, 300), button=RIGHT)
    asia.choose_in_menu("Add a note here")
    asia.type("<b>mine</b>")
    assert asia.document.diagram.notes[1].text == "<b>mine</b>"
    asia.press("Del")
    assert list(asia.document.diagram.notes) == [0]


def test_zoom_pan_overview_and_neighbourhood(user):
    user.click_button("A car that will not start")
    fitted, point = user.canvas.camera, user.at("charge")
    wheel = QWheelEvent(
        QPointF(point),
        QPointF(),
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas, wheel)
    assert user.canvas.camera.zoom > 1.5 * fitted.zoom and (user.at("charge") - point).manhattanLength() <= 2
    point = user.at("charge")
    user.drag(QPoint(300, 200), QPoint(340, 170), RIGHT)
    assert user.at("charge") == point + QPoint(40, -30)
    assert user.canvas.overview.isVisible()
    user.click(QPoint(130, 70), widget=user.canvas.overview)
    assert user.canvas.rect().contains(user.at("fuel_smell"))
    user.click(user.at("fuel_smell"))
    user.press("Ctrl+B")
    assert len(user.canvas.scene.cards) == 3
    user.click_button("Show everything")
    assert len(user.canvas.scene.cards) == 25 and not user.canvas.overview.isVisible()


def test_a_model_by_keyboard_alone(user):
    user.press("Ctrl+N", "N")
    user.type("Effect")
    user.press("N")
    user.type("Effect")
    assert "already a node called “Effect”" in user.message
    user.press("Ctrl+A")
    user.type("Cause")
    user.press("Shift+A")
    user.type("eff")
    user.press("Ctrl+T")
    user.type("0.8", "0.2")
    user.press("F6", "1")
    assert user.beliefs("Cause") == approx([0.8, 0.2])
