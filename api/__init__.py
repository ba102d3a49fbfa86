"""Neuronscope: a debugger for learning algorithms. Importing it loads neither Qt nor Numba.

>>> import neuronscope as ns
>>> run = ns.train([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], rate=1)
>>> run.weights, run.bias
(array([2., 1.]), -3.0)

`ns.train` makes a run, `ns.load` opens a saved one, and `ns.check` judges weights that you logged.
In a notebook, `%%neuronscope` at the top of a cell debugs the training loop in it.
"""

import sys
from typing import TYPE_CHECKING, Any

from neuronscope.engine import VERSION

__version__ = VERSION
__all__ = ["InputError", "Run", "Step", "Verdict", "check", "load", "set_language", "train"]

if TYPE_CHECKING:
    from neuronscope.interface import InputError, Run, Step, Verdict, check, load, set_language, train
else:

    def __getattr__(name: str) -> Any:
        """On first use, since the window and the commands begin by importing this package too."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import neuronscope.interface as interface

        return getattr(interface, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def load_ipython_extension(shell: Any) -> None:
    """Importing the package in a notebook does this too, so %load_ext is never needed."""

    def neuronscope(line: str, cell: str) -> Any:
        """Run this cell, and judge its training loop. Keywords after the name are requirements."""
        from neuronscope.interface.magic import debug_cell

        __tracebackhide__ = True
        return debug_cell(shell, line, cell)

    shell.register_magic_function(neuronscope, "cell")


if (_ipython := sys.modules.get("IPython")) and (_shell := _ipython.get_ipython()):
    load_ipython_extension(_shell)
