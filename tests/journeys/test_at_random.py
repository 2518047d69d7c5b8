"""Seeded runs of random commands and clicks. An unexpected error on any thread fails them."""

import os
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QDialog, QFileDialog, QMenu, QPushButton

import bnengine as bn
from bnstudio.project.answers import Engines, answered
from bnstudio.project.document import Selection, drawn_arcs
from support.user import LEFT, PLAIN, RIGHT, SHIFT

STEPS = int(os.environ.get("BNSTUDIO_RANDOM_STEPS", "120"))
LEAVING = (
    "new",
    "palette",
    "open",
    "close",
    "quit",
    "example.",
    "save",
    "export.",
    "print",
    "format.",
    "theme.",
    "dock.",
    "method.",
)


def answer_whatever_is_open(user, chance):
    for _ in range(6):
        popup = QApplication.activePopupWidget()
        dialog = next((each for each in user.window.findChildren(QDialog) if each.isVisible()), None)
        if isinstance(popup, QMenu) and (
            actions := [each for each in popup.actions() if each.isEnabled() and each.text()]
        ):
            QTest.mouseClick(popup, LEFT, pos=popup.actionGeometry(chance.choice(actions)).center())
        elif popup:
            QTest.keyClick(QApplication.focusWidget() or popup, Qt.Key.Key_Return)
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


def act(user, chance):
    controller, network, window = user.workspace.controller, user.document.network, user.window
    kind = chance.choice(["command"] * 4 + ["select"] * 2 + ["state", "arc", "list", "button", "type"])
    if kind == "command" or not len(network):
        actions = window.commands.actions
        name = chance.choice(
            [name for name, each in actions.items() if each.isEnabled() and not name.startswith(LEAVING)]
        )
        actions[name].trigger()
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
        if (view := chance.choice(views)).model().rowCount():
            index = view.model().index(chance.randrange(view.model().rowCount()), 0)
            user.click(view.visualRect(index).center(), widget=view.viewport())
            if kind == "type" and not QApplication.activePopupWidget():
                QTest.keyClicks(view, "0")
                QTest.keyClicks(QApplication.focusWidget() or view, chance.choice(["", ".3", "x"]))
                QTest.keyClick(QApplication.focusWidget() or view, Qt.Key.Key_Return)
    user.settle()
    answer_whatever_is_open(user, chance)
    window.grab()


@pytest.mark.parametrize("seed", range(int(os.environ.get("BNSTUDIO_RANDOM_SEEDS", "1"))))
@pytest.mark.parametrize("example", ["Pump station", "Oil wildcatter", "Umbrella", "Electricity price"])
def test_nothing_breaks_and_undo_restores_the_start(user, example, seed, caplog):
    user.click_button(example)
    start, chance, stack = (
        user.document,
        random.Random(f"{example}{seed}"),
        user.workspace.controller.undo_stack,
    )
    for _ in range(STEPS):
        act(user, chance)
    user.wait_until(lambda: user.workspace.beliefs.is_current)
    if shown := user.workspace.beliefs.posteriors:
        fresh = answered(user.document, Engines().of, bn.Progress()).posteriors
        assert all(shown[name] == pytest.approx(fresh[name]) for name in fresh)
    stack.setIndex(0)
    user.settle()
    assert user.document == start and not [record for record in caplog.records if record.name == "bnstudio"]
