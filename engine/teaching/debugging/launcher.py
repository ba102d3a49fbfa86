"""Runs a program under the recorder, in a process of its own and in its own folder."""

import os
import subprocess
import sys
import tempfile
import tokenize
from pathlib import Path

from neuronscope.engine.errors import InputError, unreadable
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.debugging.trace import Trace, read_trace

# The folder of this file takes the place of the program's while the recorder is imported.
START = """\
import sys
sys.path[0], record, program, source = sys.argv[1:]
import recorder, os, types
sys.argv, sys.path[0] = [program], os.path.dirname(program)
main = sys.modules["__main__"] = types.ModuleType("__main__")
main.__file__ = program
out = open(record, "wb")
try:
    recorder.run(open(source, encoding="utf-8").read(), program, vars(main), out)
finally:
    recorder.finish()
"""


def record(program: Path, python: str | None = None) -> Trace:
    """`python` is the interpreter to run it with, if not ours."""
    source = _source_of(program)
    with tempfile.TemporaryDirectory() as folder:
        written, copy = Path(folder, "record"), Path(folder, "source")
        copy.write_text(source, encoding="utf-8")
        paths = Path(__file__).parent, written, program.absolute(), copy
        done = subprocess.run(
            [python or sys.executable, "-c", START, *map(str, paths)],
            cwd=program.absolute().parent,
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        recorded = written.read_bytes() if written.exists() else b""
    return read_trace(recorded, program.name, source, done.stdout.decode(errors="replace"))


def _source_of(program: Path) -> str:
    try:
        with tokenize.open(program) as file:
            return file.read()
    except OSError as error:
        raise unreadable(program, error) from None
    except (SyntaxError, UnicodeError):
        raise InputError(_("“{path}” is not Python source in UTF-8.").format(path=program)) from None
