"""A page of feedback, made from one student's row alone. It has no script, and loads nothing."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from neuronscope.engine.i18n import N_, _, language
from neuronscope.engine.teaching.hand_steps import Cell
from neuronscope.engine.teaching.homework.grading import PageGrade, Row
from neuronscope.engine.teaching.homework.marking import Marked
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.markdown import FORMULA, Block, blocks, inline
from neuronscope.engine.teaching.practice import Mark

MARK = '<meta name="generator" content="Neuronscope feedback">'
STYLE = """
body { font-family: system-ui, "Malgun Gothic", sans-serif; color: #14181f; background: white;
       max-width: 44em; margin: 2em auto; padding: 0 1em; line-height: 1.5; word-break: keep-all }
h1 { font-size: 1.6em; margin-bottom: 0 }
h2 { font-size: 1.1em; border-top: 1px solid #cfd4db; padding-top: 1em; margin-top: 1.4em }
table { border-collapse: collapse; margin: 0.6em 0 }
th, td { text-align: left; vertical-align: top; padding: 2px 18px 2px 0; overflow-wrap: anywhere }
th, .quiet { color: #555d69; font-weight: normal }
.right { color: #17703a } .wrong { color: #b3261e } .follows { color: #8a5a00 }
"""
MARKS: dict[Mark, tuple[str, str]] = {
    "right": ("right", N_("✓ right")),
    "follows": ("follows", N_("follows from an earlier slip, and costs nothing")),
    "rough": ("follows", N_("too few digits, which costs half")),
    "wrong": ("wrong", N_("✗ not right")),
    "empty": ("wrong", N_("left empty")),
    "unreadable": ("wrong", N_("not a number")),
}


def feedback_page(lesson: Lesson, row: Row) -> str:
    whose = f"{row.name} ({row.id}) · {_score(row.points, lesson.points)}"
    return document(str(lesson.title), whose, map(_page, row.pages))


def document(title: str, whose: str, body: Iterable[str]) -> str:
    title = html.escape(title)
    return (
        f'<!doctype html>\n<html lang="{language()}"><head><meta charset="utf-8">{MARK}'
        f'<meta name="viewport" content="width=device-width"><title>{title}</title><style>{STYLE}</style>'
        f"</head>\n<body><h1>{title}</h1>{paragraph(whose)}\n" + "\n".join(body) + "</body></html>\n"
    )


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{html.escape(text)}</p>' if text else ""


def table(heading: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Each row comes with the class of its last cell."""
    lines = ["".join(f"<th>{html.escape(cell)}</th>" for cell in heading)]
    for kind, (*cells, last) in rows:
        plain = "".join(f"<td>{html.escape(cell)}</td>" for cell in cells)
        lines.append(f'{plain}<td class="{kind}">{html.escape(last)}</td>')
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _score(points: float | None, out_of: float) -> str:
    return _("not marked") if points is None else f"{points:g} / {out_of:g}"


def _page(page: PageGrade) -> str:
    title = html.escape(unmarked(f"{page.number}. {page.title}"))
    heading = f'<h2>{title} <span class="quiet">· {_score(page.points, page.out_of)}</span></h2>'
    return (
        heading + _prose(page.question) + "".join(map(_part, page.parts)) + _prose(page.explanation, "quiet")
    )


def _part(part: Marked) -> str:
    kind = "quiet" if part.share is None else "right" if part.share == 1 else "wrong"
    if any(cell.typed for cell in part.cells):
        kind = ""
    shown = ""
    if part.right:
        colour, words = MARKS["right" if part.share else "wrong" if part.given.strip() else "empty"]
        cells = unmarked(part.given), unmarked(part.right), _(words)
        shown = table([_("Yours"), _("Right"), ""], [(colour, cells)])
    steps = "".join(
        _step(number, list(cells)) for number, cells in groupby(part.cells, lambda cell: cell.step)
    )
    return (shown + steps + paragraph(part.remark, kind)) or paragraph(_(MARKS["right"][1]), kind)


def _step(number: int, cells: list[Cell]) -> str:
    rows = [
        (MARKS[each.mark][0], (each.name, each.typed, each.right, _(MARKS[each.mark][1]))) for each in cells
    ]
    causes = "".join(paragraph(f"{cell.name}: {cell.cause.text}") for cell in cells if cell.cause)
    heading = [_("Step {number}").format(number=number), _("Yours"), _("Right"), ""]
    return paragraph(cells[0].given, "quiet") + table(heading, rows) + causes


def unmarked(text: str) -> str:
    return re.sub(r"`|\*\*", "", text)


def _prose(text: str, kind: str = "") -> str:
    def line(block: Block) -> str:
        mark = block.mark if block.mark[:1].isdigit() else "•" * bool(block.mark)
        words = FORMULA.sub(r"<i>\1</i>", inline(block.text))
        return f'<p class="{kind}">{"&emsp;" * (block.depth + bool(mark))}{mark} {words}</p>'

    return "".join(line(block) for block in blocks(text) if block.text)
