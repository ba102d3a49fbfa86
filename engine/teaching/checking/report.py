"""A verdict in words, for the window and the command line."""

import math
from typing import Any, NamedTuple

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.notation import digits_to_tell_apart, number, plain
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking.verdict import Difference, UndecidedError, Verdict
from neuronscope.engine.teaching.statement import parameter_symbols

MOST_WEIGHTS = 8


class WeightRow(NamedTuple):
    symbol: str  # a formula
    before: str
    right: str
    logged: str
    agrees: bool


def headline(verdict: Verdict) -> str:
    if verdict.short_of:
        return ngettext(
            "Your trace is incomplete: {steps:,} step of the {asked:,} asked for.",
            "Your trace is incomplete: {steps:,} steps of the {asked:,} asked for.",
            verdict.steps,
        ).format(steps=verdict.steps, asked=verdict.short_of)
    if verdict.compared == "final-weights":
        if verdict.difference is None:
            return _("Your final weights are right for step {step:,}.").format(step=verdict.steps)
        return _(
            "Your final weights differ from those after step {step:,}: line {line:,} of your log."
        ).format(step=verdict.difference.step, line=verdict.difference.line)
    if verdict.difference is None:
        return ngettext(
            "Your trace is right: {rows:,} row, up to step {steps:,}.",
            "Your trace is right: {rows:,} rows, up to step {steps:,}.",
            verdict.rows,
        ).format(rows=verdict.rows, steps=verdict.steps)
    return _(
        "The first difference is at step {step:,}, in epoch {epoch:,}: line {line:,} of your log."
    ).format(
        step=verdict.difference.step, epoch=_epoch(verdict, verdict.difference), line=verdict.difference.line
    )


def explanation(verdict: Verdict) -> list[str]:
    sentences = []
    if verdict.short_of:
        sentences.append(
            _("It is right as far as it goes. Check that the loop runs to its end and the log is whole.")
        )
    if verdict.parting:
        tie = _(
            "At step {step:,}, z is exactly on the threshold on paper. Floating point just misses it, so "
            "your program takes the other branch, and its weights differ from Neuronscope's from there on. "
            "That is no mistake of yours, and the later rows are checked along your branch."
        )
        sentences.append(tie.format(step=verdict.parting))
    if verdict.difference and verdict.difference.cause:
        sentences.append(_("Likely cause: {cause}").format(cause=verdict.difference.cause.text))
    elif verdict.difference:
        sentences.append(
            _(
                "No known slip gives these numbers. Check that the data, its order, the rate and the "
                "starting weights are the same as in your program."
            )
        )
    return sentences


def headings() -> tuple[str, str, str]:
    return _("Before"), _("Right"), _("Yours")


def weight_rows(verdict: Verdict) -> list[WeightRow]:
    """Both results side by side. Of many weights, those that differ come first."""
    difference = verdict.difference
    if difference is None:
        return []
    symbols = ["[L]"] if verdict.compared == "losses" else parameter_symbols(verdict.experiment.learner())
    last = len(symbols) - 1
    places = sorted(range(len(difference.logged)), key=lambda j: (bool(difference.agreeing[j]), j < last))
    rows = []
    for j in sorted(places[:MOST_WEIGHTS]):
        values = [
            _tidy(float(each[j]), verdict)
            for each in (difference.before, difference.right, difference.logged)
        ]
        is_number, agrees = math.isfinite(values[2]), bool(difference.agreeing[j])
        extra = digits_to_tell_apart(values[1], values[2]) if is_number and not agrees else 0
        before, right, logged = (number(v, extra) if math.isfinite(v) else _("no number") for v in values)
        rows.append(WeightRow(symbols[j], before if math.isfinite(values[0]) else "", right, logged, agrees))
    return rows


def weight_table(verdict: Verdict) -> list[list[str]]:
    """Those rows as plain text, under their heading; or nothing."""
    rows = [
        [plain(row.symbol), *row[1:4], "" if row.agrees else _("differs")] for row in weight_rows(verdict)
    ]
    return [["", *headings(), ""], *rows] if rows else []


def as_json(verdict: Verdict) -> dict[str, Any]:
    difference = verdict.difference
    cause = difference.cause if difference else None
    of_weights, of_loss = (None, difference) if verdict.compared == "losses" else (difference, None)
    return {
        "matches": verdict.matches,
        "first_difference": difference and difference.step,
        "cause": cause and cause.name,
        "explanation": " ".join(explanation(verdict)),
        "epoch": difference and _epoch(verdict, difference),
        "line": difference and difference.line,
        "right": of_weights and _numbers(of_weights.right),
        "logged": of_weights and _numbers(of_weights.logged),
        "right_loss": of_loss and _numbers(of_loss.right)[0],
        "logged_loss": of_loss and _numbers(of_loss.logged)[0],
        "compared": verdict.compared,
        "steps_agreeing": verdict.steps,
        "short_of": verdict.short_of,
        "rows_agreeing": verdict.rows,
        "rounded_tie": verdict.parting,
        "notes": list(verdict.notes),
    }


def doubt_as_json(doubt: UndecidedError, experiment: Experiment) -> dict[str, Any]:
    """A verdict's keys, with null for all that is not known."""
    return dict.fromkeys(as_json(Verdict(experiment, 0, 0, None, ()))) | {
        "explanation": str(doubt),
        "notes": [],
    }


def _numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def _epoch(verdict: Verdict, difference: Difference) -> int:
    return (difference.step - 1) // verdict.experiment.learner().steps_per_epoch + 1


def _tidy(value: float, verdict: Verdict) -> float:
    return 0.0 if abs(value) < 1e-12 * verdict.experiment.settings.rate else value
