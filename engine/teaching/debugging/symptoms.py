"""The usual notice, for a program that is right and yet does not learn."""

import numpy as np

from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import Verdict

LEARNED = (
    0.9  # of the rows right, or R². Beyond it nothing is looked for, since the looking takes trial runs.
)


def notice_on(trace: Trace, verdict: Verdict) -> list[str]:
    if verdict.word != "right" or not (experiment := Debugged(trace, [verdict], 0, verdict).experiment):
        return []
    with np.errstate(all="ignore"):
        timeline = timeline_of(experiment)
        moment = timeline.at(timeline.end)
        enough = 1 if experiment.settings.model == "perceptron" else LEARNED
        if moment.status != "diverged" and moment.train and moment.train.merit >= enough:
            return []
        notice = Observer(moment).notice(moment, timeline.curves())
    if not notice:
        return []
    return [notice.text, *([_("Try: {remedy}.").format(remedy=notice.remedy.title)] if notice.remedy else [])]
