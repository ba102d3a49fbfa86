"""The verdict on one model, in words. Whatever is not accounted for makes it unsure."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.notation import digits_to_tell_apart, number
from neuronscope.engine.teaching.debugging import requirements
from neuronscope.engine.teaching.debugging.blame import line_at_fault, penalty_line, restart_line, sum_line
from neuronscope.engine.teaching.debugging.departures import departure, righted, unpenalised
from neuronscope.engine.teaching.debugging.describing import descriptions, training_of
from neuronscope.engine.teaching.debugging.evidence import FEW, checked, is_convincing, misses_labels
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.intent import (
    cancelled_bias,
    drops_its_output,
    has_unused_bias,
    is_backwards,
    is_textbook,
    lacks_its_input,
    unused_activation,
)
from neuronscope.engine.teaching.debugging.parallels import repeated_factor, shuffled_alone
from neuronscope.engine.teaching.debugging.program_slips import WRONG_TERMS, cause_named, slipped
from neuronscope.engine.teaching.debugging.rates import own_numbers, own_rate, readings
from neuronscope.engine.teaching.debugging.rows import Rows
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.sums import is_belied, sum_lines
from neuronscope.engine.teaching.debugging.trace import Variable
from neuronscope.engine.teaching.debugging.understanding import Search
from neuronscope.engine.teaching.debugging.verdict import Difference, Verdict
from neuronscope.engine.teaching.debugging.ways import Way
from neuronscope.engine.teaching.debugging.working import update_lines, workings
from neuronscope.engine.teaching.slips import Cause


@dataclass(eq=False)
class Ruling:
    search: Search
    required: Mapping[str, Any]
    fit: Fit | None
    strays: list[Variable] = field(default_factory=list)  # they move like weights, but are none of the fit's
    doubt: str = ""
    is_partial: bool = False  # the fit gives only some weights, or only the first steps
    restart: tuple[Cause, Fit] | None = None  # the next pass, which starts where this one did

    @property
    def stretch(self) -> Stretch:
        return self.search.stretch

    @cached_property
    def _own(self) -> Fit:
        """The right rule, as the program has it."""
        assert self.fit
        return righted(self.fit)

    @cached_property
    def rows(self) -> Rows:
        return Rows.of(self._own, checked(self._own))

    @property
    def is_one_pass(self) -> bool:
        return bool(self.fit and 1 < self.stretch.length <= -(-len(self.rows.X) // self.fit.batch))

    def is_of(self, model: str | None) -> bool:
        return not requirements.unmet({"model": model}, self._settings, self.rows)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        found = descriptions(self._own, self.rows, self.required)
        if not self.required:
            return next(found)
        return min(found, key=lambda each: len(requirements.unmet(self.required, each, self.rows)))

    @cached_property
    def _unmet(self) -> dict[str, Any]:
        unmet = requirements.unmet(self.required, self._settings, self.rows)
        if "rate" in unmet and self.required["rate"] == own_rate(self._own):
            del unmet["rate"]
        return unmet

    @cached_property
    def _asked(self) -> dict[str, Any]:
        return self._settings | {
            name: self.required[name] for name in self._unmet.keys() & requirements.OF_UPDATES
        }

    @cached_property
    def _right(self) -> Fit:
        return (
            self._own if self._asked == self._settings else requirements.as_required(self._own, self._asked)
        )

    @cached_property
    def _replay(self) -> tuple[Floats, Mask]:
        return self._right.replay(self.rows.steps)

    def verdict(self) -> Verdict:
        if not self.fit:
            if line := repeated_factor(self.stretch):
                return self._wrong(None, line, Cause(WRONG_TERMS.name, _(WRONG_TERMS.text)))
            names = ", ".join(each.name for each in self.stretch.learners[:6])
            text = _("The loop at {where} changes {names}, but no known rule or slip gives its updates.")
            where = self.stretch.trace.program.where(self.stretch.loop.line)
            return Verdict("unsure", [_("Cannot tell."), text.format(where=where, names=names)], line=None)
        training = training_of(self._own, self.rows, self._asked, self._replay[0], self.search.trials.choices)
        verdict = self._on_updates() or self._on_the_run() or self._doubts() or self._approval()
        return replace(verdict, training=training, checked=len(self.rows.steps), rate=self._rate)

    def _on_updates(self) -> Verdict | None:
        assert self.fit
        agrees = self._replay[1]
        if agrees.all():
            return None
        step, place = np.argwhere(~agrees)[0].tolist()
        blamed = self._right.but(slip=self._partial_slip(agrees)) if self.is_partial else self.fit
        cause = blamed.slip and blamed.slip[0] if self.is_partial else departure(self.fit)
        if self.is_partial:
            if not cause and not self._is_surely_wrong(agrees):
                return self._unknown(self._difference(step, place, self._replay[0]), self._writer(place))
        elif cause and (doubt := self._may_be_meant(cause)):
            return Verdict(
                "unsure",
                [_("Cannot tell."), doubt],
                difference=self._difference(step, place, self._replay[0]),
            )
        blamed = blamed if cause else self._right
        if (
            not cause
            and not self.is_partial
            and (unmet := sorted(self._unmet.keys() & requirements.OF_UPDATES))
        ):
            name = "model" if "model" in unmet else unmet[0]
            cause = requirements.cause_of(name, self._unmet[name], self.required[name], self._right)
        is_traced = step < 200 and not (cause and cause.name == "other-rate")
        line = line_at_fault(blamed, agrees[:200]) if is_traced else self._writer(place)
        return self._wrong(self._difference(step, place, self._replay[0]), line, cause)

    def _may_be_meant(self, cause: Cause) -> str:
        assert self.fit and self.fit.rates is not None
        if cause.name == "uneven-rate" and "rate" not in self.required:
            own = [each for each in own_numbers(self.stretch, only_near=True) if each < 1]
            found = [
                next(readings(self.fit, self.fit.rate * each, own), None) for each in set(self.fit.rates)
            ]
            rates = {each.own for each in found if each}
            is_forgotten = np.isclose(np.outer(list(rates), self.fit.rates), 1).any()
            if all(found) and len(rates) > 1 and not is_forgotten:
                return _("Some weights have a rate of their own, as no known rule does.")
        if not is_convincing(self.fit, self.search.numbers):
            return _("There are too few updates to tell this rule from others.")
        if self.fit.slip and self.stretch.source.has_other_optimiser:
            return _("The program has an optimiser other than SGD, whose steps are not checked here.")
        if cause.name == "target-as-error" and not self.stretch.learners and "model" not in self.required:
            return _(
                "Each update adds y·x whatever the output. That is Hebb's rule, which is not checked here."
            )
        return ""

    def _partial_slip(self, agrees: Mask) -> tuple[Cause, Way] | None:
        """One that is made for some of the weights only, so not in the sum or the output."""
        steps, differs = self.rows.steps[:FEW], ~agrees.all(axis=0)
        for slip in (
            slipped(self._own.way) if self.fit in self.search.partial and not agrees[:FEW].all() else ()
        ):
            for sign in (1, -1) if not slip[1].changes_output else ():
                if self._own.but(slip=slip, rate=sign * self._own.rate).replay(steps)[1][:, differs].all():
                    return slip
        return None

    def _is_surely_wrong(self, agrees: Mask) -> bool:
        """Some of it is a known rule's, and nothing in the rest hints at another method."""
        if self.stretch.source.has_other_optimiser:
            return False
        if "model" in self.required and self.is_of(self.required["model"]):
            return self.is_partial
        if self.is_partial and self.fit not in self.search.early + self.search.partial:
            return True  # its lines have been weighed
        found = list(workings(self._own, agrees[:200]))
        is_plain = bool(found) and all(map(is_textbook, found))
        return is_plain and self.is_partial and self.fit not in self.search.early

    def _difference(self, step: int, place: int, expected: Floats) -> Difference:
        wiring, look = self._own.wiring, self.stretch.looks[self.rows.steps[step]]
        before, after = wiring.at(np.array([look - 1, look]))[:, place] * wiring.signs[place]
        count = int(self.stretch.numbers[self.rows.steps[step]])
        return Difference(
            count,
            wiring.owner(place)[1],
            float(before),
            float(after),
            float(expected[step, place] * wiring.signs[place]),
        )

    def _numbers(self, difference: Difference) -> str:
        digits = digits_to_tell_apart(difference.theirs, difference.right)
        text = _(
            "At step {step:,}, {name} becomes {theirs}, where the rule ({model}, rate {rate}) gives {right}."
        )
        return text.format(
            step=difference.step,
            name=difference.name,
            theirs=number(difference.theirs, digits),
            right=number(difference.right, digits),
            **self._rule,
        )

    @property
    def _rule(self) -> dict[str, str]:
        return {"model": _(MODELS[self._asked["model"]].title), "rate": f"{self._rate:g}"}

    @cached_property
    def _rate(self) -> float:
        return float(("rate" not in self._unmet and own_rate(self._own)) or self._asked["rate"])

    def _wrong(self, difference: Difference | None, line: int, cause: Cause | None) -> Verdict:
        sentences = [_("Wrong at {where}.").format(where=self.stretch.trace.program.where(line))]
        sentences += [self._numbers(difference)] if difference else []
        if cause:
            sentences.append(_("Likely cause: {cause}").format(cause=cause.text))
        else:
            sentences.append(_("No known slip gives these numbers."))
        return Verdict("wrong", sentences, difference=difference, line=line, cause=cause)

    def _writer(self, place: int) -> int:
        return self.stretch.lines.get(self._own.wiring.owner(place)[0].name) or update_lines(self._own)[0]

    def _unknown(self, difference: Difference, line: int) -> Verdict:
        why = _("No known slip gives these numbers, and it may be a method that is not known here.")
        return Verdict(
            "unsure",
            [_("Cannot tell."), self._numbers(difference), why],
            difference=difference,
            line=line,
        )

    def _on_the_run(self) -> Verdict | None:
        own, rows, stretch = self._own, self.rows, self.stretch
        if self.restart:
            cause, again = self.restart
            ended, after = own.wiring.at(stretch.looks[-1:]), own.wiring.at(again.stretch.looks[:1])
            right = own.onward(ended, 0)
            place = int(np.abs(right - after).argmax())
            values = (float(each[0, place] * own.wiring.signs[place]) for each in (ended, after, right))
            difference = Difference(stretch.length + 1, own.wiring.owner(place)[1], *values)
            return self._wrong(difference, restart_line(own), cause)
        if has_unused_bias(own):
            return self._wrong(None, sum_line(own), cause_named("bias-not-in-sum", own.way))
        if line := cancelled_bias(own):
            return self._wrong(None, line, cause_named("bias-not-updated", own.way))
        if rows.is_mismatched and (line := shuffled_alone(own)):
            return self._wrong(None, line, cause_named("shuffled-alone", own.way))
        missing, count = rows.left_out.tolist() * is_convincing(own, self.search.numbers), len(rows.X)
        is_even = (
            stretch.length % max(count - len(missing), 1) == 0 and own.batch == 1 and not stretch.trace.crash
        )
        is_one_row = len(missing) == count - 1 > 1 and stretch.length > count
        width = own.way.sizes[0]  # a loop over the rows may count the columns or the weights
        is_short = any(missing == list(range(size, count)) for size in (width, width + 1) if 1 < size < count)
        is_short &= stretch.source.counts_up(stretch.loop.line)
        if (
            is_even
            and (missing in ([0], [count - 1]) or is_one_row or is_short)
            and not stretch.trace.stopped
        ):
            line = update_lines(own)[0] if is_one_row else stretch.loop.line
            return self._wrong(self._first_skip(), line, cause_named("rows-left-out", own.way))
        if unmet := [name for name in self._unmet if name not in requirements.OF_UPDATES]:
            cause = requirements.cause_of(unmet[0], self._unmet[unmet[0]], self.required[unmet[0]], own)
            return self._wrong(None, update_lines(own)[0] if unmet[0] == "bias" else stretch.loop.line, cause)
        return None

    def _first_skip(self) -> Difference | None:
        """Beside a run that takes every row in turn."""
        rows, own = self.rows, self._own
        for step in range(min(len(rows.steps), 200) if np.isfinite(rows.y).all() else 0):
            before, after = own.wiring.at(self.stretch.looks[step] - np.array([1, 0]))
            right = own.onward(before[None], step, rows.X[[step % len(rows.X)]], rows.y[[step % len(rows.X)]])
            if (differs := ~np.isclose(right[0], after, 1e-5, 1e-12)).any():
                return self._difference(
                    step, int(differs.argmax()), np.broadcast_to(right, (step + 1, len(after)))
                )
        return None

    def _doubts(self) -> Verdict | None:
        own, doubts, marked = self._own, [self.doubt], None
        if (free := unpenalised(own)).any():
            text = _(
                "The penalty at {where} leaves out {name}. Usually only a bias is left out, and this is "
                "no bias: its input is not always 1."
            )
            marked, name = penalty_line(own), own.wiring.owner(int(free.argmax()))[1]
            doubts.append(text.format(where=self.stretch.trace.program.where(marked), name=name))
        if self.strays:
            text = _("The loop also changes {names}, which the rule does not account for.")
            doubts.append(text.format(names=", ".join(each.name for each in self.strays)))
        if missing := len(self.rows.left_out):
            text = _("It never learns from {missing:,} of the {count:,} rows.")
            doubts.append(text.format(missing=missing, count=len(self.rows.X)))
        if own.feed.unused or misses_labels(own):
            doubts.append(
                _("It learns from {inputs}, and leaves other columns out.").format(**own.feed.titles)
            )
        if self.rows.is_mismatched:
            doubts.append(
                _("The same inputs come with different targets. Check that both are taken in one order.")
            )
        if unused_activation(own)[0]:
            doubts.append(_("It works out the sigmoid or softmax of z, yet its error takes z itself."))
        if drops_its_output(own):
            doubts.append(_("It works out a class from z and never uses it. Its error takes z itself."))
        if own.way.jumps and is_belied(own):
            text = _("The sum at {where} is not w·x + b, though that changes no update on these rows.")
            line = sum_lines(self.stretch, own.wiring)[0].line
            doubts.append(text.format(where=self.stretch.trace.program.where(line)))
        if own.way.jumps and lacks_its_input(own):
            doubts.append(
                _("The update is not multiplied by the inputs, though that changes none on these rows.")
            )
        if is_backwards(own):
            doubts.append(
                _("It learns {targets} from {inputs}, but elsewhere predicts the other way round.").format(
                    **own.feed.titles
                )
            )
        if not is_convincing(own, self.search.numbers):
            doubts.append(_("There are too few updates to tell this rule from others."))
        if names := requirements.unchecked(self.required):
            doubts.append(
                _("These settings do not show in the updates: {names}.").format(names=", ".join(names))
            )
        if not any(doubts):
            return None
        agreeing = _("The updates agree with the rule ({model}, rate {rate}).").format(**self._rule)
        return Verdict("unsure", [_("Cannot tell."), agreeing, *filter(None, doubts)], line=marked)

    def _approval(self) -> Verdict:
        count, length = len(self.rows.steps), self.stretch.length
        text = _("Every update follows the rule ({model}, rate {rate}) on all {rows:,} rows.")
        sentences = [_("Right."), text.format(rows=len(self.rows.X), **self._rule)]
        if count == length:
            sentences.append(
                ngettext("Its one step was checked.", "All {count:,} steps were checked.", length).format(
                    count=length
                )
            )
        elif self.stretch.overflows:
            sentences.append(
                _("{checked:,} steps were checked, until the weights overflowed.").format(checked=count)
            )
        else:
            text = _("{checked:,} of its {count:,} steps were checked: all at first, and then ever fewer.")
            sentences.append(text.format(checked=count, count=length))
        if self._own.schedule is not None:
            sentences.append(_("The rate falls as it goes."))
        return Verdict("right", sentences)
