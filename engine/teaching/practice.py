"""One step as a question: what is given, and the marking of typed answers."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.neuron.working import Working
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.notation import Row, Section, digits_to_tell_apart, number, plain
from neuronscope.engine.teaching.method import Method, Worked
from neuronscope.engine.teaching.slips import Cause, slipped
from neuronscope.engine.teaching.statement import formulas

MOST_INPUTS = 4
STAGES = ("z", "a", "e")  # the answers that come before the weights

# rough: right as far as it goes, with too few digits. follows: wrong only because an earlier answer is.
Mark = Literal["right", "wrong", "follows", "rough", "empty", "unreadable"]


class Typed(NamedTuple):
    value: float
    unit: float  # of the last digit


class Marking(NamedTuple):
    marks: list[Mark]
    message: str
    cause: Cause | None = None

    @property
    def is_right(self) -> bool:
        return all(mark == "right" for mark in self.marks)


def read_answer(text: str) -> Typed:
    """
    >>> read_answer("−0,25"), read_answer("1/4")
    (Typed(value=-0.25, unit=0.01), Typed(value=0.25, unit=0.0))
    """
    text = "".join(text.split()).replace(",", ".").replace("−", "-").removeprefix("=")
    value = parse_number(text)
    if "/" in text or not (text.isascii() or text[-1].isdecimal()):  # a fraction, which is exact
        return Typed(value, 0.0)
    return Typed(value, 10.0 ** min(int(Decimal(text).as_tuple().exponent), 0))


def _rounds_to(typed: Typed, value: float, coarsest: float) -> bool:
    """Whether `value` was rounded or cut off to give this, at a digit no coarser than `coarsest`."""
    unit, gap = min(typed.unit, coarsest), abs(typed.value - value)
    is_cut = abs(typed.value) < abs(value) and typed.value * value >= 0 and gap < unit * (1 - 1e-6)
    # The tenth allows for rounding along the way, such as of exp(−z).
    return is_cut or gap <= unit / 2 + coarsest / 10 + 1e-12


def _sensible_unit(value: float) -> float:
    """Two decimals; one more for a small number, and three digits in all for a large one."""
    size = abs(value)
    return 0.001 if size < 0.01 else 0.01 if size < 10 else 10.0 ** (math.floor(math.log10(size)) - 2)


class Question:
    def __init__(self, step: Step) -> None:
        self.step = step
        neuron = step.before.learner.able(Neuron)
        assert neuron
        self.formulas, self._method, done = formulas(neuron), Method.of(neuron), Working(neuron, step)
        self._x, self._y, self._label, self._old = done.x, done.y, done.label, done.old
        self.answers = self._listed(Worked(done.z, done.a, done.e, done.new))
        self._digits = next((extra for extra in range(12) if self._is_workable(extra)), 12)

    @property
    def given(self) -> list[Section]:
        def listed(letter: str, values: Floats) -> str:
            shown = (f"[{letter}_{j}] = {number(value, self._digits)}" for j, value in enumerate(values, 1))
            return ",   ".join(shown)

        bias = f",   [b] = {number(self._old[-1], self._digits)}" * self._method.bias
        scaled = _("scaled") if self.step.before.learner.problem.scaling else ""
        return [
            Section(
                "",
                _("Sample"),
                [Row("", f"{listed('x', self._x)},   [y] = {number(self._y)}", remark=scaled)],
            ),
            Section("", _("Weights"), [Row("", listed("w", self._old[:-1]) + bias)]),
            Section("", _("Rate"), [Row("", f"[η] = {number(self._method.rate, 6)}")]),
        ]

    @property
    def written_answers(self) -> list[str]:
        olds = [0.0, *self.answers[1:3], *self._old]
        return [
            number(value, digits_to_tell_apart(old, value, most=4))
            for old, value in zip(olds, self.answers, strict=False)
        ]

    def mark(self, texts: Sequence[str]) -> Marking:
        typed: dict[int, Typed] = {}
        marks: list[Mark] = ["empty"] * len(texts)
        for place, text in enumerate(texts):
            try:
                if text.strip():
                    typed[place] = read_answer(text)
            except InputError:
                marks[place] = "unreadable"
        for place in typed:
            marks[place] = self._mark(place, typed, marks)
        if "wrong" not in marks:
            return Marking(marks, self._advice(marks))
        first = marks.index("wrong")
        cause = self._diagnose(typed, first)
        verdict = _("{symbol} is not right.").format(symbol=plain(self.formulas[first].left))
        unknown = _("None of the usual slips gives that number, so check the arithmetic.")
        return Marking(marks, f"{verdict} {cause.text if cause else unknown}", cause)

    def _mark(self, place: int, typed: dict[int, Typed], marks: list[Mark]) -> Mark:
        answer = self.answers[place]
        sound = {earlier: typed[earlier] for earlier in typed if marks[earlier] == "right"}
        if self._fits(place, typed[place], [answer, *self._carried(self._method, place, sound)]):
            return "right"
        if any(mark in ("wrong", "rough") for mark in marks[: min(place, len(STAGES))]):
            last = self._carried(self._method, place, typed)[-1]
            if self._fits(place, typed[place], [last]):
                return "follows"
        is_short = typed[place].unit < 1 and abs(typed[place].value - answer) <= typed[place].unit * 0.501
        return "rough" if is_short and not self._diagnose(typed, place, wholly=True) else "wrong"

    def _carried(self, method: Method, place: int, typed: dict[int, Typed]) -> list[float]:
        """This answer from the numbers on screen, and then from each earlier answer as it was rounded."""
        given: dict[str, float] = {}
        results = [self._work(method, self._digits, given)[place]]
        for earlier, stage in enumerate(STAGES[:place]):
            if earlier in typed:
                given[stage] = typed[earlier].value
                results.append(self._work(method, self._digits, given)[place])
        return results

    def _fits(self, place: int, typed: Typed, values: Sequence[float]) -> bool:
        return any(_rounds_to(typed, value, self._coarsest(place, value)) for value in values)

    def _coarsest(self, place: int, value: float) -> float:
        """Rounding may not hide an update, nor which side of 0 a perceptron's z is on."""
        if place >= len(STAGES):
            old = self._old[place - len(STAGES)]
            change = abs(self.answers[place] - old)
            return min(_sensible_unit(value), max(change, 1e-4) if change else math.inf)
        decides = place == 0 and self._method.rule.jumps
        return min(_sensible_unit(value), abs(value)) if decides else _sensible_unit(value)

    def _diagnose(self, typed: dict[int, Typed], first: int, *, wholly: bool = False) -> Cause | None:
        """The slip that gives the answers up to `first`, and the most of those after it."""
        best, most = None, len(typed) - 1 if wholly else 0
        for cause, way in slipped(self._method):
            method = self._method.but(**way)
            if math.isclose(self._carried(method, first, {})[0], self._carried(self._method, first, {})[0]):
                continue
            fits = {at: self._fits(at, typed[at], self._carried(method, at, typed)) for at in typed}
            if all(fit for at, fit in fits.items() if at <= first) and sum(fits.values()) > most:
                best, most = cause, sum(fits.values())
        return best

    def _advice(self, marks: list[Mark]) -> str:
        for mark, text in (
            ("unreadable", _("{symbol} is not a number. Type one such as −0.25 or 1/4.")),
            ("rough", _("{symbol} is close. Give one or two more digits.")),
            ("empty", _("Nothing is wrong so far. Next, work out {symbol}.")),
        ):
            if mark in marks:
                first = next(row for row, each in zip(self.formulas, marks, strict=True) if each == mark)
                return text.format(symbol=plain(first.left))
        return _("Every answer is right.")

    def _is_workable(self, digits: int) -> bool:
        """Whether the given numbers, written with these extra digits, lead to the answers."""
        worked = self._work(self._method, digits, {})
        return all(
            abs(value - answer) <= self._coarsest(place, answer) / 20 + 1e-12
            for place, (value, answer) in enumerate(zip(worked, self.answers, strict=True))
        )

    def _work(self, method: Method, digits: int, given: dict[str, float]) -> list[float]:
        old, x = (np.array([_as_shown(v, digits) for v in values]) for values in (self._old, self._x))
        with np.errstate(all="ignore"):
            return self._listed(method.work(old, x, self._label, given))

    def _listed(self, working: Worked) -> list[float]:
        return [working.z, working.a, working.e, *working.weights.tolist()][: len(self.formulas)]


def _as_shown(value: float, digits: int) -> float:
    text = number(value, digits)
    return float(f"{value:.{2 + digits}e}") if "×" in text else parse_number(text)
