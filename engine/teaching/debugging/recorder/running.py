"""Runs a program with the hooks in it."""

from __future__ import annotations

import ast
import builtins
import itertools
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

from .hooks import Hooks
from .importing import Finder, headings
from .rewriting import Rewriter

HOOKS = ("begin", "turn", "end", "leave", "note", "turns", "due", "closing", "armed", "notes", "failure")
FLUSH_SECONDS = 0.1

_numbers = itertools.count()  # a notebook's functions outlive their recording, so each has hooks of its own
_unfinished: list[tuple[Hooks, threading.Event]] = []


def run(text: str, filename: str, namespace: dict[str, Any], out: BinaryIO) -> None:
    """Whatever the program raises passes through. Call `finish` afterwards in any case."""
    files = headings(text)
    own = "\n".join(text.split("\n")[: min(files, default=None)])
    compile(own, filename, "exec", dont_inherit=True)  # for Python's own word on a mistake in it
    prefix = f"_ns{next(_numbers)}_"
    program = Rewriter(ast.parse(text), prefix, namespace)
    hooks, finished = Hooks(program, text.count("\n") + 1, out), threading.Event()
    _unfinished.append((hooks, finished))

    def keep_flushing() -> None:
        while not finished.wait(FLUSH_SECONDS):
            hooks.flush()

    if files:
        sys.meta_path.insert(0, Finder(program.tree, files, Path(filename).parent))
    vars(builtins).update({prefix + name: getattr(hooks, name) for name in HOOKS})
    threading.Thread(target=keep_flushing, daemon=True).start()
    exec(compile(program.tree, filename, "exec", dont_inherit=True), namespace)


def finish() -> None:
    """Writes what is left. The program's functions go on working, unrecorded."""
    while _unfinished:
        hooks, finished = _unfinished.pop()
        finished.set()
        hooks.close()
