"""Neuronscope from Python. Keywords become the command line's options, and go the same way from there."""

from neuronscope.engine import i18n
from neuronscope.engine.errors import InputError
from neuronscope.interface.checking import Verdict, check
from neuronscope.interface.keywords import require_one_of
from neuronscope.interface.run import Run, Step
from neuronscope.interface.training import load, train

__all__ = ["InputError", "Run", "Step", "Verdict", "check", "load", "set_language", "train"]

i18n.set_language(None)


def set_language(code: str) -> None:
    """Messages and replays are in this language from now on: "en" or "ko". At first it is the system's."""
    require_one_of(i18n.LANGUAGES, "language", code)
    i18n.set_language(code)
