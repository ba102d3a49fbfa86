"""ns.train and ns.load"""

import os
from pathlib import Path
from typing import Any

import numpy as np

from neuronscope.commands import advice
from neuronscope.commands.experiment_options import files_read
from neuronscope.commands.train import finish, training_from
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.interface.data import set_data
from neuronscope.interface.keywords import as_python, options_from, takes_settings
from neuronscope.interface.predicting import Spelling
from neuronscope.interface.run import Origin, Run


@takes_settings
def train(X: Any, y: Any = None, **settings: Any) -> Run:
    """Train a model, as `neuronscope train` does. The keywords are its options.

    `X` has a row for each sample, and `y` their labels: arrays, lists, Series or DataFrames.
    Every column is then a feature, and nothing is suggested.

    >>> run = train([1, 2, 3], [3, 5, 7], model="linear", rate=0.1, epochs=500)
    >>> run.predict([10]).round(2)
    array([21.])

    Without labels, `X` is a DataFrame, a file or a built-in dataset's name. `y` may name the label's column.

    >>> train("iris", model="tree", depth=2, test_size=0).accuracy
    0.96

    Whatever is left out of the data, or filled in, comes as a warning. Bad input raises `InputError`.
    """
    with as_python() as notes:
        options = options_from(settings)
        columns = set_data(options, X, y)
        training, suggested = training_from(options, suggests=y is None or np.isscalar(y))
        moment = finish(training)
        if moment.status == "diverged":
            advice.print_notice(training, moment, suggested)
        spelling = Spelling.of(training.learner.problem, options.table, columns)
    files = [] if columns else [path.absolute() for path in files_read(options)]
    return Run(Origin(training, spelling, files), moment, notes, suggested)


def load(path: str | os.PathLike[str]) -> Run:
    """Open a `.nscope` file, from `Run.save` or from the window, at the step where it was saved."""
    with as_python() as notes:
        saved = saving.load(Path(path).expanduser())
        timeline = timeline_of(saved.experiment)
        moment = timeline.at(saved.step)
    return Run(Origin(timeline, pins=saved.pins, scene=saved.scene), moment, notes)
