"""From the request to the results. The work is done in the background, and Esc stops it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from PySide6.QtWidgets import QCheckBox

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking.judging import PERS, obstacle
from neuronscope.engine.teaching.homework import logs
from neuronscope.engine.teaching.homework.class_list import read_class_list
from neuronscope.engine.teaching.homework.feedback import feedback_page
from neuronscope.engine.teaching.homework.gradebook import outputs, slips_lesson, write_grades
from neuronscope.engine.teaching.homework.grading import STATUSES, CommonSlip, Grades, Row, grade
from neuronscope.engine.teaching.homework.handout import require_answers
from neuronscope.engine.teaching.homework.programs import RUN_STATEMENT
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, parse, read_lesson
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.log_check import has_own_length
from neuronscope.gui.views.base.asking import (
    ask_class_list,
    ask_open_path,
    ask_save_path,
    in_background,
    warn,
)
from neuronscope.gui.views.base.exporting import may_write
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.path_choice import PathChoice
from neuronscope.gui.window.dialogs.grading.request import Request
from neuronscope.gui.window.dialogs.grading.results import Line, Results, ResultsDialog
from neuronscope.gui.window.lessons.course import Course, open_panel, read_then
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.lessons.writing.author import Author


@dataclass
class Last:
    """The newest results, which can be shown again without grading again."""

    document: Document
    results: Results | None = None


def grade_homework(context: Context) -> None:
    course = context.frame.findChild(Course)
    if course and isinstance(author := course.activity, Author) and author.draft.path:
        author.grade()
    elif path := ask_open_path(
        context, _("Open your own file, with the answers"), [_("Homework") + f" (*{ENDING})"]
    ):

        def read() -> Lesson:
            require_answers(lesson := read_lesson(path, VOCABULARY))
            return lesson

        read_then(context, read, partial(grade_lesson, context))


def grade_lesson(context: Context, lesson: Lesson, source: Path | None = None) -> None:
    own = Path(lesson.key)
    about = _("“{title}” is graded by the answers in {name}.").format(title=lesson.title, name=own.name)
    request = Request(
        context, _("Grade homework"), about, _("Grade"), own.with_name(f"{own.stem}-grades.csv")
    )
    class_list = PathChoice(
        _("Optional: it shows who is missing"),
        {_("Choose…"): partial(ask_class_list, context)},
        is_optional=True,
    )
    request.source.show_path(source)
    request.inputs.append(class_list)
    request.add_row(_("Class list"), class_list)
    runs = QCheckBox(_("Run the students' programs"))  # never remembered: each grading asks anew
    if any(page.program for page in lesson.pages):
        request.below.addWidget(runs)
        without = _("Without this, programs are not run and get no points.")
        request.below.addWidget(controls.caption(f"{_(RUN_STATEMENT)} {without}"))
        runs.toggled.connect(
            lambda is_on: request.ok.setText(_("Run them, and grade") if is_on else _("Grade"))
        )

    def work(source: Path, skip: list[Path]) -> Callable[[], Results]:
        listed, run = class_list.path, runs.isChecked()
        return lambda: _of_grades(
            grade(lesson, source, run=run, students=read_class_list(listed) if listed else (), skip=skip)
        )

    _ask(context, request, work)


def check_folder(context: Context) -> None:
    experiment = context.document.experiment
    if reason := obstacle(experiment):
        warn(context.frame, reason)
        return
    about = _("Each log is checked against the experiment in the window: {data}, {model}, η = {rate:g}.")
    about = about.format(
        data=experiment.data.name, model=_(experiment.kind.title), rate=experiment.settings.rate
    )
    request = Request(context, _("Check a folder of logs"), about, _("Check"))
    per = controls.Picker(
        _("Rows"), zip(PERS, (_("A row for each step"), _("A row for each epoch")), strict=True)
    )
    request.add_row(_("Without a counter"), per)
    _ask(context, request, lambda source, skip: partial(_check, source, experiment, per.value, skip))


def _ask(
    context: Context, request: Request, work: Callable[[Path, list[Path]], Callable[[], Results]]
) -> None:
    def start() -> None:
        source, path = request.source.path, request.path
        assert source
        skip = [*outputs(path), *(each.path for each in request.inputs if each.path)]
        in_background(context, _("Grading…"), work(source, skip), partial(_write, context, path))

    context.player.pause()
    if last := context.document.shared(Last).results:
        request.offer_last(partial(_show, context, last))
    request.accepted.connect(start)
    request.open()


def _write(context: Context, path: Path, results: Results) -> None:
    def fail(message: str) -> None:
        warn(_show(context, results), message)

    context.document.jobs.start(
        _("Writing {name}…").format(name=path.name),
        partial(results.write, path),
        lambda _none: _show(context, results._replace(gradebook=path)),
        failed=fail,
        cancellable=False,
        writes=True,
    )


def _show(context: Context, results: Results) -> ResultsDialog:
    def save() -> None:
        path = ask_save_path(context, _("Save the gradebook"), "grades", {".csv": _("Gradebook")})
        if path and may_write(context, *outputs(path)):
            _write(context, path, results)

    context.document.shared(Last).results = results
    dialog = ResultsDialog(context.frame, results, partial(_open_slip, context, results), save)
    dialog.open()
    return dialog


def _open_slip(context: Context, results: Results, common: CommonSlip) -> None:
    """As a lesson, so that Next leads to the next slip and the instructor's own work is set aside."""

    def begin(lesson: Lesson) -> None:
        if len(lesson.pages) == len(results.slips) and "model" in lesson.pages[0].setup:
            course = open_panel(context)
            activity = course.activity or course.afterwards
            course.begin(lesson, results.slips.index(common))
            course.afterwards = activity
        else:  # the data is too large for a lesson
            context.document.restart(_("follow the log"), common.slip.experiment, common.slip.step)
            context.document.tell(common.slip.text)

    read_then(context, lambda: parse(slips_lesson(results.slips), "", "slips", VOCABULARY), begin)


def _counted(words: Iterable[str]) -> str:
    return " · ".join(f"{_(word)}: {count}" for word, count in Counter(words).most_common())


def _of_grades(grades: Grades) -> Results:
    lesson, points = grades.lesson, [row.points for row in grades.rows if row.points is not None]

    def line(row: Row) -> Line:
        notes = " ".join(row.notes)
        cells = row.id, row.name or row.sender or row.file, row.points, _(STATUSES[row.status]), notes
        about = " ".join(filter(None, [notes, f"({row.file})" * bool(row.file and notes)]))
        return Line(
            cells, row.status != "graded", about, lambda: feedback_page(lesson, row) if row.pages else ""
        )

    summary = _counted(STATUSES[row.status] for row in grades.rows)
    if points:
        summary += " · " + _("mean: {mean:.1f} of {most:g}").format(mean=fmean(points), most=lesson.points)
    if any(part.share is None for row in grades.rows for page in row.pages for part in page.parts):
        summary += " · " + _("some programs are not marked")
    headings = _("Student number"), _("Name"), _("Score"), _("State"), _("Remarks")
    lines = list(map(line, grades.rows))
    return Results(str(lesson.title), summary, headings, lines, grades.slips, partial(write_grades, grades))


def _check(source: Path, experiment: Experiment, per: str, skip: list[Path]) -> Results:
    checked = logs.check_logs(source, experiment, per, whole_run=has_own_length(experiment), skip=skip)
    lines = [
        Line(
            (
                row.sender or row.file,
                _(logs.WORDS[row.verdict]),
                row.slip.step if row.slip else None,
                row.explanation,
            ),
            row.verdict != "right",
            " ".join(row.notes),
            partial(logs.log_feedback, row),
        )
        for row in checked.rows
    ]
    summary = _counted(logs.WORDS[row.verdict] for row in checked.rows)
    headings = _("File"), _("Verdict"), _("Step"), _("Remarks")
    return Results(source.name, summary, headings, lines, checked.slips, partial(logs.write_checked, checked))
