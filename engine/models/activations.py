"""The activation functions, each with its slope and the formulas that are shown for both."""

import math
from typing import NamedTuple

from neuronscope.engine.arrays import OutVector, Vector
from neuronscope.engine.models.compiled import jitable
from neuronscope.engine.models.formula import Formula


class Activation(NamedTuple):
    number: int  # by which the compiled loop knows it
    formula: Formula
    slope_formula: Formula  # in terms of the output a
    exact_code: str  # for one number, with training's last digit, which NumPy's functions need not have


SIGMOID = Activation(
    0,
    Formula("[σ]({z})", code="1 / (1 + np.exp(-np.maximum(z, -709)))"),
    Formula("{a}·(1 − {a})", code="a * (1 - a)"),
    "0.0 if z < -709 else 1 / (1 + math.exp(-z))",
)
TANH = Activation(
    1,
    Formula("tanh({z})", code="np.tanh(z)"),
    Formula("(1 − {a}²)", code="1 - a * a"),
    "2 / (1 + math.exp(-2 * z)) - 1 if 0.03 < abs(z) < 20 else math.tanh(z)",
)
RELU = Activation(
    2, Formula("max(0, {z})", code="np.maximum(z, 0)"), Formula("step({a})", code="a > 0"), "max(z, 0.0)"
)
LINEAR = Activation(3, Formula("{z}", code="z"), Formula("1", code="1"), "z")
TIE = 1e-12  # a sum this near to 0 is 0 on paper
STEP = Activation(
    4, Formula("step({z})", code=f"1.0 * (z > -{TIE})"), Formula("0", code="0"), f"float(z > -{TIE})"
)
ACTIVATIONS = {"sigmoid": SIGMOID, "tanh": TANH, "relu": RELU, "linear": LINEAR, "step": STEP}


@jitable
def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e⁻ᶻ)

    >>> sigmoid(0.0), sigmoid(-1000.0)
    (0.5, 0.0)
    """
    return 0.0 if z < -709 else 1 / (1 + math.exp(-z))


@jitable
def softplus(z: float) -> float:
    """ln(1 + eᶻ), which is −ln σ(−z), in a form that cannot overflow."""
    return max(z, 0.0) + math.log1p(math.exp(-abs(z)))


@jitable
def tanh(z: float) -> float:
    """2σ(2z) − 1, as one exp costs half of `math.tanh`. Near 0 that would lose digits."""
    return 2 / (1 + math.exp(-2 * z)) - 1 if 0.03 < abs(z) < 20 else math.tanh(z)


@jitable
def as_on_paper(z: float) -> float:
    """A step would turn the rounding of decimals into a wrong answer.

    >>> 0.3 - 0.1 - 0.2 < 0, as_on_paper(0.3 - 0.1 - 0.2)
    (True, 0.0)
    """
    return 0.0 if abs(z) < TIE else z


@jitable
def activate(number: int, z: float) -> float:
    if number == TANH.number:
        return tanh(z)
    if number == SIGMOID.number:
        return sigmoid(z)
    if number == RELU.number:
        return z if z > 0 else 0.0
    if number == STEP.number:
        return 1.0 if z >= 0 else 0.0
    return z


@jitable
def tanh_by_arithmetic(z: float) -> float:
    """−u / (2 + u) with u = exp(−2|z|) − 1. It calls nothing, so a processor works on several at once."""
    t = min(abs(z), 20.0) * (-2 / 128)
    u = 0.0
    for n in range(12, 0, -1):  # the series of eᵗ − 1
        u = t * (1 / n) * (1 + u)
    for _doubling in range(7):  # e²ᵗ − 1 = u·(u + 2)
        u *= u + 2
    return math.copysign(u / (2 + u), z)


@jitable
def activate_all(number: int, z: Vector, a: OutVector) -> None:
    if number == TANH.number:
        for k in range(len(z)):
            a[k] = tanh_by_arithmetic(z[k])
    elif number == RELU.number:
        for k in range(len(z)):
            a[k] = activate(RELU.number, z[k])
    else:
        for k in range(len(z)):
            a[k] = activate(number, z[k])


@jitable
def slope(number: int, a: float) -> float:
    """f′(z), from a = f(z)."""
    if number == TANH.number:
        return 1 - a * a
    if number == SIGMOID.number:
        return a * (1 - a)
    if number == RELU.number:
        return 1.0 if a > 0 else 0.0
    return 0.0 if number == STEP.number else 1.0
