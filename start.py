"""Installs BN Studio into `.venv` beside this file, then opens it.

python3 start.py [ARGUMENT...]        runs `bnstudio` with these arguments
python3 start.py test [ARGUMENT...]   runs the tests, with no display
python3 start.py pictures             takes the manual's screenshots again
python3 start.py freeze               builds dist/bnstudio, which needs no Python
python3 start.py check                runs ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from bnstudio.system_libraries import install_command

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str, folder: "Path | None" = ROOT) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(status)


def install_system_libraries(window: bool) -> None:
    """Install them if we are root. Otherwise print the line, as asking for a password is not our place."""
    command = install_command(window)
    if command and not command.startswith("sudo"):
        subprocess.call(command, shell=True, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    if command := install_command(window):
        sys.exit(f"Qt needs system libraries that are missing here. Run this, then try again:\n  {command}")


def install(requirement: str) -> None:
    """Install the locked versions, unless that has been done since they last changed."""
    inputs = (ROOT / "requirements.lock").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(inputs + requirement.encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing BN Studio into .venv. This takes a minute, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit(
            "Python's venv module is missing. On Debian or Ubuntu run:\n  sudo apt-get install -y python3-venv"
        )
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        "requirements.lock",
        "--editable",
        requirement,
    )
    stamp.touch()


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks the version
        sys.exit("BN Studio needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install_system_libraries(window=False)
        install(".[dev]")
        run("python", "-m", "pytest", *arguments[1:])
    elif arguments == ["pictures"]:
        os.environ["BNSTUDIO_PICTURES"] = "1"
        main(["test", "--quiet", "tests/journeys/test_illustrations.py"])
    elif arguments == ["freeze"]:
        install_system_libraries(window=True)  # the build takes copies of them
        install(".[dev]")
        run("pyinstaller", "--noconfirm", "--log-level=WARN", "packaging/bnstudio.spec")
    elif arguments == ["check"]:
        install(".[dev]")
        for tool in ("ruff check", "ruff format --check", "mypy", "lint-imports"):
            run(*tool.split())
    else:
        if not arguments or Path(arguments[0]).is_file():
            install_system_libraries(window=True)
        install(".")
        run("bnstudio", *arguments, folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
