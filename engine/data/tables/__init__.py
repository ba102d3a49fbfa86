"""Reading users' tables: `read_table`, then `guess_roles`, then `to_dataset`."""

from neuronscope.engine.data.tables.conversion import Reading, to_dataset
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.reader import read_table, read_text
from neuronscope.engine.data.tables.roles import ALL_FEATURES, Roles, Unfit, guess_roles
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.data.tables.targets import CLASSIFICATION, REGRESSION, Holds, even_split, holds

__all__ = [
    "ALL_FEATURES",
    "CLASSIFICATION",
    "REGRESSION",
    "Column",
    "Holds",
    "ReadOptions",
    "Reading",
    "Roles",
    "Table",
    "Unfit",
    "even_split",
    "guess_roles",
    "holds",
    "read_table",
    "read_text",
    "to_dataset",
]
