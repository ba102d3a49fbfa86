"""Finds the numbers in a program's variables, whatever holds them. Nothing of the program's is changed."""

from __future__ import annotations

import marshal
import struct
from array import array
from typing import Any, NamedTuple

MOST_NUMBERS = 4_000_000  # in one variable
MOST_PLACES, DEEPEST = 400, 7
SHORT = 32  # a list up to this long may hold layers or neurons; a longer one is a table
SAMPLED = 16_384  # a larger array counts as unchanged while a sample of it is
FIRST_WORD = 7e15  # a word in a table stands as a number from here up

_pack = struct.Struct("d").pack
_words: dict[str, float] = {}
_SEQUENCES = (list, tuple)
OWN_MODULES = {"__main__"}
_HOLDERS = ("types", "argparse", "torch")  # their objects are looked into as well
_TORCH_PARTS = ("_parameters", "_modules", "param_groups", "dataset", "tensors")


class Value(NamedTuple):
    shape: tuple[int, ...]
    numbers: bytes  # doubles
    is_single: bool = False  # in precision


def words() -> list[str]:
    return list(_words)


class Reader:
    """Reads the same variables again and again, and tells what has changed."""

    def __init__(self) -> None:
        self.visits = 0
        self._marks: dict[str, Any] = {}  # by place, something quick to compare
        self._lengths: dict[str, tuple[int, int]] = {}
        self._growing: set[str] = set()
        self._changed: dict[str, Value] = {}
        self._limit = 0

    def changes(self, variables: dict[str, Any], passing: dict[str, Any]) -> dict[str, Value]:
        """Objects among `passing` are not looked into."""
        self._changed, self._limit = {}, self.visits + MOST_PLACES
        for group, depth in ((variables, 0), (passing, DEEPEST - 1)):
            for place, value in group.items():
                try:
                    self._read(place, value, depth, ())
                except Exception:  # whatever cannot be read as numbers is none
                    self._growing.add(place)
        return self._changed

    def _read(self, place: str, value: Any, depth: int, holders: tuple[int, ...]) -> None:
        self.visits += 1
        kind = type(value)
        if kind is float or kind is int or kind is bool or isinstance(value, float):
            if self._is_new(place, float(value)):
                self._changed[place] = Value((), _pack(value))
        elif place in self._growing or self.visits > self._limit:
            return
        elif isinstance(value, _SEQUENCES):
            self._read_sequence(place, value, depth, holders)
        elif hasattr(kind, "__array__"):
            self._read_array(place, value)
        elif depth < DEEPEST and id(value) not in holders:
            for name, part in _parts(value):
                self._read(place + name, part, depth + 1, (*holders, id(value)))
            if isinstance(value, dict) and value and isinstance(next(iter(value)), tuple):
                self._read(place + ".items()", list(value.items()), DEEPEST, ())

    def _is_new(self, place: str, mark: Any) -> bool:
        if self._marks.get(place) == mark:
            return False
        self._marks[place] = mark
        return True

    def _read_array(self, place: str, value: Any) -> None:
        if hasattr(value, "iloc"):  # pandas is slow to hand over its numbers
            self.visits += 10
        value = _as_array(value)
        if not 0 < value.size <= MOST_NUMBERS:
            return
        sample = value if value.size <= SAMPLED else value.flat[:: value.size // 2048 | 1]
        if value.dtype.kind not in "fiub":
            self._read_sequence(place, value.tolist(), DEEPEST, ())
        elif self._is_new(place, (value.shape, sample.tobytes())):
            is_single = value.dtype.kind == "f" and value.dtype.itemsize < 8
            self._changed[place] = Value(value.shape, value.astype("d", copy=False).tobytes(), is_single)

    def _read_sequence(self, place: str, items: Any, depth: int, holders: tuple[int, ...]) -> None:
        known, length = self._lengths.get(place, (0, 0))
        self._lengths[place] = id(items), len(items)
        if known == id(items) and 0 < length < len(items) and depth < DEEPEST:  # a history
            self._growing.add(place)
            return
        if not items:
            return
        is_flat = isinstance(items[0], (int, float))
        sample = items[:: len(items) // (SAMPLED if is_flat else 128) + 1]
        self.visits += len(sample) // 32
        try:
            mark: Any = marshal.dumps(sample, 2)
        except ValueError:
            mark = list(map(id, sample)) if len(items) > SHORT else object()
        if not self._is_new(place, (len(items), mark)):
            return
        if table := _table(items):
            self.visits += len(items) // 4
            self._changed[place] = table
        elif len(items) <= SHORT and depth < DEEPEST:
            del self._marks[place]
            for index, item in enumerate(items):
                self._read(f"{place}[{index}]", item, depth + 1, holders)


def _as_array(value: Any) -> Any:
    if hasattr(value, "detach"):
        return value.detach().cpu().numpy()
    return value.to_numpy() if hasattr(value, "iloc") else value.__array__()


def _parts(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return [(f"[{key!r}]", part) for key, part in value.items()] if len(value) <= 2 * SHORT else []
    kind = type(value)
    if kind.__module__ not in OWN_MODULES and kind.__module__.partition(".")[0] not in _HOLDERS:
        return []
    own = getattr(value, "__dict__", None) or {
        name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())
    }
    if "param_groups" in own:
        group = own["param_groups"][0]
        return [(".lr", group["lr"]), *((f".params[{k}]", part) for k, part in enumerate(group["params"]))]
    if kind.__module__.startswith("torch"):
        own = {name: own[name] for name in _TORCH_PARTS if name in own}
    if "_modules" in own:
        mine = {name: part for name, part in own.items() if name[0] != "_" and name != "training"}
        own = {**own["_parameters"], **own["_modules"], **mine}
    return [(f".{name}", part) for name, part in own.items()]


def _table(items: Any) -> Value | None:
    """A list of numbers; or of rows that each hold as many, however they are nested."""
    try:
        return (
            Value((len(items),), array("d", items).tobytes())
            if isinstance(items[0], (int, float))
            else _rows(items)
        )
    except (TypeError, ValueError, OverflowError):
        return _rows(items)


def _rows(items: Any) -> Value | None:
    numbers, width = array("d"), 0
    try:
        for count, item in enumerate(items, 1):
            _extend(numbers, item, len(items) > SHORT, 0)
            width = width or len(numbers)
            if len(numbers) != width * count or not 0 < width * len(items) <= MOST_NUMBERS:
                return None
    except (TypeError, ValueError, OverflowError):
        return None
    is_single = str(getattr(items[0], "dtype", "")).endswith("float32")
    return Value((len(items), width) if width > 1 else (len(items),), numbers.tobytes(), is_single)


def _extend(numbers: array[float], item: Any, takes_any: bool, depth: int) -> None:
    if isinstance(item, (int, float)):
        numbers.append(item)
    elif isinstance(item, str):
        numbers.append(_number_for(item))
    elif depth > 3:
        raise TypeError
    elif hasattr(type(item), "__array__"):
        item = _as_array(item)
        if not takes_any and sum(size > 1 for size in item.shape) > 1:  # a layer, not a row
            raise TypeError
        _extend(numbers, item.ravel().tolist(), takes_any, depth)
    elif isinstance(item, _SEQUENCES):
        if not takes_any and not depth and all(isinstance(p, list) and len(p) > 1 for p in item):
            raise TypeError
        if set(map(type, item)) <= {int, float}:
            numbers.fromlist(list(item))
        else:
            for part in item:
                _extend(numbers, part, takes_any, depth + 1)
    elif takes_any and (parts := _parts(item)):
        _extend(numbers, [part for _name, part in parts], takes_any, depth + 1)
    else:
        raise TypeError


def _number_for(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        if text not in _words and (len(_words) >= 1000 or len(text) > 100):
            return float("nan")
        return _words.setdefault(text, FIRST_WORD + len(_words))
