"""Compiles the learning rules with Numba, when that becomes worth its start-up time.

Until then the very same functions run as plain Python, and give the same bits. So a small
command never imports Numba, and the window steps at once while it loads in the background.
"""

import hashlib
import inspect
import threading
import types
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# No fastmath: it reorders sums and hides NaN. No reference counts: kernels allocate nothing.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_lock = threading.Lock()
_helpers: list[Callable[..., Any]] = []
_methods: set[str] = set()


def jitable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function that kernels call."""
    _helpers.append(function)
    return function


class Kernel(Generic[Arguments, Result]):
    """A function that runs compiled once `compile` has been called, from any thread.

    It is compiled for the types that its annotations give, except for the arguments that `exactly` names.
    """

    def __init__(self, function: Callable[Arguments, Result], **exactly: type) -> None:
        self.interpreted, self._exactly = function, exactly
        self.compiled: Callable[Arguments, Result] | None = None

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self.compiled:
            return self.compiled(*args, **kwargs)
        with np.errstate(all="ignore"):
            return self.interpreted(*args, **kwargs)

    def compile(self) -> None:
        if not self.compiled:  # or a window would wait here for another kernel's thread
            with _lock:
                self.compiled = self.compiled or _compile(self.interpreted, self._exactly)


def _compile(function: Callable[..., Any], exactly: dict[str, type]) -> Any:
    import numba
    from numba.extending import register_jitable

    while _helpers:
        register_jitable(forceinline=True, **_OPTIONS)(_helpers.pop())
    for kind in exactly.values():
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            if name not in _methods and not name.startswith("_"):
                _methods.add(name)
                _overload(method)
    hints = typing.get_type_hints(function, include_extras=True) | exactly
    signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
    # Numba's cache watches only the kernel's own file. The name makes it watch all that it may call.
    renamed = types.FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ += "_" + _fingerprint(*exactly.values())
    jit = partial(numba.njit, nogil=True, **_OPTIONS)
    with suppress(Exception):  # a fault of the kernel's own is raised again below
        folder = Path(jit(cache=True)(renamed).stats.cache_path)
        with _sealed(folder, renamed.__qualname__):
            return jit(signature, cache=True)(renamed)
    return jit(signature)(renamed)  # nowhere to keep a cache


@contextmanager
def _sealed(folder: Path, name: str) -> Iterator[None]:
    """Drop a kernel's cache unless it is as it was last left: Numba would run damaged machine code."""

    def cached() -> list[Path]:
        return sorted(folder.glob(f"*.{name}-*.nb[ic]"))

    def digest() -> bytes:
        return hashlib.sha256(b"".join(path.read_bytes() for path in cached())).digest()

    seal = folder / f"{name}.sha256"
    sealed = seal.read_bytes() if seal.exists() else b""
    if sealed != digest():
        for path in cached():
            path.unlink(missing_ok=True)
    yield
    if sealed != (now := digest()):
        seal.write_bytes(now)


def _overload(method: Callable[..., Any]) -> None:
    """Let kernels call a method of this name on any named tuple. Its own class's is written into the loop."""
    import numba.extending

    @wraps(method)  # Numba reads the signature
    def of_its_class(owner: Any, *arguments: Any) -> Any:
        return getattr(owner.instance_class, method.__name__, None)

    options = {"forceinline": True, **_OPTIONS}
    register = numba.extending.overload_method
    register(numba.types.BaseNamedTuple, method.__name__, strict=False, jit_options=options)(of_its_class)


def _fingerprint(*classes: type) -> str:
    """A digest of all that a kernel may take functions from: the models, and these classes' own files."""
    paths = {*Path(__file__).parent.rglob("*.py"), *(Path(inspect.getfile(each)) for each in classes)}
    names = "".join(each.__name__ for each in classes)
    return names + hashlib.sha256(b"".join(sorted(map(Path.read_bytes, paths)))).hexdigest()[:12]


def _numba_type(hint: Any) -> Any:
    import numba

    if typing.get_origin(hint) is typing.Annotated:
        layout = hint.__metadata__[0]
        return numba.types.Array(
            getattr(numba, layout.dtype), layout.dimensions, "C", readonly=not layout.writable
        )
    if hasattr(hint, "_fields"):
        hints = typing.get_type_hints(hint, include_extras=True)
        return numba.types.BaseTuple.from_types([_numba_type(hints[name]) for name in hint._fields], hint)
    return numba.typeof(hint())
