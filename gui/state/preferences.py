"""What outlasts the window: its layout and the recent files. Losing either must never stop it."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QStandardPaths

from neuronscope.engine.errors import InputError

Value = TypeVar("Value", list[Any], dict[str, Any])
MOST_RECENT = 8


def home() -> Path:
    usual = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "neuronscope"
    )
    return Path(os.environ.get("NEURONSCOPE_HOME") or usual)


def read(name: str, empty: Value) -> Value:
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(value := json.loads((home() / f"{name}.json").read_bytes()), type(empty)):
            return value
    return empty


def write(name: str, value: object) -> None:
    from neuronscope.engine.files import write_bytes

    with suppress(OSError, InputError):
        home().mkdir(parents=True, exist_ok=True, mode=0o700)
        write_bytes(home() / f"{name}.json", json.dumps(value, indent=1).encode())


def rows(name: str, *kinds: type) -> list[list[Any]]:
    """Those rows of a remembered list that hold just these kinds of value."""
    return [
        row for row in read(name, list[Any]()) if isinstance(row, list) and tuple(map(type, row)) == kinds
    ]


def recent_files() -> list[Path]:
    """Read afresh each time, as another window may have added to it."""
    return [Path(name) for name in read("recent", list[Any]()) if isinstance(name, str)][:MOST_RECENT]


def add_recent(path: Path) -> None:
    write("recent", list(map(str, dict.fromkeys([path.absolute(), *recent_files()]))))
