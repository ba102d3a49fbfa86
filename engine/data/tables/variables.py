"""The named arrays in a JSON, NumPy or MATLAB file, as each format's library loads them."""

import io
import json
import re
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from neuronscope.engine.data.tables import limits, mat_to_npz
from neuronscope.engine.data.tables.layout import PADDING
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

Variables = dict[str, np.ndarray]

NPY_MARK = b"\x93NUMPY"
JSON_START = re.compile(PADDING + r'\[?\s*\{\s*"')
_SPACE = re.compile(PADDING)
_MAT_HEADER, _MAT_COMPRESSED = 128, 15
# The flags with which a cell, a struct, an object or a sparse matrix begins.
_MAT_UNBOUNDED = re.compile(rb"\x06\0\0\0\x08\0\0\0[\x01-\x03\x05]")


def from_numpy(data: bytes) -> Variables:
    with _clear_errors("NumPy"):
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"x": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        return {
            field or name: with_true_letters(array[field] if field else array)
            for name, array in arrays.items()
            for field in array.dtype.names or ("",)
        }


def with_true_letters(array: np.ndarray) -> np.ndarray:
    """NumPy takes any four bytes for a letter, and Python fails on one that is none."""
    if array.dtype.kind == "U":
        array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le", "surrogatepass")
    return array


def from_matlab(data: bytes) -> Variables:
    if not data.startswith(b"MATLAB 5") or data[126:_MAT_HEADER] != b"IM":
        raise InputError(_("This MATLAB file cannot be read. Save it again with the option -v7."))
    with _clear_errors("MATLAB"):
        containers = sum(len(_MAT_UNBOUNDED.findall(element)) for element in _mat_elements(data))
        command = [sys.executable, "-P", mat_to_npz.__file__, str(limits.MAX_CELLS), str(containers)]
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        done = subprocess.run(command, input=data, capture_output=True, creationflags=no_console)
        if done.returncode == mat_to_npz.TOO_LARGE:
            limits.check_cells(limits.MAX_CELLS + 1)
        done.check_returncode()
    return {name.strip(): array for name, array in from_numpy(done.stdout).items()}


def _mat_elements(data: bytes) -> Iterator[bytes]:
    """Each variable unpacked, which the library would do with no bound."""
    start, room = _MAT_HEADER, limits.MAX_BYTES
    while start + 8 < len(data):
        kind, size = struct.unpack_from("<II", data, start)
        element = data[start + 8 : (start := start + 8 + size)]
        if kind == _MAT_COMPRESSED:
            element = zlib.decompressobj().decompress(element, room + 1)
        room -= len(element)
        limits.check_bytes(limits.MAX_BYTES - room)
        yield element


def from_json(text: str) -> Variables:
    """Records, in a list or one to a line; or an object of columns or arrays. Numbers stay as written."""
    limits.check_cells(text.count(","))
    decoder, values, end = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), [], 0
    with _clear_errors("JSON"):
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            values.append(value)
        content = values[0] if len(values) == 1 else values
        if isinstance(content, dict):
            content = max(filter(_are_records, content.values()), key=len, default=content)
        if isinstance(content, dict) and all(isinstance(column, dict) for column in content.values()):
            # pandas writes each column as an object, keyed by the row; or else each row, keyed by its number.
            by_row = all(map(str.isdecimal, content)) and not all(
                map(str.isdecimal, next(iter(content.values())))
            )
            content = list(content.values()) if by_row else _columns(list(content.values()), list(content))
        if isinstance(content, list):
            content = _columns(content)
        return {name: np.array(column, object) for name, column in content.items()}


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _columns(objects: list[Any], names: list[str] | None = None) -> dict[str, list[Any]]:
    """Each object is a row; or, with `names`, a column."""
    keys = dict.fromkeys(key for each in objects for key in each)
    if names:
        limits.check_shape(len(keys), len(names))
        return {name: list(map(column.get, keys)) for name, column in zip(names, objects, strict=True)}
    limits.check_shape(len(objects), len(keys))
    return {key: [row.get(key) for row in objects] for key in keys}


@contextmanager
def _clear_errors(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except json.JSONDecodeError as error:
        message = _("The JSON is cut off or damaged at line {line}, character {place}.")
        raise InputError(message.format(line=error.lineno, place=error.colno)) from None
    except Exception as error:  # the libraries raise nearly every kind for a damaged file
        if "allow_pickle" in str(error):
            message = _("The file holds Python objects, which could run code. Save plain arrays, or CSV.")
        else:
            message = _("This {format} file is damaged, or holds no table. Save the table as CSV.")
        raise InputError(message.format(format=kind)) from None
