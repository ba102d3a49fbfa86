"""The part of a program that holds the data and prepares it."""

import numpy as np

from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.literals import indented, wrapped

ROWS_IN_BRIEF = 4  # more would push the training out of sight
COLUMNS_IN_BRIEF = 40
MOST_LISTED_VALUES = 50_000  # Python takes far longer to read a huge list than to split a text
PURPOSES = {"validation": "Held out for choosing a model", "test": "Held out"}
SCALED = {"standard": "({0} - mean) / std", "unit": "({0} - low) / span", "none": "({0} - origin) / unit"}


def data_source(problem: Problem, *, brief: bool) -> str:
    """Leaves X and y, and the like of X_test and y_test. `brief` is to be read, not run."""
    task, code, width = problem.task, problem.task.code, problem.task.blank(1).size
    labels = code.labels if width == 1 else f"{{table}}[:, -{width}:]"
    parts = [
        wrapped("FEATURES = [", map(repr, problem.features), "]"),
        *(wrapped(f"{key.upper()} = [", map(repr, names), "]") for key, names in task.described().items()),
        f"\n# Each row: {code.columns}.",
        _table("train", problem, problem.train, brief=brief),
        f"X, y = train[:, :-{width}], " + labels.format(table="train"),
    ]
    for name in _held_out(problem):
        parts += [
            f"\n# {PURPOSES[name]}: training never sees these.",
            _table(name, problem, problem.parts[name], brief=brief),
            f"X_{name} = {name}[:, :-{width}]\ny_{name} = " + labels.format(table=name),
        ]
    return "\n".join(parts + _filling(problem) + _terms(problem) + _scaling(problem))


def _held_out(problem: Problem) -> list[str]:
    return [name for name in problem.parts if name in PURPOSES]


def _for_each_part(problem: Problem, expression: str) -> list[str]:
    names = ["X", *(f"X_{name}" for name in _held_out(problem))]
    return [f"{name} = {expression.format(name)}" for name in names]


def _table(name: str, problem: Problem, part: Part, *, brief: bool) -> str:
    columns = len(problem.features) + problem.task.blank(1).size
    if not len(part):
        return f"{name} = np.empty((0, {columns}))"
    shown = slice(ROWS_IN_BRIEF if brief else None)
    values = np.column_stack(
        [problem.data.values(part.rows[shown])[:, problem.preparation.features], part.y[shown]]
    )
    if not brief and values.size > MOST_LISTED_VALUES:
        text = "\n".join(" ".join(map(repr, row.tolist())) for row in values)
        return f'{name} = np.loadtxt("""\\\n{text}\n""".splitlines(), ndmin=2)'
    lines = [f"    [{_row(row, brief=brief)}]," for row in values.tolist()]
    if len(values) < len(part):
        lines.append(f"    # … and {len(part) - len(values):,} more, when copied or exported")
    return "\n".join([f"{name} = np.array([", *lines, "], dtype=float)"])


def _row(values: list[float], *, brief: bool) -> str:
    cells = [repr(value).removesuffix(".0").replace("nan", "np.nan") for value in values]
    if brief and len(cells) > COLUMNS_IN_BRIEF:
        cells[COLUMNS_IN_BRIEF - 2 : -1] = ["..."]
    return ", ".join(cells)


def _filling(problem: Problem) -> list[str]:
    if problem.fill is None:
        return []
    return [
        "\n# A gap takes the training rows' mean,\n# or their commonest value for text.",
        wrapped("fill = np.array([", map(repr, problem.fill.tolist()), "])"),
        *_for_each_part(problem, "np.where(np.isnan({0}), fill, {0})"),
    ]


def _terms(problem: Problem) -> list[str]:
    if not problem.terms:
        return []
    return [f"\n\n{terms_source(problem)}\n\n", *_for_each_part(problem, "with_terms({0})")]


def terms_source(problem: Problem) -> str:
    columns = wrapped("return np.column_stack([", ["X", *(term.source() for term in problem.terms)], "])", 52)
    return f"def with_terms(X):\n{indented(columns)}"


def inputs_source(problem: Problem, points: str) -> str:
    """An expression that does to `points` what the data's source does to X, after any filling."""
    inputs = f"with_terms({points})" if problem.terms else points
    return SCALED[problem.preparation.scale].format(inputs) if problem.scaling else inputs


def _scaling(problem: Problem) -> list[str]:
    if not problem.scaling:
        return []
    if problem.preparation.scale == "standard":
        lines = ["\n# Scale by the training rows alone.", "mean, std = X.mean(axis=0), X.std(axis=0)"]
        if (problem.scaling.std == 1).any():
            lines += [
                "constant = (np.ptp(X, axis=0) == 0) | (std < 1e-60)",
                "mean[constant], std[constant] = X[0, constant], 1",
            ]
    elif problem.preparation.scale == "unit":
        span = "np.ptp(X)" if np.ptp(problem.train.X) > 0.5 else "1  # no value differs"
        lines = ["\n# Scale to 0–1 by the training rows alone.", f"low, span = X.min(), {span}"]
    else:
        lines = [
            "\n# Trees compare in single precision,\n# so values that lie close are spread out.",
            wrapped("origin = np.array([", map(repr, problem.scaling.mean.tolist()), "])"),
            wrapped("unit = np.array([", map(repr, problem.scaling.std.tolist()), "])"),
        ]
    return [*lines, *_for_each_part(problem, SCALED[problem.preparation.scale])]
