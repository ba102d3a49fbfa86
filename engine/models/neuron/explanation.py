"""Writes out a neuron's step. Every z, output, error and weight here is read from the training loop."""

from typing import TYPE_CHECKING

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.arithmetic import listed, outweighed, term_rows
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.training import neuron_loop
from neuronscope.engine.notation import (
    Explanation,
    Row,
    Section,
    class_title,
    digits_to_tell_apart,
    factor,
    feature_title,
    number,
    signed,
)

if TYPE_CHECKING:
    from neuronscope.engine.models.neuron.learner import Neuron

INLINE_TERMS = 2
LARGEST_TERMS = 3
LISTED_ERRORS = 4
LISTED_WITH_TERMS = 7  # two features and every toggle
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
    ]
    if neuron.rule.pocket:
        sections.append(Section("pocket", _("Pocket"), story.pocket()))
    # The perceptron's loss is written with y = ±1, which would jar beside a y of 0.
    gradient_on_request = neuron.rule.kind == neuron_loop.PERCEPTRON and neuron.low_target == 0
    if in_full or not gradient_on_request:
        sections.append(Section("gradient", _("Gradient"), story.gradient()))
    abridged = gradient_on_request or neuron.inputs > story.most_listed or len(step.rows) > LISTED_ERRORS
    return Explanation(sections, story.summary(), abridged)


class _Story:
    """A batch is told by its first sample up to the error, and as a whole from there."""

    def __init__(self, neuron: "Neuron", step: Step, in_full: bool) -> None:
        self.neuron, self.rule, self.in_full = neuron, neuron.rule, in_full
        train, first = neuron.problem.train, step.rows[0]
        self.step, self.size = step, len(step.rows)
        self.most_listed = LISTED_WITH_TERMS if neuron.problem.terms else LARGEST_TERMS + 1
        self.x, self.label = train.X[first], int(train.y[first])
        self.y = neuron_loop.target(self.rule, self.label)
        self.old, self.new = (neuron.paper_weights(model.state) for model in (step.before, step.after))
        self.errors = step.record[: self.size, neuron_loop.ERROR]
        z, self.a, self.e = step.record[0, :3].tolist()
        self.predicted = int(z >= self.rule.cutoff)
        self.z = neuron.paper_z(z, self.y)
        if self.rule.kind in (neuron_loop.ADALINE, neuron_loop.SVM):
            self.a = self.z
        self.z_digits = digits_to_tell_apart(self.z, neuron.threshold)
        if neuron.margin:
            self.z_digits = max(self.z_digits, digits_to_tell_apart(self.z, self.y))
        self.z_text = number(self.z, self.z_digits)
        self.sample_loss = neuron_loop.loss(self.rule, self.y, self.z if neuron.margin else z)
        self.pulls = pulls = neuron.pulls(step.record[: self.size])
        self.pull = np.append(pulls @ train.X[step.rows], pulls.sum()) / self.size
        self.pull_symbol = "[e]·[σ]′" if self.rule.squared else "[e]"
        self.summed = self._largest(self.old[:-1] * self.x if self.old[:-1].any() else self.x)
        self.change = self.new - self.old
        self.updated = self._largest(self.change[:-1]) if self.change[:-1].any() else self.summed

    def _largest(self, values: Floats) -> list[int]:
        if self.in_full or len(values) <= self.most_listed:
            return list(range(len(values)))
        return sorted(np.argsort(-np.abs(values), kind="stable")[:LARGEST_TERMS].tolist())

    def _name(self, j: int) -> str:
        name = self.neuron.problem.input_names[j]
        return "" if feature_title(name) != name else name

    def _class(self, label: int) -> str:
        name = self.neuron.problem.classes[label]
        return "" if name == number(neuron_loop.target(self.rule, label)) else class_title(name)

    def sample(self) -> list[Row]:
        remarks = [_("scaled")] if self.neuron.problem.scaling else []
        if self.size > 1:
            remarks.append(_("first of {count:,}").format(count=self.size))
        if len(self.x) <= INLINE_TERMS and not (remarks or self.neuron.problem.terms):
            return [
                Row("[x]", f"= {listed(self.x)},   [y] = {number(self.y)}", remark=self._class(self.label))
            ]
        return [
            Row("[x]", f"= {listed(self.x)}", remark=", ".join(remarks)),
            *term_rows(self.neuron.problem, int(self.step.rows[0]), in_full=self.in_full),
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
        return [*rows, Row("", "[b]", signed(number(b), b)), Row("[z]", "", result)]

    def activation(self) -> list[Row]:
        if self.rule.kind == neuron_loop.PERCEPTRON:
            body = f"= step([z]) = step({self.z_text})"
        elif self.rule.kind in (neuron_loop.ADALINE, neuron_loop.SVM):
            body = "= [z]"
        else:
            body = f"= [σ]([z]) = 1 / (1 + exp({number(-self.z)}))"
        return [Row("[a]", body, f"= {self._output()}")]

    def _output(self) -> str:
        if self.rule.kind == neuron_loop.LOGISTIC:  # never a rounded 0.5 or 1 that hides which side it is on
            return number(self.a, max(digits_to_tell_apart(self.a, edge, most=4) for edge in (0.5, 1.0)))
        return number(self.a, self.z_digits)

    def prediction(self) -> list[Row]:
        positive_tie = self.neuron.settings.tie == "positive"
        sign = ("<", "≥")[self.predicted] if positive_tie else ("≤", ">")[self.predicted]
        threshold = number(self.neuron.threshold, self.z_digits)
        verdict = _("right") if self.predicted == self.label else _("wrong")
        reason = _("since {condition}").format(condition=f"[z] = {self.z_text} {sign} {threshold}")
        body = f"= {number(neuron_loop.target(self.rule, self.predicted))},  {reason}"
        return [Row("[ŷ]", body, verdict, self._class(self.predicted))]

    def error(self) -> list[Row]:
        result = f"= {number(self.e)}"
        if self.rule.by_margin:
            margin = number(self.neuron.margin or 0.0)
            product = f"{number(self.y)}·{factor(self.z, self.z_digits)} {'≤' if self.e else '>'} {margin}"
            rows = [
                Row("[e]", "= " + _("[y] if [y]·[z] ≤ {margin}, else 0").format(margin=margin)),
                Row("", _("since {condition}").format(condition=product), result),
            ]
        else:
            output = f"({self._output()})" if self.a < 0 else self._output()
            rows = [Row("[e]", f"= [y] − [a] = {number(self.y)} − {output}", result)]
        if self.rule.squared:
            body = f"= [a]·(1 − [a]) = {self._output()}·(1 − {self._output()})"
            rows.append(Row("[σ]′", body, f"= {number(self.a * (1 - self.a))}"))
        if self.size > 1:
            shown = self.errors[: MOST_ERRORS_IN_FULL if self.in_full else LISTED_ERRORS]
            errors = ", ".join(map(number, shown)) + (", …" if len(shown) < self.size else "")
            rows.append(Row("", errors, remark=_("the whole batch")))
        return rows

    def loss(self) -> list[Row]:
        if self.rule.kind == neuron_loop.PERCEPTRON:
            body = "= " + _("1 if [a] ≠ [y], else 0")
        elif self.rule.kind == neuron_loop.ADALINE:
            body = f"= ([y] − [z])[^2] = ({number(self.y)} − {factor(self.z)})[^2]"
        elif self.rule.kind == neuron_loop.SVM:
            body = f"= max(0, 1 − [y]·[z]) = max(0, 1 − {factor(self.y * self.z, self.z_digits)})"
        elif self.rule.squared:
            body = f"= ([y] − [a])[^2] = ({number(self.y)} − {self._output()})[^2]"
        elif not abs(1 - self.y - self.a) > 1e-300 or abs(self.e) > 1 - 1e-8:
            # The output has rounded to the wrong extreme, and only z still tells how far.
            body = f"= ln(1 + exp({'−' if self.label else ''}[z])) = ln(1 + exp({number(abs(self.z))}))"
        elif self.label:
            body = f"= −ln [a] = −ln {self._output()}"
        else:
            body = f"= −ln(1 − [a]) = −ln(1 − {self._output()})"
        return [Row("[L]", body, f"= {number(self.sample_loss)}")]

    def update(self) -> list[Row]:
        single, is_plain = self.size == 1, self.rule.descent.is_plain
        change, pull = self.neuron.update(self.step), self._mean(f"{self.pull_symbol}·[x_j]")
        rows = [Row("[w_j]", f"← [w_j] + [η]·{pull}")] if is_plain else change.formulas(f"−{pull}")
        for j in self.updated:
            symbol, name = f"[w_{j + 1}]", self._name(j) if len(self.x) > 2 else ""
            pull = f"{factor(self.pull[-1])}·{factor(self.x[j])}" if single else factor(self.pull[j])
            rows += (
                [self._updated(symbol, j, "", pull, name)] if is_plain else change.numbers(symbol, j, name)
            )
        if others := len(self.x) - len(self.updated):
            remark = ngettext("{count} smaller change", "{count} smaller changes", others).format(
                count=others
            )
            rows.append(Row("", "", remark=remark))
        if not self.rule.has_bias:
            return [*rows, Row("[b]", "", "= 0", _("held at 0"))]
        if not is_plain:
            return rows + change.numbers("[b]", len(self.x))
        formula = f"[b] + [η]·{self._mean(self.pull_symbol)} = "
        return [*rows, self._updated("[b]", -1, formula, factor(self.pull[-1]), "")]

    def _mean(self, term: str) -> str:
        return term if self.size == 1 else _("mean({term})").format(term=term)

    def pocket(self) -> list[Row]:
        kept = self.neuron.pocket_mistakes(self.step.before.state)[0]
        wrong = self.neuron.pocket_mistakes(self.step.after.state)[1]
        verdict = _("the pocket takes the new weights") if wrong < kept else _("the pocket keeps its own")
        weights = self.neuron.line(self.step.after.state)
        held = Row(
            "[w]", f"= {listed(weights.weights)},  [b] = {number(weights.bias)}", remark=_("these predict")
        )
        if not self.errors.any() and not self.rule.descent.is_plain:
            return [held]  # what only a penalty has moved is not counted again
        return [
            Row("", _("mistakes of the new weights"), f"= {wrong}"),
            Row("", _("mistakes of the pocket's"), f"= {kept}"),
            Row("", f"{wrong} {'<' if wrong < kept else '≥'} {kept}", remark=verdict),
            held,
        ]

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
        formula = "−" + self._mean(f"{self.pull_symbol}·{inputs}")
        if self.rule.kind == neuron_loop.PERCEPTRON:
            doubled = self.neuron.settings.convention == "plus-minus"
            loss = ("2·" if doubled else "") + "max(0, −[y]·[z]), [y] = ±1"
        else:
            loss = "½[L]" if self.neuron.descends_half else "[L]"
        if self.rule.descent.is_plain:
            meaning = _("of {loss}; then [w] ← [w] − [η]·[∇]")
        else:
            meaning = _("of {loss}, before any penalty or optimiser")
        return [
            Row("[∇]", f"= {formula} = ({', '.join(shown)})"),
            Row("", meaning.format(loss=loss)),
        ]

    def summary(self) -> str:
        has_inputs = bool(self.neuron.problem.train.X[self.step.rows].any())
        if sentence := self.neuron.update(self.step).without_the_loss():
            return sentence
        if not self.change.any():
            return self._why_still(has_inputs)
        if not self.change[:-1].any():
            if has_inputs:
                return _("Only b moves: this step leaves w as it is.")
            return _("Every input is 0, so w stays as it is, and only b moves.")
        if self.size > 1:
            return _("The weights move once, by the mean over {count:,} samples.").format(count=self.size)
        if not self.rule.descent.is_plain and np.sign(self.change[:-1] @ self.x) != np.sign(self.e):
            return outweighed()
        if self.predicted != self.label:
            if self.rule.squared and abs(self.e) > 0.95:
                return _(
                    "Badly wrong, yet the sigmoid is flat here: σ′ is nearly 0, which shrinks the gradient."
                )
            if self.e > 0:
                return _("Wrong before the step: z is too low, so w moves towards x.")
            return _("Wrong before the step: z is too high, so w moves away from x.")
        if self.rule.kind == neuron_loop.SVM:
            return _("Right, but on or inside the margin, so the sample still pushes the line away.")
        if self.rule.by_margin and self.z == 0:
            return _("z is exactly 0, which this convention counts as a mistake.")
        return _("Right, but the output is not yet the target, so the weights still move.")

    def _why_still(self, has_inputs: bool) -> str:
        if not self.errors.any():
            if self.rule.kind == neuron_loop.SVM:
                return _("Nothing changes: the sample is beyond the margin, so e = 0.")
            predicted = self.step.record[: self.size, neuron_loop.Z] >= self.rule.cutoff
            all_right = (predicted == self.neuron.problem.train.y[self.step.rows]).all()
            if self.rule.kind == neuron_loop.PERCEPTRON and all_right:
                return _("Nothing changes: the prediction is right, so e = 0.")
            return _("Nothing changes: the output equals the target to the last digit, so e = 0.")
        if not has_inputs and not self.rule.has_bias:
            return _("Nothing changes: every input is 0, and there is no bias to move.")
        pull = self.pull if self.rule.has_bias else self.pull[:-1]
        if self.size > 1 and np.abs(pull).max() < 1e-15 * np.abs(self.pulls).max():
            return _("Nothing changes: the errors in this batch cancel.")
        return self.neuron.update(self.step).why_still()
