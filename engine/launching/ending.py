"""Why a program's run ended, and what to do about it."""

from typing import NamedTuple

from neuronscope.engine.i18n import N_, _

SENTENCES = {
    "finished": N_("The program ran to its end."),
    "crashed": N_("The program crashed: {detail}"),
    "exited": N_("The program exited with an error: {detail}"),
    "died": N_("Python itself ended abruptly (code {detail})."),
    "stopped": N_("You stopped the program."),
    "time": N_("The program was stopped after {detail} s. Does a loop never end?"),
    "output": N_("The program was stopped for printing too much. Does a loop never end?"),
    "memory": N_("The program was stopped for taking over {detail} MB of memory."),
    "processes": N_("The program was stopped for starting over {detail} other processes."),
    "input": N_(
        "The program was stopped where it waits for typing. Write the value in the code, in place of input()."
    ),
    "missing": N_(
        "This Python has no “{detail}”. Choose the Python that you run the program with, or install the "
        "package in this one. If it is a file of your own, put it beside the program."
    ),
    "colab": N_(
        "“{detail}” exists only in Colab. Remove the lines that use it, and put the data beside the program."
    ),
}


class Ending(NamedTuple):
    kind: str  # a key of SENTENCES
    detail: str = ""
    line: int | None = None  # where the program then was, in its Source's text
    traceback: str = ""

    @property
    def sentence(self) -> str:
        return _(SENTENCES[self.kind]).format(detail=self.detail)


FINISHED = Ending("finished")
