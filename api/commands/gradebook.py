"""`check` on a whole class, and the summary that it shares with `grade`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from neuronscope.commands.experiment_options import experiment_from, files_read
from neuronscope.commands.running import DONE, progress_bar
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.gradebook import Outputs, check_outputs, slip_title
from neuronscope.engine.teaching.homework.grading import CommonSlip
from neuronscope.engine.teaching.homework.logs import WORDS, check_logs, write_checked

SLIPS_PRINTED = 5


def check_class(options: argparse.Namespace, asked: dict[str, bool]) -> int:
    if options.json or options.page:
        raise InputError(_("--json and --page are for one log, and --output is for a class."))
    inputs = files_read(options)
    written = check_outputs(options.output or Path("grades.csv"), [*inputs, options.trace])
    experiment = experiment_from(options)
    with progress_bar(_("Checking")):
        checked = check_logs(options.trace, experiment, options.per, skip=[*written, *inputs], **asked)
        write_checked(checked, written.gradebook)
    summarise(Counter(_(WORDS[row.verdict]) for row in checked.rows), checked.slips, written)
    return DONE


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
