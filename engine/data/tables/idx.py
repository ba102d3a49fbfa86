"""MNIST's format: one array to a file, with the labels and the test pair in files of related names."""

import math
import re
from collections.abc import Callable, Collection
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from neuronscope.engine.data.tables import limits, packed
from neuronscope.engine.data.tables.variables import Variables
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_PACKING = re.compile(r"\.(gz|bz2|xz)$")
_FORMAT = re.compile(r"[-._]?idx\d[-._]?\w*")


class Folder(NamedTuple):
    """Where a file lies: a folder, or a zip."""

    own: str
    names: Callable[[], Collection[str]]
    read: Callable[[str], bytes]


class Pictures(NamedTuple):
    name: str
    arrays: Variables
    test_file: str
    notes: tuple[str, ...]


def is_idx(data: bytes) -> bool:
    return len(data) >= 4 and data[:2] == b"\0\0" and data[2] in _TYPES and 1 <= data[3] <= 4


def read_idx(data: bytes, folder: Folder) -> Pictures:
    """Either file of a pair opens both."""
    own, array = folder.own, _array(data, folder.own)
    if array.ndim == 1:
        if not (name := _beside(folder, own, "labels", "images")):
            message = _("“{name}” holds only labels. Put the pictures' file beside it, named with “images”.")
            raise InputError(message.format(name=own))
        own, array = name, _read(folder, name)
    labels, labels_file = _labels(folder, own, array)
    arrays, test_file = {"x": array, "label": labels}, ""
    notes = [_("The labels are read from “{name}”.").format(name=labels_file)]
    if name := _beside(folder, own, "train", "t10k") or _beside(folder, own, "train", "test"):
        tests, test_file = _read(folder, name), name
        if tests.shape[1:] != array.shape[1:]:
            message = _("The pictures of “{name}” are {size}, but those of “{other}” are {other_size}.")
            size, other_size = (" × ".join(map(str, each.shape[1:])) or "1" for each in (array, tests))
            raise InputError(message.format(name=own, size=size, other=name, other_size=other_size))
        arrays |= {"x_test": tests, "label_test": _labels(folder, name, tests)[0]}
    return Pictures(_key(own), arrays, test_file, tuple(notes))


def _key(name: str) -> str:
    """What is left of a name without the endings that copies of the same file differ in.

    >>> _key("raw/train-images.idx3-ubyte"), _key("Train_Images-idx3-ubyte.gz")
    ('train-images', 'train-images')
    """
    return re.sub(r"[._]", "-", _FORMAT.sub("", _PACKING.sub("", PurePath(name).name.lower())))


def _beside(folder: Folder, name: str, word: str, other: str) -> str | None:
    """The file whose name has `other` in place of `word`; of several, the nearest and most alike."""
    wanted, path = _key(name).replace(word, other), PurePath(name)
    found = sorted(each for each in folder.names() if _key(each) == wanted != _key(name))
    return max(
        found,
        key=lambda each: (PurePath(each).parent == path.parent, PurePath(each).suffix == path.suffix),
        default=None,
    )


def _labels(folder: Folder, pictures_file: str, pictures: np.ndarray) -> tuple[np.ndarray, str]:
    if not (name := _beside(folder, pictures_file, "images", "labels")):
        usual = pictures_file.replace("images", "labels").replace("idx3", "idx1")
        if usual == pictures_file:
            message = _(
                "The labels of “{name}” are not found. Name the two files alike, with “images” and “labels”."
            )
        else:
            message = _("“{name}” holds pictures without labels. Put “{labels}” beside it.")
        raise InputError(message.format(name=pictures_file, labels=usual))
    labels = _read(folder, name)
    if labels.ndim > 1:
        raise InputError(_("“{name}” should hold labels, but holds pictures or rows.").format(name=name))
    if pictures.ndim == 1:
        raise InputError(_("“{name}” should hold pictures, but holds labels.").format(name=pictures_file))
    if len(labels) != len(pictures):
        message = _("“{name}” has {count:,} pictures, but “{other}” has {labels:,} labels. They are no pair.")
        raise InputError(
            message.format(name=pictures_file, count=len(pictures), other=name, labels=len(labels))
        )
    return labels, name


def _read(folder: Folder, name: str) -> np.ndarray:
    try:
        data = folder.read(name)
        data = packed.decompressed(data) or data
    except InputError as error:
        raise InputError(f"“{name}”: {error}") from None
    if not is_idx(data):
        raise InputError(_("“{name}” is not an IDX file. Get it again.").format(name=name))
    return _array(data, name)


def _array(data: bytes, name: str) -> np.ndarray:
    """The header is two zeros, the type, the number of dimensions, and the size of each."""
    dtype, start = np.dtype(_TYPES[data[2]]), 4 + 4 * data[3]
    shape = [int.from_bytes(data[at : at + 4]) for at in range(4, start, 4)]
    size = start + math.prod(shape) * dtype.itemsize
    if len(data) != size:
        message = _(
            "“{name}” is cut off or damaged: it has {found:,} bytes, but should have {size:,}. Get it again."
        )
        raise InputError(message.format(name=name, found=len(data), size=size))
    if not all(shape):
        raise InputError(_("There are no rows of data."))
    limits.check_shape(shape[0], math.prod(shape[1:]))
    return np.frombuffer(data, dtype, offset=start).reshape(shape)
