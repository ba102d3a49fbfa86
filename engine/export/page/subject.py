"""What a page is about."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neuronscope.engine.analysis import comparison
from neuronscope.engine.analysis.curve_parts import pinned_parts
from neuronscope.engine.data.problem import Part
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import LETTERS, RIGHT_RULE
from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.timeline import Moment, Timeline


class Other(NamedTuple):
    """A run that follows the page's own, epoch for epoch; or a model that is known at some steps."""

    name: str
    slot: int | None  # which decides its look
    run: Timeline | None = None
    models: Mapping[int, Model] = {}

    def beside(self, moment: Moment) -> Model | None:
        if self.run is None:
            return self.models.get(moment.step)
        step = round(moment.epochs * self.run.learner.steps_per_epoch)
        is_lost = self.slot == RIGHT_RULE and step > self.run.end
        return None if is_lost else self.run.at(step).model


class TableRow(NamedTuple):
    cells: Sequence[str]  # plain text
    symbol: str = ""  # a formula, before them
    is_marked: bool = False


class SourceLine(NamedTuple):
    number: str
    text: str
    role: str = ""  # updates, or wrong


class Panel(NamedTuple):
    """A verdict, which stands beside the plots. Where there is nothing to draw, it is the whole page."""

    headline: str
    is_alarm: bool = False
    sentences: Sequence[str] = ()
    table: Sequence[TableRow] = ()  # the first is its head
    step: int | None = None  # that is worth a look
    source: Sequence[SourceLine] = ()
    title: str = ""  # if it is the whole page


@dataclass(frozen=True)
class Page:
    run: Timeline
    step: int = 0  # at which it opens
    others: Sequence[Other] = ()
    verdict: Panel | None = None
    comparison: Sequence[TableRow] = ()
    name: str = ""  # of the run, among the others
    title: str = ""  # in place of the data's name
    covers_test: bool = False
    summary: Callable[[Moment], str] | None = None  # in place of a step's own

    @property
    def scored_parts(self) -> dict[str, Part]:
        parts = self.run.learner.problem.parts
        return {name: part for name, part in parts.items() if name != "test" or not self.covers_test}


def compared_page(
    run: Timeline, pins: Mapping[int, Timeline], *, step: int = 0, covers_test: bool = False
) -> Page:
    """The live run with the pinned ones, by their slots."""
    if not pins:
        return Page(run, step, covers_test=covers_test)
    runs = [run, *pins.values()]
    differences = comparison.differences([each.experiment for each in runs])
    letters = [_("Live"), *(LETTERS[slot] for slot in pins)]
    shorts = comparison.short_names(differences, len(runs))
    names = [f"{letter}  {short}".strip() for letter, short in zip(letters, shorts, strict=True)]
    live = run.learner.problem
    has_tests = (
        "test" in pinned_parts(each.learner.problem, live, covers_test=covers_test)
        for each in runs
        if len(each.learner.problem.test)
    )
    endings = comparison.endings([each.at(each.end) for each in runs], covers_test=not all(has_tests))
    table = [TableRow(["", *letters]), *(TableRow([row.title, *row.cells]) for row in differences + endings)]
    others = [Other(name, slot, pins[slot]) for name, slot in zip(names[1:], pins, strict=True)]
    return Page(run, step, others, comparison=table, name=names[0], covers_test=covers_test)
