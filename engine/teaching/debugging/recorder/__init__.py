"""Runs inside the student's interpreter: Python 3.8 or later, with the standard library alone.

It is loaded there by its path, without the rest of Neuronscope, so its own imports are relative.
"""

from .running import finish, run

__all__ = ["finish", "run"]
