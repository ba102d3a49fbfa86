"""A network, whole: its training, its explanation and its exports."""

from neuronscope.engine.models.network import explanation, export
from neuronscope.engine.models.network.training import NetworkTraining


class Network(NetworkTraining):
    explain = explanation.explain
    weight_table, exported, predictor_source = export.weight_table, export.exported, export.predictor_source
    trace_columns, trace_values = export.trace_columns, export.trace_values


class Softmax(Network):
    """One sum for each class, straight from the inputs."""

    @property
    def hidden(self) -> tuple[int, ...]:
        return ()

    @property
    def outputs(self) -> int:
        return len(self.problem.classes)
