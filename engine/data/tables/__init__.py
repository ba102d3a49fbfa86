"""Reading users' tables: `read_table`, then `guess_roles`, then `to_dataset`."""

from neuronscope.engine.data.tables.conversion import MISSING_CHOICES, Reading, to_dataset
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.reader import read_table, read_text
from neuronscope.engine.data.tables.roles import ALL_FEATURES, Roles, Unfit, guess_roles
from neuronscope.engine.data.tables.table import Column, Table

__all__ = [
    "ALL_FEATURES",
    "MISSING_CHOICES",
    "Column",
    "ReadOptions",
    "Reading",
    "Roles",
    "Table",
    "Unfit",
    "guess_roles",
    "read_table",
    "read_text",
    "to_dataset",
]
