"""Starts the keeper, which starts the host in the user's Python, which runs the program."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from neuronscope.engine import progress
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.launching.ending import Ending
from neuronscope.engine.launching.source import Source

HERE = Path(__file__).parent
NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Limits(NamedTuple):
    seconds: float = 30
    megabytes: int = 4096  # or half of the computer's memory, if that is less
    processes: int = 32
    printed_lines: int = 1_000_000
    printed_bytes: int = 50 * 2**20


LIMITS = Limits()


class Ran(NamedTuple):
    record: bytes
    output: str  # its beginning and its end
    ending: Ending


def launch(
    source: Source,
    recorder: Path,
    interpreter: str | Path | None = None,
    stop: Event | None = None,
    limits: Limits = LIMITS,
) -> Ran:
    """Setting `stop` keeps what was recorded. A listener to `progress` that raises drops it.

    `recorder` is a package's folder, and needs only the standard library. Its
    `run(text, filename, namespace, out)` executes the program, and `finish()` follows once, however it ends.
    """
    python = find_python(interpreter)
    job = {
        "command": [python, str(HERE / "host.py")],
        "recorder": str(recorder.absolute()),
        "path": str(source.path.absolute()),
        "text": source.text,
        "cells": list(source.cells),
        "limits": limits._asdict(),
    }
    heading, _newline, record = _keep(job, stop or Event()).partition(b"\n")
    if not heading:
        return Ran(b"", "", Ending("died", "?"))
    told = json.loads(heading)
    if not told["began"] and told["ending"]["kind"] != "stopped":
        raise _not_python(python)
    ending = Ending(**told["ending"])
    return Ran(record, told["output"], ending._replace(traceback=_by_cell(ending.traceback, source)))


def find_python(interpreter: str | Path | None) -> str:
    """From a path, a command's name or an environment's folder. Our own, if none is given."""
    given = Path(interpreter or sys.executable).expanduser()
    # pythonw has no streams for what is printed. A link is never followed, as that leaves the environment.
    places = [given.parent / given.name.replace("pythonw", "python"), given]
    places += [given / name for name in ("bin/python", "Scripts/python.exe", "python.exe")]
    if not (found := next(filter(None, map(shutil.which, map(str, places))), None)):
        raise _not_python(given)
    return str(Path(found).absolute())


def _not_python(path: str | Path) -> InputError:
    return InputError(
        _(
            "“{path}” does not start Python 3.8 or later. To find yours, run this where you run your "
            "program: import sys; print(sys.executable)"
        ).format(path=path)
    )


def _keep(job: dict[str, Any], stop: Event) -> bytes:
    """The keeper's input stays open for as long as we want the program. The system closes it if we die."""
    keeper = subprocess.Popen(
        [find_python(None), "-P", str(HERE / "keeper.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=NO_CONSOLE,
    )
    assert keeper.stdin and keeper.stdout
    with keeper.stdout, ThreadPoolExecutor(1) as reader:
        answer = reader.submit(keeper.stdout.read)
        try:
            keeper.stdin.write(json.dumps(job).encode() + b"\n")
            while not answer.done():
                keeper.stdin.write(b"stop\n" * stop.is_set())
                with suppress(OSError):  # it has just ended
                    keeper.stdin.flush()
                progress.report()
                wait([answer], 0.02)
        finally:
            with suppress(OSError):
                keeper.stdin.close()
            wait([answer])
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(keeper.pid, signal.SIGKILL)  # in case the keeper itself was killed
            keeper.wait()
        return answer.result()


def _by_cell(traceback: str, source: Source) -> str:
    if not source.cells:
        return traceback
    frame = f'File "{source.path.absolute()}", '
    return re.sub(
        re.escape(frame) + r"line (\d+)",
        lambda match: frame + "cell {}, line {}".format(*source.place(int(match[1]))),
        traceback,
    )
