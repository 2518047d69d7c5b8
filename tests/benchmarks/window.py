"""The window's own times. Run it on a display, or under xvfb-run; with none, Qt paints off screen."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
from diagnosis import FAULTS, with_roles
from measuring import in_child, milliseconds, print_table

import bnengine as bn
from support.networks import ASIA
from support.shared import SHARED

HELD_MS = 50
LAUNCH = """
import sys, time
from bnstudio.cli import main
from bnstudio.ui import application

class Window(application.MainWindow):
    shown = False

    def paintEvent(self, event):
        if not self.shown:
            self.shown = True
            print(time.time())
            self.workspace.beliefs.changed.connect(self.answered)

    def answered(self):
        if self.workspace.beliefs.is_current:
            self.canvas.repaint()
            print(time.time())
            self.close()

application.MainWindow = Window
main(sys.argv[1:])
"""


def launch(scratch, cache):
    environment = {**os.environ, "BNSTUDIO_HOME": str(scratch / "home"), "NUMBA_CACHE_DIR": str(cache)}
    began = time.time()
    printed = subprocess.run(
        [sys.executable, "-c", LAUNCH, ASIA], env=environment, capture_output=True, text=True, check=True
    ).stdout
    return [float(moment) - began for moment in printed.split()[:2]]


def interact(scratch, name, seed):
    from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt
    from PySide6.QtGui import QWheelEvent
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from bnstudio.control.workspace import Workspace
    from bnstudio.ui.application import prepare
    from bnstudio.ui.canvas.camera import Camera
    from bnstudio.ui.main_window import MainWindow

    application = QApplication([])
    prepare(application)
    workspace = Workspace(scratch / "home")
    window = MainWindow(workspace)
    window.showNormal()
    window.resize(1366, 768)
    canvas, left, plain = window.canvas, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier

    def until(condition):
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        application.processEvents()

    def rest():
        end = time.perf_counter() + 0.15
        while time.perf_counter() < end or not canvas.scene.is_routed:
            application.processEvents()
            time.sleep(0.002)

    window.opening.open(SHARED / f"benchmark-networks/{name}.bif.gz")
    until(lambda: workspace.beliefs.is_current)
    network, random = workspace.controller.document.network, np.random.default_rng(seed)
    case = bn.sample(network, 1, seed=seed)

    def click_times(nodes, is_done):
        clicks, taps = [], []
        for number, place in enumerate(random.permutation(len(nodes))[:36]):
            node = nodes[place]
            canvas.look(Camera.centred(canvas.scene.cards[node.id].centre, 0.5, canvas.size()))
            rest()
            if rect := canvas.state_rects(node.id).get(case[node.name].codes[0]):
                point, began = canvas.camera.to_screen(rect.centre).toPoint(), time.perf_counter()
                QTest.mousePress(canvas, left, plain, point)
                if held := number % 2:  # the press selects the node, and the release enters the finding
                    QTest.qWait(HELD_MS)
                    began = time.perf_counter()
                QTest.mouseRelease(canvas, left, plain, point)
                until(is_done)
                (clicks if held else taps).append(time.perf_counter() - began)
        return "; ".join(
            f"{milliseconds(statistics.median(times))} ({milliseconds(max(times))}) ms"
            for times in (clicks, taps)
        )

    yield (
        f"{name}: to repainted bars from a click's release; from an instant tap",
        click_times(network.nodes, lambda: workspace.beliefs.is_current),
    )
    if name in FAULTS:
        marked = with_roles(network, FAULTS[name])
        workspace.controller.apply("Mark", lambda document: replace(document, network=marked, findings={}))
        window.commands.actions["diagnose"].trigger()
        tests, panel = [node for node in network if node.name not in FAULTS[name]], window.workbench.diagnosis
        yield f"{name}: the same, to ranked faults and tests", click_times(tests, lambda: panel.is_current)
    if name != "munin":
        window.docks.put_away()
        workspace.close()
        return

    def frames_per_second(step):
        began = time.perf_counter()
        for frame in range(60):
            step(frame)
            application.processEvents()
        return f"{60 / (time.perf_counter() - began):.0f}"

    def wheel(frame):
        turn = QPoint(0, 40 if frame % 20 < 10 else -40)
        application.sendEvent(
            canvas,
            QWheelEvent(
                QPointF(middle),
                QPointF(),
                QPoint(),
                turn,
                Qt.MouseButton.NoButton,
                plain,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            ),
        )

    hub, middle = max(network.children, key=lambda node: len(network.children[node])), canvas.rect().center()
    canvas.fit()
    for zoom in (canvas.camera.zoom, 0.2, 0.5, 1.0):
        rates = []
        for button in (left, Qt.MouseButton.MiddleButton):
            canvas.look(Camera.centred(canvas.scene.cards[hub].centre, zoom, canvas.size()))
            rest()
            QTest.mousePress(canvas, button, plain, middle)
            rates.append(
                frames_per_second(
                    lambda frame: QTest.mouseMove(canvas, middle + QPoint(6 + 3 * frame, frame))
                )
            )
            QTest.mouseRelease(canvas, button, plain, middle)
        yield (
            f"munin at {zoom:.0%}: dragging its busiest node, panning, zooming",
            f"{', '.join([*rates, frames_per_second(wheel)])} frames a second",
        )
    window.docks.put_away()
    workspace.close()


def run(scratch, options):
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    cold, *warm = (launch(scratch, scratch / "kernels") for _ in range(4))
    rows = [
        ["First launch, compiling the kernels: window, first beliefs", "{:.1f} s, {:.1f} s".format(*cold)],
        ["Later launches: window, first beliefs", "{:.1f} s, {:.1f} s".format(*np.median(warm, axis=0))],
    ]
    for name in ("alarm", "hepar2", "pathfinder", "munin"):
        rows += in_child(interact, scratch, name, options.seed)
    print_table(["In the window", "Measured"], rows)
