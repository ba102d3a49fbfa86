"""ns.check, and the verdict that it shares with the cell magic."""

import argparse
import html
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

from neuronscope.commands.experiment_options import experiment_from
from neuronscope.commands.running import keeping_notes
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page.subject import Page, Panel
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import report, verdict
from neuronscope.engine.teaching.checking.judging import PERS, obstacle
from neuronscope.engine.teaching.checking.kept_log import kept_logs
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.reading import read_log, read_pasted
from neuronscope.interface.data import set_data
from neuronscope.interface.keywords import (
    as_keywords,
    as_python,
    options_from,
    require_one_of,
    takes_settings,
)


class Verdict:
    """Whether a training loop is right. It is true only then, so that `assert ns.check(...)` works."""

    def __init__(self, found: Mapping[str, Any], text: str, page: Callable[[], Page | Panel] | None) -> None:
        self._found, self._text, self._page = found, text, page
        self.verdict: Literal["right", "wrong", "unsure"] = found["verdict"]
        self.first_difference: int | None = found["first_difference"]
        """The step at which the weights first differ from the right ones."""
        self.cause: str | None = found["cause"]
        """The name of the slip that gives these weights, if a known one does."""
        self.explanation: str = as_keywords(found["explanation"])

    def to_dict(self) -> dict[str, Any]:
        """All that the command prints with --json."""
        return dict(self._found)

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __repr__(self) -> str:
        return as_keywords(self._text)

    def _repr_html_(self) -> str:
        """In a notebook: the words, and the replay where there is something to look for."""
        from neuronscope.engine.export.page.writing import as_frame

        if self._page:
            return as_frame(self._page())
        return f'<pre style="white-space: pre-wrap">{html.escape(repr(self))}</pre>'


@takes_settings
def check(
    history: Any, X: Any, y: Any = None, *, per: Literal["step", "epoch"] = "step", **settings: Any
) -> Verdict:
    """Judge the weights that your own loop logged, as `neuronscope check` does.

    `history` has an entry for each step, or each epoch: `[w1, w2, b]`, `(w, b)`, `(W1, b1, W2, b2)`,
    a dict, or just the loss. It may also be a DataFrame, a file, or the lines that a program printed.
    The data and the keywords are as for `train`. With `epochs` or `steps`, it must reach the end.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
    >>> check([[0, 0, -1], [0, 0, -1], [0, 0, -1], [1, 1, 0]], X, y, rate=1)
    Your trace is right: 4 rows, up to step 4.
    The last of the weights is read as the bias.
    >>> slip = check([[0, 0, -1], [0, 0, -1], [0, 0, -1], [1, 1, -1]], X, y, rate=1)
    >>> slip.verdict, slip.first_difference
    ('wrong', 4)
    """
    with as_python():
        options = options_from(settings)
        require_one_of(PERS, "per", per)
        options.per = per
        set_data(options, X, y)
        experiment = experiment_from(options)
        if reason := obstacle(experiment):
            raise InputError(reason)
        return max((_judged(log, experiment, options) for log in _logs(history, experiment)), key=_fit)


def _logs(history: Any, experiment: Experiment) -> list[Log]:
    if isinstance(history, str) and "\n" in history:
        return [read_pasted(history)]
    if isinstance(history, str | os.PathLike):
        return [read_log(Path(history).expanduser())]
    return kept_logs(history, experiment.learner())


def _judged(log: Log, experiment: Experiment, options: argparse.Namespace) -> Verdict:
    from neuronscope.commands.check import judge, summary
    from neuronscope.engine.teaching.pages import checked_page

    try:
        with keeping_notes() as notes:
            found = judge(log, experiment, options)
    except verdict.UndecidedError as doubt:
        return Verdict({"verdict": "unsure", **report.doubt_as_json(doubt, experiment)}, str(doubt), None)
    page = partial(checked_page, found, log.name) if found.difference else None
    described = {"verdict": "right" if found.matches else "wrong", **report.as_json(found)}
    return Verdict(described, "\n".join([summary(found), *notes]), page)


def _fit(found: Verdict) -> tuple[bool, int, bool, bool]:
    """Of several ways to read a history, the one that explains the most. A doubt beats a bare accusation."""
    return bool(found), found.to_dict()["steps_agreeing"] or 0, bool(found.cause), found.verdict == "unsure"
