"""A single neuron, whole: its training, its explanation and its exports."""

from neuronscope.engine.models.neuron import explanation, export
from neuronscope.engine.models.neuron.training import NeuronTraining
from neuronscope.engine.models.rule import Rule


class Neuron(NeuronTraining):
    explain = explanation.explain
    weight_table, exported, predictor_source = export.weight_table, export.exported, export.predictor_source
    trace_columns, trace_values = export.trace_columns, export.trace_values


def neuron_with(rule: type[Rule]) -> type[Neuron]:
    return type(rule.__name__, (Neuron,), {"rule_class": rule})
