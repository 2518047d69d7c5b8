"""The PyInstaller build in the folder that BNSTUDIO_FROZEN names. `.ci/frozen` makes one and runs these."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import bnengine as bn
from bnstudio.project import store
from support.networks import ASIA, random_network
from support.reports import text_of_pdf

FOLDER = Path(os.environ.get("BNSTUDIO_FROZEN", ""))
pytestmark = pytest.mark.skipif(not FOLDER.name, reason="needs a frozen build")


@pytest.fixture
def bare(tmp_path):
    """An environment with no display and no trace of Python."""
    return {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "BNSTUDIO_HOME": str(tmp_path / "home")}


@pytest.fixture
def run(bare, tmp_path):
    def run(*arguments):
        ended = subprocess.run(
            [FOLDER / "bnstudio", *map(str, arguments)],
            env=bare,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    return run


def test_its_commands_work(run, tmp_path):
    assert json.loads(run("infer", ASIA, "-e", "smoke=yes", "--json"))["posteriors"]["lung"][
        "yes"
    ] == pytest.approx(0.1)
    bn.write_network(random_network(np.random.default_rng(0), nodes=70, fewest_states=2), tmp_path / "a.bif")
    for data in ("a.csv", "a.xlsx", "a.parquet"):
        run("sample", "a.bif", "-n", 500, "-o", data)
        run(
            "learn", data, "--algorithm", "chow-liu", "-o", "a.bnproj"
        )  # large enough to be laid out by a child process
    run("report", "a.bnproj", "-o", "a.pdf")
    assert "70 nodes" in text_of_pdf(tmp_path / "a.pdf")
    run(
        "learn",
        ASIA.with_name("electricity.csv"),
        "--score",
        "copula",
        "--marginal",
        "normal",
        "-o",
        "b.bnproj",
    )
    assert "Median" in run("infer", "b.bnproj", "-e", "demand>1000")


def test_its_window_edits_saves_and_shows_the_manual(run, bare, tmp_path):
    def until(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline and window.poll() is None
            time.sleep(0.3)

    def xdotool(*arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=bare, capture_output=True, text=True
        ).stdout.split()

    run("convert", ASIA, "asia.bnproj")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"], stdout=subprocess.PIPE, text=True
    ) as screen:
        bare["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        window = subprocess.Popen([FOLDER / "bnstudio", tmp_path / "asia.bnproj"], env=bare)
        try:
            until(lambda: xdotool("search", "--name", "^asia"))
            xdotool("windowfocus", "--sync", xdotool("search", "--name", "^asia")[0], "sleep", "1")
            xdotool("key", "--delay", "300", "n", "X", "Return", "ctrl+s", "F1")
            until(lambda: "X" in store.load(tmp_path / "asia.bnproj").network)
            until(lambda: xdotool("search", "--name", "manual"))
            assert not (tmp_path / "home/errors.log").exists()
        finally:
            window.kill()
            screen.terminate()


def test_it_joins_the_desktop_and_leaves_it(bare, tmp_path):
    shared = tmp_path / ".local/share"
    subprocess.run([FOLDER / "install.sh"], env=bare, check=True)
    assert f'Exec="{FOLDER}/bnstudio" %f' in (shared / "applications/bnstudio.desktop").read_text()
    assert "application/x-bnstudio-project:*.bnproj" in (shared / "mime/globs").read_text()
    subprocess.run([FOLDER / "install.sh", "--remove"], env=bare, check=True)
    assert not list(shared.rglob("bnstudio*"))


def test_its_notices_name_what_it_carries():
    notices = (FOLDER / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    assert all(
        name in notices
        for name in ("PySide6", "Lesser General Public", "numba", "pygraphviz", "h5py", "Python 3")
    )
    assert not list(FOLDER.rglob("libreadline*"))  # it is under the GPL
