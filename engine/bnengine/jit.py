"""How hot loops are compiled. Only modules that hold kernels import this, as numba is slow to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No C-callable wrapper is ever used, and leaving it out shortens a first launch.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile on first use, release the GIL, and keep the machine code on disk where that is possible."""
    try:
        return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(_Function, numba.njit(**_OPTIONS)(function))


def subroutine(function: _Function) -> _Function:
    """A part of a kernel. Keep it in the kernel's file: numba's cache watches no other."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def _popcount(_typing: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(word), generate


popcount: Callable[[Any], int] = intrinsic(_popcount)
