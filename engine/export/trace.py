"""A run as a table with one row for each step, streamed, at full precision."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from neuronscope.engine.analysis.trials import trial
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import is_stream, write_csv
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner, Step
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run

LARGE_BYTES = 100_000_000  # from here on, the size is told first
LONGEST_CELL = 25
SAMPLED_ROWS = 50


def trace_rows(experiment: Experiment, steps: int) -> Iterator[Sequence[object]]:
    run = Run(experiment)
    learner = run.learner
    yield ["step", "epoch", "sample" if learner.batch == 1 else "samples", *learner.exporter.trace_columns()]
    for step in run.steps(steps):
        yield _row(learner, step, step.number)
        if step.number % 64 == 0:
            report(step.number / steps)


def _row(learner: Learner, step: Step, number: int) -> list[object]:
    sample = int(learner.problem.train.rows[step.rows[0]]) + 1 if learner.batch == 1 else len(step.rows)
    return [number, (number - 1) // learner.steps_per_epoch + 1, sample, *learner.exporter.trace_values(step)]


def export_trace(experiment: Experiment, steps: int, path: Path) -> None:
    write_csv(path, trace_rows(experiment, steps), names=())


def forecast_trace(experiment: Experiment, steps: int, path: Path) -> str:
    """A large trace's size in words, and nothing for a small one. One that cannot fit is refused."""
    if steps * (len(experiment.learner().exporter.trace_columns()) + 3) * LONGEST_CELL < LARGE_BYTES:
        return ""
    steps, size = trace_size(experiment, steps)
    if size < LARGE_BYTES:
        return ""
    forecast = _("A trace of {steps:,} steps takes about {size}.").format(steps=steps, size=_in_units(size))
    if not is_stream(path) and size > (free := shutil.disk_usage(path.resolve().parent).free):
        refusal = _("The disk has only {free} free. Shorten the run.").format(free=_in_units(free))
        raise InputError(f"{forecast} {refusal}")
    return forecast


def trace_size(experiment: Experiment, steps: int) -> tuple[int, int]:
    """The rows and the bytes to expect, from a short trial, which also finds a run that stops early."""
    run, moment = trial(experiment, most=steps)
    if moment.status:
        steps = min(steps, moment.step)
    lasts = [run.at(moment.step - back).last for back in reversed(range(min(SAMPLED_ROWS, moment.step)))]
    rows = [",".join(map(str, _row(run.learner, last, steps // 2))) + "\r\n" for last in lasts if last]
    return steps, steps * sum(map(len, rows)) // max(len(rows), 1)


def _in_units(size: float) -> str:
    """
    >>> _in_units(123_456_789), _in_units(999_900_000), _in_units(4.26e12)
    ('120 MB', '1 GB', '4.3 TB')
    """
    size = float(f"{size:.2g}")
    unit, name = (1e12, "TB") if size >= 1e12 else (1e9, "GB") if size >= 1e9 else (1e6, "MB")
    return f"{size / unit:,g} {name}"
