"""neuronscope debug"""

import argparse
import json
import signal
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from neuronscope.commands.experiment_options import add_setting_options, as_options, given_settings
from neuronscope.commands.page_option import add_page_option, check_page, write_page
from neuronscope.commands.running import progress_bar
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import SETTINGS, Settings
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.judging import judge
from neuronscope.engine.teaching.debugging.launcher import record
from neuronscope.engine.teaching.debugging.symptoms import notice_on
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import ROLES, Verdict, gravest

EXAMPLES = """\
  neuronscope debug hw1.py
  neuronscope debug hw2.ipynb --model logistic --rate 0.1 --json
  neuronscope debug hw3.py --python ~/miniconda3/bin/python --pick 2
"""
STATUS = {"right": 0, "wrong": 1, "unsure": 2}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", type=Path, metavar="PROGRAM", help=_("a .py or .ipynb file; it runs with your own rights"))
    add("--python", metavar="PATH", help=_("the interpreter that has the program's packages"))
    add("--pick", type=int, metavar="N", help=_("judge only this one of several models, from 1"))
    add("--json", action="store_true", help=_("print the verdict as JSON"))
    add_page_option(parser)
    add = parser.add_argument_group(_("variables, where the guess is wrong")).add_argument
    add("--weights", metavar="NAMES", help=_("as the verdict writes them, such as “w, b”"))
    add("--inputs", metavar="NAMES", help=_("such as X, or “data[:, 0:2]”"))
    add("--targets", metavar="NAME", help=_("such as y"))
    add_setting_options(parser)


def run(options: argparse.Namespace) -> int:
    required = given_settings(options)
    Settings(**required)  # refuses what cannot be, before anything runs
    required |= {role: name for role in ROLES if (name := getattr(options, role))}
    check_page(options.page, [options.program])
    trace = _recorded(options.program, options.python)
    with progress_bar(_("Checking")):
        debugged = judged(trace, required, options.pick)
    if options.page:
        from neuronscope.engine.teaching.pages import debugged_page

        write_page(debugged_page(debugged), options.page)
    print(json.dumps(as_json(debugged), indent=2) if options.json else summary(debugged))
    return STATUS[debugged.verdict.word]


def judged(trace: Trace, required: dict[str, Any], pick: int | None = None) -> Debugged:
    """With the window's notice on the model that most needs a look."""
    verdicts = _picked(judge(trace, required), pick)
    place = verdicts.index(gravest(verdicts))
    verdicts[place] = replace(verdicts[place], notes=notice_on(trace, verdicts[place]))
    return Debugged(trace, verdicts, place, verdicts[place], required)


def _recorded(program: Path, python: str | None) -> Trace:
    """While the program runs, Ctrl+C is Stop: the steps so far are still judged."""
    stop = Event()
    usual = signal.signal(signal.SIGINT, lambda number, frame: stop.set())
    try:
        return record(program, python, stop)
    finally:
        signal.signal(signal.SIGINT, usual)


def _picked(verdicts: list[Verdict], pick: int | None) -> list[Verdict]:
    if pick is not None and not 1 <= pick <= len(verdicts):
        message = _("There is no model {pick}: the number of models found is {count}.")
        raise InputError(message.format(pick=pick, count=len(verdicts)))
    return verdicts if pick is None else [verdicts[pick - 1]]


def as_json(debugged: Debugged) -> dict[str, Any]:
    trace = debugged.trace

    def entry(verdict: Verdict) -> dict[str, Any]:
        cell, line = trace.program.place(verdict.line) if verdict.line else (None, None)
        return verdict.as_json() | {
            "line": line,
            "cell": cell,
            "file": trace.program.module_at(verdict.line or 0),
        }

    traceback = trace.crash.text if trace.crash else None
    return entry(debugged.verdict) | {"traceback": traceback, "models": list(map(entry, debugged.verdicts))}


def summary(debugged: Debugged) -> str:
    verdicts, trace = debugged.verdicts, debugged.trace
    parts = [trace.crash.text.rstrip()] if trace.crash else []
    for place, verdict in enumerate(verdicts, 1):
        lines = [verdict.sentences[0]]
        if verdict.line:
            lines += [
                f"    {text.strip()}" for text in trace.source.split("\n")[verdict.line - 1 : verdict.line]
            ]
        lines += [*verdict.sentences[1:], *verdict.notes]
        if training := verdict.training:
            text = _("Weights: {weights}. Inputs: {inputs}. Targets: {targets}.")
            lines += [
                text.format(**training.roles),
                _("Understood as: {options}").format(options=_options(training.settings)),
            ]
        heading = [_("Model {number}").format(number=place)] * (len(verdicts) > 1)
        parts.append("\n".join(heading + lines))
    return "\n\n".join(parts)


def _options(settings: Any) -> str:
    """The settings that are not the usual ones. A long start is left out."""
    shown = {
        name: value
        for name, value in settings.items()
        if name in ("model", "rate") or value != SETTINGS[name].default
    }
    if isinstance(start := shown.pop("init", None), tuple) and len(start) <= 4:
        shown["init"] = tuple(float(f"{each:.6g}") for each in start)
    return as_options(shown)
