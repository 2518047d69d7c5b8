"""Seeded random use of the window: commands, clicks and typing, with saving and with work cut short."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QDialog, QFileDialog, QMenu, QPushButton

import bnengine as bn
from bnstudio.project import store
from bnstudio.project.answers import Engines, answered
from bnstudio.project.document import Selection, drawn_arcs
from bnstudio.project.drawing.cards import Reading
from bnstudio.ui.messages import JobStatus
from support.user import LEFT, PLAIN, RIGHT, SHIFT

LEAVING = (
    "new",
    "palette",
    "open",
    "close",
    "quit",
    "example.",
    "print",
    "method.",
    "manual",
)


def answer_whatever_is_open(user, chance, folder):
    for _ in range(6):
        popup = QApplication.activePopupWidget()
        dialog = next((each for each in user.window.findChildren(QDialog) if each.isVisible()), None)
        if isinstance(popup, QMenu) and (
            actions := [each for each in popup.actions() if each.isEnabled() and each.text()]
        ):
            QTest.mouseClick(popup, LEFT, pos=popup.actionGeometry(chance.choice(actions)).center())
        elif popup:
            QTest.keyClick(QApplication.focusWidget() or popup, Qt.Key.Key_Return)
        elif isinstance(saving := QApplication.activeModalWidget(), QFileDialog):
            if saving.acceptMode() == QFileDialog.AcceptMode.AcceptSave and chance.random() < 0.7:
                user.choose_file(folder / f"{chance.getrandbits(40):x}")
            else:
                saving.close()
        elif dialog and not isinstance(dialog, QFileDialog) and chance.random() < 0.6:
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        elif dialog:
            dialog.close()
        else:
            return
        user.settle()
    while popup := QApplication.activePopupWidget():
        popup.close()
    for dialog in user.window.findChildren(QDialog):
        dialog.close()


def interrupt(user, chance):
    """Without waiting for the work that has just begun."""
    QTest.qWait(chance.choice([0, 1, 5]))
    stack, what = user.workspace.controller.undo_stack, chance.choice(["cancel", "undo", "undo and redo"])
    if what == "cancel":
        if (status := user.window.findChild(JobStatus)).jobs:
            status.cancel.click()
    elif not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
        stack.undo()
        stack.setIndex(stack.index() + (what != "undo"))


def act(user, chance, folder):
    controller, network, window = user.workspace.controller, user.document.network, user.window
    kind = chance.choice(["command"] * 4 + ["select"] * 2 + ["state", "arc", "list", "button", "type"])
    if kind == "command" or not len(network):
        actions = window.commands.actions
        name = chance.choice(
            [name for name, each in actions.items() if each.isEnabled() and not name.startswith(LEAVING)]
        )
        actions["save" if chance.random() < 0.03 else name].trigger()
    elif kind == "select":
        controller.select(
            Selection(frozenset(chance.choices(list(network.by_id), k=chance.choice([1, 1, 2]))))
        )
    elif kind == "arc":
        controller.select(
            Selection(arcs=frozenset(chance.sample(arcs := drawn_arcs(network), min(len(arcs), 1))))
        )
    elif kind == "state":
        user.canvas.fit()
        node = chance.choice(list(user.canvas.scene.cards))
        if network.is_continuous:
            x, y, width, height = user.canvas.scene.cards[node]
            ends = ((x + width * chance.uniform(0.1, 0.9), y + height / 2) for _ in range(2))
            user.drag(*(user.canvas.camera.to_screen(end).toPoint() for end in ends))
        for rect in chance.sample(rects := list(user.canvas.state_rects(node).values()), min(len(rects), 1)):
            point = user.canvas.camera.to_screen(rect.centre).toPoint()
            user.click(point, *chance.choice([(PLAIN, LEFT), (PLAIN, LEFT), (SHIFT, LEFT), (PLAIN, RIGHT)]))
    elif kind == "button":
        buttons = [
            each
            for each in window.findChildren(QPushButton)
            if each.isEnabled() and not each.visibleRegion().isEmpty()
        ]
        for button in chance.sample(buttons, min(len(buttons), 1)):
            QTest.mouseClick(button, LEFT)
    else:
        views = [
            each for each in window.findChildren(QAbstractItemView) if not each.visibleRegion().isEmpty()
        ]
        if views and (view := chance.choice(views)).model().rowCount():
            index = view.model().index(chance.randrange(view.model().rowCount()), 0)
            user.click(view.visualRect(index).center(), widget=view.viewport())
            if kind == "type" and not QApplication.activePopupWidget():
                QTest.keyClicks(view, "0")
                QTest.keyClicks(QApplication.focusWidget() or view, chance.choice(["", ".3", "x"]))
                QTest.keyClick(QApplication.focusWidget() or view, Qt.Key.Key_Return)
    if chance.random() < 0.15:
        interrupt(user, chance)
    user.settle()
    answer_whatever_is_open(user, chance, folder)
    window.grab()


def check_beliefs(user):
    """What is shown must be what a fresh engine gives."""
    beliefs = user.workspace.beliefs
    user.settle()
    user.wait_until(lambda: beliefs.is_current)
    if beliefs.posteriors:
        fresh = answered(user.document, Engines(), bn.Progress(), beliefs.samples)
        for node in user.document.network:
            shown, wanted = beliefs.reading(node), Reading.of(fresh, node.name, None)
            assert (
                shown.beliefs == pytest.approx(wanted.beliefs)
                and shown.curve == wanted.curve
                and not shown.stale
            )


def use_at_random(user, chance, steps, folder):
    """Afterwards everything is undone, which must restore the start."""
    start = user.document
    user.window.docks.reset()
    for step in range(steps):
        act(user, chance, folder)
        if step % 20 == 19:
            check_beliefs(user)
        if (path := user.workspace.file.path) and not user.workspace.file.is_modified and step % 5 == 0:
            assert store.load(path) == user.document
    user.settle()
    user.workspace.controller.undo_stack.setIndex(0)
    check_beliefs(user)
    assert user.document == start
