"""Runs a program under the recorder."""

from pathlib import Path
from threading import Event

from neuronscope.engine.launching.launcher import LIMITS, Limits, launch
from neuronscope.engine.launching.source import Source, read_source
from neuronscope.engine.teaching.debugging.trace import Trace, read_trace

RECORDER = Path(__file__).with_name("recorder")


def record(
    program: Path | Source,
    python: str | Path | None = None,
    stop: Event | None = None,
    limits: Limits = LIMITS,
) -> Trace:
    """`python` is the interpreter to run it with, if not ours. Setting `stop` keeps the steps so far."""
    source = read_source(program) if isinstance(program, Path) else program
    ran = launch(source, RECORDER, python, stop, limits)
    return read_trace(ran.record, source.path.name, source.text, ran.output, ran.ending)
