"""`neuronscope grade` on a class, as a ratio to one submission. Each is timed from launch to exit."""

import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, best_times
from neuronscope.commands.handout import read_assignment
from neuronscope.engine.teaching.hand_steps import steps_after
from neuronscope.engine.teaching.homework.submission import Reached, Submission, as_bytes
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.varying import for_student, start_of
from neuronscope.engine.teaching.practice import Question

TARGETS = {120: 5, 1200: 50}
ASSIGNMENT = """\
title = "A week's work"

[[page]]
title = "A choice"
text = "AND"
setup = { data = "and", rate = 1 }
question = "Will it converge?"
choices = [{ en = "Yes", right = "end.status == converged" }, { en = "No" }]

[[page]]
title = "A number"
text = "OR"
setup = { data = "or", model = "adaline", epochs = 10 }
question = "What is the loss at the end?"
number = "end.loss"

[[page]]
title = "An epoch by hand"
text = "24 cells"
setup = { data = "and", model = "logistic", rate = 0.5 }
by_hand = 4

[[page]]
title = "A task"
text = "Marks"
setup = { data = "study-marks", model = "linear", rate = 0.5, epochs = 50, batch = "all" }
task = "Find a rate that learns."
done = ["now.status == finished", "now.loss < 2000"]
solution = { rate = 0.01, at = "end" }
"""


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        (assignment := Path(folder, "week.toml")).write_text(ASSIGNMENT, encoding="utf-8")
        lesson, random = read_assignment(assignment), np.random.default_rng()
        files = [as_bytes(_work(lesson, str(2024000 + each), random)) for each in range(max(TARGETS))]
        runs = []
        for count in (1, *TARGETS):
            with zipfile.ZipFile(handed_in := Path(folder, f"{count}.zip"), "w") as archive:
                for number, content in enumerate(files[:count]):
                    archive.writestr(f"Student_{number}_assignsubmission_file/work.nswork", content)
            command = "-m", "neuronscope", "grade", assignment, handed_in, "-o", handed_in.with_suffix(".csv")
            runs.append(partial(subprocess.run, [sys.executable, *command], check=True, capture_output=True))
        one, *classes = best_times(runs[:2], rounds=3) + best_times(runs[2:], rounds=1)
    return [
        (f"grading {count:,} submissions: time over one", time / one, f"≤ {target}")
        for (count, target), time in zip(TARGETS.items(), classes, strict=True)
    ]


def _work(lesson: Lesson, student: str, random: np.random.Generator) -> Submission:
    """Half the class miscopies a number by hand, which is the slowest slip to mark: no usual one gives it."""
    page = for_student(lesson, student).pages[2]
    typed = [Question(step).written_answers for step in steps_after(start_of(page), page.by_hand)]
    if random.random() < 0.5:
        typed[random.integers(4)][random.integers(6)] = "7.7"
    return (
        replace(Submission.begin(lesson, "Student", student), saved_as="work.nswork")
        .with_answer(0, choice=int(random.integers(2)))
        .with_answer(1, number=f"{random.random() / 5:.2f}")
        .with_answer(2, by_hand=tuple(map(tuple, typed)))
        .with_answer(3, task=Reached({"rate": round(random.uniform(0.001, 0.08), 4)}, 50, {}))
    )
