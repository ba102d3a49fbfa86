"""One step as a question: what is given, and the marking of typed answers."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.parsing import parse_number, parse_share
from neuronscope.engine.notation import Row, Section, digits_to_tell_apart, number
from neuronscope.engine.teaching.method import Method
from neuronscope.engine.teaching.methods import method_of
from neuronscope.engine.teaching.slips import Cause, slipped, with_twins
from neuronscope.engine.teaching.statement import (
    by_neuron,
    constants,
    solution,
    statement,
    target_symbols,
    written,
)

MOST_INPUTS, MOST_ANSWERS = 4, 48
ALL_DIGITS = 12
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")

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
    >>> read_answer("z = −0,25"), read_answer("1/4"), read_answer("７５％")
    (Typed(value=-0.25, unit=0.01), Typed(value=0.25, unit=0.0), Typed(value=0.75, unit=0.01))
    """
    text = "".join(unicodedata.normalize("NFKC", each) if each > "\uff00" else each for each in text)
    text = "".join(re.sub("[–−]", "-", text).rpartition("=")[2].split())
    text = THOUSANDS.sub("", text) if "." in text else text
    value = parse_share(text := text.replace(",", "."))
    if not (found := re.fullmatch(r"[-+]?\d*\.?(\d*)(?:[eE]([-+]?\d+))?(%?)", text)):
        return Typed(value, 0.0)  # a fraction, which is exact
    return Typed(value, 10.0 ** min(float(found[2] or 0) - len(found[1]) - 2 * len(found[3]), 0))


def readings_of(text: str) -> list[float]:
    """What a typed number may mean: a comma is a decimal point to some, and parts thousands for others.

    >>> readings_of("1,500"), readings_of("1,500.5"), readings_of("half")
    ([1.5, 1500.0], [1500.5], [])
    """
    return list(dict.fromkeys(each.value for each in _readable([text, THOUSANDS.sub("", text)]).values()))


def _readable(texts: Sequence[str]) -> dict[int, Typed]:
    typed = {}
    for place, text in enumerate(texts):
        with suppress(InputError):
            typed[place] = read_answer(text)
    return typed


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
    """Its answers are each sample's stages, and then the weights that move.

    With `carried`, the step begins from someone's own answers for those weights.
    """

    def __init__(self, step: Step, carried: Sequence[float] = ()) -> None:
        self.step, self._learner, samples = step, step.before.learner, len(step.rows)
        self._method, self._stated = method_of(self._learner), statement(self._learner, samples)
        stages, self._targets, self._old, new = solution(step)
        self._train, self._stages = self._learner.problem.train.take(step.rows), len(stages)
        self.formulas = [
            row._replace(remark=_("sample {number}").format(number=sample + 1) * (samples > 1))
            for sample in step.rows.tolist()
            for row in self._stated.sample
        ] + self._stated.updates
        self.answers: list[float] = [*stages, *new[self._stated.moving].tolist()]
        self._work = lru_cache(4096)(self._work_afresh)
        if carried:
            self._old = self._old.copy()
            self._old[self._stated.moving] = carried
            self.answers = self._work(self._method, ALL_DIGITS, ())
        self._digits = next((extra for extra in range(ALL_DIGITS) if self._is_workable(extra)), ALL_DIGITS)

    @property
    def first_weight(self) -> int:
        """Its place among the answers."""
        return self._stages

    @property
    def given(self) -> list[Section]:
        def listed(pairs: Iterable[tuple[str, float]]) -> str:
            return ",   ".join(f"{name}\xa0=\xa0{number(value, self._digits)}" for name, value in pairs)

        learner, is_batch = self._learner, len(self._train) > 1
        names = [f"[x_{j + 1}]" for j in range(self._train.X.shape[1])] + target_symbols(learner)
        samples = [
            Section(
                "",
                _("Sample {number}").format(number=sample + 1) if is_batch else _("Sample"),
                [
                    Row(
                        "",
                        listed(zip(names, values, strict=True)),
                        remark=_("scaled") * bool(learner.problem.scaling),
                    )
                ],
            )
            for sample, values in zip(self.step.rows, np.hstack([self._train.X, self._targets]), strict=True)
        ]
        weights = [
            Row("", listed(neuron if learner.settings.bias else neuron[:-1]))
            for neuron in by_neuron(learner, self._old)
        ]
        rate = Row("", constants(learner.settings))
        return [*samples, Section("", _("Weights"), weights), Section("", _("Rate"), [rate])]

    @property
    def written_answers(self) -> list[str]:
        olds = [0.0] * self._stages + self._old[self._stated.moving].tolist()
        least = 2 if self._learner.able(Network) else 0  # a hidden weight may move in its fourth decimal
        return [
            number(
                value, max(digits_to_tell_apart(old, value, most=4), least * (0 < abs(value - old) < 0.001))
            )
            for old, value in zip(olds, self.answers, strict=True)
        ]

    def name(self, place: int) -> str:
        row = self.formulas[place]
        return f"{written(row.left)} ({row.remark})" if row.remark else written(row.left)

    def marks(self, texts: Sequence[str]) -> list[Mark]:
        typed = _readable(texts)
        marks: list[Mark] = ["unreadable" if text.strip() else "empty" for text in texts]
        for place in typed:
            marks[place] = self._mark(place, typed, marks)
        return marks

    def cause(self, place: int, texts: Sequence[str]) -> Cause | None:
        return self._diagnose(_readable(texts), place)

    def ways_to(self, place: int, texts: Sequence[str]) -> list[Mapping[str, Any]]:
        """Every slip that gives the answer at this place. One step may not tell them apart."""
        return [way for _cause, way in slipped(self._method) if self.shows(way, place, texts)]

    def shows(self, way: Mapping[str, Any], place: int, texts: Sequence[str]) -> bool:
        """Whether this change to the method gives the answer at this place."""
        typed = _readable(texts)
        return self._fits(place, typed[place], self._carried(self._method.but(**way), place, typed))

    def is_worked_by(self, way: Mapping[str, Any], texts: Sequence[str]) -> bool:
        """Whether it gives every answer from the very answers before it."""
        typed, method = _readable(texts), self._method.but(**way)
        return all(self._fits(at, typed[at], self._carried(method, at, typed)[-1:]) for at in typed)

    def other_rate(self, texts: Sequence[str]) -> float | None:
        """One that gives every new weight. At least two must move, or any number would have its rate."""
        typed, old = _readable(texts), self._old[self._stated.moving].tolist()
        places = range(self._stages, len(self.answers))
        moves = [
            self._carried(self._method, at, typed)[-1] - was for at, was in zip(places, old, strict=True)
        ]
        if np.count_nonzero(moves) < 2 or not all(at in typed for at in places):
            return None
        most = int(np.argmax(np.abs(moves)))
        factor = (typed[places[most]].value - old[most]) / moves[most]
        rate = float(f"{self._method.rate * factor:.1e}")
        return rate if all(self.shows({"rate": rate}, at, texts) for at in places) else None

    def mark(self, texts: Sequence[str]) -> Marking:
        marks = self.marks(texts)
        if "wrong" not in marks:
            return Marking(marks, self._advice(marks))
        first = marks.index("wrong")
        cause = self.cause(first, texts)
        verdict = _("{symbol} is not right.").format(symbol=self.name(first))
        unknown = _("None of the usual slips gives that number, so check the arithmetic.")
        return Marking(marks, f"{verdict} {cause.text if cause else unknown}", cause)

    def _mark(self, place: int, typed: dict[int, Typed], marks: list[Mark]) -> Mark:
        answer = self.answers[place]
        sound = {earlier: typed[earlier] for earlier in typed if marks[earlier] == "right"}
        if self._fits(place, typed[place], [answer, *self._carried(self._method, place, sound)]):
            return "right"
        if any(mark in ("wrong", "rough") for mark in marks[: min(place, self._stages)]):
            last = self._carried(self._method, place, typed)[-1]
            if self._fits(place, typed[place], [last]):
                return "follows"
        is_short = typed[place].unit < 1 and abs(typed[place].value - answer) <= typed[place].unit * 0.501
        return "rough" if is_short and not self._diagnose(typed, place, wholly=True) else "wrong"

    def _carried(self, method: Method, place: int, typed: dict[int, Typed]) -> list[float]:
        """This answer from the numbers on screen, and then from each earlier answer as it was rounded."""
        given = tuple((at, typed[at].value) for at in typed if at < min(place, self._stages))
        return [self._work(method, self._digits, given[:count])[place] for count in range(len(given) + 1)]

    def _fits(self, place: int, typed: Typed, values: Sequence[float]) -> bool:
        finite = filter(math.isfinite, values)  # what follows from a huge answer may overflow
        return any(_rounds_to(typed, value, self._coarsest(place, value)) for value in finite)

    def _coarsest(self, place: int, value: float) -> float:
        """Rounding may not hide an update or a δ, nor which side of 0 a perceptron's z is on."""
        if place >= self._stages:
            change = abs(self.answers[place] - self._old[self._stated.moving[place - self._stages]])
            return min(_sensible_unit(value), max(change, 1e-4) if change else math.inf)
        symbol = self.formulas[place].left
        if symbol.startswith("[δ"):
            return min(_sensible_unit(value), max(abs(value) / 10, 1e-4))
        decides = symbol == "[z]" and self._method.jumps
        return min(_sensible_unit(value), abs(value)) if decides else _sensible_unit(value)

    def _diagnose(self, typed: dict[int, Typed], first: int, *, wholly: bool = False) -> Cause | None:
        """The slip that gives the answers up to `first`, and the most of those after it."""
        found: list[tuple[int, Cause]] = []
        for cause, way in slipped(self._method):
            method = self._method.but(**way)
            if math.isclose(self._carried(method, first, {})[0], self._carried(self._method, first, {})[0]):
                continue
            fits = (self._fits(at, typed[at], self._carried(method, at, typed)) for at in typed)
            if all(next(fits) for at in typed if at <= first):
                found.append((sum(at <= first for at in typed) + sum(fits), cause))
        most = len(typed) if wholly else max((count for count, _cause in found), default=0)
        best = [cause for count, cause in found if count == most]
        return with_twins(best[0], best) if best else None

    def _advice(self, marks: list[Mark]) -> str:
        for mark, text in (
            ("unreadable", _("{symbol} is not a number. Type one such as −0.25 or 1/4.")),
            ("rough", _("{symbol} is close. Give one or two more digits.")),
            ("empty", _("Nothing is wrong so far. Next, work out {symbol}.")),
        ):
            if mark in marks:
                return text.format(symbol=self.name(marks.index(mark)))
        return _("Every answer is right.")

    def _is_workable(self, digits: int) -> bool:
        """Whether the given numbers, written with these extra digits, lead to the answers."""
        worked = self._work(self._method, digits, ())
        return all(
            not math.isfinite(answer) or abs(value - answer) <= self._coarsest(place, answer) / 20 + 1e-12
            for place, (value, answer) in enumerate(zip(worked, self.answers, strict=True))
        )

    def _work_afresh(self, method: Method, digits: int, given: tuple[tuple[int, float], ...]) -> list[float]:
        shown = np.vectorize(lambda value: _as_shown(float(value), digits))
        X, y = self._train.X, self._train.y
        with np.errstate(all="ignore"):
            worked = method.work(shown(self._old), shown(X), shown(y) if y.ndim > 1 else y, dict(given))
        return [*worked.stages, *worked.weights[self._stated.moving].tolist()]


@lru_cache(512)
def _as_shown(value: float, digits: int) -> float:
    text = number(value, digits)
    return float(f"{value:.{2 + digits}e}") if "×" in text else parse_number(text)
