"""What the rewritten program calls, and the file that it all goes to.

The file is a row of records: a line of JSON, followed by as many bytes of numbers as its `bytes` says.
"""

from __future__ import annotations

import json
import sys
import threading
from typing import Any, BinaryIO

from .loops import FRESH_STARTS, LARGE, MOST_BYTES, MOST_VISITS, Loop
from .rewriting import Rewriter
from .values import OWN_MODULES, Reader, words

NEVER = 1 << 62
NOTES_OF_A_LINE, NOTE_BYTES, MOST_NOTES = 600, 400_000, 20_000
MOST_FILE_BYTES = 200_000_000


class Hooks:
    def __init__(self, program: Rewriter, lines: int, file: BinaryIO) -> None:
        self._loops = [Loop(site) for site in program.sites]
        self._functions = program.functions
        self._file, self._lock = file, threading.RLock()
        self._clock = self._written = self._noted = 0
        self._calls: dict[int, dict[str, Any]] = {}  # what each function last left in its variables
        self._new_notes: list[tuple[int, int, bytes]] = []
        self._large: dict[int, int] = {}
        self._is_busy = False  # reading a value may run the program's own code
        # The program reads these itself, which is quicker than a call.
        self.turns, self.due = [0] * len(self._loops), [0] * len(self._loops)
        self.closing = [True] * len(self._loops)
        self.armed = [True] * len(self._functions)
        self.notes = [NOTES_OF_A_LINE] * 2 * (lines + 2)  # those of arguments count from the end
        self.failure = Exception

    def begin(self, k: int) -> None:
        loop = self._loops[k]
        loop.passes += 1
        loop.began = turns = self.turns[k]
        if loop.passes <= FRESH_STARTS and not self._is_busy:
            self.closing[k] = loop.passes < FRESH_STARTS
            for inner in self._inside(k):
                if self._loops[inner].is_thinned:
                    self._loops[inner].allowance = 64 if self._loops[inner].learns else 8
                    self.due[inner] = 0
            if (loop.passes == 1 or not loop.site.within) and self._noted < MOST_NOTES:
                least = NOTES_OF_A_LINE // loop.passes**3  # a later pass may be another model's
                self.notes[:] = [max(each, least) for each in self.notes]
        if self.due[k] <= turns + 1:
            self._look(k)

    def turn(self, k: int) -> None:
        if not isinstance(sys.exc_info()[1], (Exception, KeyboardInterrupt)):  # that turn is half done
            self._look(k)

    def end(self, k: int) -> None:
        for inner in self._inside(k):
            if (
                self._loops[inner].passes
                and self._loops[inner].looked < self.turns[inner]
                and not sys.exc_info()[0]
            ):
                self._look(inner)
        if not self._loops[k].site.within and self._loops[k].passes == 1:
            self.flush()  # what comes next may never let the other thread run

    def leave(self, k: int) -> None:
        self.armed[k] = False
        self._calls[k] = dict(sys._getframe(1).f_locals)

    def note(self, line: int, value: Any) -> Any:
        """What a line has just worked out."""
        if not self._is_busy:
            self._is_busy = True
            reader = Reader()
            numbers = b"".join(each.numbers for each in reader.changes({"": value}, {}).values())
            self.notes[line] -= 1 + reader.visits // 4 + NOTES_OF_A_LINE * len(numbers) // NOTE_BYTES
            self._noted += 1
            if 0 < len(numbers) <= 4 * NOTE_BYTES and self._written < MOST_FILE_BYTES // 2:
                with self._lock:
                    self._new_notes.append((self._clock, line, numbers))
            self._is_busy = False
        return value

    def _inside(self, k: int) -> list[int]:
        return [n for n, loop in enumerate(self._loops) if n == k or k in loop.site.within]

    def _look(self, k: int) -> None:
        if self._is_busy:
            return
        loop, frame = self._loops[k], sys._getframe(2)
        own, shared = frame.f_locals, frame.f_globals
        variables = {n: own[n] if n in own else shared[n] for n in loop.site.names if n in own or n in shared}
        passing = {
            f"{self._functions[function]}().{name}": value
            for function, left in self._calls.items()
            if self._functions[function] in loop.site.names
            for name, value in left.items()
            if type(value).__module__ not in OWN_MODULES
        }
        with self._lock:
            self._is_busy = True
            try:
                self._clock += 1
                loop.look(self._clock, self.turns[k], variables, passing)
            finally:
                self._is_busy = False
            self.armed[:] = [True] * len(self.armed)
            is_crowded = self._written > 3 * MOST_BYTES or self._visits() > 2 * MOST_VISITS
            is_full = self._written > MOST_FILE_BYTES
            self.due[k] = NEVER if is_full else loop.next_due(self.turns[k], is_crowded)

    def _visits(self) -> int:
        return sum([loop.reader.visits for loop in self._loops])

    def _write(self, kind: str, numbers: bytes = b"", **fields: Any) -> None:
        with self._lock:
            head = json.dumps({"kind": kind, "bytes": len(numbers), **fields}).encode() + b"\n"
            self._written += self._file.write(head) + self._file.write(numbers)

    def flush(self) -> None:
        """Called several times a second, so that a program that is killed loses little."""
        with self._lock:
            for k, loop in enumerate(self._loops):
                if loop.looks:
                    self._write_loop(k, loop)
            if notes := self._new_notes:
                self._new_notes = []
                heads = [(clock, line, len(numbers)) for clock, line, numbers in notes]
                self._write("notes", b"".join(numbers for _clock, _line, numbers in notes), notes=heads)
            if not self._file.closed:
                self._file.flush()

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._is_busy = True
            self.due[:], self.notes[:] = [NEVER] * len(self.due), [0] * len(self.notes)
            self._calls.clear()

    def _write_loop(self, k: int, loop: Loop) -> None:
        for (place, shape, single), (looks, values) in loop.values.items():
            about = {"loop": k, "place": place, "shape": shape, "single": single}
            if len(values[0]) < LARGE:
                self._write("values", b"".join(values), looks=looks, **about)
                continue
            for look, numbers in zip(looks, values):  # noqa: B905
                is_new = (key := hash(numbers)) not in self._large
                number = self._large.setdefault(key, len(self._large))
                self._write("values", numbers if is_new else b"", looks=[look], large=number, **about)
        site = loop.site
        self._write("looks", loop.looks.tobytes(), loop=k, line=site.line, scope=site.scope, words=words())
        loop.values = {}
        del loop.looks[:]
