"""The licences of everything that a frozen build carries, gathered from what is installed."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")
_INTRODUCTION = """BN Studio is under the MIT licence, in LICENSE.txt. This build also carries the software below.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are unmodified shared libraries in the folder
_internal, which you may replace. Their source is at https://download.qt.io/official_releases/.
Graphviz, inside pygraphviz, is under the Eclipse Public License; its source is at https://graphviz.org.
The icons are Material Design Icons, under the Apache License 2.0, by way of QtAwesome.
"""


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip()


def _python_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        files = {Path(str(package.locate_file(file))): str(file) for file in package.files or ()}
        if package.name != "bnstudio" and not sources.isdisjoint(files):
            stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            own = [
                path for path, name in files.items() if ".dist-info/" in name and _LICENCE_FILE.search(name)
            ]
            yield (
                f"{package.name} {package.version}",
                "\n\n".join([stated.partition("\n")[0], *map(_text, own)]),
            )


def _system_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """Debian and its relatives say who owns each library. Elsewhere the libraries are only named."""
    libraries = sorted(
        path for path in sources if path.parts[1:2] in (("lib",), ("lib64",), ("usr",)) and ".so" in path.name
    )
    libraries = [path for path in libraries if not path.is_relative_to(sys.prefix)]
    if libraries and shutil.which("dpkg-query"):
        asked = ["dpkg-query", "--search", *(f"*/{path.resolve().name}" for path in libraries)]
        owners = subprocess.run(asked, capture_output=True, text=True, check=False).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (path := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _text(path)
    elif libraries:
        yield "System libraries", "\n".join(path.name for path in libraries)
    for name in ("LGPL-2.1", "LGPL-3", "GPL-3", "Apache-2.0"):
        if (_COMMON / name).exists():
            yield f"The text of {name}", _text(_COMMON / name)


def write_notices(path: Path, entries: Iterable[tuple[str, str | None, str]]) -> None:
    """`entries` are PyInstaller's: a name, a source file and a kind."""
    sources = {Path(source) for _, source, _ in entries if source}
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(
        (_text(each / "LICENSE.txt") for each in places if (each / "LICENSE.txt").exists()), "PSF-2.0"
    )
    parts = [
        (f"Python {platform.python_version()}", python),
        *_python_packages(sources),
        *_system_packages(sources),
    ]
    path.write_text(
        _INTRODUCTION + "".join(f"\n\n{'=' * 78}\n{title}\n\n{text}\n" for title, text in parts), "utf-8"
    )
