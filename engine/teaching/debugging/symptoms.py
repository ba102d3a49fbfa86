"""The usual notice, for a program that is right and yet does not learn."""

import numpy as np

from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.analysis.separation import is_separable
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import Verdict


def notice_on(trace: Trace, verdict: Verdict) -> list[str]:
    """A remedy takes trial runs, so it is sought only for a model nearer to guessing than to perfect."""
    if verdict.word != "right" or not (experiment := Debugged(trace, [verdict], 0, verdict).experiment):
        return []
    with np.errstate(all="ignore"):
        timeline, problem = timeline_of(experiment), experiment.problem
        moment, train = timeline.at(timeline.end), problem.train
        merit = moment.train.merit if moment.train and moment.status != "diverged" else -np.inf
        if 2 * merit > 1 + problem.task.baseline(train.y)[0]:
            is_stuck = experiment.settings.model == "perceptron" and merit < 1
            if is_stuck and is_separable(train.X, train.y) is False:
                return [_("No line separates these points, so some stay wrong.")]
            return []
        notice = Observer(moment).notice(moment, timeline.curves())
    if not notice:
        return []
    return [notice.text, *([_("Try: {remedy}.").format(remedy=notice.remedy.title)] if notice.remedy else [])]
