"""Writes out a neuron's step. Its numbers come from the training loop, and its formulas from the rule."""

import numpy as np

from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.arithmetic import (
    cost_rows,
    largest,
    listed,
    moved_once,
    outweighed,
    smaller_changes,
    term_rows,
)
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.narration import sentence
from neuronscope.engine.models.neuron.training import NeuronTraining
from neuronscope.engine.models.neuron.working import Working
from neuronscope.engine.models.training.neuron_loop import ERROR, Z
from neuronscope.engine.notation import (
    Explanation,
    Row,
    Section,
    digits_to_tell_apart,
    factor,
    number,
    own_name,
    signed,
)

INLINE_TERMS = 2
LARGEST_TERMS = 3
LISTED_ERRORS = 4
LISTED_WITH_TERMS = 7  # two features and every toggle
MOST_ERRORS_IN_FULL = 500


def explain(neuron: NeuronTraining, step: Step, *, in_full: bool) -> Explanation:
    story, rule = _Story(neuron, step, in_full), neuron.rule
    sections = [
        Section("sample", _("Sample"), story.sample()),
        Section("sum", _("Sum"), story.sum()),
        Section("activation", _("Output"), [story.row("[a]", rule.output_formula, story.slots["a"])]),
        *([Section("prediction", _("Predict"), story.prediction())] if story.classes else []),
        Section("error", _("Error"), story.error()),
        Section(
            "loss", _("Loss"), [story.row("[L]", rule.loss_formula(story.y, story.z), number(story.loss))]
        ),
        *([Section("cost", _("Cost"), story.cost())] if neuron.costs_otherwise(story.size) else []),
        Section("update", _("Update"), story.updates()),
    ]
    if neuron.loop.pocket:
        sections.append(Section("pocket", _("Pocket"), story.pocket()))
    # What a step function descends is written with y = ±1, which would jar beside a y of 0.
    gradient_on_request = rule.jumps and rule.low == 0
    if in_full or not gradient_on_request:
        sections.append(Section("gradient", _("Gradient"), story.gradient()))
    abridged = gradient_on_request or neuron.inputs > story.most_listed or story.size > LISTED_ERRORS
    return Explanation(sections, story.summary(), abridged)


class _Story(Working):
    """A batch is told by its first sample up to the error, and as a whole from there."""

    def __init__(self, neuron: NeuronTraining, step: Step, in_full: bool) -> None:
        super().__init__(neuron, step)
        self.classes = neuron.task.able(Classification)
        self.in_full, self.slots, self.record = in_full, self.numbers(), step.record[: self.size]
        self.most_listed = LISTED_WITH_TERMS if neuron.problem.terms else LARGEST_TERMS + 1
        self.pulls, self.X = neuron.pulls(self.record), neuron.problem.train.X[step.rows]
        self.pull = np.append(self.pulls @ self.X, self.pulls.sum())
        self.pull /= 1 if self.update.how.sums else self.size
        self.change = self.new - self.old
        count = len(self.x) if in_full or len(self.x) <= self.most_listed else LARGEST_TERMS
        self.summed = self.largest_terms(count)
        self.updated = largest(self.change[:-1], count) if self.change[:-1].any() else self.summed

    def row(self, symbol: str, formula: Formula, result: str) -> Row:
        return Row(symbol, f"= {formula.worked(self.slots)}", f"= {result}")

    def _name(self, j: int) -> str:
        return own_name(self.neuron.problem.input_names[j])

    def _beside(self, label: object, target: float) -> str:
        return self.neuron.task.title(label, beside=number(target))

    def sample(self) -> list[Row]:
        remarks = [_("scaled")] if self.neuron.problem.scaling else []
        if self.size > 1:
            remarks.append(_("first of {count:,}").format(count=self.size))
        x, y, label = f"= {listed(self.x)}", f"= {number(self.y)}", self._beside(self.label, self.y)
        if len(self.x) <= INLINE_TERMS and not (remarks or self.neuron.problem.terms):
            return [Row("[x]", f"{x},   [y] {y}", remark=label)]
        terms = term_rows(self.neuron.problem, int(self.step.rows[0]), in_full=self.in_full)
        return [Row("[x]", x, remark=", ".join(remarks)), *terms, Row("[y]", y, remark=label)]

    def sum(self) -> list[Row]:
        w, b, x = self.old[:-1], self.old[-1], self.x
        result = f"= {self.slots['z']}"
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

    def prediction(self) -> list[Row]:
        sign = ("<≥" if self.rule.ties_go_up else "≤>")[self.predicted]
        threshold = number(self.neuron.threshold, self.z_digits())
        verdict = _("right") if self.predicted == self.label else _("wrong")
        reason = _("since {condition}").format(condition=f"[z] = {self.slots['z']} {sign} {threshold}")
        target = self.neuron.targets[self.predicted]
        return [Row("[ŷ]", f"= {number(target)},  {reason}", verdict, self._beside(self.predicted, target))]

    def error(self) -> list[Row]:
        rule = self.rule
        rows = [self.row("[e]", rule.error_formula, number(self.e))]
        if compared := rule.error_formula.since:
            test = (
                f"{Formula(compared).in_numbers(self.slots)} {'≤' if self.e else '>'} {number(rule.margin)}"
            )
            reason = Row("", _("since {condition}").format(condition=test), rows[0].result)
            rows = [rows[0]._replace(result=""), reason]
        if rule.keeps_slope:
            slope = rule.output_slope_formula._replace(name="")
            rows.append(self.row(self.slope_symbol, slope, number(rule.pull(1.0, self.a))))
        if self.size > 1:
            shown = self.record[: MOST_ERRORS_IN_FULL if self.in_full else LISTED_ERRORS, ERROR]
            errors = ", ".join(map(number, shown)) + (", …" if len(shown) < self.size else "")
            rows.append(Row("", errors, remark=_("the whole batch")))
        return rows

    def cost(self) -> list[Row]:
        formula, _comma, signs = self.neuron.descended_formula.partition(", [y] =")
        loss = self.rule.loss if self.rule.is_squared else self.rule.descended
        samples = zip(self.neuron.y[self.step.rows].tolist(), self.record[:, Z].tolist(), strict=True)
        losses = np.array([loss(y, self.neuron.paper_z(z, y) if self.rule.margin else z) for y, z in samples])
        first, *rest = cost_rows(self.update.how, formula, losses, self.old[:-1])
        return [first._replace(remark="y = ±1" if signs else ""), *rest]

    def _pull_text(self, j: int) -> str:
        return self.two + factor(self.pull[j] / self.update.how.factor)

    def updates(self) -> list[Row]:
        update, is_plain = self.update, self.update.how.is_plain
        pull = self.pull_on("[x_j]")
        rows = [Row("[w_j]", f"← [w_j] + [η]·{pull}")] if is_plain else update.formulas(f"−{pull}")
        for j in self.updated:
            symbol, name = f"[w_{j + 1}]", self._name(j) if len(self.x) > 2 else ""
            pull = f"{self._pull_text(-1)}·{factor(self.x[j])}" if self.size == 1 else self._pull_text(j)
            rows += (
                [self._updated(symbol, j, "", pull, name)] if is_plain else update.numbers(symbol, j, name)
            )
        rows += smaller_changes(len(self.x) - len(self.updated))
        if not self.neuron.loop.has_bias:
            return [*rows, Row("[b]", "", "= 0", _("held at 0"))]
        if not is_plain:
            return rows + update.numbers("[b]", len(self.x))
        formula = f"[b] + [η]·{self.pull_on()} = "
        return [*rows, self._updated("[b]", -1, formula, self._pull_text(-1), "")]

    def _updated(self, symbol: str, j: int, formula: str, pull: str, remark: str) -> Row:
        extra = digits_to_tell_apart(self.old[j], self.new[j], most=4)
        body = f"← {formula}{number(self.old[j], extra)} + {factor(self.update.how.rate)}·{pull}"
        return Row(symbol, body, f"= {number(self.new[j], extra)}", remark)

    def pocket(self) -> list[Row]:
        kept = self.neuron.pocket_mistakes(self.step.before.state)[0]
        wrong = self.neuron.pocket_mistakes(self.step.after.state)[1]
        verdict = _("the pocket takes the new weights") if wrong < kept else _("the pocket keeps its own")
        line = self.neuron.line(self.step.after.state)
        held = Row("[w]", f"= {listed(line.weights)},  [b] = {number(line.bias)}", remark=_("these predict"))
        if not self.record[:, ERROR].any() and not self.update.how.is_plain:
            return [held]  # what only a penalty has moved is not counted again
        return [
            Row("", _("mistakes of the new weights"), f"= {wrong}"),
            Row("", _("mistakes of the pocket's"), f"= {kept}"),
            Row("", f"{wrong} {'<' if wrong < kept else '≥'} {kept}", remark=verdict),
            held,
        ]

    def gradient(self) -> list[Row]:
        has_bias = self.neuron.loop.has_bias
        shown = [number(-self.pull[j]) for j in self.updated] + ["…"] * (len(self.updated) < len(self.x))
        shown += [number(-self.pull[-1])] * has_bias
        formula = "−" + self.pull_on("([x], 1)" if has_bias else "[x]")
        if self.update.how.is_plain:
            meaning = _("of {loss}; then [w] ← [w] − [η]·[∇]")
        else:
            meaning = _("of {loss}, before any penalty or optimiser")
        return [
            Row("[∇]", f"= {formula} = ({', '.join(shown)})"),
            Row("", meaning.format(loss=self.neuron.descended_formula)),
        ]

    def summary(self) -> str:
        if said := self.update.without_the_loss():
            return said
        if not self.change.any():
            return self._why_still()
        if not self.change[:-1].any():
            if self.X.any():
                return _("Only b moves: this step leaves w as it is.")
            return _("Every input is 0, so w stays as it is, and only b moves.")
        if self.size > 1:
            return moved_once(self.update.how, self.size)
        if not self.update.how.is_plain and np.sign(self.change[:-1] @ self.x) != np.sign(self.e):
            return outweighed()
        if not self.classes:
            rise = self.change @ np.append(self.x, 1.0)
            if np.sign(rise) != np.sign(self.e):
                return outweighed()
            return sentence(self.rule, "too-low" if self.e > 0 else "too-high")
        if self.predicted == self.label:
            return sentence(self.rule, "right-yet-moves", plainly=self.rule.jumps and self.z != 0)
        if abs(self.e) > 0.95 and self.rule.pull(1.0, self.a) < 0.05:
            return sentence(self.rule, "flat")
        if self.e > 0:
            return _("Wrong before the step: z is too low, so w moves towards x.")
        return _("Wrong before the step: z is too high, so w moves away from x.")

    def _why_still(self) -> str:
        has_bias = self.neuron.loop.has_bias
        if not self.record[:, ERROR].any():
            is_right = (self.record[:, Z] >= self.neuron.cutoff) == (self.neuron.y[self.step.rows] == 1)
            return sentence(self.rule, "no-error", plainly=self.rule.jumps and not is_right.all())
        if not self.X.any() and not has_bias:
            return _("Nothing changes: every input is 0, and there is no bias to move.")
        pull = self.pull if has_bias else self.pull[:-1]
        if self.size > 1 and np.abs(pull).max() < 1e-15 * np.abs(self.pulls).max():
            return _("Nothing changes: the errors in this batch cancel.")
        return self.update.why_still()
