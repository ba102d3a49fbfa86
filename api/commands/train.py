"""neuronscope train"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from neuronscope.commands import advice
from neuronscope.commands.experiment_options import add_experiment_options, experiment_from, files_read
from neuronscope.commands.page_option import add_page_option, check_page, write_page
from neuronscope.commands.running import DONE, FAILED, note, progress_bar
from neuronscope.commands.terminal import aligned
from neuronscope.engine.analysis.suggestions import Changes
from neuronscope.engine.export import weights
from neuronscope.engine.export.trace import export_trace, forecast_trace
from neuronscope.engine.files import writer_for
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import Routine, number
from neuronscope.engine.progress import report
from neuronscope.engine.runs import messages, saving
from neuronscope.engine.runs.folds import Fit, fold_fits, mean_score
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment

MOST_PRINTED = 20_000  # weights
EXAMPLES = """\
  neuronscope train and
  neuronscope train study-hours --export predictor.py
  neuronscope train prices.csv --label price --model linear
  neuronscope train blobs --model logistic --code training.ipynb
  neuronscope train iris --classes rest,virginica --model logistic --json
  neuronscope train marks.csv --label passed --model adaline --rate 0.01 --scale standard
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_experiment_options(parser)
    group = parser.add_argument_group(_("output"))
    add = group.add_argument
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
    add_page_option(group)


def run(options: argparse.Namespace) -> int:
    for path in options.export:
        writer_for(path, weights.FORMATS)
    if options.code:
        from neuronscope.engine.export.code import program

        writer_for(options.code, program.FORMATS)
    targets = [path for path in (*options.export, options.trace, options.code) if path]
    check_page(options.page, files_read(options), targets)
    training, suggested = training_from(options)
    if options.trace and (size := forecast_trace(training.experiment, training.length, options.trace)):
        note(size)
    moment = finish(training)
    with progress_bar(_("Training the folds")):
        folds = fold_fits(moment)
    if options.trace:
        with progress_bar(_("Writing the trace")):
            export_trace(training.experiment, moment.step, options.trace)
    for path in options.export:
        weights.export_weights(moment, path)
    if options.code:
        program.export_code(moment, options.code)
    for path in targets:
        note(_("Wrote {path}").format(path=path))
    if options.page:
        _write_page(training, options)
    if moment.status != "diverged" and (ending := messages.ending(moment)):
        note(ending)
    print(weights.as_json(moment) if options.json else summary(moment, folds), end="", flush=True)
    advice.print_notice(training, moment, suggested)
    return FAILED if moment.status == "diverged" else DONE


def training_from(options: argparse.Namespace, *, suggests: bool = True) -> tuple[Run, Changes]:
    """The run, and the settings that were suggested for it."""
    experiment = experiment_from(options, suggests_model=suggests)
    suggested = advice.suggested_settings(experiment, options) if suggests else {}
    training = Run(experiment.with_settings(**suggested))
    if replaced := messages.about_numbered_classes(training.experiment):
        note(Routine(replaced))
    return training, suggested


def finish(training: Run) -> Moment:
    with progress_bar(_("Training")):
        # A short try as plain Python finishes the runs that converge early, before Numba could load.
        if training.work_towards(training.length, 0.03):
            training.get_ready_for(training.length)
        while left := training.work_towards(training.length, 0.1):
            report(1 - left / training.length)
    return training.finish()


def _write_page(training: Run, options: argparse.Namespace) -> None:
    """With the pins of a saved experiment."""
    from neuronscope.engine.teaching.pages import page_of

    source = Path(options.data)
    pins = saving.load(source).pins if source.suffix.lower() == saving.ENDING else ()
    with progress_bar(_("Training")):
        page = page_of(training, dict(enumerate(map(timeline_of, pins))))
    write_page(page, options.page)


def _weight_lines(moment: Moment, most: int) -> list[str]:
    """With scaling, the weights that training found stand beside those for the user's own units."""
    if (count := len(moment.model.parameters)) > most:
        return [_("{count:,} weights and biases: --export writes them to a file.").format(count=count)]
    table, model = moment.model.weight_table(), moment.model
    is_scaled = model.learner.problem.scaling and "rate" in moment.experiment.kind.settings
    trained = model.parameters.tolist() if is_scaled else []
    rows: list[tuple[str, ...]] = [("", _("in your units"), _("as trained"), "")] if trained else []
    for place, (term, name, value) in enumerate(table):
        values = [value, trained[place] if place < len(trained) else value] if trained else [value]
        meaning = _("{name} from here up").format(name=name) if term == "threshold" else name
        rows.append((term, *(f"{each:.10g}" for each in values), meaning))
    return aligned(rows, left=(0, 3 if trained else 2))


def _fold_lines(folds: list[Fit]) -> Iterator[str]:
    for place, fit in enumerate(folds, 1):
        score = _("diverged") if fit.diverged else messages.score_line(fit.validation)
        yield _("Fold {fold}: {score}").format(fold=place, score=score)
    if folds and not any(fit.diverged for fit in folds):
        mean = mean_score([fit.validation for fit in folds])
        yield _("Mean of the folds: {merit}, loss {loss}").format(
            merit=mean.merit_text(), loss=number(mean.loss)
        )


def summary(moment: Moment, folds: list[Fit], most_weights: int = MOST_PRINTED) -> str:
    lines = _weight_lines(moment, most_weights)
    if moment.train:
        lines.append(_("Training set: {score}").format(score=messages.score_line(moment.train)))
        learner = moment.model.learner
        if (cost := learner.cost(moment.model.state, learner.problem.train)) is not None:
            lines.append(_("Cost that the steps descend: {cost}").format(cost=number(cost)))
    if moment.validation:
        lines.append(_("Validation set: {score}").format(score=messages.score_line(moment.validation)))
    lines += _fold_lines(folds)
    if moment.test:
        lines.append(_("Test set: {score}").format(score=messages.score_line(moment.test)))
    return "\n".join(lines) + "\n"
