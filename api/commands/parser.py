"""Reads the arguments. Only the command that is named gets imported."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from neuronscope.commands.terminal import narrowed, widened
from neuronscope.engine import VERSION
from neuronscope.engine.i18n import N_, _, set_language

COMMANDS = {
    "train": N_("train without a window, and export the weights"),
    "check": N_("compare the weights that your own program logged with the right ones"),
    "debug": N_("run your own program, and find the line that is wrong"),
    "worksheet": N_("make printable exercises, with an answer key"),
    "desktop": N_("on Linux, add the menu entry and the file type"),
    "handout": N_("make the students' copy of an assignment, without its answers"),
    "grade": N_("grade a class's submissions, and write a gradebook and feedback"),
}

EXAMPLES = """\
  neuronscope
  neuronscope marks.csv
  neuronscope train and
  neuronscope train iris --model logistic --export weights.json
"""

# Those of argparse's own messages that these commands can reach.
ARGPARSE_MESSAGES = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


class Formatter(argparse.RawDescriptionHelpFormatter):
    """Wraps and indents by columns, not by letters."""

    def add_usage(self, usage: str | None, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, widened(_("usage: ")))

    def _split_lines(self, text: str, width: int) -> list[str]:
        return super()._split_lines(widened(text), width)

    def format_help(self) -> str:
        return narrowed(super().format_help())


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        vars(argparse)["_"] = _  # it has no other way to be given a catalogue
        super().__init__(formatter_class=Formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    set_language(None)
    if arguments and arguments[0] in COMMANDS:
        command = _module(arguments[0])
        parser = Parser(
            prog=f"neuronscope {arguments[0]}",
            description=_(COMMANDS[arguments[0]]),
            epilog="\n".join([_("examples:"), command.EXAMPLES]),
        )
        command.add_options(parser)
        parser.set_defaults(command=command.run)
        return parser.parse_args(_with_negatives_attached(arguments[1:]))
    commands = "".join(f"  {name:<12}{_(summary)}\n" for name, summary in COMMANDS.items())
    indent = " " * len(widened(_("usage: ")))
    parser = Parser(
        prog="neuronscope",
        usage=f"neuronscope [FILE]\n{indent}neuronscope COMMAND [--help] ...",
        description=_("Step a learning algorithm through data, and read its arithmetic."),
        epilog="\n".join([_("commands:"), commands, _("examples:"), EXAMPLES]),
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help=_("a table or a saved experiment to open")
    )
    parser.add_argument(
        "--version", action="version", version=f"Neuronscope {VERSION}", help=_("show the version and exit")
    )
    # Python's show() hands a run over in a temporary file, which the window then removes.
    parser.add_argument("--handed", type=Path, help=argparse.SUPPRESS)
    parser.set_defaults(command=None)
    return parser.parse_args(arguments)


def _module(command: str) -> ModuleType:
    module: ModuleType
    match command:
        case "train":
            from neuronscope.commands import train as module
        case "check":
            from neuronscope.commands import check as module
        case "debug":
            from neuronscope.commands import debug as module
        case "worksheet":
            from neuronscope.commands import worksheet as module
        case "desktop":
            from neuronscope.commands import desktop as module
        case "handout":
            from neuronscope.commands import handout as module
        case "grade":
            from neuronscope.commands import grade as module
    return module


def _with_negatives_attached(arguments: Sequence[str]) -> list[str]:
    """argparse takes the value in `--classes -1,1` for an option, unless it is written `--classes=-1,1`."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z][\w-]*", joined[-1]) and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
