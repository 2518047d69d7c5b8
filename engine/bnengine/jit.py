"""How hot loops are compiled. Only modules that hold kernels import this, as numba is slow to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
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


def _add_to_lanes(_typing: Any, array: Any, start: Any, bits: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(context.get_data_type(array.dtype), 32)
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), lanes.as_pointer())
        zeros, first = ir.Constant(lanes, None), ir.Constant(ir.VectorType(ir.IntType(32), 32), None)
        value = context.cast(builder, arguments[3], amount, array.dtype)
        amounts = builder.shuffle_vector(
            builder.insert_element(zeros, value, ir.IntType(32)(0)), zeros, first
        )
        chosen = builder.select(
            builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), 32)), amounts, zeros
        )
        add = builder.fadd if array.dtype == numba.float64 else builder.add
        builder.store(add(builder.load(place, align=1), chosen), place, align=1)
        return context.get_dummy_value()

    return numba.void(array, start, numba.uint32, amount), generate


# array[start + k] += amount for each bit k that is set among 32, in one vector instruction.
add_to_lanes: Callable[[Any, Any, Any, Any], None] = intrinsic(_add_to_lanes)


def _popcount(_typing: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(word), generate


popcount: Callable[[Any], int] = intrinsic(_popcount)
