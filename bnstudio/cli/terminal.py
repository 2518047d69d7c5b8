"""Notes and a progress bar on standard error."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from bnengine.progress import Progress

_BAR = 20


def _erase_bar() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _draw_bar(activity: str, fraction: float | None) -> None:
    bar = "" if fraction is None else f"[{'#' * round(_BAR * fraction):{_BAR}}] "
    line = f"{bar}{activity}"[: shutil.get_terminal_size().columns - 1]
    print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    try:
        yield Progress(_draw_bar if sys.stderr.isatty() else None)
    finally:
        _erase_bar()


def note(notes: Iterable[str]) -> None:
    for text in notes:
        _erase_bar()
        print(f"Note: {text}", file=sys.stderr)


def result(text: str) -> None:
    _erase_bar()
    print(text)
