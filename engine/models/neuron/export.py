"""A neuron in the weights file, the table, the trace and the standalone predictor."""

from typing import Any

from neuronscope.engine.arrays import Vector
from neuronscope.engine.data.regression import Regression
from neuronscope.engine.models.abilities import WeightTable
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.training import NeuronTraining

PREDICTOR = """\
WEIGHTS = np.array({weights!r})
BIAS = {bias!r}
{cutoff}

def weighted_sum(X):
    # X @ WEIGHTS + BIAS, added in the same order as in training, for the same last digit.
    terms = (X * WEIGHTS).T
    whole = len(terms) // 8 * 8
    s = [sum(terms[lane:whole:8]) for lane in range(8)]
    z = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
    return sum(terms[whole:], z) + BIAS


def {name}(X):
    return {answer}
"""
CUTOFF = """\
# The threshold is {threshold!r}. This allows for rounding, so that a tie falls as it does on paper.
CUTOFF = {cutoff!r}
"""


def predictor_source(neuron: NeuronTraining, state: Vector) -> str:
    *weights, bias = neuron.parameters(state).tolist()
    if neuron.task.able(Regression):
        cutoff, name, answer = "", "estimate", "weighted_sum(X)"
    else:
        cutoff = CUTOFF.format(threshold=neuron.threshold, cutoff=neuron.cutoff)
        name, answer = "classify", "(weighted_sum(X) >= CUTOFF).astype(int)"
    return PREDICTOR.format(weights=weights, bias=bias, cutoff=cutoff, name=name, answer=answer)


def weight_table(neuron: NeuronTraining, state: Vector, *, in_full: bool = False) -> WeightTable:
    line = neuron.line_of(neuron.parameters(state)).unscaled(neuron.problem.scaling)
    weights = zip(neuron.problem.input_names, line.weights.tolist(), strict=True)
    threshold = ("threshold", neuron.task.output_names(1)[0], line.threshold)
    return [
        *((f"w{j}", name, weight) for j, (name, weight) in enumerate(weights, 1)),
        ("b", "bias", line.bias),
        *([] if neuron.task.able(Regression) else [threshold]),
    ]


def exported(neuron: NeuronTraining, state: Vector) -> dict[str, Any]:
    trained, scaling = neuron.line_of(neuron.parameters(state)), neuron.problem.scaling
    line = trained.unscaled(scaling)
    as_trained = {"weights": trained.weights.tolist(), "bias": trained.bias}
    decision = {"threshold": line.threshold, "tolerance": neuron.rule.tolerance}
    return {
        "weights": line.weights.tolist(),
        "bias": line.bias,
        **({} if neuron.task.able(Regression) else decision),
        "scaling": scaling and scaling.described() | as_trained,
    }


def trace_columns(neuron: NeuronTraining) -> list[str]:
    inputs, weights = ([f"{letter}{j + 1}" for j in range(neuron.inputs)] for letter in "xw")
    weights.append("b")
    if neuron.loop.pocket:
        weights += [f"pocket_{name}" for name in (*weights, "wrong")]
    if neuron.batch > 1:
        return ["mean_z", "mean_output", "mean_error", *weights]
    return [*inputs, "y", "z", "output", "error", *weights]


def trace_values(neuron: NeuronTraining, step: Step) -> list[float]:
    state, row = step.after.state, step.rows[0]
    weights = neuron.working(state)[: neuron.inputs + 1].tolist()
    if neuron.loop.pocket:
        weights += [*neuron.parameters(state).tolist(), neuron.pocket_mistakes(state)[0]]
    if neuron.batch > 1:
        return [*step.record[: len(step.rows)].mean(axis=0).tolist(), *weights]
    return [*neuron.problem.train.X[row].tolist(), float(neuron.y[row]), *step.record[0].tolist(), *weights]
