"""What `grade` and `check` share, when they take a whole class."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.gradebook import Outputs, slip_title
from neuronscope.engine.teaching.homework.grading import CommonSlip

SLIPS_PRINTED = 5


def add_output(add: Callable[..., object]) -> None:
    words = _("a class's gradebook (default: grades.csv). Feedback and slips go beside it")
    add("--output", "-o", type=Path, metavar="FILE", help=words)


def summarise(counts: Counter[str], slips: Sequence[CommonSlip], written: Outputs) -> None:
    print(" · ".join(f"{word}: {count:,}" for word, count in counts.most_common()))
    if slips:
        print(_("The commonest slips") + ":")
    for common in slips[:SLIPS_PRINTED]:
        print(f"  {slip_title(common)}: {common.slip.text}")
    message = _(
        "Wrote the gradebook, {gradebook}; feedback, in {feedback}; and the slips as a lesson, {slips}"
    )
    print(message.format(**written._asdict()))
