"""Each student's numbers, from their id. Work that is handed out depends on them, so they never change."""

import hashlib
import json
import math
import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from neuronscope.engine.data.builtins import BUILTINS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.hand_steps import is_worth_working
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.lesson import Lesson, Page
from neuronscope.engine.teaching.practice import MOST_ANSWERS

DIGITS = (*range(-8, 0), *range(1, 9))  # of a starting weight
TRIES = 20


def student_key(typed: str) -> str:
    """The same for every way of typing one id.

    >>> student_key(" 2024-0012 "), student_key("００１２３"), student_key("AB 07"), student_key("12.0")
    ('20240012', '123', 'ab07', '12')
    """
    text = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", typed).casefold().strip())
    kept = "".join(str(unicodedata.decimal(each, each)) for each in text if each.isalnum())
    return kept.lstrip("0") or kept[:1]


def for_student(lesson: Lesson, student: str) -> Lesson:
    """Its pages then work out with this id's numbers."""
    key = student_key(student)
    pages = (replace(page, student=key) if page.vary else page for page in lesson.pages)
    return replace(lesson, pages=tuple(pages))


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()


def start_of(page: Page) -> Moment:
    """Where the page opens. It follows from what the students' copy holds, and from nothing else."""
    experiment, at = _set_up(json.dumps(page.setup, default=str)), page.setup.get("at", 0)
    if not (page.vary and page.student):
        return setups.reach(experiment, at)
    letters, digits = re.split(r"(\d{0,18}$)", page.student)[:2]
    for attempt in range(TRIES):
        number = int(digits or 0) + int(digest(letters, page.setup.get("data"), attempt), 16)
        start = setups.reach(_drawn(experiment, number, redraws="rows" not in page.setup), at)
        if start.status != "diverged" and (not page.by_hand or is_worth_working(start, page.by_hand)):
            break
    return start


@lru_cache(16)
def _set_up(table: str) -> Experiment:
    """A page's own data is read once for the whole class."""
    return setups.set_up(json.loads(table))


def _drawn(experiment: Experiment, number: int, *, redraws: bool) -> Experiment:
    """With a seed, a start and, from a generator, points of its own."""
    seed, origin = number % 2**32, experiment.origin
    if redraws and origin and len(experiment.data) == (origin.size or BUILTINS[origin.name].size):
        experiment = experiment.regenerated(origin._replace(seed=seed))
    experiment = experiment.with_settings(seed=seed)
    if not experiment.uses("init"):
        return experiment
    learner = experiment.learner()
    count = len(learner.parameters(learner.start()))
    if count > MOST_ANSWERS:
        return experiment.with_settings(init="random")
    # Weights of a size that keeps z near 1, however large the features are.
    decimals = max(1, round(math.log10(max(experiment.problem.largest_inputs.max(initial=0), 1)) + 0.5))
    return experiment.with_settings(init=tuple(digit / 10**decimals for digit in _digits(number, count)))


def _digits(number: int, count: int) -> list[int]:
    """No two of 16^count numbers in a row get the same ones, and the next number's are far from these."""
    size = len(DIGITS) ** count
    golden = (math.isqrt(5 * size**2) - size) // 2 | 1  # odd, so multiplying by it only reorders
    mixed = number * golden % size
    return [DIGITS[mixed // len(DIGITS) ** place % len(DIGITS)] for place in range(count)]
