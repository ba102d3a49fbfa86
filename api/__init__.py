"""Neuronscope: a debugger for learning algorithms. Importing it loads neither Qt nor Numba."""

from neuronscope.engine import VERSION

__version__ = VERSION
