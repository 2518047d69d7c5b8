import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from bnstudio.project import store
from bnstudio.project.drawing.colours import DARK, LIGHT
from support.networks import ASIA
from support.shared import FIXTURES
from support.user import LEFT, PLAIN


def test_unsaved_work_is_asked_about(asia, tmp_path):
    asia.click(asia.at("smoke", "yes"))
    edited = asia.document
    assert not asia.window.close()
    asia.click_button("Cancel")
    assert asia.window.isVisible() and asia.document is edited
    asia.press("Ctrl+N")
    asia.click_button("Save")
    asia.choose_file(tmp_path / "kept.bnproj")
    assert store.load(tmp_path / "kept.bnproj") == edited and not len(asia.document.network)


def test_a_failed_save_keeps_the_window_open(asia, tmp_path):
    (tmp_path / "folder").mkdir()
    asia.press("Ctrl+S")
    asia.choose_file(tmp_path / "folder" / "a.bnproj")
    (tmp_path / "folder").rename(tmp_path / "moved")
    asia.click(asia.at("smoke", "yes"))
    asia.press("Ctrl+Q")
    asia.click_button("Save")
    assert "Cannot write" in asia.message and asia.window.isVisible() and asia.workspace.file.is_modified


@pytest.mark.parametrize(("length", "message"), [(3, "not a BN Studio project"), (2000, "damaged")])
def test_a_bad_file_leaves_the_open_project_alone(asia, tmp_path, length, message):
    asia.click(asia.at("smoke", "yes"))
    edited = asia.document
    (tmp_path / "bad.bnproj").write_bytes((FIXTURES / "format-1.bnproj").read_bytes()[:length])
    asia.open(tmp_path / "bad.bnproj")
    assert message in asia.message and asia.document is edited


def test_a_learned_network_is_one_undo_step_and_is_not_saved_over_the_old_one(asia, tmp_path):
    asia.press("Ctrl+S")
    asia.choose_file(tmp_path / "a.bnproj")
    for text in ("Learn from data", "Use the sample data", "Next", "Learn", "Use this network"):
        asia.click_button(text)
    assert len(asia.document.network) == 25 and asia.workspace.file.path is None
    asia.press("Ctrl+Z")
    assert len(asia.document.network) == 8 and asia.workspace.file.path == tmp_path / "a.bnproj"


def test_dropping_a_file_opens_it(user):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(ASIA))])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            user.window, kind(QPoint(300, 300), Qt.DropAction.CopyAction, dropped, LEFT, PLAIN)
        )
    user.settle()
    assert len(user.canvas.scene.cards) == 8


def test_theme_and_panels_are_remembered(asia, launch):
    asia.command("dark theme")
    asia.command("inspector panel")
    asia.window.close()
    later = launch()
    later.click_button("Sprinkler")
    assert not later.window.inspector.isVisible() and later.window.evidence.isVisible()
    assert later.canvas.grab().toImage().pixelColor(1, 1).name() == DARK.canvas
    later.command("light theme")
    assert later.canvas.grab().toImage().pixelColor(1, 1).name() == LIGHT.canvas
