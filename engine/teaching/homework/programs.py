"""Runs a student's program under the debugger. Nothing else in grading runs anything of theirs."""

import csv
import tempfile
from pathlib import Path

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.task import Labels
from neuronscope.engine.files import safe_name
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.launching.source import Source, source_of
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.debugging.judging import judge
from neuronscope.engine.teaching.debugging.launcher import record
from neuronscope.engine.teaching.debugging.verdict import Verdict, gravest
from neuronscope.engine.teaching.homework.submission import Answer
from neuronscope.engine.teaching.lessons import listed_data

RUN_STATEMENT = N_(
    "Students' programs run on this computer, with your rights. Their time and memory are limited, but they "
    "can read, change or send any file that you can, the answers too. Run only code that you trust."
)
DATA_FILE = "data.csv"


def judge_program(answer: Answer, experiment: Experiment, required: tuple[str, ...]) -> Verdict:
    """It runs in a new folder that holds the page's data."""
    ending = ".ipynb" if answer.program_name.lower().endswith(".ipynb") else ".py"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in (DATA_FILE, f"{safe_name(experiment.data.name)}.csv"):
            write_data(experiment, Path(folder, name))
        path, content = Path(folder, f"program{ending}"), answer.program.encode()
        path.write_bytes(content)
        trace = record(source_of(path, content) if ending == ".ipynb" else Source(path, answer.program))
    settings = {name: getattr(experiment.settings, name) for name in required if name != "data"}
    verdict = gravest(judge(trace, settings))
    if verdict.word == "right" and "data" in required and not _has_data(verdict, experiment):
        return Verdict("wrong", [_("The rule is right, but the program does not train on the page's data.")])
    return verdict


def write_data(experiment: Experiment, path: Path) -> None:
    data = experiment.data
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow([*data.features, *(data.targets or [data.label])])
        file.write(listed_data.rows_of(data))


def _has_data(verdict: Verdict, experiment: Experiment) -> bool:
    """Its points are the page's, as they are or as the page scales them, in any order."""

    def ordered(X: Floats, y: Labels) -> Floats:
        rows = np.column_stack([X, y])
        return np.asarray(rows[np.lexsort(rows.round(3).T)])

    if not (verdict.training and verdict.training.experiment):
        return False
    own, train = verdict.training.experiment.problem.train, experiment.problem.train
    theirs = ordered(own.X, own.y)
    ours = (
        ordered(X, train.y) for X in (train.X, experiment.data.values(train.rows)[:, experiment.features])
    )
    return any(each.shape == theirs.shape and np.allclose(each, theirs, atol=1e-4) for each in ours)
