"""Whatever is given as data: a name, a file, a table, or X and y."""

import argparse
import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from neuronscope.commands.experiment_options import READING_OPTIONS
from neuronscope.engine.data.tables import REGRESSION, memory
from neuronscope.engine.data.tables.arrays import is_one_hot
from neuronscope.engine.data.tables.memory import Given
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.interface.keywords import flattened

NAME, TEST_NAME, LABEL = "data", "test", "target"


def set_data(options: argparse.Namespace, X: Any, y: Any) -> list[Given]:
    """Returns the columns, if they are from memory. Beside `y`, every column of `X` is a feature."""
    if np.isscalar(y):
        options.label, y = y, None
    columns: list[Given] = []
    labels: list[str] = []
    if isinstance(X, str | os.PathLike):
        if y is not None:
            raise InputError(_("A file or a built-in dataset has its own labels. Leave out y."))
        options.data = os.path.expanduser(X)  # noqa: PTH111, as a Path would turn ./iris into iris
    else:
        for name in (*READING_OPTIONS, *(["label"] if y is not None else [])):
            if getattr(options, name) is not None:
                raise InputError(_("--{option} applies to files, not to X and y.").format(option=name))
        if y is None and options.label is None and not memory.has_names(X):
            raise InputError(_("Give the labels too, as in train(X, y)."))
        columns, names, labels = _side_by_side(X, y, options)
        options.data, options.table = NAME, memory.table_of(NAME, names, columns)
    if options.label is not None and not isinstance(options.label, str):
        options.label = _joined(_columns_named(options.label, columns))
    if options.features is not None and not (isinstance(options.features, list) and not options.features):
        options.features = _columns_named(options.features, columns)
    if options.classes is not None:
        options.classes = list(map(memory.cell_text, flattened(options.classes)))
    if labels:
        numbers = [str(column.number) for column in options.table.columns]
        options.label = ",".join(numbers[-len(labels) :])
        if options.features in (None, ["all"]):
            options.features = numbers[: -len(labels)]
    if options.test is not None:
        _set_test(options, labels)
    return columns


def _side_by_side(X: Any, y: Any, options: argparse.Namespace) -> tuple[list[Given], list[str], list[str]]:
    """All the columns, their names, and the names of the labels among them."""
    features = memory.columns_of(X, "X")
    if y is None:
        return features, memory.names_of(features), []
    is_row = isinstance(y, np.ndarray) and y.ndim == 2 and len(y) == 1 < len(features[0].cells)
    targets = memory.columns_of(np.ravel(y) if is_row else y, "y")
    if (rows := len(features[0].cells)) != (count := len(targets[0].cells)):
        message = _("“{name}” has {rows:,} rows, but “{other}” has {count:,}.")
        hint = " " + _("Each row of X is one sample, so try X.T.") if count == len(features) else ""
        raise InputError(message.format(name="X", rows=rows, other="y", count=count) + hint)
    wants_numbers = options.task == REGRESSION or "output_activation" in options
    if len(targets) > 1 and not wants_numbers:
        matrix = np.column_stack([each.cells for each in targets])
        targets = [Given(None, matrix.argmax(axis=1))] if is_one_hot(matrix) else targets
    labels = memory.names_of(targets, LABEL)
    labels = [LABEL] if labels == [f"{LABEL}1"] else labels
    return features + targets, memory.names_of(features) + labels, labels


def _columns_named(wanted: Any, columns: Sequence[Given]) -> list[str]:
    """Python counts from 0 and the command line from 1, so a number must be a DataFrame's own name."""
    keys, names = [each.key for each in columns], []
    for name in flattened(wanted):
        if not isinstance(name, str) and name not in keys:
            message = _('Give columns by name, as in "x1" for an array\'s first, not as {value}.')
            raise InputError(message.format(value=repr(name)))
        names.append(str(keys.index(name) + 1) if name in keys else name)
    return names


def _joined(names: Sequence[str]) -> str:
    """As they would be typed."""
    if len(names) == 1:
        return names[0]
    csv.writer(text := io.StringIO(), lineterminator="").writerow(names)
    return text.getvalue()


def _set_test(options: argparse.Namespace, labels: list[str]) -> None:
    if isinstance(options.test, str | os.PathLike):
        options.test = Path(options.test).expanduser()
        return
    X, y = (
        options.test if isinstance(options.test, tuple) and len(options.test) == 2 else (options.test, None)
    )
    columns, names, own_labels = _side_by_side(X, y, options)
    if labels and len(names) == len(options.table.columns):
        by_place = len(names) - len(own_labels) if memory.has_names(X) else 0
        names[by_place:] = [column.name for column in options.table.columns[by_place:]]
    options.test, options.test_table = Path(TEST_NAME), memory.table_of(TEST_NAME, names, columns)
