"""What the declaration of a setting holds, and how its values are checked, read and written."""

import math
import typing
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from types import UnionType
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_number, parse_whole, read_fraction

USUAL = object()  # stands for the default until the model is known


class Trait(Flag):
    """A row of the catalogue lists its model's traits, and so takes every setting declared for one."""

    DESCENT = auto()  # goes through the rows in epochs, and moves its weights at a rate
    GRADIENT = auto()  # does so along the slope of a loss
    NEURON = auto()  # decides by one sum
    TARGETS = auto()  # can aim at 0 and 1, or at ±1
    POCKET = auto()  # may do worse at the end than on the way
    SIGMOID = auto()  # may end in one
    LAYERS = auto()
    TREES = auto()


class Option(NamedTuple):
    """A setting on the command line."""

    help: str
    metavar: str | None = None
    aliases: tuple[str, ...] = ()


class Control(NamedTuple):
    """A setting in the window. Unless given, its title and its words for the values are the setting's."""

    hint: str
    title: str = ""
    words: Mapping[Any, str] = {}


@dataclass
class Setting:
    title: str
    default: Any
    takers: Trait | None = None  # None is every model
    limits: tuple[float, float] = (-math.inf, math.inf)
    choices: Collection[str] = ()  # or a mapping to the words that are shown for them
    named: Mapping[str, Any] = field(default_factory=dict)  # words that stand for values
    parser: Callable[[str], Any] | None = None  # where the type does not say enough
    default_for: Mapping[str, Any] = field(default_factory=dict)  # by model
    needs: Mapping[str, Any] = field(default_factory=dict)  # it is idle unless other settings are so
    implies: Mapping[str, Any] = field(default_factory=dict)  # what typing it does to others
    option: Option | None = None
    control: Control | None = None
    name: str = ""  # this and the type are the field's
    type: Any = None

    def checked(self, value: Any) -> Any:
        """The value as `Settings` holds it, from Python, JSON or TOML."""
        value = typed(self.named.get(value, value) if isinstance(value, str) else value, self.type, self.name)
        low, high = self.limits
        if isinstance(value, int | float) and not low <= value <= high:
            message = _("{setting} must be between {low:.10g} and {high:.10g}, not {value:.10g}.")
            raise InputError(message.format(setting=_(self.title), low=low, high=high, value=value))
        for each in value if isinstance(value, tuple) else (value,):
            if self.choices and isinstance(each, str) and each not in self.choices:
                message = _("{setting} must be one of {choices}, not “{value}”.")
                raise InputError(
                    message.format(setting=self.name, choices=", ".join(self.choices), value=each)
                )
        return value

    def parse(self, text: str) -> Any:
        for word, value in self.named.items():
            if text.strip().lower() in (word, word and _(word)):
                return value
        by_type = {int: parse_whole, float: parse_number}.get(
            (*typing.get_args(self.type), self.type)[0], str
        )
        return (self.parser or by_type)(text)

    def spelt(self, value: Any) -> Any:
        """The word for a value that has one, or else the value."""
        return next((word for word, named in self.named.items() if named == value), value)

    def word(self, choice: str) -> str:
        return self.choices.get(choice, choice) if isinstance(self.choices, Mapping) else choice


def declare(setting: Setting, option: Option | None = None, control: Control | None = None) -> Any:
    setting.option, setting.control = option, control
    if setting.default_for:  # then the class has no default that could be read by mistake
        return field(default_factory=lambda: USUAL, metadata={Setting: setting})
    return field(default=setting.default, metadata={Setting: setting})


def typed(value: Any, hint: Any, name: str) -> Any:
    """
    >>> typed([1, 0.5], str | tuple[float, ...], "init")
    (1.0, 0.5)
    >>> typed(["1/4", 2], tuple[float, ...], "init")
    (0.25, 2.0)
    """
    value = read_fraction(value) if float in (hint, *typing.get_args(hint)) else value
    is_whole = type(value) is int and abs(value) < 1e308  # or no float could hold it
    is_number = is_whole or (isinstance(value, (float, np.floating, np.integer)) and math.isfinite(value))
    for option in typing.get_args(hint) if isinstance(hint, UnionType) else (hint,):
        if option in (int, float):
            if is_number and (option is float or isinstance(value, int | np.integer)):
                return option(value)
        elif type(value) is option:
            return value
        elif typing.get_origin(option) is tuple and isinstance(value, list | tuple):
            return tuple(typed(item, option.__args__[0], name) for item in value)
    raise InputError(_("“{key}” cannot be {value}.").format(key=name, value=repr(value)))
