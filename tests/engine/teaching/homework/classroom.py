"""An assignment, and students who do it from their copy with plain arithmetic."""

from functools import cache
from pathlib import Path

from neuronscope.engine.teaching.homework.handout import students_copy
from neuronscope.engine.teaching.homework.submission import Reached, Submission, write_submission
from neuronscope.engine.teaching.lessons.lesson import Vocabulary
from neuronscope.engine.teaching.lessons.reading import parse
from neuronscope.engine.teaching.lessons.varying import for_student, start_of

FILES = Path(__file__).parents[3] / "files" / "homework"
SOURCE = (FILES / "version-1.toml").read_text("utf-8")
VOCABULARY = Vocabulary({"setting": {"rate": "Rate", "weights": "Start"}}, {"tab": ("step", "loss")})
OR = [(0, 0, -1), (0, 1, 1), (1, 0, 1), (1, 1, 1)]
LISTED = [(1, 2, 1), (2, -1, -1)]


@cache
def lesson_of(source=SOURCE):
    return parse(source, "week3.toml", "week3.toml", VOCABULARY)


@cache
def copy_of(source=SOURCE):
    return lesson_of(students_copy(lesson_of(source)))


def adaline(start, rows, rate=0.1, sign=1, slip=lambda step, name, value: value):
    """z, a, e and the new weights of each step. Whatever `slip` returns is carried on."""
    (w1, w2, b), steps = start, []
    for step, (x1, x2, y) in enumerate(rows, 1):
        z = slip(step, "z", w1 * x1 + w2 * x2 + b)
        e = sign * (max(y, 0) - z)
        w1, w2, b = slip(step, "w1", w1 + rate * e * x1), w2 + rate * e * x2, b + rate * e
        steps.append((z, z, e, w1, w2, b))
    return steps


def work(name, student, source=SOURCE, **slips):
    pages = for_student(copy_of(source), student).pages
    second, third = (start_of(page).experiment.settings.init for page in pages[1:3])
    typed = tuple(tuple(f"{value:.4f}" for value in step) for step in adaline(third, LISTED, **slips))
    return (
        Submission.begin(copy_of(source), name, student)
        .with_answer(0, choice=0)
        .with_answer(1, number=f"{adaline(second, OR * 3)[-1][3]:.3f}")
        .with_answer(2, by_hand=typed)
        .with_answer(3, task=Reached({"rate": 0.01}, 20, {}))
    )


def hand_in(folder, submission, name=None):
    write_submission(submission, path := folder / (name or submission.file_name))
    return path
