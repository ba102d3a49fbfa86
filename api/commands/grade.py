"""neuronscope grade"""

import argparse
from collections import Counter
from pathlib import Path

from neuronscope.commands.gradebook import summarise
from neuronscope.commands.handout import read_assignment
from neuronscope.commands.running import DONE, note, progress_bar
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.class_list import read_class_list
from neuronscope.engine.teaching.homework.gradebook import check_outputs, write_grades
from neuronscope.engine.teaching.homework.grading import STATUSES, grade
from neuronscope.engine.teaching.homework.programs import RUN_STATEMENT

EXAMPLES = """\
  neuronscope grade week3.toml handed-in --output grades.csv
  neuronscope grade week3.toml submissions.zip --class-list class.xlsx
  neuronscope grade week3.toml submissions.zip --run
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, metavar="ASSIGNMENT", help=_("your own file, with the answers"))
    add(
        "folder",
        type=Path,
        metavar="FOLDER",
        help=_("the submissions: a folder, or a zip from Moodle or Canvas"),
    )
    words = _("a class's gradebook (default: grades.csv). Feedback and slips go beside it")
    add("--output", "-o", type=Path, metavar="FILE", help=words)
    add("--class-list", type=Path, metavar="FILE", help=_("names and ids, so that the missing get a row too"))
    add("--run", action="store_true", help=_("run students' programs.") + " " + _(RUN_STATEMENT))


def run(options: argparse.Namespace) -> int:
    inputs = [path for path in (options.assignment, options.class_list) if path]
    written = check_outputs(options.output or Path("grades.csv"), [*inputs, options.folder])
    lesson = read_assignment(options.assignment)
    students = read_class_list(options.class_list) if options.class_list else []
    if any(page.program for page in lesson.pages):
        note(
            _(RUN_STATEMENT)
            if options.run
            else _("Programs are not run, and get no points. --run runs them.")
        )
    with progress_bar(_("Grading")):
        grades = grade(lesson, options.folder, run=options.run, students=students, skip=[*written, *inputs])
        write_grades(grades, written.gradebook)
    summarise(Counter(_(STATUSES[row.status]) for row in grades.rows), grades.slips, written)
    return DONE
