"""Names for the array types that cross module borders."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.int16]
Maps = NDArray[np.uint32]

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Make `array` read-only, so that versions of a value can share it."""
    array.setflags(write=False)
    return array


def ragged(rows: Iterable[Iterable[int]]) -> tuple[Ints, Ints]:
    """Lists of integers end to end, and where each starts, with the end last."""
    members: list[int] = []
    starts = [0]
    for row in rows:
        members += row
        starts.append(len(members))
    return np.array(members, np.int64), np.array(starts, np.int64)
