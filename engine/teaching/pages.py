"""The web page of a run, of a checked log, and of a debugged program."""

from collections.abc import Mapping
from dataclasses import replace

from neuronscope.engine.export.page.subject import Other, Page, Panel, TableRow, compared_page
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import RIGHT_RULE
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict
from neuronscope.engine.teaching.whose_numbers import whose_numbers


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
