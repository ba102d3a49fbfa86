"""How each page ended. It is written at each change and read afresh, as another window may add to it."""

from typing import Any, Literal

from neuronscope.engine.i18n import N_
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.state import preferences

Outcome = Literal["solved", "wrong", "shown"]
# The best that a page has had is the one that counts.
FILES: dict[Outcome, str] = {"solved": "lessons", "wrong": "lessons-wrong", "shown": "lessons-shown"}
MARKS: dict[Outcome, tuple[str, str]] = {
    "solved": ("✓", N_("Solved")),
    "wrong": ("✗", N_("Answered wrongly")),
    "shown": ("○", N_("Shown to you")),
}


class DonePages:
    def __init__(self) -> None:
        self._pages: dict[Outcome, dict[str, set[int]]] = {outcome: {} for outcome in FILES}
        for outcome in FILES:
            self._read(outcome)

    def _read(self, outcome: Outcome) -> None:
        for key, pages in preferences.read(FILES[outcome], dict[str, Any]()).items():
            if isinstance(pages, list):
                self._pages[outcome].setdefault(key, set()).update(
                    each for each in pages if type(each) is int
                )

    def outcomes(self, lesson: Lesson) -> list[Outcome | None]:
        return [
            next((each for each in FILES if page in self._pages[each].get(lesson.key, ())), None)
            for page in range(len(lesson.pages))
        ]

    def first_to_do(self, lesson: Lesson) -> int | None:
        """The first page that is new, or else the first that is not solved."""
        outcomes = self.outcomes(lesson)
        if None in outcomes:
            return outcomes.index(None)
        return next((page for page, outcome in enumerate(outcomes) if outcome != "solved"), None)

    def mark(self, lesson: Lesson, page: int, outcome: Outcome) -> None:
        self._read(outcome)
        self._pages[outcome].setdefault(lesson.key, set()).add(page)
        preferences.write(FILES[outcome], {key: sorted(pages) for key, pages in self._pages[outcome].items()})
