"""Drives the real window with clicks and keys."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QWidget

from bnstudio.control.workspace import Workspace
from bnstudio.ui.main_window import MainWindow
from support.reports import text_of_pdf

LEFT, RIGHT, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class User:
    def __init__(self, qtbot, home):
        self.qtbot = qtbot
        self.workspace = Workspace(home)
        self.window = MainWindow(self.workspace)
        self.canvas = self.window.canvas
        self.window.showNormal()
        self.window.resize(1366, 768)
        self.settle()

    @property
    def document(self):
        return self.workspace.controller.document

    @property
    def message(self):
        return self.window.toast.notice.text if self.window.toast.isVisible() else ""

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        """Wait for jobs, and hand the keyboard to the top window as a window manager would."""
        self.wait_until(lambda: not self.workspace.jobs.running)
        QApplication.processEvents()
        (QApplication.activeModalWidget() or self.window).activateWindow()
        QApplication.processEvents()

    def press(self, *sequences):
        for sequence in sequences:
            keys = QKeySequence(sequence)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, keys.key(), keys.keyboardModifiers())
            self.settle()

    def type(self, *lines):
        """Type each line and press Enter."""
        for line in lines:
            for sign in line:
                QTest.keyClicks(QApplication.focusWidget(), sign)
            self.press("Return")

    def command(self, words):
        self.press("Ctrl+K")
        self.type(words)

    def button(self, text):
        top = QApplication.activeModalWidget() or self.window
        shown = [widget for widget in top.findChildren(QAbstractButton) if widget.isVisible()]
        found = [widget for widget in shown if text in (widget.text(), widget.accessibleName())]
        assert found, f"no {text} among {[widget.text() for widget in shown]} in {top.windowTitle()}"
        return found[0]

    def click_button(self, text):
        QTest.mouseClick(self.button(text), LEFT)
        self.settle()

    def choose_in_menu(self, text):
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def define_as(self, kind):
        self.click_button("Kind of definition")
        self.choose_in_menu(kind)

    def control(self, name):
        top = QApplication.activeModalWidget() or self.window
        return next(
            each for each in top.findChildren(QWidget) if each.accessibleName() == name and each.isVisible()
        )

    def fill(self, name, text):
        """Type into the field of this name, and press Enter."""
        self.control(name).setFocus()
        self.press("Ctrl+A")
        self.type(text)

    def pick(self, name, text):
        """Open the list of this name, and click a choice."""
        box = self.control(name)
        self.click(box.rect().center(), widget=box)
        view = box.view()
        view.setCurrentIndex(view.model().index(box.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def select(self, name):
        self.press("Ctrl+F")
        self.type(name)

    def choose_file(self, path):
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.selectAll()
        QTest.keyClicks(field, str(path))
        if popup := QApplication.activePopupWidget():
            popup.close()
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def report(self, path):
        """Save the report with the usual sections, and return its text."""
        self.press("Ctrl+R")
        self.click_button("Save as PDF…" if path.suffix == ".pdf" else "Save as HTML…")
        self.choose_file(path)
        return text_of_pdf(path) if path.suffix == ".pdf" else path.read_text("utf-8")

    def open(self, path):
        self.press("Ctrl+O")
        self.choose_file(path)

    def card(self, name):
        return self.canvas.scene.cards[self.document.network[name].id]

    def at(self, name, state=None):
        """The point on the canvas of a node's title, or of one of its states."""
        node = self.document.network[name]
        rect = (
            self.card(name)._replace(height=28)
            if state is None
            else self.canvas.state_rects(node.id)[node.state_index(state)]
        )
        return self.canvas.camera.to_screen(rect.centre).toPoint()

    def click(self, point, modifier=PLAIN, button=LEFT, widget=None):
        QTest.mouseClick(widget or self.canvas, button, modifier, point)
        self.settle()

    def double_click(self, point, widget=None):
        target = widget or self.canvas
        QTest.mouseDClick(target.window().windowHandle(), LEFT, PLAIN, target.mapTo(target.window(), point))
        self.settle()

    def drag(self, start, end, button=LEFT):
        QTest.mousePress(self.canvas, button, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(self.canvas, point)
        QTest.mouseRelease(self.canvas, button, PLAIN, end)
        self.settle()

    def add_node(self, name, x, y):
        self.double_click(QPoint(x, y))
        self.type(name)

    def draw_arc(self, parent, child):
        handle = self.canvas.handles(self.document.network[parent].id)[2]
        self.drag(self.canvas.camera.to_screen(handle.centre).toPoint(), self.at(child))

    def beliefs(self, name):
        """What the node's bars show, once they are up to date."""
        self.wait_until(lambda: self.workspace.beliefs.is_current)
        return list(self.workspace.beliefs.reading(self.document.network[name]).beliefs)

    def rows(self, name):
        return self.document.network[name].table.rows.tolist()

    def leave(self):
        QApplication.clipboard().clear()  # off screen, Qt would free a copy only after Python has ended
        self.workspace.close()
        self.window.hide()
        self.window.deleteLater()


def click_row(user, view, text, modifier=PLAIN):
    (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly)
    user.click(view.visualItemRect(item).center(), modifier, widget=view.viewport())


def choose(box, text):
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_Home)
    while not box.currentText().startswith(text):
        assert box.currentIndex() < box.count() - 1, text
        QTest.keyClick(box, Qt.Key.Key_Down)


def enter(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
