"""The loss that a neuron's steps descend, as a function of its weights and bias."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Matrix, Vector
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.problem import Part
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import number, own_name, plain, subscript
from neuronscope.engine.progress import report

BLOCK_ROWS = 5000
SATURATED = 8  # beyond this margin, a row hardly pulls


class Minimum(NamedTuple):
    parameters: Vector | None
    remark: str = ""  # why there is none, or no single one


def symbol(neuron: Neuron, index: int) -> str:
    if index == neuron.inputs:
        return "b"
    return "w" + subscript(index + 1) if neuron.inputs > 1 else "w"


def input_name(neuron: Neuron, index: int) -> str:
    """Empty for the bias, and for a name such as x1 that says no more than the symbol."""
    return own_name(neuron.problem.input_names[index]) if index < neuron.inputs else ""


def title(neuron: Neuron, index: int) -> str:
    name = input_name(neuron, index)
    return f"{symbol(neuron, index)} ({name})" if name else symbol(neuron, index)


def trained(neuron: Neuron) -> range:
    """The places of the parameters that training may move."""
    return range(neuron.inputs + neuron.loop.has_bias)


def identity(neuron: Neuron) -> object:
    """Equal for two learners whose loss is the same function, wherever they start and however they step."""
    return neuron.problem, replace(
        neuron.settings, init="zeros", rate=1, epochs=0, steps=None, threshold=None
    )


def surface_name(neuron: Neuron) -> str:
    descended = neuron.descended_formula.removeprefix("2·").partition(", [y] =")[0]
    name = plain(descended.replace("½", "½ ")).replace("L", _(neuron.loss_name))
    if neuron.loop.descent.sums and neuron.batch > 1:
        name = f"{number(len(neuron.problem.train) / neuron.steps_per_epoch)} × {name}"
    adds_penalty = neuron.loop.descent.is_penalised and not neuron.rule.reports_penalty
    return _("{loss} + penalty").format(loss=name) if adds_penalty else name


def losses(neuron: Neuron, parameters: Matrix, part: Part) -> Floats:
    """The loss of which `gradient` is the gradient, for each row of parameters."""
    return neuron.scores(parameters, part, descended=True)[:, 0]


def gradient(neuron: Neuron, parameters: Vector, part: Part) -> Vector:
    """The mean or sum of −e·(x, 1), with each e from the training loop itself, and any penalty's."""
    samples = len(neuron.problem.train) / neuron.steps_per_epoch
    return _gradient(neuron, parameters, neuron.record_at(parameters, part), part.X, samples)


def step_gradient(neuron: Neuron, step: Step) -> Vector:
    """Of this step's sample or batch alone."""
    before, X = neuron.paper_weights(step.before.state), neuron.problem.train.X[step.rows]
    return _gradient(neuron, before, step.record[: len(X)], X, len(X))


def _gradient(neuron: Neuron, parameters: Vector, record: Matrix, X: Matrix, samples: float) -> Vector:
    """For a step of so many samples like these."""
    w, settings = parameters[:-1], neuron.settings
    pulls = neuron.pulls(record) * (samples if neuron.loop.descent.sums else 1)
    by_weights = settings.l2 * w + settings.l1 * np.sign(w) - pulls @ X / len(X)
    return np.append(by_weights, -pulls.mean() * neuron.loop.has_bias)


def _signed_inputs(neuron: Neuron, part: Part) -> Matrix:
    """(x, 1), and for classes times y = ±1: times the parameters, that is each row's margin."""
    signs = neuron.task.targets(part.y, 1, low=-1.0) if neuron.task.able(Classification) else 1.0
    return np.asarray(np.column_stack([part.X, np.ones(len(part))]) * signs)


def minimum(neuron: Neuron) -> Minimum:
    """Over all the parameters at once. It may take a while."""
    from scipy.optimize import minimize

    train, free, is_penalised = neuron.problem.train, len(trained(neuron)), neuron.loop.descent.is_penalised
    if neuron.rule.jumps:
        flat = _("No single minimum: this loss is 0 at zero weights, and at any with no mistake.")
        return Minimum(np.zeros(neuron.inputs + 1)) if is_penalised else Minimum(None, flat)
    signed = _signed_inputs(neuron, train)[:, :free]
    # A penalty bends the loss along every weight, whatever the data does.
    bends = np.eye(neuron.inputs, free) * (len(train) * (neuron.settings.l1 + neuron.settings.l2)) ** 0.5
    basis = _whitening(np.vstack([signed, bends]) if is_penalised else signed)

    def parameters(place: Vector) -> Vector:
        return np.pad(basis @ place, (0, neuron.inputs + 1 - free))

    def loss_and_slope(place: Vector) -> tuple[float, Vector]:
        report(0.5)
        at = parameters(place)
        return float(losses(neuron, at[None], train)[0]), gradient(neuron, at, train)[:free] @ basis

    place = np.zeros(basis.shape[1])
    if len(place):
        options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 2000}
        place = minimize(loss_and_slope, place, jac=True, method="L-BFGS-B", options=options).x
    if neuron.rule.loss(1.0, 2 * SATURATED) < neuron.rule.loss(1.0, SATURATED):  # surer is always better
        unpenalised = signed[:, neuron.inputs :] if is_penalised else signed @ basis
        margins = signed @ (basis @ place)
        if (margins.min() > 0 and not is_penalised) or _runs_away(unpenalised, margins):
            return Minimum(
                None, _("With every weight free there is no minimum: the loss keeps falling as they grow.")
            )
    if neuron.settings.l1 or not neuron.rule.is_convex_and_smooth:
        return Minimum(parameters(place), _("The ring marks the lowest loss that a search found."))
    valley = _("The minimum is one of many: some weights can be traded for others.")
    return Minimum(parameters(place), valley if len(place) < free else "")


def _whitening(inputs: Matrix) -> Matrix:
    """Directions in which z changes equally fast, so that features of any scale are solved alike."""
    sizes = np.abs(inputs).max(axis=0)
    sizes[sizes == 0] = 1
    _left, spreads, directions = np.linalg.svd(_triangle(inputs / sizes), full_matrices=False)
    kept = spreads > 1e-10 * spreads[0]
    return np.asarray((directions[kept] / sizes).T / spreads[kept] * len(inputs) ** 0.5)


def _triangle(rows: Matrix) -> Matrix:
    """R of their QR decomposition. By blocks, as NumPy stops other threads for the whole of a narrow one."""
    triangle = rows[:0]
    for first in range(0, len(rows), BLOCK_ROWS):
        block = np.vstack([triangle, rows[first : first + BLOCK_ROWS]])
        triangle = np.asarray(np.linalg.qr(block, mode="r"))
    return triangle


def _runs_away(signed: Matrix, margins: Floats) -> bool:
    """The rows that still pull hold the search where it ended, unless they leave a direction free."""
    pulling = signed[margins < SATURATED]
    if not signed.size or (
        len(pulling) and np.linalg.matrix_rank(_triangle(pulling), rtol=1e-8) == signed.shape[1]
    ):
        return False
    return _has_endless_descent(signed)


def _has_endless_descent(signed: Matrix) -> bool:
    """Whether some direction widens a margin and narrows none. Rows join only as they prove to matter."""
    from scipy.optimize import linprog

    chosen = np.arange(0, len(signed), 1 + len(signed) // 400)
    while signed.size:
        report(0.9)
        best = linprog(-signed.mean(axis=0), -signed[chosen], np.zeros(len(chosen)), bounds=(-1, 1))
        if not best.success or -best.fun < 1e-7:
            break
        margins = signed @ best.x
        narrowed = np.setdiff1d(np.flatnonzero(margins < -1e-7), chosen)
        if not len(narrowed):
            return True
        chosen = np.append(chosen, narrowed[np.argsort(margins[narrowed])[:200]])
    return False
