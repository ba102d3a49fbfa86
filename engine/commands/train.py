"""neuronscope train"""

import argparse
from pathlib import Path

from engine import messages
from engine.commands.experiment_options import add_experiment_options, experiment_from
from engine.commands.running import DONE, FAILED, note, progress_bar
from engine.errors import InputError
from engine.export import weights
from engine.export.trace import export_trace
from engine.i18n import _
from engine.run import Moment, Run

EXAMPLES = """\
  neuronscope train and
  neuronscope train study-hours --export predictor.py
  neuronscope train blobs --model logistic --code training.ipynb
  neuronscope train iris --classes rest,virginica --model logistic --json
  neuronscope train marks.csv --label passed --model adaline --rate 0.01 --scale standard
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_experiment_options(parser)
    add = parser.add_argument_group(_("output")).add_argument
    add(
        "--export",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=_("weights: .json, .csv, .npz or .py"),
    )
    add("--json", action="store_true", help=_("print the weights file on standard output"))
    add("--trace", type=Path, metavar="FILE", help=_("a CSV table with one row for each step"))
    add("--code", type=Path, metavar="FILE", help=_("the training as a plain program: .py or .ipynb"))


def run(options: argparse.Namespace) -> int:
    for path in options.export:
        weights.format_of(path)
    if options.code:
        from engine.export.code import program

        program.format_of(options.code)
    targets = [path for path in (*options.export, options.trace, options.code) if path]
    _check_targets(targets, Path(options.data))
    training = Run(experiment_from(options))
    moment = _finish(training)
    if options.trace:
        with progress_bar(_("Writing the trace")) as report:
            export_trace(training.experiment, moment.step, options.trace, report)
    for path in options.export:
        weights.export_weights(moment, path)
    if options.code:
        program.export_code(moment, options.code)
    for path in targets:
        note(_("Wrote {path}").format(path=path))
    if ending := messages.ending(moment):
        note(ending)
    print(weights.as_json(moment, ascii_only=True) if options.json else _summary(moment), end="")
    return FAILED if moment.status == "diverged" else DONE


def _check_targets(targets: list[Path], data: Path) -> None:
    """Found before training, so that a long run is not wasted."""
    for index, path in enumerate(targets):
        if not path.parent.is_dir():
            raise InputError(_("Cannot write {path}: its folder does not exist.").format(path=path))
        if path.exists() and data.is_file() and path.samefile(data):
            raise InputError(_("{path} is the data itself. Choose another name.").format(path=path))
        if path.resolve() in [earlier.resolve() for earlier in targets[:index]]:
            raise InputError(_("{path} is named for two outputs. Choose another name.").format(path=path))


def _finish(training: Run) -> Moment:
    with progress_bar(_("Training")) as report:
        # A short try as plain Python finishes the runs that converge early, before Numba could load.
        if training.work_towards(training.length, 0.03):
            training.get_ready_for(training.length)
        while left := training.work_towards(training.length, 0.1):
            report(1 - left / training.length)
    return training.finish()


def _summary(moment: Moment) -> str:
    rows = [(term, f"{value:.10g}", name) for term, name, value in weights.weight_table(moment)]
    rows = [
        (term, value, _("{name} from here up").format(name=name) if term == "threshold" else name)
        for term, value, name in rows
    ]
    widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
    lines = [f"{term:<{widths[0]}}  {value:>{widths[1]}}  {name}" for term, value, name in rows]
    if moment.train:
        lines.append(_("Training set: {score}").format(score=messages.score_line(moment.train)))
    if moment.test:
        lines.append(_("Test set: {score}").format(score=messages.score_line(moment.test)))
    return "\n".join(lines) + "\n"
