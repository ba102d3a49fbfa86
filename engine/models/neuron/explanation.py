"""Writes out a neuron's step. Every z, output, error and weight here is read from the training loop."""

from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats
from engine.i18n import _, ngettext
from engine.models.learner import Step
from engine.models.neuron import rules
from engine.notation import (
    Explanation,
    Row,
    Section,
    digits_to_tell_apart,
    factor,
    feature_title,
    number,
    signed,
)

if TYPE_CHECKING:
    from engine.models.neuron.learner import Neuron

INLINE_TERMS = 2
LARGEST_TERMS = 3
LISTED_ERRORS = 4
MOST_ERRORS_IN_FULL = 500


def explain(neuron: "Neuron", step: Step, *, in_full: bool) -> Explanation:
    story = _Story(neuron, step, in_full)
    sections = [
        Section("sample", _("Sample"), story.sample()),
        Section("sum", _("Sum"), story.sum()),
        Section("activation", _("Output"), story.activation()),
        Section("prediction", _("Predict"), story.prediction()),
        Section("error", _("Error"), story.error()),
        Section("loss", _("Loss"), story.loss()),
        Section("update", _("Update"), story.update()),
        Section("gradient", _("Gradient"), story.gradient()),
    ]
    abridged = neuron.inputs > LARGEST_TERMS + 1 or len(step.rows) > LISTED_ERRORS
    return Explanation(sections, story.summary(), abridged)


class _Story:
    """A batch is told by its first sample up to the error, and as a whole from there."""

    def __init__(self, neuron: "Neuron", step: Step, in_full: bool) -> None:
        self.neuron, self.rule, self.in_full = neuron, neuron.rule, in_full
        train, first = neuron.problem.train, step.rows[0]
        self.size = len(step.rows)
        self.x, self.label = train.X[first], int(train.y[first])
        self.y = rules.target(self.rule, self.label)
        self.old, self.new = (neuron.paper_weights(model.state) for model in (step.before, step.after))
        self.errors = step.record[: self.size, rules.ERROR]
        z, self.a, self.e = step.record[0, :3].tolist()
        self.predicted = int(z >= self.rule.cutoff)
        ties = [tie for tie in (neuron.threshold, 0.0) if abs(z - tie) <= self.rule.tolerance]
        self.z = ties[0] if ties else z
        if self.rule.kind == rules.ADALINE:
            self.a = self.z
        self.z_digits = digits_to_tell_apart(self.z, neuron.threshold)
        self.z_text = number(self.z, self.z_digits)
        self.sample_loss = rules.loss(self.rule, self.y, z)
        self.pull = np.append(self.errors @ train.X[step.rows], self.errors.sum()) / self.size
        self.summed = self._largest(self.old[:-1] * self.x if self.old[:-1].any() else self.x)
        self.updated = self._largest(self.pull[:-1]) if self.pull.any() else self.summed

    def _largest(self, values: Floats) -> list[int]:
        if self.in_full or len(values) <= LARGEST_TERMS + 1:
            return list(range(len(values)))
        return sorted(np.argsort(-np.abs(values), kind="stable")[:LARGEST_TERMS].tolist())

    def _name(self, j: int) -> str:
        name = self.neuron.problem.features[j]
        return "" if feature_title(name) != name else name

    def _class(self, label: int) -> str:
        name = self.neuron.problem.classes[label]
        return "" if name == number(rules.target(self.rule, label)) else name

    def sample(self) -> list[Row]:
        values = ", ".join(number(value) for value in self.x[:4]) + (", …" if len(self.x) > 4 else "")
        remarks = [_("scaled")] if self.neuron.problem.scaling else []
        if self.size > 1:
            remarks.append(_("first of {count:,}").format(count=self.size))
        inputs = f"= ({values})" if len(self.x) > 1 else f"= {values}"
        return [
            Row("[x]", inputs, remark=", ".join(remarks)),
            Row("[y]", f"= {number(self.y)}", remark=self._class(self.label)),
        ]

    def sum(self) -> list[Row]:
        w, b, x = self.old[:-1], self.old[-1], self.x
        result = f"= {self.z_text}"
        if len(x) <= INLINE_TERMS:
            formula = " + ".join(f"[w_{j + 1}]·[x_{j + 1}]" for j in self.summed)
            terms = [
                signed(f"{(factor if j else number)(w[j])}·{factor(x[j])}", w[j] * x[j]) for j in self.summed
            ]
            numbers = " + ".join([*terms, signed(factor(b), b)])
            return [Row("[z]", f"= {formula} + [b]"), Row("", f"= {numbers}", result)]
        rows = [Row("[z]", "= Σ [w_j]·[x_j] + [b]")]
        for j in self.summed:
            product = f"[w_{j + 1}]·[x_{j + 1}] = {number(w[j])}·{factor(x[j])}"
            rows.append(Row("", product, signed(number(w[j] * x[j]), w[j] * x[j]), self._name(j)))
        if others := len(x) - len(self.summed):
            rest = float(np.delete(w * x, self.summed).sum())
            remark = ngettext("{count} smaller term", "{count} smaller terms", others).format(count=others)
            rows.append(Row("", "", signed(number(rest), rest), remark))
        return [*rows, Row("", "[b]", signed(number(b), b)), Row("[z]", "", result, _("in all"))]

    def activation(self) -> list[Row]:
        if self.rule.kind == rules.PERCEPTRON:
            body = f"= step([z]) = step({self.z_text})"
        elif self.rule.kind == rules.ADALINE:
            body = "= [z]"
        else:
            body = f"= [σ]([z]) = 1 / (1 + exp({number(-self.z)}))"
        return [Row("[a]", body, f"= {self._output()}")]

    def _output(self) -> str:
        if self.rule.kind == rules.LOGISTIC:  # never a rounded 0.5 or 1 that hides which side it is on
            return number(self.a, max(digits_to_tell_apart(self.a, edge, most=4) for edge in (0.5, 1.0)))
        return number(self.a, self.z_digits)

    def prediction(self) -> list[Row]:
        positive_tie = self.neuron.settings.tie == "positive"
        sign = ("<", "≥")[self.predicted] if positive_tie else ("≤", ">")[self.predicted]
        threshold = number(self.neuron.threshold, self.z_digits)
        verdict = _("right") if self.predicted == self.label else _("wrong")
        remark = ", ".join(filter(None, [self._class(self.predicted), verdict]))
        body = _("since {condition}").format(condition=f"[z] = {self.z_text} {sign} {threshold}")
        return [Row("[ŷ]", body, f"= {number(rules.target(self.rule, self.predicted))}", remark)]

    def error(self) -> list[Row]:
        result = f"= {number(self.e)}"
        if self.rule.by_margin:
            product = f"{number(self.y)}·{factor(self.z)} {'≤' if self.e else '>'} 0"
            rows = [
                Row("[e]", "= " + _("[y] if [y]·[z] ≤ 0, else 0")),
                Row("", _("since {condition}").format(condition=product), result),
            ]
        else:
            output = f"({self._output()})" if self.a < 0 else self._output()
            rows = [Row("[e]", f"= [y] − [a] = {number(self.y)} − {output}", result)]
        if self.size > 1:
            shown = self.errors[: MOST_ERRORS_IN_FULL if self.in_full else LISTED_ERRORS]
            listed = ", ".join(map(number, shown)) + (", …" if len(shown) < self.size else "")
            rows.append(Row("", listed, remark=_("the whole batch")))
        return rows

    def loss(self) -> list[Row]:
        if self.rule.kind == rules.PERCEPTRON:
            body = "= " + _("1 if [a] ≠ [y], else 0")
        elif self.rule.kind == rules.ADALINE:
            body = f"= ([y] − [z])[^2] = ({number(self.y)} − {factor(self.z)})[^2]"
        elif not abs(1 - self.y - self.a) > 1e-300 or abs(self.e) > 1 - 1e-8:
            # The output has rounded to the wrong extreme, and only z still tells how far.
            body = f"= ln(1 + exp({'−' if self.label else ''}[z])) = ln(1 + exp({number(abs(self.z))}))"
        elif self.label:
            body = f"= −ln [a] = −ln {self._output()}"
        else:
            body = f"= −ln(1 − [a]) = −ln(1 − {self._output()})"
        return [Row("[L]", body, f"= {number(self.sample_loss)}")]

    def update(self) -> list[Row]:
        single = self.size == 1
        rows = [
            Row("[w_j]", "← [w_j] + [η]·[e]·[x_j]" if single else "← [w_j] + [η]·" + _("mean([e]·[x_j])"))
        ]
        for j in self.updated:
            pull = f"{factor(self.e)}·{factor(self.x[j])}" if single else factor(self.pull[j])
            rows.append(self._updated(f"[w_{j + 1}]", j, "", pull, self._name(j) if len(self.x) > 2 else ""))
        if others := len(self.x) - len(self.updated):
            remark = ngettext("{count} smaller change", "{count} smaller changes", others).format(
                count=others
            )
            rows.append(Row("", "", remark=remark))
        if not self.rule.has_bias:
            return [*rows, Row("[b]", "", "= 0", _("held at 0"))]
        formula = "[b] + [η]·[e] = " if single else "[b] + [η]·" + _("mean([e])") + " = "
        return [*rows, self._updated("[b]", -1, formula, factor(self.pull[-1]), "")]

    def _updated(self, symbol: str, j: int, formula: str, pull: str, remark: str) -> Row:
        extra = digits_to_tell_apart(self.old[j], self.new[j], most=4)
        body = f"← {formula}{number(self.old[j], extra)} + {factor(self.rule.rate)}·{pull}"
        return Row(symbol, body, f"= {number(self.new[j], extra)}", remark)

    def gradient(self) -> list[Row]:
        shown = [number(-self.pull[j]) for j in self.updated]
        if len(shown) < len(self.x):
            shown.append("…")
        inputs = "([x], 1)" if self.rule.has_bias else "[x]"
        if self.rule.has_bias:
            shown.append(number(-self.pull[-1]))
        formula = f"−[e]·{inputs}" if self.size == 1 else "−" + _("mean([e]·{inputs})").format(inputs=inputs)
        if self.rule.kind == rules.PERCEPTRON:
            doubled = self.neuron.settings.convention == "plus-minus"
            loss = ("2·" if doubled else "") + "max(0, −[y]·[z]), [y] = ±1"
        else:
            loss = "½[L]" if self.rule.kind == rules.ADALINE else "[L]"
        return [
            Row("[∇]", f"= {formula} = ({', '.join(shown)})"),
            Row("", _("[w] − [η]·[∇] is the same step; [∇] of {loss}").format(loss=loss)),
        ]

    def summary(self) -> str:
        if not self.errors.any():
            if self.rule.kind == rules.PERCEPTRON:
                return _("Nothing changes: the prediction is right, so e = 0.")
            return _("Nothing changes: the output equals the target to the last digit, so e = 0.")
        if (self.old == self.new).all():
            if self.size > 1 and np.allclose(
                self.pull if self.rule.has_bias else self.pull[:-1], 0, atol=1e-15
            ):
                return _("Nothing changes: the errors in this batch cancel.")
            if not self.x.any() and not self.rule.has_bias:
                return _("Nothing changes: every input is 0, and there is no bias to move.")
            return _("Nothing changes: the step is too small to alter the weights' last digit.")
        if self.size > 1:
            return _("The weights move once, by the mean over {count:,} samples.").format(count=self.size)
        if self.predicted != self.label:
            if self.e > 0:
                return _("Wrong: z is too low, so the weights move towards x.")
            if self.e < 0:
                return _("Wrong: z is too high, so the weights move away from x.")
        if self.rule.by_margin:
            return _("z is exactly 0, which this convention counts as a mistake.")
        return _("Right, but the output is not yet the target, so the weights still move.")
