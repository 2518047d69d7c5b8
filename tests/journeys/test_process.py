"""What needs a process of its own: starting, exiting and crashing."""

import os
import subprocess
import sys

import numpy as np

import bnengine as bn
from support.networks import random_network

PRELUDE = """
import os, pathlib, sys
from PySide6.QtCore import QTimer
from bnstudio.cli import main
from bnstudio.ui import application

class Window(application.MainWindow):
    def showEvent(self, event):
        steps, timer = script(self), QTimer(self, interval=5)
        timer.timeout.connect(lambda: next(steps, None))
        timer.start()

application.MainWindow = Window
"""


def run_window(script, home, *arguments):
    source = f"{PRELUDE}\n{script}\nsys.exit(main(sys.argv[1:]))"
    environment = {**os.environ, "BNSTUDIO_HOME": str(home)}
    return subprocess.run(
        [sys.executable, "-c", source, *arguments],
        env=environment,
        capture_output=True,
        text=True,
        timeout=180,
    )


def test_closing_the_window_during_learning_exits_cleanly(tmp_path):
    network = random_network(np.random.default_rng(0), nodes=400, fewest_states=2)
    bn.write_table(bn.sample(network, 5000), tmp_path / "wide.csv")
    script = """
def script(window):
    from bnstudio.ui.wizards.learn import LearnWizard
    while not ((wizard := window.findChild(LearnWizard)) and wizard.forward.isEnabled()):
        yield
    wizard.forward.click()
    wizard.forward.click()
    while "Climbing" not in wizard.activity.text():
        yield
    print("running:", len(window.workspace.jobs.running))
    window.close()
"""
    ended = run_window(script, tmp_path / "home", tmp_path / "wide.csv")
    assert (ended.returncode, ended.stdout) == (0, "running: 1\n"), ended.stderr
    assert "Traceback" not in ended.stderr and "QThread" not in ended.stderr


def test_work_is_recovered_after_a_crash(launch, tmp_path):
    script = """
def script(window):
    from bnstudio.project import edits
    window.workspace.recovery.timer.setInterval(1)
    window.opening.new()
    window.workspace.controller.apply("Add", lambda document: edits.add_node(document, 0, 0, "Precious"))
    while not list(application.home().glob("drafts/*.bnproj")):
        yield
    os._exit(9)
"""
    assert run_window(script, tmp_path / "home").returncode == 9
    user = launch()
    user.click_button("Restore")
    assert "Precious" in user.document.network and user.workspace.file.is_modified
    assert not launch().window.opening.recovery_banner.isVisible()  # the draft now has an owner
    user.settle()
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "rescued.bnproj")
    assert not list((tmp_path / "home").glob("drafts/*.bnproj"))
