"""Trees are fitted by scikit-learn, so their code is its call."""

from neuronscope.engine.analysis.peers.table import peers_of
from neuronscope.engine.export.code.stepwise import WIDTH, Program
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.runs.timeline import Moment


def write(learner: Trees, moment: Moment) -> Program:
    call = peers_of(moment.experiment)[0].call(moment.experiment, moment.step)
    training = call.source(WIDTH, "model") if len(learner.problem.train) else "model = None  # no points"
    return Program(f"from sklearn import {call.module}", training, needs_equivalent=False)
