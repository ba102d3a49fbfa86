"""Reads the arguments. Only the command that is named gets imported."""

import argparse
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from engine import VERSION
from engine.i18n import N_, _, set_language

COMMANDS = {
    "train": N_("train without a window, and export the weights"),
    "check": N_("compare the weights that your own program logged with the right ones"),
    "worksheet": N_("make printable exercises, with an answer key"),
}

EXAMPLES = """\
  neuronscope
  neuronscope marks.csv
  neuronscope train and
  neuronscope train iris --model logistic --export weights.json
"""


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    set_language(None)
    if arguments and arguments[0] in COMMANDS:
        command = import_module(f"engine.commands.{arguments[0]}")
        parser = Parser(
            prog=f"neuronscope {arguments[0]}",
            description=_(COMMANDS[arguments[0]]),
            epilog=f"{_('examples:')}\n{command.EXAMPLES}",
        )
        command.add_options(parser)
        parser.set_defaults(command=command.run)
        return parser.parse_args(_with_negatives_attached(arguments[1:]))
    commands = "".join(f"  {name:<12}{_(summary)}\n" for name, summary in COMMANDS.items())
    parser = Parser(
        prog="neuronscope",
        usage="neuronscope [FILE]\n       neuronscope COMMAND [--help] ...",
        description=_("Step a learning algorithm through data, and read its arithmetic."),
        epilog=f"{_('commands:')}\n{commands}\n{_('examples:')}\n{EXAMPLES}",
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help=_("a table or a saved experiment to open")
    )
    parser.add_argument("--version", action="version", version=f"Neuronscope {VERSION}")
    parser.set_defaults(command=None)
    return parser.parse_args(arguments)


def _with_negatives_attached(arguments: Sequence[str]) -> list[str]:
    """argparse takes the value in `--classes -1,1` for an option, unless it is written `--classes=-1,1`."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z][\w-]*", joined[-1]) and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
