"""Everything about an experiment except its data. The window and the command line share these defaults."""

import math
import re
from dataclasses import dataclass

from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _

WHOLE_SET = 0  # as a batch size
LONGEST_RUN = 10**12
MOST_LAYERS, MOST_NEURONS = 6, 16  # hidden ones
MOST_CLASSES = 10

CHOICES: dict[str, tuple[str, ...]] = {
    "order": ("fixed", "shuffled"),
    "convention": ("zero-one", "plus-minus", "margin"),
    "tie": ("positive", "negative"),
    "scale": ("none", "standard"),
    "optimiser": ("plain", "momentum", "adam"),
    "loss": ("cross-entropy", "squared"),
    "activation": ("sigmoid", "tanh", "relu", "linear"),
}
NAMED_STARTS = ("zeros", "ones", "random")
RANGES: dict[str, tuple[float, float]] = {
    "rate": (1e-30, 1e9),
    "epochs": (0, 10**9),
    "steps": (0, LONGEST_RUN),
    "seed": (0, 2**32 - 1),
    "batch": (0, 10**9),
    "test_size": (0, 0.95),
    "threshold": (-1e100, 1e100),
    "l1": (0, 1e9),
    "l2": (0, 1e9),
    "momentum": (0, 0.9999),
    "degree": (1, 10),
    "depth": (1, 1000),
}


TITLES = {
    "model": N_("Model"),
    "rate": N_("Rate"),
    "epochs": N_("Epochs"),
    "steps": N_("Steps"),
    "init": N_("Start"),
    "order": N_("Order"),
    "seed": N_("Seed"),
    "batch": N_("Batch"),
    "convention": N_("Convention"),
    "tie": N_("Tie"),
    "bias": N_("Bias"),
    "threshold": N_("Threshold"),
    "scale": N_("Scaling"),
    "test_size": N_("Test share"),
    "features": N_("Features"),
    "classes": N_("Classes"),
    "l1": N_("L1"),
    "l2": N_("L2"),
    "optimiser": N_("Optimiser"),
    "momentum": N_("Momentum"),
    "pocket": N_("Pocket"),
    "loss": N_("Lowers"),
    "degree": N_("Degree"),
    "terms": N_("Terms"),
    "hidden": N_("Layers"),
    "activation": N_("Activation"),
    "depth": N_("Depth"),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = "perceptron"
    rate: float = 0.1
    epochs: int = 100
    steps: int | None = None  # when given, the length of the run in place of epochs
    init: str | tuple[float, ...] = "zeros"
    order: str = "fixed"
    seed: int = 0
    batch: int = 1
    convention: str = "zero-one"
    tie: str = "positive"
    bias: bool = True
    threshold: float | None = None  # moves predictions, never training; None is the rule's own
    scale: str = "none"
    test_size: float = 0.0
    features: tuple[int, ...] | None = None  # None is all of them
    classes: tuple[int, ...] | None = None  # None is as many as the model takes
    l1: float = 0.0
    l2: float = 0.0
    optimiser: str = "plain"
    momentum: float = 0.9  # for that optimiser only
    pocket: bool = False  # the perceptron answers with the best weights that it has had
    loss: str = "cross-entropy"  # or the squared error, through a sigmoid
    degree: int = 1  # every product of up to this many features is an input
    terms: tuple[str, ...] = ()  # further inputs, by their names in TOGGLES
    hidden: tuple[int, ...] = (4, 2)  # the neurons in each hidden layer
    activation: str = "tanh"
    depth: int | None = None  # of a tree; None is no limit

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            _require_choice(name, getattr(self, name), choices)
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(
                    _("{setting} must be between {low:.10g} and {high:.10g}, not {value:.10g}.").format(
                        setting=_(TITLES[name]), low=low, high=high, value=value
                    )
                )
        for term in self.terms:
            _require_choice("terms", term, tuple(TOGGLES))
        if len(self.hidden) > MOST_LAYERS or not all(1 <= size <= MOST_NEURONS for size in self.hidden):
            raise InputError(
                _("A network has up to {layers} hidden layers, each of 1 to {neurons} neurons.").format(
                    layers=MOST_LAYERS, neurons=MOST_NEURONS
                )
            )
        if isinstance(self.init, str):
            _require_choice("init", self.init, NAMED_STARTS)
        elif not all(math.isfinite(value) and abs(value) <= LARGEST_VALUE for value in self.init):
            raise InputError(_("Starting weights must lie within ±{limit:g}.").format(limit=LARGEST_VALUE))


def _require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(
            _("{setting} must be one of {choices}, not “{value}”.").format(
                setting=name, choices=", ".join(choices), value=value
            )
        )


def parse_number(text: str) -> float:
    """A number as people type or paste it, a true minus sign included."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(_("“{text}” is not a number.").format(text=text.strip()))
    return value


def parse_share(text: str) -> float:
    """
    >>> parse_share("0.2"), parse_share("20 %")
    (0.2, 0.2)
    """
    amount, percent_sign, rest = text.strip().partition("%")
    return parse_number(amount) / 100 if percent_sign and not rest else parse_number(text)


def parse_whole(text: str) -> int:
    """
    >>> parse_whole("1,000"), parse_whole("1e6")
    (1000, 1000000)
    """
    value = parse_number(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    if value < 0 or not value.is_integer():
        raise InputError(_("“{text}” is not a whole number of 0 or more.").format(text=text.strip()))
    return int(value)


def parse_batch(text: str) -> int:
    if text.strip().lower() in ("all", _("all")):
        return WHOLE_SET
    if not text.strip().replace(",", "").isdecimal() or parse_whole(text) < 1:
        raise InputError(_("A batch is a size of 1 or more, or all."))
    return parse_whole(text)


def parse_hidden(text: str) -> tuple[int, ...]:
    """
    >>> parse_hidden("8, 4"), parse_hidden("none")
    ((8, 4), ())
    """
    sizes = text.strip(" ()[]").replace(",", " ").split()
    return () if sizes in (["none"], [_("none")], ["0"]) else tuple(map(parse_whole, sizes))


def parse_depth(text: str) -> int | None:
    """
    >>> parse_depth("3"), parse_depth("None"), parse_depth("")
    (3, None, None)
    """
    return None if text.strip().lower() in ("", "none", _("none")) else parse_whole(text)


def parse_terms(text: str) -> tuple[str, ...]:
    """
    >>> parse_terms("x1x2, sin x1, X2^2")
    ('x1*x2', 'sin(x1)', 'x2^2')
    """

    def bare(name: str) -> str:
        return re.sub(r"[\s*()]", "", name.lower().replace("**", "^"))

    known = {bare(name): name for name in TOGGLES}
    return tuple(known.get(bare(name), name.strip()) for name in text.split(",") if name.strip())


def parse_start(text: str) -> str | tuple[float, ...]:
    """A named start, or the numbers w1,...,wn,b.

    >>> parse_start("(0.5, −1, 0)")
    (0.5, -1.0, 0.0)
    """
    text = text.strip(" ()[]")
    if text.lower() in NAMED_STARTS:
        return text.lower()
    try:
        return tuple(parse_number(part) for part in text.replace(",", " ").split())
    except InputError as error:
        hint = _("The start is zeros, ones, random, or the numbers w1,...,wn,b.")
        raise InputError(f"{error} {hint}") from None
