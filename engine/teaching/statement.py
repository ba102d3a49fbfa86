"""One step as a student is asked it: the formula of every answer, and its value from the training loop."""

import re
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.models.activations import LINEAR, Activation
from neuronscope.engine.models.arithmetic import over_batch
from neuronscope.engine.models.learner import Learner, Step
from neuronscope.engine.models.network.layout import (
    every_weight,
    is_bias,
    subscript_of,
    symbol,
    weight_symbol,
)
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.notation import Row, number, plain, superscript


class Statement(NamedTuple):
    sample: list[Row]  # the stages that each sample goes through
    updates: list[Row]
    moving: list[int]  # for each update, its place among the parameters


class Solution(NamedTuple):
    stages: list[float]  # sample by sample
    targets: Floats  # a row for each sample
    old: Floats
    new: Floats


def written(formula: str) -> str:
    """
    >>> written("[a_1][^(2)]·[w_1,2][^(1)]"), written("[z_setosa]")
    ('a₁⁽²⁾·w₁,₂⁽¹⁾', 'z(setosa)')
    """
    formula = re.sub(r"\[(\w)_([^\]]*[^\]\d,][^\]]*)\]", r"\1(\2)", formula)  # letters have no lowered form
    return re.sub(r"\^\((\d)\)", lambda layer: f"⁽{superscript(int(layer[1]))}⁾", plain(formula))


def parameter_symbols(learner: Learner) -> list[str]:
    if network := learner.able(Network):
        return [weight_symbol(network.sizes, weight) for weight in every_weight(network.sizes)]
    return [*(f"[w_{j + 1}]" for j in range(learner.problem.train.X.shape[1])), "[b]"]


def by_neuron(learner: Learner, parameters: Floats) -> list[list[tuple[str, float]]]:
    """The symbol and the value of each neuron's weights, and then of its bias."""
    neurons: list[list[tuple[str, float]]] = [[]]
    for name, value in zip(parameter_symbols(learner), parameters.tolist(), strict=True):
        neurons[-1].append((name, value))
        neurons += [[]] * name.startswith("[b")
    return neurons[:-1]


def target_symbols(learner: Learner) -> list[str]:
    network = learner.able(Network)
    if not network or network.outputs == 1:
        return ["[y]"]
    return [f"[y_{subscript_of(network.sizes, network.depth, k)}]" for k in range(network.outputs)]


def constants(settings: Settings) -> str:
    values = {"[η]": settings.rate, "[λ_1]": settings.l1, "[λ_2]" if settings.l1 else "[λ]": settings.l2}
    return ",   ".join(f"{name} = {number(value, 6)}" for name, value in values.items() if value)


def statement(learner: Learner, samples: int) -> Statement:
    if network := learner.able(Network):
        return _of_network(network, samples)
    neuron = learner.able(Neuron)
    assert neuron
    return _of_neuron(neuron, samples)


def solution(step: Step) -> Solution:
    learner = step.before.learner
    if network := learner.able(Network):
        z, a, delta = network.batch_signals(step)
        forward = [each for layer in zip(z[1:], a[1:], strict=True) for each in layer]
        stages = np.hstack([*forward, *delta[:0:-1]]).ravel().tolist()
        return Solution(stages, network.Y[step.rows], step.before.parameters, step.after.parameters)
    neuron = learner.able(Neuron)
    assert neuron
    stages, targets, update = [], neuron.y[step.rows], neuron.update(step)
    for y, (own_z, output, e) in zip(targets.tolist(), step.record.tolist(), strict=False):
        on_paper = neuron.paper_z(own_z, y)
        stages += [on_paper, on_paper if neuron.rule.passes_sum else output, e]
    return Solution(stages, targets[:, None], update.old, update.new)


def _penalised(term: str, weight: str, sign: str, settings: Settings) -> str:
    l2 = f"{'[λ_2]' if settings.l1 else '[λ]'}·{weight}"
    pulls = [l2] * bool(settings.l2) + [f"[λ_1]·sign({weight})"] * bool(settings.l1)
    return f"({f' {sign} '.join([term, *pulls])})" if pulls else term


def _of_neuron(neuron: Neuron, samples: int) -> Statement:
    rule, settings, how = neuron.rule, neuron.settings, neuron.loop.descent
    inputs, two = range(1, neuron.inputs + 1), "2·" * (how.factor == 2)
    output = rule.output_formula.in_symbols()
    if definition := rule.output_formula.definition:
        output = _(definition).format(
            condition="[z] ≥ 0" if rule.ties_go_up else "[z] > 0", low=number(rule.low)
        )
    pull = f"[e]·{rule.output_slope_formula.in_symbols()}" if rule.keeps_slope else "[e]"
    sample = [
        Row("[z]", "= " + " + ".join([f"[w_{j}]·[x_{j}]" for j in inputs] + ["[b]"] * settings.bias)),
        Row("[a]", f"= {output}"),
        Row("[e]", f"= {rule.error_formula.in_symbols()}"),
    ]
    terms = {f"[w_{j}]": two + over_batch(how, f"{pull}·[x_{j}]", samples) for j in inputs}
    updates = [Row(w, f"← {w} + [η]·{_penalised(term, w, '−', settings)}") for w, term in terms.items()]
    updates += [Row("[b]", f"← [b] + [η]·{two}{over_batch(how, pull, samples)}")] * settings.bias
    return Statement(sample, updates, list(range(len(updates))))


def _of_network(network: Network, samples: int) -> Statement:
    sizes, last, net = network.sizes, network.depth, network.net
    weights, symbols = every_weight(sizes), parameter_symbols(network)
    names = dict(zip(map(tuple, weights), symbols, strict=True))

    def of(letter: str, layer: int) -> list[str]:
        return [symbol(sizes, letter, layer, k) for k in range(sizes[layer])]

    sample: list[Row] = []
    for layer in range(1, last + 1):
        for k, z in enumerate(of("z", layer)):
            terms = [f"{names[layer, k, j]}·{a}" for j, a in enumerate(of("a", layer - 1))]
            terms += [names[layer, k, sizes[layer - 1]]] * network.settings.bias
            sample.append(Row(z, "= " + " + ".join(terms)))
        for z, a in zip(of("z", layer), of("a", layer), strict=True):
            output = (network.output if layer == last else network.activation).formula.in_numbers({"z": z})
            sample.append(
                Row(a, f"= exp({z}) / Σ exp([z])" if net.softmax and layer == last else f"= {output}")
            )
    for delta, a, y in zip(of("δ", last), of("a", last), target_symbols(network), strict=True):
        squared = "2·" * (net.descent.factor == 2) + f"({a} − {y}){_times_slope(network.output, a)}"
        sample.append(Row(delta, f"= {squared}" if net.squared else f"= {a} − {y}"))
    for layer in range(last - 1, 0, -1):
        for j, (delta, a) in enumerate(zip(of("δ", layer), of("a", layer), strict=True)):
            sent = " + ".join(f"{names[layer + 1, k, j]}·{d}" for k, d in enumerate(of("δ", layer + 1)))
            sent = f"({sent})" if sizes[layer + 1] > 1 else sent
            sample.append(Row(delta, f"= {sent}{_times_slope(network.activation, a)}"))
    updates, moving = [], []
    for place, (weight, name) in enumerate(zip(weights, symbols, strict=True)):
        delta = of("δ", weight.layer)[weight.neuron]
        if not is_bias(sizes, weight):
            term = over_batch(net.descent, f"{delta}·{of('a', weight.layer - 1)[weight.source]}", samples)
            term = _penalised(term, name, "+", network.settings)
        elif net.learns_bias:
            term = over_batch(net.descent, delta, samples)
        else:
            continue
        updates.append(Row(name, f"← {name} − [η]·{term}"))
        moving.append(place)
    return Statement(sample, updates, moving)


def _times_slope(activation: Activation, a: str) -> str:
    return "" if activation is LINEAR else "·" + activation.slope_formula.in_numbers({"a": a})
