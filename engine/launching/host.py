"""Runs in the user's own Python, 3.8 or later, so it imports nothing but the standard library.

It makes its process look as `python PROGRAM` would, and has the recorder run the program there. Its argument
is a folder, in which it finds `job`, looks for `stop`, and leaves `record` and `ending`.
"""

from __future__ import annotations

import _thread
import atexit
import builtins
import importlib.machinery
import importlib.util
import io
import json
import linecache
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Callable  # noqa: UP035

LONGEST_TRACEBACK = 20_000


class Host:
    def __init__(self, folder: Path) -> None:
        job = json.loads((folder / "job").read_bytes())
        self.folder, self.pid = folder, os.getpid()
        self.path, self.text, self.cells = job["path"], job["text"], job["cells"]
        self.lines = [line + "\n" for line in self.text.split("\n")]
        self.own_frames = (f'  File "{__file__}"', f'  File "{job["recorder"]}{os.sep}')
        spec: Any = importlib.util.spec_from_file_location("_recorder", Path(job["recorder"], "__init__.py"))
        self.recorder = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.recorder)
        self.out = (folder / "record").open("wb")
        self.ending: dict[str, Any] = {"kind": "finished"}
        self.is_ending = threading.Lock()

    def run(self) -> None:
        main = self.become_program()
        atexit.register(self.finish)  # after the program's threads, and its own exit handlers
        signal.signal(signal.SIGINT, lambda number, frame: self.stop("stopped", frame))
        threading.Thread(target=self.await_stop, daemon=True).start()
        try:
            text, error = self.runnable()
            self.recorder.run(text, self.path, vars(main), self.out)
            if error:
                raise error
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                self.ending = {"kind": "exited", "detail": str(leaving.code)[:500]}
        except BaseException as crash:
            self.ending = self.described(crash)

    def become_program(self) -> ModuleType:
        sys.argv = [self.path]
        here = Path(__file__).resolve().parent
        sys.path[:] = [str(Path(self.path).resolve().parent)] + [p for p in sys.path if Path(p) != here]
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
        sys.stdin = io.TextIOWrapper(io.BufferedReader(Keyboard(lambda: self.stop("input", sys._getframe()))))
        os.environ["MPLBACKEND"] = "agg"
        sys.meta_path.insert(0, QuietPlots())
        linecache.cache[self.path] = (len(self.text), None, self.lines, self.path)
        sys.modules["_neuronscope_host"] = sys.modules["__main__"]
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__builtins__=builtins, __annotations__={})
        if self.cells:
            vars(builtins)["display"] = lambda *shown, **options: print(*shown, sep="\n")
        else:
            main.__file__ = self.path
        return main

    def runnable(self) -> tuple[str, SyntaxError | None]:
        """In a notebook, the cells above a syntax error still run."""
        try:
            if self.cells:
                compile(self.text.partition("\n# %% Imported: ")[0], "", "exec", dont_inherit=True)
        except SyntaxError as error:
            line = min(error.lineno or 1, len(self.lines))
            error.filename, error.text = self.path, self.lines[line - 1]
            return "".join(self.lines[: max(heading for heading in self.cells if heading <= line)]), error
        return self.text, None

    def described(self, crash: BaseException) -> dict[str, Any]:
        parts = traceback.format_exception(type(crash), crash, crash.__traceback__)
        frames = traceback.walk_tb(crash.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
        kind, detail = "crashed", traceback.format_exception_only(type(crash), crash)[0].strip()
        if isinstance(crash, SyntaxError) and crash.filename == self.path:
            lines, detail = [crash.lineno or 1], f"{type(crash).__name__}: {crash.msg}"
            parts = traceback.format_exception_only(type(crash), crash)
        elif isinstance(crash, ModuleNotFoundError) and crash.name:
            kind, detail = "missing", crash.name
            if lines and "google.colab" in self.lines[lines[-1] - 1]:
                kind, detail = "colab", "google.colab"
        shown = "".join(part for part in parts if not part.startswith(self.own_frames))
        return {
            "kind": kind,
            "detail": detail[:500],
            "line": lines[-1] if lines else None,
            "traceback": shown[-LONGEST_TRACEBACK:],
        }

    def await_stop(self) -> None:
        """Windows has no signal to send. If the main thread is stuck waiting, this one ends the run."""
        pause = threading.Event().wait  # the program may replace time.sleep
        while not (self.folder / "stop").exists():
            pause(0.05)
        _thread.interrupt_main()
        pause(0.25)
        self.stop("stopped", sys._current_frames().get(threading.main_thread().ident or 0))

    def stop(self, kind: str, frame: FrameType | None) -> None:
        """Ends the process from within. An exception might be caught by the program."""
        while frame and frame.f_code.co_filename != self.path:
            frame = frame.f_back
        if self.finish({"kind": kind, "line": frame.f_lineno if frame else None}):
            os._exit(0)

    def finish(self, ending: dict[str, Any] | None = None) -> bool:
        """Only the first call does it, and none in a forked copy."""
        if os.getpid() != self.pid or not self.is_ending.acquire(blocking=False):
            return False
        told = ending if ending and self.ending["kind"] == "finished" else self.ending
        (self.folder / "ending").write_text(json.dumps(told, ensure_ascii=False), "utf-8", "replace")
        try:
            self.recorder.finish()
        except Exception:
            traceback.print_exc()
        for stream in (self.out, sys.stdout):
            with suppress(Exception):  # closed, replaced, or interrupted in the middle of a write
                stream.flush()
        return True


class Keyboard(io.RawIOBase):
    """Nobody can type here."""

    def __init__(self, on_read: Callable[[], None]) -> None:
        self.on_read = on_read

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        self.on_read()
        return 0


class QuietPlots:
    """Once Matplotlib is imported, makes it open no window and wait for nothing."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name not in ("matplotlib", "matplotlib.pyplot"):
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if spec and spec.loader:
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: self.load_quietly(load, module)
        return spec  # type: ignore[no-any-return]

    def load_quietly(self, load: Callable[[Any], None], module: Any) -> None:
        load(module)
        if module.__name__ == "matplotlib":
            module.use = lambda *arguments, **options: None
            return

        def show(*arguments: Any, block: bool | None = None) -> None:
            if block or (block is None and not module.isinteractive()):
                module.close("all")  # as the user would have, to go on

        switch = module.switch_backend
        module.switch_backend = lambda newbackend: switch("agg")
        module.show = show
        module.pause = module.draw = lambda *arguments, **options: None
        module.waitforbuttonpress = lambda *arguments, **options: True
        module.ginput = lambda *arguments, **options: []


if __name__ == "__main__":
    sys.dont_write_bytecode = True  # a module saved twice within a second would run stale
    Host(Path(sys.argv[1])).run()
