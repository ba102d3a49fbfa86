"""Arithmetic that is shown beside a recording is the rule's. This says so, and what the program got."""

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import digits_to_tell_apart, number
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.statement import parameter_symbols, written


def whose_numbers(moment: Moment) -> str:
    if moment.shown is None:
        return _("The recording does not tell enough of this step to work it out.")
    if moment.last is None:
        return _("The rule's first step, worked from your program's start.")
    if not moment.departs:
        return _("The rule's step, worked from your weights. Your program got the same weights.")
    theirs, right = moment.model.parameters, moment.last.after.parameters
    place = int(np.abs(theirs - right).argmax())
    extra = digits_to_tell_apart(theirs[place], right[place])
    text = _(
        "The rule's step, worked from your weights. It gives {name} = {right}; your program got {yours}."
    )
    if moment.experiment.recorded and moment.experiment.recorded.verdict == "unsure":
        text = _(
            "A guess at the rule, worked from your weights. "
            "It gives {name} = {right}; your program got {yours}."
        )
    return text.format(
        name=written(parameter_symbols(moment.model.learner)[place]),
        right=number(right[place], extra),
        yours=number(theirs[place], extra),
    )
