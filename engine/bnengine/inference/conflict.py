"""Which findings clash."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_T = TypeVar("_T")


def minimal_conflict(findings: Sequence[_T], clash: Callable[[list[_T]], bool]) -> list[_T]:
    """A subset that clashes, and does not once any member is dropped. `findings` as a whole must clash.

    Each member is the end of the shortest prefix that clashes with the members found so far,
    so a conflict of k among n findings takes O(k log n) tests.
    """
    members: list[_T] = []
    rest = list(findings)
    while rest and not (members and clash(members)):
        low, high = 1, len(rest)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if clash(members + rest[:middle]) else (middle + 1, high)
        members.append(rest[low - 1])
        rest = rest[: low - 1]
    return members[::-1]
