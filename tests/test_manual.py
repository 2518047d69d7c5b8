import re
import shlex
import shutil
from pathlib import Path

from bnstudio.cli import main
from bnstudio.ui.manual import CONTENTS, anchor_of
from support.networks import ASIA

ROOT = Path(__file__).resolve().parents[1]


def test_the_python_guide_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) >= 3
    exec("\n".join(blocks), {})


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_command_lines_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ASIA.parent, tmp_path / "examples"))
    pages = "\n".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    lines = re.findall(r"^    bnstudio (.*)", pages, re.MULTILINE)
    assert len(lines) >= 8 and [main(shlex.split(line)) for line in lines] == [0] * len(lines)


def test_the_help_lists_every_page_and_every_picture_is_used():
    pages = {page.stem: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}
    assert sorted(page for part in CONTENTS.values() for page in part) == sorted(pages)
    everything = "".join(pages.values()) + (ROOT / "README.md").read_text("utf-8")
    assert all(f"images/{image.name}" in everything for image in (ROOT / "docs/images").iterdir())
    for name, text in pages.items():
        for page, anchor in re.findall(r"\]\((?:([\w-]+)\.md)?#([^)]+)\)", text):
            assert anchor in map(anchor_of, re.findall(r"^#+ (.*)", pages[page or name], re.MULTILINE))
