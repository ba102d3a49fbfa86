"""Keywords as the command line's options, and its messages with keywords in place of options."""

import argparse
import difflib
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from neuronscope.commands.experiment_options import add_experiment_options
from neuronscope.commands.running import keeping_notes
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import model_kind
from neuronscope.engine.models.settings import BY_NAME, SETTINGS
from neuronscope.engine.notation import Routine

Function = TypeVar("Function", bound=Callable[..., Any])

# What scikit-learn, Keras and textbooks call them.
OTHER_NAMES = {
    "rate": "lr learning_rate learning_rate_init eta eta0 alpha",
    "epochs": "n_iter max_iter iterations num_epochs n_epochs",
    "steps": "n_estimators",
    "seed": "random_state",
    "batch": "batch_size",
    "order": "shuffle",
    "hidden": "hidden_layer_sizes layers",
    "depth": "max_depth",
    "bias": "fit_intercept",
    "init": "weights start",
    "label": "target",
    "folds": "cv",
}
_OPTION = re.compile(r"(?<![\w“-])--(no-)?([a-z][a-z\d-]*)(?: (?!--)(\S*[\w)]))?( (?=--))?", re.ASCII)


class KeywordError(InputError, TypeError):
    pass


@cache
def _parser() -> argparse.ArgumentParser:
    add_experiment_options(parser := argparse.ArgumentParser(add_help=False))
    return parser


@cache
def _actions() -> dict[str, argparse.Action]:
    return {action.dest: action for action in _parser()._actions if action.option_strings}


def takes_settings(function: Function) -> Function:
    """Spells its **settings out, for help and for completion in a notebook."""
    signature = inspect.signature(function)
    *own, _settings = signature.parameters.values()
    keywords = (inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in _actions())
    function.__signature__ = signature.replace(parameters=[*own, *keywords])  # type: ignore[attr-defined]
    lines = (f"{name}: {as_keywords(action.help or '')}" for name, action in _actions().items())
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", "", *lines])
    return function


def options_from(keywords: Mapping[str, Any]) -> argparse.Namespace:
    """None is as good as leaving a keyword out. `data` is still to be set."""
    options = _parser().parse_args([""])
    for name, value in keywords.items():
        name = name.replace("optimizer", "optimiser")
        if name not in _actions():
            raise KeywordError(_unknown(name))
        if value is not None:
            setattr(options, name, _read(name, value))
    if "epochs" in options and "steps" in options:
        raise InputError(_("Give the length as --epochs or as --steps, not both."))
    return options


def _unknown(name: str) -> str:
    meant = {other: own for own, others in OTHER_NAMES.items() for other in others.split()}
    meant |= {own: own for own in _actions()}
    for close in difflib.get_close_matches(name.lower(), meant, n=1, cutoff=0.7):
        return _("There is no keyword “{name}”. Did you mean “{meant}”?").format(
            name=name, meant=meant[close]
        )
    message = _("There is no keyword “{name}”. The keywords are: {names}.")
    return message.format(name=name, names=", ".join(_actions()))


def _read(name: str, value: Any) -> Any:
    """Text is read as if it were typed, and so is a value that a setting cannot hold as it is."""
    action = _actions()[name]
    if name in ("label", "test") or (name in BY_NAME and not isinstance(value, str)):
        return value  # they take the data to read
    if name == "model":
        model_kind(str(value))
    if name in SETTINGS and name not in BY_NAME and not isinstance(value, str):
        numbers = flattened(value)
        value = numbers if isinstance(value, list | tuple) or np.ndim(value) else numbers[0]
        with suppress(InputError):
            return SETTINGS[name].checked(value)
    if action.nargs == 0 or isinstance(value, bool):
        raise InputError(_("“{key}” cannot be {value}.").format(key=name, value=repr(value)))
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if action.choices:
        require_one_of(action.choices, name, text)
    try:
        return action.type(text) if callable(action.type) else text
    except argparse.ArgumentTypeError as error:
        raise InputError(f"{name}: {error}") from None


def require_one_of(choices: Iterable[str], name: str, value: object) -> None:
    if value not in (listed := list(choices)):
        message = _("{setting} must be one of {choices}, not “{value}”.")
        raise InputError(message.format(setting=name, choices=", ".join(listed), value=value))


def flattened(value: Any) -> list[Any]:
    """
    >>> flattened((np.array([0.5, 1]), 0)), flattened(np.int64(3))
    ([0.5, 1.0, 0], [3])
    """
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple | range):
        return [value]
    return [each for item in value for each in ([item] if isinstance(item, Real) else flattened(item))]


def as_keywords(text: str) -> str:
    """
    >>> as_keywords("Try: --rate 0.01 --scale standard --no-bias --hidden 8,8")
    'Try: rate=0.01, scale="standard", bias=False, hidden=(8, 8)'
    >>> as_keywords("Change --label or --split-at.")
    'Change label= or split_at=.'
    """
    return _OPTION.sub(_as_keyword, text)


def _as_keyword(option: re.Match[str]) -> str:
    negation, flag, word, before_another = option.groups("")
    name = flag.replace("-", "_")
    action, is_numbers = _actions().get(name), re.fullmatch(r"[-\d][-+\d.,/e]*", word)
    words = (*(action.choices or ()), *(SETTINGS[name].choices if name in SETTINGS else ())) if action else ()
    if action and action.nargs == 0:
        keyword, rest = f"{name}={not negation}", word
    elif is_numbers:
        keyword, rest = f"{name}=({word.replace(',', ', ')})" if "," in word else f"{name}={word}", ""
    elif word in (*words, "all", "none") or "," in word:
        keyword, rest = f'{name}="{word}"', ""
    else:
        keyword, rest = f"{name}=", word
    return f"{keyword} {rest}{before_another}" if rest else keyword + ", " * bool(before_another)


class as_python:
    """Gives the list of notes. Those that are not routine become one warning. An error loses our frames."""

    def __enter__(self) -> list[str]:
        self._stack = ExitStack()
        self._notes = self._stack.enter_context(keeping_notes())
        return self._notes

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._stack.close()
        notable = [as_keywords(text) for text in self._notes if not isinstance(text, Routine)]
        self._notes[:] = map(as_keywords, self._notes)
        if isinstance(error, InputError):
            error.args = (as_keywords(str(error)),)
            error.__traceback__ = error.__cause__ = None
        elif notable and not error:
            warnings.warn("\n".join(notable), stacklevel=_frames_to_user())


def _frames_to_user() -> int:
    frame, count = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("neuronscope."):
        frame, count = frame.f_back, count + 1
    return count
