"""neuronscope handout"""

import argparse
from pathlib import Path

from neuronscope.commands.running import DONE, progress_bar
from neuronscope.engine.files import check_targets, write_bytes
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.handout import copy_path, students_copy
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import read_lesson

EXAMPLES = """\
  neuronscope handout week3.toml
  neuronscope handout week3.toml --output for-students/week3.toml
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, metavar="ASSIGNMENT", help=_("your own file, with the answers"))
    words = _("the copy to write (default: the same name with -students)")
    add("--output", "-o", type=Path, metavar="FILE", help=words)


def run(options: argparse.Namespace) -> int:
    lesson = read_assignment(options.assignment)
    path = options.output or copy_path(options.assignment)
    check_targets([path], [options.assignment])
    with progress_bar(_("Rehearsing the pages")):
        write_bytes(path, students_copy(lesson).encode())
    print(_("Wrote {path}, which holds no answer. Keep your own file for grading.").format(path=path))
    return DONE


def read_assignment(path: Path) -> Lesson:
    # A lesson names the window's controls. Their tables load Qt, which help does not need, but no display.
    from neuronscope.gui.window.lessons.vocabulary import VOCABULARY

    return read_lesson(path, VOCABULARY)
