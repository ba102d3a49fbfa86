"""Turns a MAT file on standard input into an NPZ file on standard output.

It runs as a program of its own, because a damaged file can crash SciPy, and the window with it.
Its arguments are the most cells allowed, and how many cells, structs and sparse matrices the file has.
"""

import io
import math
import sys
from typing import Any

import numpy as np

TOO_LARGE = 3
_CONTAINERS = ("cell", "struct", "object", "function", "opaque")


def _plain(value: Any) -> np.ndarray:
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype != object:
        return array
    cells = [str(cell) if np.size(cell) == 1 and len(str(cell)) < 100 else "" for cell in array.flat]
    return np.array(cells).reshape(array.shape)


def _convert(most_cells: int, containers: int) -> None:
    from scipy.io import loadmat, whosmat

    file = io.BytesIO(sys.stdin.buffer.read())
    found = whosmat(file)
    if sum(math.prod(shape) for _name, shape, _kind in found) > most_cells:
        sys.exit(TOO_LARGE)
    # A cell inside a cell could claim any size, and would be given the memory.
    flat = containers <= sum(kind in (*_CONTAINERS, "sparse") for _name, _shape, kind in found)
    wanted = [name for name, _shape, kind in found if kind not in _CONTAINERS or (flat and kind == "cell")]
    loaded = loadmat(file, variable_names=wanted, squeeze_me=True)
    # One that is not read keeps its name, so that a note can give it. The space keeps “file” from savez.
    arrays: dict[str, Any] = {f"{name} ": _plain(loaded.get(name, 0)) for name, _shape, _kind in found}
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    sys.stdout.buffer.write(packed.getbuffer())


if __name__ == "__main__":
    _convert(*map(int, sys.argv[1:]))
