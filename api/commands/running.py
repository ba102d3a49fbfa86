"""What every command shares while it runs: notes, progress and the exit status."""

import argparse
import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from neuronscope.engine.errors import InputError, failure_of
from neuronscope.engine.progress import listener

DONE, FAILED, BAD_INPUT = range(3)
QUIET_SECONDS = 1.0
_kept_notes: ContextVar[list[str] | None] = ContextVar("kept_notes", default=None)


def redirect_in_utf8() -> None:
    """Windows gives a file or a pipe its code page, which lacks signs such as − and ₁. So may a console."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def run_command(options: argparse.Namespace) -> int:
    try:
        status: int = options.command(options)
        sys.stdout.flush()
    except InputError as error:
        note(f"neuronscope: {error}")
        return BAD_INPUT
    except OSError as error:
        if _is_closed_pipe(error):  # the reader, such as head, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return DONE
        note(f"neuronscope: {failure_of(error)}")
        return BAD_INPUT
    return status


def _is_closed_pipe(error: OSError) -> bool:
    as_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return as_on_windows or isinstance(error, BrokenPipeError)


def note(text: str) -> None:
    if (kept := _kept_notes.get()) is None:
        print(text, file=sys.stderr)
    else:
        kept.append(text)


@contextmanager
def keeping_notes() -> Iterator[list[str]]:
    """They go to the list, and are not printed."""
    token = _kept_notes.set(notes := list[str]())
    try:
        yield notes
    finally:
        _kept_notes.reset(token)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Hears `progress.report`, or call the result. The bar appears only if the work lasts."""
    started, bar = time.monotonic(), None
    with ExitStack() as stack:

        def report(share: float | None) -> None:
            nonlocal bar
            if share is None:
                return
            if bar is None and time.monotonic() - started > QUIET_SECONDS:
                from tqdm import tqdm

                layout = "{l_bar}{bar}| {elapsed}<{remaining}"
                pause = 0.1 if sys.stderr.isatty() else 5.0
                bar = stack.enter_context(
                    tqdm(
                        desc=title,
                        total=1.0,
                        initial=share,
                        bar_format=layout,
                        leave=False,
                        mininterval=pause,
                    )
                )
            if bar is not None:
                bar.update(min(share, 1.0) - bar.n)

        stack.callback(listener.reset, listener.set(report))
        yield report
