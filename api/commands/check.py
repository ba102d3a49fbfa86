"""neuronscope check"""

import argparse
import json
from pathlib import Path

from neuronscope.commands.experiment_options import add_experiment_options, experiment_from, files_read
from neuronscope.commands.page_option import add_page_option, check_page, write_page
from neuronscope.commands.running import DONE, FAILED, note
from neuronscope.commands.terminal import aligned
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.judging import PERS, check
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.reading import read_log
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict
from neuronscope.engine.teaching.homework.collecting import is_collection
from neuronscope.engine.teaching.pages import checked_page, doubted_page

EXAMPLES = """\
  neuronscope check log.csv and
  neuronscope check output.txt study-hours --per epoch
  neuronscope check losses.txt and --model logistic --rate 0.5 --epochs 10
  neuronscope check log.csv marks.csv --model adaline --rate 0.01 --json
  neuronscope check submissions.zip and --epochs 10 --output grades.csv
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "trace",
        type=Path,
        metavar="TRACE",
        help=_("your weights: a table, or what your program printed; or a class's folder or zip of them"),
    )
    add_experiment_options(parser)
    group = parser.add_argument_group(_("checking"))
    add = group.add_argument
    add("--per", choices=PERS, default=PERS[0], help=_("what one row of TRACE stands for (default: step)"))
    add("--json", action="store_true", help=_("print the verdict as JSON"))
    words = _("a class's gradebook (default: grades.csv). Feedback and slips go beside it")
    add("--output", "-o", type=Path, metavar="FILE", help=words)
    add_page_option(group)


def run(options: argparse.Namespace) -> int:
    check_page(options.page, [options.trace, *files_read(options)])
    if options.output or (is_collection(options.trace) and not (options.json or options.page)):
        from neuronscope.commands.gradebook import check_class  # one log needs none of grading

        return check_class(options, _asked(options))
    log = read_log(options.trace)
    experiment = experiment_from(options)
    try:
        verdict = judge(log, experiment, options)
    except UndecidedError as doubt:
        if options.page:
            write_page(doubted_page(doubt, experiment, log.name), options.page)
        if options.json:
            print(json.dumps(report.doubt_as_json(doubt, experiment), indent=2))
        raise
    if options.page:
        write_page(checked_page(verdict, log.name), options.page)
    print(json.dumps(report.as_json(verdict), indent=2) if options.json else summary(verdict))
    return DONE if verdict.matches else FAILED


def judge(log: Log, experiment: Experiment, options: argparse.Namespace) -> Verdict:
    for text in log.notes:
        note(f"{log.name}: {text}")
    verdict = check(log, experiment, options.per, **_asked(options))
    for text in verdict.notes:
        note(text)
    return verdict


def _asked(options: argparse.Namespace) -> dict[str, bool]:
    return {
        "any_start": getattr(options, "init", "random") == "random",
        "whole_run": "epochs" in options or "steps" in options,
    }


def summary(verdict: Verdict) -> str:
    lines = [f"  {line}" for line in aligned(report.weight_table(verdict))]
    return "\n".join([report.headline(verdict), *lines, *report.explanation(verdict)])
