"""The web page of a run, of a checked log, and of a debugged program."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from neuronscope.engine.export.page.subject import Other, Page, Panel, SourceLine, TableRow, compared_page
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import RIGHT_RULE
from neuronscope.engine.notation import digits_to_tell_apart
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict
from neuronscope.engine.teaching.debugging.variables import any_number
from neuronscope.engine.teaching.whose_numbers import whose_numbers

if TYPE_CHECKING:
    from neuronscope.engine.teaching.debugging.debugged import Debugged


def page_of(
    run: Timeline, pins: Mapping[int, Timeline] = {}, *, step: int = 0, covers_test: bool = False
) -> Page:
    """A recording has the right rule beside it, and says whose numbers it shows."""
    page = compared_page(run, pins, step=step, covers_test=covers_test)
    if not (recorded := run.experiment.recorded):
        return page
    right = [Other(_("right rule"), RIGHT_RULE, run.right)] if run.right else []
    others = [*page.others, *right]
    return replace(page, others=others, name=_("yours"), title=recorded.name, summary=whose_numbers)


def checked_page(verdict: Verdict, name: str = "") -> Page:
    """The right run, with the log's line at the step where it first differs. `name` is the log's."""
    run, rows = Run(verdict.long_enough()), report.weight_rows(verdict)
    table = [TableRow(row[1:4], row.symbol, not row.agrees) for row in rows]
    panel = Panel(
        report.headline(verdict),
        not verdict.matches,
        [*report.explanation(verdict), *verdict.notes],
        [TableRow(["", *report.headings()]), *table] if rows else [],
        verdict.step,
    )
    step = verdict.step or 0
    if (theirs := verdict.logged_model(run.at(step))) is None:
        return Page(run, step, verdict=panel, title=name)
    return Page(
        run, step, [Other(_("yours"), None, models={step: theirs})], panel, title=name, name=_("right rule")
    )


def doubted_page(doubt: UndecidedError, experiment: Experiment, name: str = "") -> Page:
    return Page(Run(experiment), verdict=Panel(doubt.headline(), sentences=[doubt.advice]), title=name)


def debugged_page(debugged: "Debugged", pins: Mapping[int, Timeline] = {}) -> Page | Panel:
    """It opens at the first difference. With no model that can be drawn, it is the verdict alone."""
    verdict, trace = debugged.verdict, debugged.trace
    sentences, table = [*verdict.sentences, *verdict.notes], []
    if trace.stopped and trace.stopped not in verdict.explanation:
        sentences.append(trace.stopped)
    if len(debugged.verdicts) > 1 and verdict.training:
        text = _("Of the program's {count:,} models, this is {title}.")
        sentences.append(text.format(count=len(debugged.verdicts), title=verdict.training.title))
    if difference := verdict.difference:
        values = difference.before, difference.right, difference.theirs
        extra = digits_to_tell_apart(*values[1:]) if all(map(math.isfinite, values)) else 0
        written = [any_number(value, extra) for value in values]
        table = [TableRow(["", *report.headings()]), TableRow([difference.name, *written], is_marked=True)]
    roles = dict.fromkeys(verdict.training.lines if verdict.training else (), "updates")
    if line := verdict.line or trace.ending.line:
        roles[line] = "wrong" if verdict.word == "wrong" or trace.crash else "updates"
    numbered = enumerate(trace.program.numbered(), 1)
    source = [SourceLine(*each, roles.get(line, "")) for line, each in numbered]
    step = difference.step if difference else None
    is_alarm = verdict.word == "wrong" or trace.crash is not None
    panel = Panel(sentences[0], is_alarm, sentences[1:], table, step, source, trace.name)
    if debugged.experiment is None:
        return panel
    return replace(page_of(timeline_of(debugged.experiment), pins, step=step or 0), verdict=panel)
