"""A stretch of steps as a Markdown or LaTeX table. It holds only symbols and numbers."""

import re

from neuronscope.engine.export.latex import as_latex
from neuronscope.engine.files import Format
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import number, subscript
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run

MOST_STEPS = 500
MOST_COLUMNS = 14
SYMBOL_OF = {"output": "a", "error": "e"}


def step_table(experiment: Experiment, first: int, last: int) -> list[list[str]]:
    """The header, and then a row for each step. Of a very wide table, the middle columns are left out."""
    run = Run(experiment)
    rows = [[_("Step"), *(SYMBOL_OF.get(name, name) for name in run.learner.exporter.trace_columns())]]
    for step_number in range(max(first, 1), last + 1):
        moment = run.at(step_number)
        if moment.last is None or moment.step < step_number:
            break
        values = run.learner.exporter.trace_values(moment.last)
        rows.append([str(step_number), *(_cell(value, values) for value in values)])
    if len(rows[0]) <= MOST_COLUMNS:
        return rows
    kept = _most_telling(rows[0])
    return [
        [row[column] if column in kept else "…" for column in range(len(row)) if {column, column - 1} & kept]
        for row in rows
    ]


def _cell(value: object, beside: list[float]) -> str:
    if not isinstance(value, float):
        return str(value)
    is_dust = abs(value) < 1e-14 and any(isinstance(other, float) and abs(other) > 1e-3 for other in beside)
    return "0" if is_dust else number(value)


def _most_telling(header: list[str]) -> set[int]:
    """Every column that is not one of a numbered family, and the first two of each family."""
    seen: dict[str, int] = {}
    kept = set()
    for column, name in enumerate(header):
        family = re.sub(r"\d.*", "", name)
        seen[family] = seen.get(family, 0) + 1
        if seen[family] <= 2:
            kept.add(column)
    return kept


def as_markdown(table: list[list[str]]) -> str:
    header = [
        re.sub(r"(?<=^[a-z])\d+$", lambda digits: subscript(digits[0]), name).replace("_", " ")
        for name in table[0]
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---:"] * len(header), *table[1:]])


FORMATS = {".md": Format(N_("Markdown table"), as_markdown), ".tex": Format(N_("LaTeX table"), as_latex)}
