"""How numbers and formulas are written.

A formula is text with marks in square brackets: `[w_1]` is a symbol with a subscript, `[^2]` a
superscript, and `[+…]` and `[-…]` a positive and a negative term. Users' text never enters one.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from neuronscope.engine.i18n import N_, _

MARK = re.compile(r"\[([-+^]?)([^\]_]+)(?:_([^\]]+))?\]")

SYMBOLS: dict[str, str] = {
    "x": N_("input: a feature of this sample"),
    "y": N_("target: this sample's label, as a number"),
    "w": N_("weight: how much an input counts"),
    "b": N_("bias: moves the line without turning it"),
    "z": N_("weighted sum of the inputs, plus the bias"),
    "a": N_("output: the sum after the activation function"),
    "ŷ": N_("prediction: the class or the number that the model gives"),
    "e": N_("error: how far the output is from the target"),
    "L": N_("loss: how bad this result is; training lowers it"),
    "J": N_("cost: what this step descends; the loss with any half, sum or penalty"),
    "H": N_("entropy, in bits: 0 when all the rows are of one class"),
    "V": N_("variance: the mean squared distance of these rows' targets from their mean"),
    "ȳ": N_("mean of these rows' targets"),
    "η": N_("learning rate (eta): the size of each step"),
    "σ": N_("sigmoid: squeezes any number into the range 0 to 1"),
    "∇": N_("gradient: the direction in which the loss rises fastest"),
    "δ": N_("delta: how fast the loss rises with this neuron's sum z"),
    "λ": N_("penalty (lambda): how strongly the weights are pulled towards 0"),
    "g": N_("gradient of the loss and any penalty, for this weight"),
    "μ": N_("momentum (mu): how much of the last direction is kept"),
    "m": N_("running blend of this weight's gradients"),
    "v": N_("running mean of this weight's squared gradients"),
    "m̂": N_("m, corrected for having started at 0; t counts the steps"),
    "v̂": N_("v, corrected for having started at 0; t counts the steps"),
    "G": N_("Gini impurity: 0 when all the rows are of one class"),
    "n": N_("number of rows"),
    "p": N_("share of the vote: the earlier trees' votes plus this tree's, over the number of trees"),
}

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789j", "₀₁₂₃₄₅₆₇₈₉ⱼ")


class OwnWord(str):
    """A name that is not from the user's data: files hold it in English, and titles translate it."""


class Routine(str):
    """A note of something that was asked for, or goes without saying. Python warns of the other notes."""


THE_REST = OwnWord(N_("rest"))


class Row(NamedTuple):
    """One row of arithmetic: `left` `body` `result`, such as z, = 0.3·2 + 0.1, = 0.7."""

    left: str
    body: str
    result: str = ""
    remark: str = ""  # plain text


class Section(NamedTuple):
    phase: str
    title: str
    rows: list[Row]


class Explanation(NamedTuple):
    sections: list[Section]
    summary: str  # plain text: what the step did, or why nothing changed
    abridged: bool = False  # whether there is more to show on request


@lru_cache(maxsize=512)
def number(value: float, extra_digits: int = 0) -> str:
    """As a person would write it.

    >>> [number(v) for v in (0.1 + 0.2, -12.95131, 18108.6044, 0.0012345, -3e-17, 1e9, -0.0)]
    ['0.3', '−12.9513', '18108.6', '0.00123', '−3×10⁻¹⁷', '1×10⁹', '0']
    """
    size = abs(value)
    if size == 0:
        return "0"
    if 1e-4 <= size < 1e7:
        magnitude = math.floor(math.log10(size))
        decimals = 2 - magnitude if magnitude < -2 else min(4, max(5 - magnitude, 0))
        text = _trimmed(f"{value:.{decimals + extra_digits}f}")
    else:
        mantissa, exponent = f"{value:.{2 + extra_digits}e}".split("e")
        text = f"{_trimmed(mantissa)}×10{superscript(int(exponent))}"
    return text.replace("-", "−")


def _trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def digits_to_tell_apart(first: float, second: float, most: int = 14) -> int:
    """The extra digits that `number` needs to write two different values differently; 0 past `most`."""
    if first == second:
        return 0
    return next((extra for extra in range(most + 1) if number(first, extra) != number(second, extra)), 0)


def factor(value: float, extra_digits: int = 0) -> str:
    """A number that follows an operator, in brackets where it needs them."""
    return bracketed(number(value, extra_digits))


def bracketed(text: str) -> str:
    return f"({text})" if text[0] == "−" or ("×" in text and text[0] != "(") else text


def signed(text: str, value: float) -> str:
    """Mark `text` as a term with the sign of `value`."""
    return f"[{'+' if value > 0 else '-'}{text}]" if value else text


def percent(share: float) -> str:
    """Never 100% or 0% unless it is exactly that.

    >>> percent(102 / 114), percent(1.0), percent(0.9999)
    ('89.5%', '100%', '99.9%')
    """
    shown = share if share in (0, 1) else min(max(share, 0.001), 0.999)
    return _trimmed(f"{100 * shown:.1f}") + "%"


def subscript(index: int | str) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def column_title(name: str) -> str:
    """A nameless column in the user's language; any other name as it is."""
    nameless = re.fullmatch(r"column (\d+)", name)
    return _("column {number}").format(number=nameless[1]) if nameless else as_shown(name)


def feature_title(name: str) -> str:
    """x1 as x₁; any other as its column is titled."""
    return "x" + subscript(name[1:]) if re.fullmatch(r"x\d+", name) else column_title(name)


def own_name(name: str) -> str:
    """Empty for a name such as x1, which says no more than its symbol."""
    return as_shown(name) if feature_title(name) == as_shown(name) else ""


def as_shown(name: str) -> str:
    """A name of the product's own in the user's language; a user's name as it is."""
    return _(name) if isinstance(name, OwnWord) else name


def class_title(name: str) -> str:
    """A bare number would not read as a class."""
    return _("class {number}").format(number=name) if re.fullmatch(r"[-+]?[\d.]+", name) else as_shown(name)


def plain(formula: str) -> str:
    """A formula without its marks.

    >>> plain("[w_1]·[x_1] + [-−0.5] + ([y] − [z])[^2]")
    'w₁·x₁ + −0.5 + (y − z)^2'
    """
    return MARK.sub(lambda mark: mark[1].strip("+-") + mark[2] + subscript(mark[3] or ""), formula)
