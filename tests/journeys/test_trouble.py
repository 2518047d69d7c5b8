"""A full disk, a read-only folder and an unexpected error lose nothing."""

import logging
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPlainTextEdit

import bnengine as bn
from bnstudio.project import store
from bnstudio.ui.application import catch_unexpected

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of a Linux process")


@contextmanager
def full_disk(path):
    """The system then refuses to let any file grow past a few hundred bytes."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def read_only(path):
    """Permissions do not bind root, who stands aside meanwhile."""
    mode, is_root = path.stat().st_mode, os.geteuid() == 0
    path.chmod(0o555)
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        path.chmod(mode)


@pytest.fixture
def folder():
    made = Path(tempfile.mkdtemp())
    made.chmod(0o777)
    yield made
    shutil.rmtree(made)


@pytest.mark.parametrize(
    "trouble",
    [full_disk, read_only, lambda path: read_only(path / "asia.bnproj")],
    ids=["disk", "folder", "file"],
)
def test_a_save_that_fails_keeps_the_old_file_and_the_work(asia, folder, trouble, capfd):
    path = folder / "asia.bnproj"
    asia.press("Ctrl+S")
    asia.choose_file(path)
    before = path.read_bytes()
    asia.click(asia.at("smoke", "yes"))
    asia.beliefs("lung")
    asia.press("Ctrl+W")
    with capfd.disabled(), trouble(folder):
        asia.click_button("Save")
    assert (
        asia.message.startswith("Cannot write “asia.bnproj”")
        and asia.window.is_open
        and asia.workspace.file.is_modified
    )
    assert path.read_bytes() == before and list(folder.iterdir()) == [path]
    asia.press("Ctrl+S")
    assert store.load(path) == asia.document and asia.document.findings


@pytest.mark.parametrize("name", ["a.pdf", "a.html"])
def test_an_export_that_fails_leaves_no_half_file(asia, folder, name, capfd):
    asia.report(folder / f"warm-{name}")
    asia.press("Ctrl+R")
    asia.click_button("Save as PDF…" if name == "a.pdf" else "Save as HTML…")
    with capfd.disabled(), full_disk(folder):
        asia.choose_file(folder / name)
    assert asia.message.startswith("Cannot write") and len(list(folder.iterdir())) == 1


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_saved(asia, tmp_path, monkeypatch):
    def broken(*arguments, **settings):
        raise ZeroDivisionError("planted")

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logging.getLogger("bnstudio"), "handlers", [])
    catch_unexpected(asia.workspace)
    asia.click(asia.at("smoke", "yes"))
    monkeypatch.setattr(bn.Inference, "most_probable", broken)  # on a worker
    asia.click_button("Explain")
    assert "planted" in asia.window.explanations.status.text()
    monkeypatch.setattr(asia.canvas, "look", broken)  # on the window's thread
    asia.command("zoom in")
    assert "can still be saved" in asia.message
    asia.press("Ctrl+S")
    asia.choose_file(tmp_path / "rescued.bnproj")
    assert store.load(tmp_path / "rescued.bnproj") == asia.document
    asia.command("error log")
    shown = next(
        each for each in asia.window.findChildren(QPlainTextEdit) if each.accessibleName() == "Error log"
    )
    assert shown.toPlainText().count("ZeroDivisionError: planted") == 2
