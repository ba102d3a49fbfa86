"""What must be true of a step for each sentence about it to be. A sentence that is not here fails."""

import re

import numpy as np

from tests.product.shown.expressions import agrees


def is_zero(values):
    return np.allclose(values, 0, atol=1e-14)


def is_right(paper):
    return paper.predicted == paper.label


def is_still(paper):
    return not paper.moved.any()


def along_x(paper):
    return (paper.new - paper.old)[:-1] @ paper.x


def has_memory(paper):
    return paper.settings.optimiser != "plain" and paper.old_m.any()


def has_penalty(paper):
    return not is_zero(paper.g - paper.gradient)


def descends_plainly(paper):
    return agrees(paper.new, paper.old - paper.settings.rate * paper.gradient)


def follows_gradient(paper):
    return ((paper.new - paper.old) * paper.gradient < 0).any()


def moves_sums_towards_targets(paper):
    change = (paper.new - paper.old).reshape(len(paper.y), -1) @ np.append(paper.x, 1)
    return (np.sign(change) == 2 * paper.y - 1).all()


CLAIMS = {
    "Nothing changes: the prediction is right, so e = 0": lambda p: (
        is_still(p) and not p.e.any() and (p.predictions == p.labels).all()
    ),
    "Nothing changes: the sample is beyond the margin, so e = 0": lambda p: (
        is_still(p) and (p.y * p.z > 1).all()
    ),
    "Nothing changes: the output equals the target to the last digit, so e = 0": lambda p: (
        is_still(p) and is_zero(p.a - p.y)
    ),
    "Nothing changes: the prediction equals the target, so e = 0": lambda p: is_still(p) and is_zero(p.e),
    "The prediction was too low, so the step raises it for this sample": lambda p: (
        p.z[0] < p.y[0] and (p.new - p.old) @ np.append(p.x, 1) > 0
    ),
    "The prediction was too high, so the step lowers it for this sample": lambda p: (
        p.z[0] > p.y[0] and (p.new - p.old) @ np.append(p.x, 1) < 0
    ),
    "Nothing changes: the errors in this batch cancel": lambda p: (
        is_still(p) and p.size > 1 and is_zero(p.gradient) and p.e.any() and (p.X.any() or p.settings.bias)
    ),
    "Nothing changes: every input is 0, and there is no bias to move": lambda p: (
        is_still(p) and not p.X.any() and not p.settings.bias
    ),
    "Nothing changes: every gradient is 0": lambda p: is_still(p) and is_zero(p.gradient),
    "Nothing changes: the step is too small to alter the weights' last digit": lambda p: (
        is_still(p) and (p.direction.any() or is_zero(p.gradient))
    ),
    "Nothing changes: the penalty or the optimiser's memory cancels the gradient": lambda p: (
        is_still(p) and p.gradient.any() and is_zero(p.direction)
    ),
    "The loss has no gradient here, so only the penalty moves the weights, towards 0": lambda p: (
        is_zero(p.gradient) and p.moved.any() and ((p.new - p.old) * p.old < 0)[p.moved].all()
    ),
    "The loss has no gradient here, but the optimiser's memory still moves the weights": (
        lambda p: is_zero(p.gradient) and p.moved.any() and has_memory(p)
    ),
    "Every input is 0, so w stays as it is, and only b moves": lambda p: (
        not p.X.any() and p.moved[-1] and not p.moved[:-1].any()
    ),
    "Only b moves: this step leaves w as it is": lambda p: p.moved[-1] and not p.moved[:-1].any(),
    "The penalty or the optimiser's memory outweighs this sample's pull on the weights": lambda p: (
        p.moved.any() and (has_memory(p) or has_penalty(p))
    ),
    r"The weights move once, by the (mean|sum) over (\d+) samples": lambda p, how, count: (
        int(count) == p.size > 1 and how == p.settings.reduce and p.moved.any()
    ),
    "Badly wrong, yet the sigmoid is flat here: σ′ is nearly 0, which shrinks the gradient": lambda p: (
        not is_right(p) and p.values["σ′"] < 0.05
    ),
    "Wrong before the step: z is too low, so w moves towards x": lambda p: (
        not is_right(p) and p.e[0] > 0 and along_x(p) > 0
    ),
    "Wrong before the step: z is too high, so w moves away from x": lambda p: (
        not is_right(p) and p.e[0] < 0 and along_x(p) < 0
    ),
    "Right, but on or inside the margin, so the sample still pushes the line away": lambda p: (
        is_right(p) and p.y[0] * p.z[0] <= 1 and p.y[0] * along_x(p) > 0
    ),
    "z is exactly 0, which this convention counts as a mistake": lambda p: p.z[0] == 0 and p.e[0],
    "Right, but the output is not yet the target, so the weights still move": lambda p: (
        is_right(p) and (p.a != p.y).any() and follows_gradient(p)
    ),
    "No gradient reaches the first layer: zero weights or flat neurons stop it on the way back": lambda p: (
        is_zero(p.delta[0]) and p.delta[-1].any()
    ),
    "A step function is flat, so its slope is 0 and no gradient passes back through it. "
    "Its weights cannot learn: set them by hand, or choose the sigmoid": lambda p: (
        p.settings.activation == "step" and is_zero(p.first_gradient)
    ),
    "Wrong: the error flows back through the layers, and each weight moves by its share": lambda p: (
        not is_right(p) and p.hidden and follows_gradient(p)
    ),
    "Wrong: each sum is moved towards its target, up for a 1 and down for a 0": lambda p: (
        not is_right(p) and moves_sums_towards_targets(p)
    ),
    "Wrong: each weight's gradient is its neuron's δ times its input": lambda p: not is_right(p),
    "Of all the questions that any leaf could ask, “(.+)” lowers the (?:impurity|error) most": (
        lambda p, question: question == p.question and agrees(p.gain, p.best) and not is_zero(p.gain)
    ),
    "No question lowers the impurity yet, but after “(.+)” a later one may": lambda p, question: (
        question == p.question and is_zero(p.best)
    ),
    r"Tree (\d+) learns from its own random sample of the rows, and joins the (?:vote|mean)": (
        lambda p, count: int(count) == p.told.number
    ),
    # The captions of the diagrams.
    "The threshold has already chosen the class": lambda p: p.values["ŷ"] == p.a[0],
    "A threshold chooses the class; learning never looks at this branch": lambda p: (
        p.settings.model != "perceptron" or p.threshold
    ),
    "Each weight moves by the rate times the error times its input": descends_plainly,
    "Each weight moves against its gradient, by the rate times its size": descends_plainly,
    "Each weight's gradient is its neuron's δ times its input. The weights move against it": descends_plainly,
    "Each weight's gradient goes through the penalty or the optimiser, which sets its step": lambda p: (
        p.settings.optimiser != "plain" or p.settings.l1 or p.settings.l2
    ),
}


def check_sentence(paper, sentence):
    """Returns its key in CLAIMS."""
    for pattern, claim in CLAIMS.items():
        if match := re.fullmatch(pattern + r"\.", sentence):
            assert claim(paper, *match.groups()), f"“{sentence}” is false"
            return pattern
    raise AssertionError(f"“{sentence}” is not known")
