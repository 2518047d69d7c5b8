"""Errors whose text is a sentence that a user can act on."""

from collections.abc import Iterable
from difflib import get_close_matches


class BNError(Exception):
    """Bad input or a refused edit. The message says what is wrong and where."""


class CycleError(BNError):
    """An arc would close the directed `path`, given as node ids."""

    def __init__(self, message: str, path: Iterable[int]) -> None:
        super().__init__(message)
        self.path = tuple(path)


class TooLargeError(BNError):
    """A job is past one of the limits, and nothing was allocated for it."""


class FileFormatError(BNError):
    """A file cannot be read as what its name says it is."""


class ImpossibleEvidenceError(BNError):
    """A posterior was asked for under findings that have probability zero."""


class UnsolvedError(BNError):
    """The network is of a kind for which nothing can be computed."""


class CancelledError(Exception):
    """Unwinds long work that its caller gave up on."""


def quoted(name: str) -> str:
    return f"“{name}”" if len(name) <= 60 else f"“{name[:59]}…”"


def listing(items: Iterable[str], most: int = 6) -> str:
    """Join items as prose, counting those past `most`."""
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `name`, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else ""
