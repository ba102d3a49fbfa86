"""Plumbing: lets a kernel see part of a vector as a matrix, and call BLAS, without allocating anything."""

import ctypes
from functools import cache, partial
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.compiled import Arguments, Kernel, Result


def matrix(values: Floats, start: int, rows: int, columns: int) -> Floats:
    """A view of the values from `start` on."""
    return values[start : start + rows * columns].reshape(rows, columns)


def gemm(arguments: tuple[Any, ...]) -> None:
    _call("dgemm", arguments)


def gemv(arguments: tuple[Any, ...]) -> None:
    _call("dgemv", arguments)


class MatrixKernel(Kernel[Arguments, Result]):
    """A kernel that may use the functions above."""

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self.compiled:
            _use_one_thread()
        return super().__call__(*args, **kwargs)

    def compile(self) -> None:
        _teach_numba()
        super().compile()


def _call(name: str, arguments: tuple[Any, ...]) -> None:
    """Fortran takes every argument by its address."""

    def address(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return ctypes.byref(ctypes.c_double(value) if isinstance(value, float) else ctypes.c_int64(value))

    _use_one_thread()
    ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arguments))(_routine(name))(*map(address, arguments))


@cache
def _routine(name: str) -> int:
    from scipy.linalg import cython_blas

    capsule, api, pointer = cython_blas.__pyx_capi__[name], ctypes.pythonapi, ctypes.c_void_p
    name_of = ctypes.PYFUNCTYPE(pointer, ctypes.py_object)(("PyCapsule_GetName", api))
    content_of = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, pointer)(("PyCapsule_GetPointer", api))
    return int(content_of(capsule, name_of(capsule)))


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    _routine("dgemm")  # only a library that is loaded is found
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _use_one_thread() -> None:
    """Threads share a product out in ways that change its last digits. Another of our threads may be
    in the middle of one, so the limit is never lifted."""
    for library in _libraries():
        library.set_num_threads(1)


@cache
def _teach_numba() -> None:
    """Give each of the three functions its types, and its machine code."""
    from llvmlite import binding
    from numba import types
    from numba.extending import lower_builtin, type_callable

    type_callable(matrix)(lambda _context: lambda values, start, rows, columns: values.copy(ndim=2))
    lower_builtin(matrix, types.Array, types.intp, types.intp, types.intp)(_write_matrix)
    for function, name in ((gemm, "dgemm"), (gemv, "dgemv")):
        # The code names a routine by a symbol, not by its address, so that it can be cached.
        binding.add_symbol(symbol := f"neuronscope_{name}", _routine(name))
        type_callable(function)(lambda _context: lambda arguments: types.none)
        lower_builtin(function, types.BaseTuple)(partial(_write_call, symbol))
    _libraries()


def _write_matrix(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Numba's own `reshape` is a call into C, which costs more than a small layer does."""
    from numba.np.arrayobj import populate_array

    values, start, rows, columns = arguments
    first = builder.gep(context.make_array(signature.args[0])(context, builder, values).data, [start])
    view, size = context.make_array(signature.return_type)(context, builder), start.type(8)
    populate_array(view, first, (rows, columns), (builder.mul(columns, size), size), size, None)
    return view._getvalue()


def _write_call(symbol: str, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    addresses = [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Array)
        else cgutils.alloca_once_value(builder, value)
        for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True)
    ]
    shape = ir.FunctionType(ir.VoidType(), [each.type for each in addresses])
    builder.call(cgutils.get_or_insert_function(builder.module, shape, symbol), addresses)
    return context.get_dummy_value()
