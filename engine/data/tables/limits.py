"""The largest tables that are read."""

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

MAX_BYTES = 500 * 2**20  # room for the most cells, at eight bytes each
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 56_000_000  # MNIST's 70,000 × 784, with its labels


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        message = _("The data is larger than the limit of {limit} MB. Save a part of it and open that.")
        raise InputError(message.format(limit=MAX_BYTES // 2**20))


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        message = _("The table has more than the limit of {limit:,} columns. Keep only those you need.")
        raise InputError(message.format(limit=MAX_COLUMNS))
    if rows > MAX_ROWS:
        message = _("The table has more than the limit of {limit:,} rows. Save a part of it and open that.")
        raise InputError(message.format(limit=MAX_ROWS))
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        message = _("The table has more than the limit of {limit:,} cells. Save a part of it and open that.")
        raise InputError(message.format(limit=MAX_CELLS))
