"""Writes out a network's step. Every z, a, δ, gradient and weight here is read from the training loop."""

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models import activations
from neuronscope.engine.models.activations import LINEAR, SIGMOID, STEP, TANH
from neuronscope.engine.models.arithmetic import (
    NOT_PLAIN_DESCENT,
    cost_rows,
    largest,
    listed,
    moved_once,
    outweighed,
    over_batch,
    smaller_changes,
    term_rows,
)
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.layout import Weight, is_bias, symbol, weight_at, weight_symbol
from neuronscope.engine.models.network.training import NetworkTraining
from neuronscope.engine.models.training import descent, network_loop
from neuronscope.engine.notation import (
    Explanation,
    Row,
    Section,
    as_shown,
    class_title,
    digits_to_tell_apart,
    factor,
    number,
    signed,
)

FEW = 3  # neurons of a layer, terms of a sum and weights, in the abridged story
MOST_WEIGHTS_IN_FULL = 200
MOST_NEURONS_IN_FULL, MOST_TERMS_IN_FULL = 16, 128  # beyond these, a layer or a sum is abridged even so
STEP_IS_FLAT = N_(
    "A step function is flat, so its slope is 0 and no gradient passes back through it. "
    "Its weights cannot learn: set them by hand, or choose the sigmoid."
)


def explain(network: NetworkTraining, step: Step, *, in_full: bool) -> Explanation:
    story = Story(network, step, in_full=in_full)
    abridged = max(network.sizes) > FEW or network.net.parameters > FEW
    return Explanation(story.sections(), story.summary(), abridged)


def _difference(first: float, second: float) -> str:
    return f"{number(first)} − {factor(second)}"


def phases(depth: int) -> list[str]:
    """The stages of a step, in order."""
    layers = range(1, depth + 1)
    return [
        "sample",
        *(f"forward-{n}" for n in layers),
        "loss",
        *(f"backward-{n}" for n in layers[::-1]),
        "update",
    ]


def phase_sentence(network: NetworkTraining, phase: str) -> str:
    way, _dash, layer = phase.partition("-")
    if way == "sample":
        return _("The sample's features are the network's inputs.")
    if way == "forward":
        sentence = _(
            "Forward through layer {number}: each neuron weighs the layer before it, and gives its output a."
        )
    elif way == "loss":
        sentence = _("The output is compared with the target y, which gives the loss.")
    elif way == "update" and network.activation is STEP and network.output is STEP:
        sentence = _(STEP_IS_FLAT)
    elif way == "update" and not network.net.descent.is_plain:
        sentence = _(NOT_PLAIN_DESCENT)
    elif way == "update":
        sentence = _("Each weight's gradient is its neuron's δ times its input. The weights move against it.")
    elif int(layer) == network.depth:
        sentence = _("Backward from the output: δ is how fast the loss rises with a neuron's sum z.")
    else:
        sentence = _(
            "Backward through layer {number}: "
            "δ is the neuron's slope times the weighted δs of the next layer."
        )
    return sentence.format(number=layer)


class Story:
    """A batch is told by its last sample up to the δs, and as a whole from there."""

    def __init__(self, network: NetworkTraining, step: Step, *, in_full: bool) -> None:
        self.network, self.net, self.sizes, self.in_full = network, network.net, network.sizes, in_full
        self.row, self.size = int(step.rows[-1]), len(step.rows)
        self.task, self.label, self.y = network.task, network.problem.train.y[self.row], network.Y[self.row]
        self.z, self.a, self.delta = network.signals(step)
        self.change = network.update(step)
        self.layers = network.layers(self.change.old)
        self.gradient = descent.parts(self.change.memory)[descent.GRADIENT]
        sample = network.problem.train.take(step.rows[-1:])
        self.predicted = network.predict(step.before.state, sample.X, sample.y).predicted[0].tolist()
        self.step, self.is_doubled = step, self.net.descent.factor == 2
        self.descended = "½[L]" if network.is_halved else "[L]"

    def sections(self) -> list[Section]:
        return [section for phase in phases(self.network.depth) for section in self.of_phase(phase)]

    def of_phase(self, phase: str) -> list[Section]:
        way, _dash, layer = phase.partition("-")
        if way == "sample":
            return [Section(phase, _("Sample"), self._sample())]
        if way == "forward":
            rows = self._each_neuron(int(layer), forward=True)
            return [Section(phase, _("Layer {number}").format(number=layer), rows)]
        if way == "loss":
            sections = [Section(phase, _("Loss"), self._loss())]
            if classes := self.task.able(Classification):
                sections.insert(0, Section("prediction", _("Predict"), self._prediction(classes)))
            if self.network.costs_otherwise(self.size):
                sections.append(Section("cost", _("Cost"), self._cost()))
            return sections
        if way == "backward":
            rows = self._each_neuron(int(layer), forward=False)
            return [Section(phase, _("Back {number}").format(number=layer), rows)]
        return [Section(phase, _("Update"), self._update())]

    def _symbol(self, letter: str, layer: int, index: int | str) -> str:
        return symbol(self.sizes, letter, layer, index)

    def _has_room(self, count: int, most: int) -> bool:
        return count <= (most if self.in_full else FEW)

    def _sum(self, weights: Floats, values: Floats) -> str:
        products = weights * values
        shown = largest(products, len(products) if self._has_room(len(products), MOST_TERMS_IN_FULL) else FEW)
        terms = [signed(f"{factor(weights[j])}·{factor(values[j])}", products[j]) for j in shown]
        return " + ".join(terms + ["…"] * (len(shown) < len(products)))

    def _class(self, k: int) -> str:
        return self.network.output_titles[k] if self.sizes[-1] > 1 else ""

    def _sample(self) -> list[Row]:
        problem = self.network.problem
        remarks = [_("scaled")] if problem.scaling else []
        if self.size > 1:
            remarks.append(_("last of {count:,}").format(count=self.size))
        targets = listed(self.y, MOST_NEURONS_IN_FULL)
        return [
            Row("[x]", f"= {listed(self.a[0])}", remark=", ".join(remarks)),
            *term_rows(problem, self.row, in_full=self.in_full),
            Row("[y]", f"= {targets}", remark=self.task.title(self.label, beside=targets.strip("()"))),
        ]

    def _each_neuron(self, layer: int, *, forward: bool) -> list[Row]:
        count = self.sizes[layer]
        if self._has_room(count, MOST_NEURONS_IN_FULL):
            shown = list(range(count))
        elif layer == self.network.depth:
            shown = sorted({int(self.y.argmax()), *largest(self.a[layer], FEW - 1)})
        else:
            shown = list(range(FEW - 1))
        rows = [row for k in shown for row in (self.forward if forward else self.backward)(layer, k)]
        if forward and layer == self.network.depth and self.net.softmax:
            rows = [*rows[::2], Row("[a]", "= exp([z]) / Σ exp([z])", remark=_("softmax")), *rows[1::2]]
        if len(shown) < count:
            letter, values = ("a", self.a) if forward else ("δ", self.delta)
            whole = f"[{letter}]" + (f"[^({layer})]" if self.network.depth > 1 else "")
            rows.append(Row(whole, f"= {listed(values[layer])}"))
        return rows

    def forward(self, layer: int, k: int) -> list[Row]:
        weights, z, a = self.layers[layer - 1][k], float(self.z[layer][k]), float(self.a[layer][k])
        is_last = layer == self.network.depth
        total = f"= {self._sum(weights[:-1], self.a[layer - 1])} + {signed(factor(weights[-1]), weights[-1])}"
        if is_last and self.net.softmax:
            top = float(self.z[layer].max())
            shift = top if abs(top) > 30 else 0.0  # the same ratio, where eᶻ is out of all scale
            power = f"{number(z)} − {factor(shift)}" if shift else number(z)
            output = f"exp({power}) / {factor(float(np.exp(self.z[layer] - shift).sum()))}"
        else:
            output = self.network.activation_of(layer).formula.in_numbers({"z": number(z)})
        return [
            Row(self._symbol("z", layer, k), total, f"= {number(z)}"),
            Row(
                self._symbol("a", layer, k),
                f"= {output}",
                f"= {number(a)}",
                self._class(k) if is_last else "",
            ),
        ]

    def _prediction(self, classes: Classification) -> list[Row]:
        last, name = self.network.depth, as_shown(classes.names[self.predicted])
        verdict = _("right") if self.predicted == self.label else _("wrong")
        if self.sizes[-1] > 1:
            is_tied = np.isclose(self.z[-1], self.z[-1].max(), rtol=1e-14, atol=0).sum() > 1
            reason = (
                _("is the class of {symbol}, first in a tie")
                if is_tied
                else _("is the class of {symbol}, the largest")
            )
            body = reason.format(symbol=self._symbol("z", last, self.predicted))
            return [Row("[ŷ]", body, verdict, class_title(name))]
        condition = f"{self._symbol('z', last, 0)} = {number(self.z[-1][0])} {'<≥'[self.predicted]} 0"
        body = f"= {self.predicted},  " + _("since {condition}").format(condition=condition)
        return [Row("[ŷ]", body, verdict, "" if name == str(self.predicted) else name)]

    def _loss(self) -> list[Row]:
        result = f"= {number(network_loop.loss(self.net, self.z[-1], self.a[-1], self.y))}"
        if self.net.squared:
            terms = [f"({_difference(y, a)})[^2]" for y, a in zip(self.y, self.a[-1], strict=True)]
            shown = terms if self._has_room(len(terms), MOST_TERMS_IN_FULL) else [*terms[: FEW - 1], "…"]
            remark = "" if self.is_doubled else _("the step descends half of it")
            return [Row("[L]", f"= {' + '.join(shown)}", result, remark)]
        k = int(self.y.argmax())
        a, name = float(self.a[-1][k]), self._symbol("a", self.network.depth, k)
        text, is_own = number(a, digits_to_tell_apart(a, 1.0, most=4)), self.y[k] == 1
        formula = f"= −ln {name}" if is_own else f"= −ln(1 − {name})"
        has_rounded_off = a < 1e-300 if is_own else a > 1 - 1e-8  # and only z still tells how far it is
        if has_rounded_off:
            return [Row("[L]", formula, result, _("found from z"))]
        return [Row("[L]", f"{formula} = −ln {text}" if is_own else f"{formula} = −ln(1 − {text})", result)]

    def _cost(self) -> list[Row]:
        network, batch = self.network, self.network.problem.train.take(self.step.rows)
        losses, weights = network.predict(self.step.before.state, batch.X, batch.y).loss, self.change.old
        return cost_rows(self.net.descent, self.descended, losses, network.without_biases(weights))

    def backward(self, layer: int, k: int) -> list[Row]:
        a, result = float(self.a[layer][k]), f"= {number(self.delta[layer][k])}"
        if layer < self.network.depth:
            blame = self._sum(self.layers[layer][:, k], self.delta[layer + 1])
            is_smooth = self.network.activation in (SIGMOID, TANH)
            slope = self.slope_text(layer, k) if is_smooth else number(self.slope(layer, k))
            body = f"= {slope}·({blame})"
        elif self.net.squared:
            miss = _difference(a, self.y[k])
            slope = "" if self.network.output is LINEAR else f"·{self.slope_text(layer, k)}"
            body = f"= {'2·' * self.is_doubled}({miss}){slope}"
            if not (slope or self.is_doubled):
                body = f"= [a] − [y] = {miss}"
        else:
            body = f"= [a] − [y] = {number(a)} − {number(self.y[k])}"
        return [Row(self._symbol("δ", layer, k), body, result)]

    def slope(self, layer: int, k: int) -> float:
        return activations.slope(self.network.activation_of(layer).number, float(self.a[layer][k]))

    def slope_text(self, layer: int, k: int) -> str:
        return self.network.activation_of(layer).slope_formula.in_numbers({"a": factor(self.a[layer][k])})

    def _gradient(self, weight: Weight) -> Row:
        layer, k, j = weight
        result = f"= {number(self.gradient[self.network.place_of(weight)])}"
        if is_bias(self.sizes, weight):
            formula, numbers = self._symbol("δ", layer, k), ""
        else:
            formula = f"{self._symbol('δ', layer, k)}·{self._symbol('a', layer - 1, j)}"
            numbers = f" = {number(self.delta[layer][k])}·{factor(self.a[layer - 1][j])}"
        whole = over_batch(self.net.descent, formula, self.size)
        return Row("[∇]", f"= {formula}{numbers}" if self.size == 1 else f"= {whole}", result)

    def updated(self, weight: Weight) -> list[Row]:
        name = weight_symbol(self.sizes, weight)
        if is_bias(self.sizes, weight) and not self.net.learns_bias:
            kept = number(self.change.old[self.network.place_of(weight)])
            return [Row(name, "", f"= {kept}", _("frozen") if self.network.settings.bias else _("held at 0"))]
        return [self._gradient(weight), *self.change.numbers(name, self.network.place_of(weight))]

    def _update(self) -> list[Row]:
        most = MOST_WEIGHTS_IN_FULL if self.in_full else FEW
        shown = [weight_at(self.sizes, j) for j in largest(self.change.new - self.change.old, most)]
        rows = self.change.formulas("[∇]") + [row for weight in shown for row in self.updated(weight)]
        return rows + smaller_changes(self.net.parameters - len(shown))

    def chain_rule(self, weight: Weight) -> list[Section]:
        """From the loss back to one weight, a factor at a time."""
        layer, k, j = weight
        z, a, w = self._symbol("z", layer, k), self._symbol("a", layer, k), weight_symbol(self.sizes, weight)
        loss, output = self.descended, float(self.a[layer][k])
        factors: list[tuple[str, str, float]] = []
        if layer < self.network.depth:
            weights, deltas = self.layers[layer][:, k], self.delta[layer + 1]
            factors.append(
                (f"∂{loss}/∂{a}", f"Σ [w]·[δ] = {self._sum(weights, deltas)}", float(weights @ deltas))
            )
        else:
            numbers, value = _difference(output, self.y[k]), self.net.descent.factor * (output - self.y[k])
            miss = f"2·([a] − [y]) = 2·({numbers})" if self.is_doubled else f"[a] − [y] = {numbers}"
            factors.append((f"∂{loss}/∂{a if self.net.squared else z}", miss, value))
        if layer < self.network.depth or self.net.squared:
            factors.append((f"∂{a}/∂{z}", self.slope_text(layer, k), self.slope(layer, k)))
        if is_bias(self.sizes, weight):
            factors.append((f"∂{z}/∂{w}", "1", 1.0))
        else:
            factors.append((f"∂{z}/∂{w}", self._symbol("a", layer - 1, j), float(self.a[layer - 1][j])))
        rows = [Row("", f"{name} = {body}", f"= {number(value)}") for name, body, value in factors]
        product = "·".join(factor(value) for _name, _body, value in factors)
        result = number(float(self.delta[layer][k]) * factors[-1][2])
        remark = _("last of {count:,}").format(count=self.size) if self.size > 1 else ""
        rows.append(Row("", f"∂{loss}/∂{w} = {product}", f"= {result}", remark))
        update = self.updated(weight)  # a lone sample's gradient stands just above
        return [
            Section("", _("Chain rule"), rows),
            Section("", _("Update"), update[self.size == 1 :] or update),
        ]

    def summary(self) -> str:
        change = self.change.new - self.change.old
        if self.network.activation is STEP and (self.network.hidden or self.network.output is STEP):
            return _(STEP_IS_FLAT)
        if not change.any():
            if not self.gradient.any():
                return _("Nothing changes: every gradient is 0.")
            return self.change.why_still()
        if sentence := self.change.without_the_loss():
            return sentence
        is_stopped = self.delta[-1].any() and not self.delta[1].any()
        if is_stopped and not self.network.layers(self.gradient)[0].any():
            return _(
                "No gradient reaches the first layer: zero weights or flat neurons stop it on the way back."
            )
        if self.size > 1:
            return moved_once(self.net.descent, self.size)
        if not self.net.descent.is_plain and change @ self.gradient >= 0:
            return outweighed()
        if not self.task.able(Classification):
            return phase_sentence(self.network, "update")
        if self.predicted == self.label:
            return _("Right, but the output is not yet the target, so the weights still move.")
        if self.network.hidden:
            return _("Wrong: the error flows back through the layers, and each weight moves by its share.")
        sums = self.network.layers(change)[0] @ np.append(self.a[0], 1.0)
        if all(np.sign(moved) == 2 * self.y[k] - 1 for k, moved in enumerate(sums)):
            return _("Wrong: each sum is moved towards its target, up for a 1 and down for a 0.")
        return _("Wrong: each weight's gradient is its neuron's δ times its input.")
