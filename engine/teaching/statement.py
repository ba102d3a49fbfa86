"""The rule of an exercise, as formulas: all that a student needs in order to work a step."""

from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.training import NeuronTraining
from neuronscope.engine.notation import Row, number


def weight_symbols(neuron: NeuronTraining) -> list[str]:
    """The numbers that training moves."""
    return [f"[w_{j + 1}]" for j in range(neuron.inputs)] + ["[b]"] * neuron.settings.bias


def formulas(neuron: NeuronTraining) -> list[Row]:
    """One for each of z, a, e and the weights, in that order."""
    rule, inputs, has_bias = neuron.rule, range(1, neuron.inputs + 1), neuron.settings.bias
    output = rule.output_formula.in_symbols()
    if definition := rule.output_formula.definition:
        output = _(definition).format(
            condition="[z] ≥ 0" if rule.ties_go_up else "[z] > 0", low=number(rule.low)
        )
    pull = f"[e]·{rule.output_slope_formula.in_symbols()}" if rule.keeps_slope else "[e]"
    return [
        Row("[z]", "= " + " + ".join([f"[w_{j}]·[x_{j}]" for j in inputs] + ["[b]"] * has_bias)),
        Row("[a]", f"= {output}"),
        Row("[e]", f"= {rule.error_formula.in_symbols()}"),
        *(Row(f"[w_{j}]", f"← [w_{j}] + [η]·{pull}·[x_{j}]") for j in inputs),
        *[Row("[b]", f"← [b] + [η]·{pull}")] * has_bias,
    ]
