"""Which pages are done. It is written at each change and read afresh, as another window may add to it."""

from typing import Any

from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.state import preferences

FILE = "lessons"


class DonePages:
    def __init__(self) -> None:
        self._done: dict[str, set[int]] = {}
        self._read()

    def _read(self) -> None:
        for key, pages in preferences.read(FILE, dict[str, Any]()).items():
            if isinstance(pages, list):
                self._done.setdefault(key, set()).update(page for page in pages if type(page) is int)

    def done(self, lesson: Lesson) -> set[int]:
        return self._done.get(lesson.key, set()) & set(range(len(lesson.pages)))

    def first_to_do(self, lesson: Lesson) -> int | None:
        return min(set(range(len(lesson.pages))) - self.done(lesson), default=None)

    def mark(self, lesson: Lesson, page: int) -> None:
        self._read()
        self._done.setdefault(lesson.key, set()).add(page)
        preferences.write(FILE, {key: sorted(pages) for key, pages in self._done.items()})
