"""From a trace to a verdict on each model that the program trains."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from neuronscope.engine.export.code.starter import blank_line
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.debugging.breakdown import first_breakdown, lost_step
from neuronscope.engine.teaching.debugging.departures import departure
from neuronscope.engine.teaching.debugging.evidence import unexplained
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.intent import adds_only_data, meant_activation, plainly_meant
from neuronscope.engine.teaching.debugging.program_slips import cause_named
from neuronscope.engine.teaching.debugging.ruling import Ruling
from neuronscope.engine.teaching.debugging.source import Source
from neuronscope.engine.teaching.debugging.stretches import Stretch, stretches
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.understanding import Search
from neuronscope.engine.teaching.debugging.verdict import Verdict

MOST_MODELS = 32  # of one loop


def judge(trace: Trace, required: Mapping[str, Any] = {}, *, every_model: bool = False) -> list[Verdict]:
    """There is always at least one. `required` holds settings, and variables for any of `ROLES`.

    If some models are of the required kind, the others are passed over, unless `every_model` is set.
    """
    if (source := Source(trace.source)).is_too_long:
        text = _("The program is too long to follow. Move its data into a file that it reads.")
        return [_with_ending(Verdict("unsure", [_("Cannot tell."), text]), trace)]
    try:
        with np.errstate(all="ignore"):
            rulings = _rulings(trace, source, required)
            if "model" in required and not every_model:
                asked = [each for each in rulings if each.fit and each.is_of(required["model"])]
                rulings = [each for each in rulings if each in asked or not (asked and each.fit)]
            verdicts = [ruling.verdict() for ruling in rulings] or [_nothing_found(trace, source)]
    except (
        ValueError,
        LookupError,
        AssertionError,
    ) as error:  # a traceback's exit status would pass for “wrong”
        text = _("Neuronscope failed to follow this program. That is no fault of the program: {error}")
        verdicts = [Verdict("unsure", [_("Cannot tell."), text.format(error=repr(error))])]
    return [_with_ending(verdict, trace) for verdict in verdicts]


def _rulings(trace: Trace, source: Source, required: Mapping[str, Any]) -> list[Ruling]:
    """Of loops within each other, the one whose turns are single steps is the one that an account fits."""
    loops = sorted(trace.loops, key=lambda loop: -loop.turns[-1])
    runs = [list(islice(stretches(trace, source, loop), MOST_MODELS + 1)) for loop in loops]
    runs = [each for each in runs if each and each[0].learners] or [each for each in runs if each]
    runs = [each for each in runs if not any(_takes_epochs(each[0], other[0]) for other in runs)]
    searches = [[Search(stretch, required) for stretch in each] for each in runs]
    found: list[Ruling] = []
    settled: list[Ruling] = []
    for stage in ("right", "slips", "doubts"):
        for alike in searches[::-1] if stage == "doubts" else searches:
            rulings: list[Ruling] = []
            for search in alike:
                is_late = stage == "slips" and len(rulings) > 1
                if is_late and (search.stretch.goes_on or all(each.is_one_pass for each in rulings)):
                    break  # more epochs of the same training, each as costly to search
                if stage == "slips" and _only_tests(search.stretch, found):
                    break
                if not any(_is_about(ruling, search.stretch) for ruling in settled):
                    rulings += _models(search, stage, required)
                    if not rulings and len(alike) > 4:
                        break  # an inner loop, begun again and again
            settled += rulings
            found += _unless_restarted(rulings, len(alike))
    found = [each for each in found if each.fit or not _only_tests(each.stretch, found)]
    if found and any(ruling.fit for ruling in found) and not all(ruling.stretch.learners for ruling in found):
        found = [ruling for ruling in found if ruling.fit]
    return sorted(found, key=lambda ruling: ruling.stretch.loop.clock[ruling.stretch.first])


def _only_tests(stretch: Stretch, found: list[Ruling]) -> bool:
    """What a training works out afresh, another loop may too, to test the model."""
    worked = {each.name for ruling in found if ruling.fit for each in ruling.stretch.changers}
    return bool(stretch.learners) and {each.name for each in stretch.learners} <= worked


def _takes_epochs(outer: Stretch, inner: Stretch) -> bool:
    """Whether each of its turns holds several steps. On a few rows, they could pass for one of a rule."""
    names = {each.name for each in outer.learners if each in outer.movers}
    is_within = outer.overlaps(inner) and inner.loop.clock[inner.first] > outer.loop.clock[outer.first]
    takes_rows = bool(names & inner.relearned) or any(each.values[0].size > 1 for each in inner.weighed)
    return is_within and bool(names) and takes_rows and names <= set(inner.lines)


def _models(search: Search, stage: str, required: Mapping[str, Any]) -> Iterator[Ruling]:
    """One loop may train several side by side."""
    if stage == "doubts":
        yield from [Ruling(search, required, None)] * bool(search.stretch.learners)
    elif fit := search.best(with_slips=stage == "slips"):
        others: list[Ruling] = []
        left = unexplained(fit)
        if left and set(left).isdisjoint(search.stretch.added_to(fit.wiring.used)):
            rest = Search(replace(search.stretch, movers=left, changers=[]), {})
            others = list(_models(rest, "right", required))
        if left and not others and stage == "slips" and (whole := search.nearest()):
            yield Ruling(search, required, whole, is_partial=True)
            return
        if "model" not in required and not departure(fit) and (model := meant_activation(fit)):
            required = {**required, "model": model}
        yield Ruling(search, required, fit, strays=[] if others else left)
        yield from others
    elif stage == "slips" and (fit := search.nearest() or _meant(search)):
        yield Ruling(search, required, fit, is_partial=True)


def _meant(search: Search) -> Fit | None:
    fit = next(filter(adds_only_data, islice(search.misadded(), 4)), None) or plainly_meant(search.begun())
    return None if fit is None or search.is_near_a_rule(fit) else fit


def _is_about(ruling: Ruling, stretch: Stretch) -> bool:
    """Whether the stretch is the same training, or a part of it."""
    if ruling.stretch is stretch:
        return True
    if not ruling.stretch.overlaps(stretch):
        return False
    is_inner = stretch.loop.clock[stretch.first] > ruling.stretch.loop.clock[ruling.stretch.first]
    lines = {stretch.lines[each.name] for each in stretch.learners}
    if {each.name for each in stretch.learners} <= {each.name for each in ruling.stretch.learners}:
        return True
    return bool(is_inner or lines & set(ruling.stretch.lines.values()))


def _unless_restarted(rulings: list[Ruling], count: int) -> list[Ruling]:
    """Single passes, each from other weights than the last one left, are hardly several models."""
    fits = [each.fit for each in rulings if each.fit]
    if len(fits) < 2 or not all(each.is_one_pass for each in rulings):
        if count > MOST_MODELS and fits:
            rulings[-1].doubt = _(
                "This loop trains more than {count} models. The later ones were not checked."
            ).format(count=MOST_MODELS)
        return rulings if fits else rulings[:1]
    first, second = (each.rows for each in rulings[:2])
    is_alike = first.X.shape == second.X.shape and all(
        np.array_equal(np.sort(a, axis=0), np.sort(b, axis=0))
        for a, b in ((first.X, second.X), (first.y, second.y))
    )
    if not is_alike or any(a.rate != b.rate or a.way != b.way for a, b in pairwise(fits)):
        return rulings
    starts = np.array([fit.wiring.at(np.array([fit.stretch.first]))[0] for fit in fits])
    if (starts == starts[0]).all(axis=0)[fits[0].exists].any():
        rulings[0].restart = cause_named("weights-reset", fits[0].way), fits[1]
    else:
        rulings[0].doubt = _("Between one pass and the next, the weights change outside the updates.")
    return rulings[:1]


def _nothing_found(trace: Trace, source: Source) -> Verdict:
    if line := blank_line(trace.source):
        text = _("The rule is not written yet. Write it in place of “pass” ({where}), and save the file.")
        return Verdict("unsure", [text.format(where=trace.program.where(line))], line=line)
    for find, why in (
        (first_breakdown, _("In the first step it divides by 0, so the weights are no longer numbers.")),
        (
            lost_step,
            _(
                "The weights never move. The optimiser must hold them, and a step must call zero_grad(), "
                "backward() and step(), in that order."
            ),
        ),
    ):
        if line := find(trace, source):
            heading = _("Wrong at {where}.").format(where=trace.program.where(line))
            return Verdict("wrong", [heading, why], line=line)
    advice = _("If it should learn, check that its update runs, and that the result is stored.")
    return Verdict(
        "unsure", [_("No loop was found whose updates depend on the weights that it changes."), advice]
    )


def _with_ending(verdict: Verdict, trace: Trace) -> Verdict:
    """A program that did not finish is never called right, though its steps are."""
    if not (trace.crash or trace.stopped):
        return verdict
    ending = trace.stopped or _("The program crashed: {error}").format(
        error=trace.ending.traceback.strip().splitlines()[-1]
    )
    if verdict.word == "wrong":
        return replace(verdict, sentences=[*verdict.sentences, ending])
    rest = (
        verdict.sentences
        if verdict.word == "unsure"
        else [_("Until then, every update is right."), *verdict.sentences[1:]]
    )
    return replace(
        verdict,
        word="unsure",
        sentences=[ending, *(rest if verdict.training else ())],
        line=trace.ending.line or verdict.line,
    )
