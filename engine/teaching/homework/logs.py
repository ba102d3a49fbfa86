"""Checks a whole class's logs, with a row for every file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.progress import without_share
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.judging import check, obstacle
from neuronscope.engine.teaching.checking.reading import log_of
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from neuronscope.engine.teaching.homework import feedback
from neuronscope.engine.teaching.homework.collecting import Found, collect
from neuronscope.engine.teaching.homework.gradebook import write_all
from neuronscope.engine.teaching.homework.grading import CommonSlip, commonest, unforeseen
from neuronscope.engine.teaching.homework.marking import Slip

Word = Literal["right", "wrong", "incomplete", "unsure", "empty", "damaged"]
WORDS: dict[Word, str] = {
    "right": N_("right"),
    "wrong": N_("wrong"),
    "incomplete": N_("incomplete"),
    "unsure": N_("unsure"),
    "empty": N_("empty"),
    "damaged": N_("damaged"),
}


@dataclass(eq=False)
class LogRow:
    file: str
    sender: str
    verdict: Word = "damaged"
    explanation: str = ""
    slip: Slip | None = None
    cause: str = ""
    weights: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the instructor alone: they may name other files


class CheckedLogs(NamedTuple):
    rows: list[LogRow]
    slips: list[CommonSlip]


def check_logs(
    source: Path,
    experiment: Experiment,
    per: str = "step",
    *,
    any_start: bool = True,
    whole_run: bool = False,
    skip: Collection[Path] = (),
) -> CheckedLogs:
    if reason := obstacle(experiment):
        raise InputError(reason)
    rows: list[LogRow] = []
    firsts: dict[object, str] = {}
    for found in collect(source, skip):
        rows.append(row := LogRow(found.path, found.sender, notes=found.notes))
        if (
            found.content.strip()
            and (same := firsts.setdefault(sha256(found.content).digest(), row.file)) != row.file
        ):
            row.notes.append(_("It is doubled: “{file}” has the very same content.").format(file=same))
        elif row.sender and (same := firsts.setdefault(row.sender, row.file)) != row.file:
            row.notes.append(_("The same student also sent “{file}”.").format(file=same))
        try:
            with without_share():
                _judge(row, found, experiment, per, any_start=any_start, whole_run=whole_run)
        except InputError as error:
            row.verdict = "unsure" if isinstance(error, UndecidedError) else "damaged"
            row.explanation = str(error)
        except Exception as error:  # whatever a file holds, it must not stop the rest
            row.verdict, row.explanation = "damaged", unforeseen(error)
    return CheckedLogs(rows, commonest((row.sender or row, "", row.slip) for row in rows if row.slip))


def _judge(row: LogRow, found: Found, experiment: Experiment, per: str, **options: bool) -> None:
    if found.fault:
        raise InputError(found.fault)
    if not found.content.strip():
        row.verdict, row.explanation = "empty", _("The file is empty.")
        return
    verdict = check(log_of(found.name, found.content), experiment, per, **options)
    row.verdict = "wrong" if verdict.difference else "right" if verdict.matches else "incomplete"
    row.explanation = " ".join([report.headline(verdict), *report.explanation(verdict)])
    row.weights = report.weight_table(verdict)
    if difference := verdict.difference:
        name, text = difference.cause or ("", _("None of the usual slips gives these numbers."))
        row.cause, row.slip = name, Slip(name, text, verdict.experiment, difference.step)


def write_checked(checked: CheckedLogs, path: Path) -> None:
    heading = ["file", "verdict", "first_difference", "cause", "explanation", "notes", "sender"]
    rows = [
        [
            row.file,
            row.verdict,
            row.slip and row.slip.step,
            row.cause,
            row.explanation,
            " ".join(row.notes),
            row.sender,
        ]
        for row in checked.rows
    ]
    pages = {
        place: (row.sender or row.file.rpartition(".")[0] or row.file, log_feedback(row))
        for place, row in enumerate(checked.rows)
    }
    write_all(path, heading, rows, pages, checked.slips)


def log_feedback(row: LogRow) -> str:
    weights = [("wrong", cells) for cells in row.weights[1:]]
    shown = feedback.table(row.weights[0], weights) if weights else ""
    said = feedback.paragraph(row.explanation, "right" if row.verdict == "right" else "")
    return feedback.document(_("Check my code"), row.file, [said, shown])
