"""The usual notice, for a program that is right and yet does not learn."""

import numpy as np

from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.analysis.separation import is_separable
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import Verdict


def notice_on(trace: Trace, verdict: Verdict) -> list[str]:
    """A remedy takes trial runs, so it is sought only for a model nearer to guessing than to perfect."""
    training = verdict.training
    if verdict.word != "right" or not (training and training.experiment):
        return []
    with np.errstate(all="ignore"):
        problem, last = training.experiment.problem, training.weights[-1]
        merit, train = -np.inf, problem.train
        if (np.abs(last) <= LARGEST_VALUE).all():
            score = timeline_of(training.experiment.with_settings(init=tuple(last.tolist()))).at(0).train
            merit = score.merit if score else merit
        if 2 * merit > 1 + problem.task.baseline(train.y)[0]:
            is_stuck = training.settings["model"] == "perceptron" and merit < 1
            if is_stuck and is_separable(train.X, train.y) is False:
                return [_("No line separates these points, so some stay wrong.")]
            return []
        if not (experiment := Debugged(trace, [verdict], 0, verdict).experiment):
            return []
        timeline = timeline_of(experiment)
        moment = timeline.at(timeline.end)
        notice = Observer(moment).notice(moment, timeline.curves())
    if not notice:
        return []
    return [notice.text, *([_("Try: {remedy}.").format(remedy=notice.remedy.title)] if notice.remedy else [])]
