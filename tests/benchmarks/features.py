"""Each feature through Python, the command line and the window, at a usual size and at ten times that.

In the window it also gives the longest time for which events were not handled.
"""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from diagnosis import with_roles
from measuring import in_child, milliseconds, print_table, timed

import bnengine as bn
from bnengine.formats.exchange import NetworkFile
from bnengine.formats.registry import write_file
from bnstudio.project import fitting_in, store
from bnstudio.project.document import Document
from bnstudio.project.examples import gallery
from support.measurements import table_of
from support.networks import random_network

NODES, ROWS, COLUMNS, SLICES = 50, 10_000, 10, 1000
PROGRAM = Path(sys.executable).with_name("bnstudio")


def prepare(folder, factor, seed):
    """Ten times the nodes for a network's features, and ten times the rows for those on data."""
    random = np.random.default_rng(seed)
    folder.mkdir()
    networks = [
        random_network(random, count, 3, 3, fewest_states=2, reach=8) for count in (NODES * factor, NODES)
    ]
    for name, network in zip(("large", "usual"), networks, strict=True):
        store.save(
            fitting_in.placed(
                Document(with_roles(network, [f"n{k}" for k in range(0, len(network), 10)])), bn.Progress()
            ),
            folder / f"{name}.bnproj",
        )
    bn.write_network(networks[0], folder / "large.xdsl")
    bn.write_table(bn.sample(networks[1], ROWS * factor, seed=seed), folder / "cases.csv")
    bn.write_table(bn.sample(networks[1], ROWS * factor, gaps=0.1, seed=seed), folder / "gaps.csv")
    columns = random.normal(size=(COLUMNS, ROWS * factor))
    for child in range(1, COLUMNS):
        columns[child] += (
            np.exp(columns[child // 2] / columns[child // 2].std() / 2) + np.abs(columns[child - 1]) / 2
        )
    numbers = table_of(folder / "numbers.csv", columns)
    continuous = Document(bn.learn_structure(numbers, score="copula").network, data=numbers)
    store.save(fitting_in.placed(continuous, bn.Progress()), folder / "continuous.bnproj")
    dynamic = next(each for each in gallery() if each.title == "Umbrella").document()
    store.save(
        replace(dynamic, network=replace(dynamic.network, slices=SLICES * factor)), folder / "dynamic.bnproj"
    )


def in_python(folder, rows):
    large, usual, continuous, dynamic = (
        store.load(folder / f"{k}.bnproj").network for k in ("large", "usual", "continuous", "dynamic")
    )
    cases, gaps, numbers = (bn.read_table(folder / f"{k}.csv") for k in ("cases", "gaps", "numbers"))
    first, last = large.nodes[0], large.nodes[-1]
    seen = {last.name: last.states[0]}
    return {
        "Open a GeNIe file": lambda: bn.read_network(folder / "large.xdsl"),
        "Export a Netica file": lambda: write_file(NetworkFile(large), folder / "out.dne"),
        "Beliefs": lambda: bn.Inference(large).query(seen),
        "Most probable explanation": lambda: bn.Inference(large).most_probable(seen, 5),
        "Diagnosis": lambda: bn.diagnose(large, seen),
        "Reasons": lambda: bn.reasons(large, first.name, first.states[0], seen),
        "Tornado": lambda: bn.tornado(large, first.name, first.states[0], seen),
        "Observations that tell most": lambda: bn.informants(large, first.name, seen),
        "Read a table": lambda: bn.read_table(folder / "cases.csv"),
        "Learn a graph": lambda: bn.learn_structure(cases),
        "Fit with gaps": lambda: bn.fit(usual, gaps),
        "Bootstrap, 20 times": lambda: bn.bootstrap(cases, resamples=20),
        "Validate": lambda: bn.validate(cases, "n0", {"graph": usual}),
        "Simulate": lambda: bn.write_table(bn.sample(usual, rows), folder / "out.csv"),
        "Score a file": lambda: bn.Inference(usual).predict(gaps, "n0"),
        "Smooth through time": lambda: bn.track(dynamic, {"umbrella[3]": "yes"}),
        "Learn a continuous network": lambda: bn.learn_structure(numbers, score="copula"),
        "Continuous beliefs": lambda: bn.densities(continuous, {"v9": (3, None)}),
        "Convert to discrete": lambda: bn.discretise(continuous),
    }


def on_the_command_line(rows, seen):
    return {
        "Open a GeNIe file": "convert large.xdsl out.bnproj",
        "Export a Netica file": "convert large.bnproj out.dne",
        "Beliefs": f"infer large.bnproj -e {seen}",
        "Most probable explanation": f"infer large.bnproj -e {seen} --mpe 5",
        "Diagnosis": f"diagnose large.bnproj -e {seen}",
        "HTML report": f"report large.bnproj -e {seen} -o out.html",
        "PDF report": f"report large.bnproj -e {seen} -o out.pdf",
        "Learn a graph": "learn cases.csv",
        "Fit with gaps": "fit usual.bnproj gaps.csv -o out.bnproj",
        "Bootstrap, 20 times": "learn cases.csv --bootstrap 20",
        "Validate": "learn cases.csv --target n0 --folds 5",
        "Simulate": f"sample usual.bnproj -n {rows} -o out.csv",
        "Score a file": "predict usual.bnproj gaps.csv --target n0 -o out.csv",
        "Smooth through time": "infer dynamic.bnproj",
        "Learn a continuous network": "learn numbers.csv --score copula",
        "Continuous beliefs": "infer continuous.bnproj -e v9>3",
        "Convert to discrete": "convert continuous.bnproj out.bnproj --bins 5",
    }


def in_the_window(folder, rows):
    """Yields each feature with its time and its longest stall."""
    from driving import new_user
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

    from bnstudio.project import findings
    from bnstudio.project.continuous import type_finding
    from bnstudio.project.document import Selection
    from support.user import enter

    user, beats = new_user(folder / "home"), []
    window, workspace, controller = user.window, user.workspace, user.workspace.controller
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()

    def rest(seconds=0.15):
        user.settle()
        end = time.perf_counter() + seconds
        user.wait_until(lambda: time.perf_counter() > end and user.canvas.scene.is_routed)

    def measured(title, *steps):
        rest()
        beats[:] = [time.perf_counter()]
        for step in steps:
            step()
            user.settle()
        user.wait_until(lambda: workspace.beliefs.is_current)
        user.settle()
        beats.append(time.perf_counter())
        return title, beats[-1] - beats[0], max(b - a for a, b in pairwise(beats))

    def command(name):
        return window.commands.actions[name].trigger

    def click(text):
        return lambda: user.click_button(text)

    def file(name):
        def choose():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder / name))
            dialog.accept()

        if name.startswith("out"):
            (folder / name).unlink(missing_ok=True)
        return choose

    def show(name):
        workspace.file.adopt(store.load(folder / name))
        rest()

    def close():
        QApplication.activeModalWidget().close()

    rest(3)  # as someone reads the start page
    yield measured("Open a GeNIe file", lambda: window.opening.open(folder / "large.xdsl"))
    show("large.bnproj")
    first, last = user.document.network.nodes[0], user.document.network.nodes[-1]
    yield measured("Export a Netica file", command("format.dne"), file("out.dne"))
    yield measured("Beliefs", lambda: controller.apply("", lambda now: findings.observe(now, last.id, 0)))
    yield measured("Select a node", lambda: controller.select(Selection.of_node(first.id)))
    for title, name in (
        ("Most probable explanation", "explain"),
        ("Diagnosis", "diagnose"),
        ("Reasons", "ask.why"),
        ("Tornado", "ask.numbers"),
        ("Observations that tell most", "ask.observe"),
        ("Essential graph", "graph.essential"),
        ("Lay out", "lay_out"),
        ("Change the theme", "theme.dark"),
        ("Open the manual", "manual"),
    ):
        yield measured(title, command(name))
    window.findChild(QDialog).close()
    yield measured("Delete a node, and undo", command("delete"), command("undo"))
    yield measured(
        "Duplicate everything, and undo", command("select_all"), command("duplicate"), command("undo")
    )
    yield measured("Roles and costs", command("roles"), close)
    yield measured("Save", command("save_as"), file("out.bnproj"))
    yield measured("Diagram as PNG", command("export.png"), file("out.png"))
    yield measured("Preview a report", command("report"))
    yield measured("HTML report", click("Save as HTML…"), file("out.html"))
    command("report")()
    yield measured("PDF report", click("Save as PDF…"), file("out.pdf"))
    show("usual.bnproj")
    command("simulate")()
    enter(user.control("Cases").lineEdit(), str(rows))
    yield measured("Simulate", click("Save as…"), file("out.csv"))
    yield measured(
        "Score a file",
        command("predict"),
        click("Choose a file…"),
        file("gaps.csv"),
        click("Save as…"),
        file("out.csv"),
    )
    fitting = (
        command("fit_tables"),
        click("Choose a file…"),
        file("gaps.csv"),
        click("Next"),
        click("Fit"),
        click("Use these tables"),
    )
    yield measured("Fit with gaps", *fitting)
    show("usual.bnproj")
    yield measured("Read a table", command("learn"), click("Choose a file…"), file("cases.csv"))
    yield measured("Learn a graph", click("Next"), click("Learn"), click("Use this network"))
    command("confidence")()
    enter(user.control("Resamples").lineEdit(), "20")
    yield measured("Bootstrap, 20 times", click("Resample"), click("Show on the arcs"))
    yield measured("Validate", command("validate"), click("Validate"), click("Keep for the report"))
    yield measured("Smooth through time", lambda: workspace.file.adopt(store.load(folder / "dynamic.bnproj")))
    window.opening.learn(folder / "numbers.csv")
    rest()
    user.click_button("Next")
    user.click(QPoint(8, 8), widget=user.button("Keep numbers continuous"))
    yield measured("Learn a continuous network", click("Learn"), click("Use this network"))
    yield measured("Continuous beliefs", lambda: controller.apply("", lambda now: type_finding(now, 9, ">3")))
    yield measured("Plot a continuous node", lambda: controller.select(Selection.of_node(5)))
    yield measured("Convert to discrete", command("discretise"), click("Convert"))
    user.leave()


def run(scratch, options):
    cells = {}
    for place, factor in enumerate((1, 10)):
        folder, rows = scratch / f"times {factor}", ROWS * factor
        prepare(folder, factor, options.seed)
        last = store.load(folder / "large.bnproj").network.nodes[-1]
        for title, seconds, stall in in_child(in_the_window, folder, rows, patience=300):
            own = cells.setdefault(title, ["–"] * 8)
            own[4 + place], own[6 + place] = milliseconds(seconds), f"{1000 * stall:.0f}"
        for title, call in in_python(folder, rows).items():
            if not place:
                call()  # loads the kernels
            cells[title][place] = milliseconds(timed(call)[0])
        for title, line in on_the_command_line(rows, f"{last.name}={last.states[0]}").items():
            seconds, _ = timed(
                partial(subprocess.run, [PROGRAM, *line.split()], cwd=folder, capture_output=True, check=True)
            )
            cells[title][2 + place] = milliseconds(seconds)
    print_table(
        ["Milliseconds, usual / ten times", "Python", "Command line", "Window", "Longest stall"],
        [
            [title, *("–" if own[k] == "–" else " / ".join(own[k : k + 2]) for k in range(0, 8, 2))]
            for title, own in cells.items()
        ],
    )
