"""Evaluates printed arithmetic: formulas with given values, and numbers within their printed rounding."""

import math
import re
from functools import cache

import numpy as np

RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
POWER = "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"
NUMBER = rf"\d+(?:\.\d+)?(?:×10{POWER})?"
SYMBOL = r"\{[^}]+\}"
SIGNED = r"\[([-+])([^\]]+)\]"
OPERATORS = str.maketrans({"−": "-", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "½": "HALF", "…": "rest"})
# What floats themselves lose, and what the neurons count as a tie.
RELATIVE, ABSOLUTE = 1e-9, 1e-11


class Rounded:
    """A value as printed, and the least and the most that it can stand for."""

    def __init__(self, value, *bounds):
        self.value, self.low, self.high = value, min(bounds, default=value), max(bounds, default=value)

    @classmethod
    def read(cls, text):
        """Zeros at the end are not printed: 0.5 is 0.5000. Small numbers have three digits."""
        digits, _times, exponent = text.partition("×10")
        power = int(exponent.translate(RAISED) or 0)
        value, decimals = float(f"{digits}e{power}"), len(digits.partition(".")[2])
        if not value:
            return cls(0.0)
        size = math.floor(math.log10(value))
        promised = 2 if exponent else 2 - size if size < -2 else min(4, max(5 - size, 0))
        half = 0.5 * 10.0 ** (power - max(decimals, promised))
        return cls(value, value - half, value + half)

    def through(self, rising):
        return Rounded(rising(self.value), rising(self.low), rising(self.high))

    def __neg__(self):
        return Rounded(-self.value, -self.low, -self.high)

    def __add__(self, other):
        return Rounded(self.value + other.value, self.low + other.low, self.high + other.high)

    def __sub__(self, other):
        return self + -other

    def __mul__(self, other):
        corners = (a * b for a in (self.low, self.high) for b in (other.low, other.high))
        return Rounded(self.value * other.value, *corners)

    def __truediv__(self, other):
        assert other.low > 0
        return self * other.through(lambda value: 1 / value)

    def __pow__(self, power):
        return self if power == 1 else self * self ** (power - 1)


def agrees(printed, truth):
    low, high = (printed.low, printed.high) if isinstance(printed, Rounded) else (printed, printed)
    slack = RELATIVE * np.abs(truth) + ABSOLUTE
    return np.size(low) == np.size(truth) and bool(np.all((low - slack <= truth) & (truth <= high + slack)))


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


@cache
def unmarked(formula):
    """Each symbol in braces, as {w_1,2@1} or {∂L/∂z}. A term's colour must be that of its sign."""
    for sign, term in re.findall(SIGNED, formula):
        assert (evaluate(term, {}).value > 0) == (sign == "+"), f"{term} has the wrong colour"
    for pattern, replacement in (
        (SIGNED, r"\2"),
        (r"\]\[\^\((\d)\)\]", r"@\1]"),
        (r"\[\^2\]", "²"),
        (r"\[\^t\]", "**[t]"),
        (r"\[σ\]\(", "sigmoid("),
        (r"(Δ?)\[([^\]]+)\](′?)", r"{\1\2\3}"),
        (r"∂(½?)\{([^}]+)\}/∂\{([^}]+)\}", r"{∂\1\2/∂\3}"),
    ):
        formula = re.sub(pattern, replacement, formula)
    return formula


@cache
def _compiled(text):
    for pattern, replacement in (
        (r"\(1 − \{(a[^}]*)\}\)", r"({1 − \1})"),  # which a float cannot find from an a near 1
        (rf"ln ({SYMBOL}|{NUMBER})", r"ln(\1)"),
        (rf"√({SYMBOL})", r"sqrt(\1)"),
        ("log₂", "bits"),
        (r"Σ\(\{y\} − \{ȳ\}\)²", "total(({y} − {ȳ})²)"),
        (r"\|([^|]+)\|", r"abs(\1)"),
        (r"Σ\(", "over_batch("),
        (r"Σ (\S+)", r"total(\1)"),
        (r"\(\{x\}, 1\)", "{(x, 1)}"),
        (", else", " else"),
        ("step′", "flat"),
    ):
        text = re.sub(pattern, replacement, text)

    def token(match):
        if match["symbol"]:
            return f"values[{match[0][1:-1]!r}]"
        if match["number"]:
            return match[0] if "{" in text else f"read({match[0]!r})"
        return f"**{match[0].translate(RAISED)}" if match["power"] else match[0].translate(OPERATORS)

    tokens = rf"(?P<symbol>{SYMBOL})|(?P<number>{NUMBER})|(?P<power>{POWER})|."
    return compile(re.sub(tokens, token, text).strip(), text, "eval")


def _rising(function):
    return lambda value: value.through(function) if isinstance(value, Rounded) else function(value)


def _sine(x):
    if not isinstance(x, Rounded):
        return np.sin(x)
    return Rounded(math.sin(x.value)) + x - Rounded(x.value)  # its slope is at most 1


FUNCTIONS = {
    "__builtins__": {},
    "read": cache(Rounded.read),
    "exp": _rising(np.exp),
    "ln": _rising(lambda value: math.log(value) if value > 0 else -math.inf),
    "max": lambda floor, value: _rising(lambda each: np.maximum(getattr(floor, "value", floor), each))(value),
    "mean": lambda values: np.mean(values, axis=0),
    "over_batch": lambda values: np.sum(values, axis=0),
    "abs": np.abs,
    "bits": _rising(np.log2),
    "sigmoid": _rising(sigmoid),
    "sin": _sine,
    "tanh": _rising(np.tanh),
    "flat": lambda value: 0.0,
    "sign": np.sign,
    "sqrt": np.sqrt,
    "total": np.sum,
}


def evaluate(text, values):
    """Any other name or notation raises."""

    def step(z):
        up = values["step"](getattr(z, "value", z))
        return Rounded(up) if isinstance(z, Rounded) else up

    names = {"values": values, "step": step, "rest": Rounded(values.get("…", math.nan))}
    names["HALF"] = 0.5 if "{" in text else Rounded(0.5)
    return eval(_compiled(text), FUNCTIONS, names)
