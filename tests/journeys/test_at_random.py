"""Seeded random use of the window. An unexpected error on any thread fails it.

`tests/benchmarks stress` runs thousands of steps, and measures the memory too.
"""

import gc
import random
from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog

from support.random_use import use_at_random


@pytest.mark.parametrize("example", ["Pump station", "Oil wildcatter", "Umbrella", "Electricity price"])
def test_nothing_breaks_and_undo_restores_the_start(user, example, caplog, tmp_path):
    user.click_button(example)
    use_at_random(user, random.Random(example), 120, tmp_path)
    assert not [record for record in caplog.records if record.name == "bnstudio"]


def test_the_same_work_again_leaves_no_more_behind(asia, tmp_path):
    def work_and_count():
        for command in (
            "most likely story",
            "which numbers",
            "step through",
            "export a report",
            "roles and costs",
            "simulate",
        ):
            asia.click(asia.at("xray", "yes"))
            asia.command(command)
            while dialog := next(
                (each for each in asia.window.findChildren(QDialog) if each.isVisible()), None
            ):
                dialog.close()
            asia.settle()
        asia.workspace.controller.undo_stack.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        kinds = Counter(type(each).__name__ for each in gc.get_objects())
        return len(asia.window.findChildren(QObject)), kinds["Document"], kinds["Job"]

    counts = [work_and_count() for _ in range(4)]
    assert all(later <= earlier for later, earlier in zip(counts[3], counts[1], strict=True))
