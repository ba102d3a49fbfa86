"""A run as a table with one row for each step, streamed, at full precision."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from engine.experiment import Experiment
from engine.export.files import write_csv
from engine.run import Run


def trace_rows(
    experiment: Experiment, steps: int, progress: Callable[[float], None]
) -> Iterator[Sequence[object]]:
    run = Run(experiment)
    learner = run.learner
    places = learner.problem.train.rows
    yield ["step", "epoch", "sample" if learner.batch == 1 else "samples", *learner.trace_columns()]
    for step in run.steps(steps):
        sample = int(places[step.rows[0]]) + 1 if learner.batch == 1 else len(step.rows)
        yield [
            step.number,
            (step.number - 1) // learner.steps_per_epoch + 1,
            sample,
            *learner.trace_values(step),
        ]
        if step.number % 64 == 0:
            progress(step.number / steps)


def export_trace(experiment: Experiment, steps: int, path: Path, progress: Callable[[float], None]) -> None:
    write_csv(path, trace_rows(experiment, steps, progress), names=())
