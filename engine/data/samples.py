"""New samples, typed or pasted, as points that a model can be asked about."""

import re

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.data import tables
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.data.tables.cells import folded
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

FRACTION = re.compile(r"(?<![\w./])(\d*\.\d+|\d+) */ *(\d*\.\d+|\d+)(?![\w./])")
FAR = 3  # times a feature's range


def samples_from(text: str, problem: Problem) -> Floats:
    """Columns are matched by name where there is a header, and otherwise taken in the features' order."""
    if not any(FRACTION.search(name) for name in problem.data.features):  # or 1/2 might be a name
        text = FRACTION.sub(_divided, text)
    try:
        table = tables.read_text(text)
    except InputError:  # its advice is for files
        raise InputError(_why_no_table(text, len(problem.features))) from None
    if any(column.named for column in table.columns):
        columns = [_named(table, feature, problem) for feature in problem.features]
    elif len(table.columns) == len(problem.features):
        columns = [_numbers(column) for column in table.columns]
    else:
        message = _("Each line needs one value for each feature: {count} in all, not {given}.")
        raise InputError(message.format(count=len(problem.features), given=len(table.columns)))
    points = problem.filled(np.column_stack(columns))
    for row in np.flatnonzero(~(np.abs(points) <= LARGEST_VALUE).all(axis=1))[:1]:
        raise InputError(
            _("Line {line} has a value that is missing or too large.").format(line=table.lines[row])
        )
    return points


def _divided(fraction: re.Match[str]) -> str:
    top, bottom = map(float, fraction.groups())
    if not bottom:
        raise InputError(_("“{text}” is not a number.").format(text=fraction[0]))
    return repr(top / bottom)


def _why_no_table(text: str, count: int) -> str:
    for line, values in enumerate(text.splitlines(), 1):
        if (given := len(re.findall(r"[^,;\s]+", values))) not in (0, count):
            message = _("Line {line} needs one value for each feature: {count} in all, not {given}.")
            return message.format(line=line, count=count, given=given)
    return _("Divide the values alike on every line, such as by a comma and a space.")


def are_far_out(points: Floats, problem: Problem) -> Mask:
    """Whether a value lies so far beyond its feature's range that its unit is probably wrong."""
    known = problem.points(problem.train.sample.rows)
    if len(known) < 2:
        return np.zeros(len(points), bool)
    low, high = known.min(axis=0), known.max(axis=0)
    beyond = np.maximum(low - points, points - high)
    return np.asarray(((beyond > FAR * (high - low)) & (high > low)).any(axis=1))


def _named(table: tables.Table, feature: str, problem: Problem) -> Floats:
    columns = {column.name.casefold(): column for column in table.columns}
    if feature.casefold() in columns:
        return _numbers(columns[feature.casefold()])
    if name := max((name for name in columns if feature.casefold().startswith(f"{name}=")), default=""):
        level = feature.casefold()[len(name) + 1 :]
        texts = [columns[name].text(row) for row in range(len(table))]
        known = {folded(each) for each in problem.data.features}
        for text in (text for text in texts if text and folded(f"{name}={text}") not in known):
            message = _("The data has no value “{text}” in the column “{name}”.")
            raise InputError(message.format(text=text, name=columns[name].name))
        return np.array([folded(text) == folded(level) if text else np.nan for text in texts], np.float64)
    raise InputError(
        _("The first line is a header, but it does not name the feature “{name}”.").format(name=feature)
    )


def _numbers(column: tables.Column) -> Floats:
    if not column.numeric:
        raise InputError(
            _("Column {number} holds text where numbers are needed.").format(number=column.number)
        )
    return column.values
