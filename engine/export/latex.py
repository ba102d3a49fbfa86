"""A table of symbols and numbers as LaTeX that needs no package, cut into blocks that fit a page."""

import re
from collections.abc import Iterator

BLOCK_ROWS = 20
# In ems of the table's font. The standard classes' text is a little wider than this at 10, 11 and 12 pt.
TEXT_WIDTH, PADDING = 38.0, 0.4
_WIDTHS = {".": 0.28, ",": 0.28, "−": 0.78, "×": 1.25, "⁻": 0.7, "…": 1.2, "w": 0.75, "m": 0.85}
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def as_latex(table: list[list[str]]) -> str:
    """Each block repeats the heading and the first column. A page may end between any two."""
    (step, *names), *rows = table
    header = [step if step.isascii() else "t", *names]  # another script would need a package
    groups = list(_column_groups([header, *rows]))
    blocks = [
        _tabular([[row[column] for column in columns] for row in [header, *rows[top : top + BLOCK_ROWS]]])
        for top in range(0, max(len(rows), 1), BLOCK_ROWS)
        for columns in groups
    ]
    opening = rf"\begingroup\footnotesize\setlength{{\tabcolsep}}{{{PADDING}em}}"
    return "\n".join([opening, *blocks, r"\endgroup", ""])


def _column_groups(table: list[list[str]]) -> Iterator[list[int]]:
    widths = [
        2 * PADDING + max(sum(_WIDTHS.get(letter, 0.5) for letter in cell) for cell in column)
        for column in zip(*table, strict=True)
    ]
    group = [0]
    for column in range(1, len(widths)):
        if sum(widths[each] for each in (*group, column)) > TEXT_WIDTH:
            yield group
            group = [0]
        group.append(column)
    yield group


def _tabular(table: list[list[str]]) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in table)
    opening = rf"\par\noindent\begin{{tabular}}{{{'r' * len(table[0])}}}"
    return "\n".join([opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}\par\medskip"])


def _cell(text: str) -> str:
    r"""
    >>> print(*map(_cell, ["w12", "w2_1_3", "b2_1", "w1_3", "−3.5×10⁻⁷", "…", "mean_z", "pocket_w1"]))
    $w_{12}$ $w^{(2)}_{1,3}$ $b^{(2)}_{1}$ $w_{1,3}$ $-3.5\times10^{-7}$ $\dots$ mean $z$ pocket $w_{1}$
    """
    if symbol := re.fullmatch(r"([a-z])(\d[\d_]*)?", text):
        letter, places = symbol[1], re.findall(r"\d+", text)
        layer = f"^{{({places.pop(0)})}}" if len(places) == (2 if letter == "b" else 3) else ""
        return f"${letter}{layer}_{{{','.join(places)}}}$" if places else f"${letter}$"
    if not re.match(r"[−\d…∞]", text):
        return " ".join(map(_cell, text.split("_"))) if "_" in text else text
    text = re.sub(r"×10(.+)", lambda power: rf"\times10^{{{power[1].translate(_SUPERSCRIPTS)}}}", text)
    return "$" + text.translate(str.maketrans({"−": "-", "…": r"\dots", "∞": r"\infty", ",": "{,}"})) + "$"
