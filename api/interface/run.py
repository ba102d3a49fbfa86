"""What `ns.train` returns: a run, and the model at any of its steps."""

import html
import operator
import os
import textwrap
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from neuronscope.commands import advice
from neuronscope.commands.experiment_options import as_options, unusual_settings, used_settings
from neuronscope.commands.running import keeping_notes, note, progress_bar
from neuronscope.commands.train import summary
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page import ENDINGS
from neuronscope.engine.export.page.subject import Page
from neuronscope.engine.export.trace import export_trace, forecast_trace
from neuronscope.engine.export.weights import export_weights, weights_file
from neuronscope.engine.files import check_targets
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import plain
from neuronscope.engine.runs import messages, saving
from neuronscope.engine.runs.epochs import epoch_table
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.folds import fold_fits
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.timeline import Moment, Timeline
from neuronscope.interface.keywords import as_keywords, as_python, require_one_of
from neuronscope.interface.predicting import Spelling, points_from
from neuronscope.interface.window import show

MOST_LINES = 24  # of weights, in a run's summary
CONTENTS = ("weights", "code", "trace", "page")


class NoSuchFigureError(InputError, AttributeError):
    """So that hasattr can ask whether a model has weights, or an accuracy."""


class Origin(NamedTuple):
    """What all the steps of a run share."""

    timeline: Timeline
    spelling: Spelling = Spelling()
    files: Sequence[Path] = ()  # that were read, and must not be written over
    pins: tuple[Experiment, ...] = ()  # these two are a saved file's, kept for when it is saved again
    scene: str | list[str] | None = None


class Step:
    """The model after some steps of a run. Printing it shows the arithmetic of the last of them.

    >>> import neuronscope as ns
    >>> step = ns.train("and", rate=1).at(4)
    >>> step.weights, step.bias, step.accuracy
    (array([1., 1.]), 0.0, 0.25)
    """

    def __init__(self, origin: Origin, moment: Moment) -> None:
        self._origin, self._moment = origin, moment
        self._problem = moment.model.learner.problem

    @property
    def step(self) -> int:
        """How many steps have been taken."""
        return self._moment.step

    @property
    def weights(self) -> Any:
        """In the data's own units, so that `X @ weights + bias` is z even after scaling.

        Softmax has a row for each class. A network has a list of such matrices, one for each layer.
        """
        return self._own("weights")

    @property
    def bias(self) -> Any:
        """A number; for softmax, one for each class; for a network, an array for each layer."""
        return self._own("bias")

    def _own(self, key: str) -> Any:
        model = self._moment.model
        found = model.learner.exporter.exported(model.state)
        if "layers" in found:
            return [np.array(layer[key]) for layer in found["layers"]]
        if key not in found:
            raise NoSuchFigureError(_("Trees have no weights. to_dict() holds their questions."))
        return np.array(found[key]) if isinstance(found[key], list) else found[key]

    @property
    def features(self) -> tuple[str, ...]:
        """The name of each weight's input."""
        return tuple(map(str, self._problem.input_names))

    @property
    def classes(self) -> np.ndarray:
        """In the model's order: a single neuron's z speaks for the second. Empty for regression."""
        task = self._problem.task.able(Classification)
        return self._origin.spelling.classes(task.names if task else ())

    @property
    def loss(self) -> float:
        """The mean over the training rows."""
        return self._figure("loss")

    @property
    def accuracy(self) -> float:
        """The share of the training rows that is classed rightly."""
        return self._figure("accuracy")

    @property
    def r2(self) -> float:
        """A regression's R² on the training rows."""
        return self._figure("r2")

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Rows, loss, and accuracy or r2: for "train" and, where there are any, "validation" and "test"."""
        merit = self._problem.task.merit_name
        return {
            part: {"rows": score.rows, "loss": score.loss, merit: score.merit}
            for part, score in self._moment.scores.items()
        }

    def _figure(self, name: str) -> float:
        if name not in (scores := self.scores.get("train", {})):
            message = _("This run has no “{name}”. It has: {names}.")
            raise NoSuchFigureError(message.format(name=name, names=", ".join(scores)))
        return scores[name]

    def predict(self, X: Any) -> np.ndarray:
        """A label or a number for each row. A flat list is one row, unless there is only one feature."""
        with as_python():
            points = points_from(X, self._problem, self._origin.spelling)
        predicted = self._moment.model.respond(points).predicted
        if self._problem.task.able(Classification):
            return np.asarray(self.classes[predicted])
        return predicted[:, 0] if predicted.shape[1] == 1 else predicted

    def to_dict(self) -> dict[str, Any]:
        """All that the JSON weights file holds."""
        return weights_file(self._moment)

    def export(
        self, path: str | os.PathLike[str], what: Literal["weights", "code", "trace", "page"] | None = None
    ) -> None:
        """Write the weights (.json, .csv, .npz, or .py to predict), a notebook (.ipynb) or a page (.html).

        With `what="code"`, a .py file holds the training. With `what="trace"`, a CSV file has each step.
        """
        from neuronscope.engine.export.code.program import export_code
        from neuronscope.engine.export.page.writing import export_page, what_it_shows

        moment, by_ending = self._moment, {".ipynb": "code", **dict.fromkeys(ENDINGS, "page")}
        with as_python(), progress_bar(_("Writing")):
            require_one_of(CONTENTS, "what", what or "weights")
            target = self._target(path)
            match what or by_ending.get(target.suffix.lower(), "weights"):
                case "weights":
                    export_weights(moment, target)
                case "code":
                    export_code(moment, target)
                case "trace":
                    if moment.experiment.recorded:
                        raise InputError(
                            _("A recording holds the weights of each step, but not its arithmetic.")
                        )
                    if size := forecast_trace(moment.experiment, moment.step, target):
                        note(size)
                    export_trace(moment.experiment, moment.step, target)
                case "page":
                    export_page(page := self._page, target)
                    note(what_it_shows(page))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the data, the settings and this step as a .nscope file, for `ns.load` and the window."""
        with as_python():
            if Path(path).suffix.lower() != saving.ENDING:
                message = _("A run is saved as {ending}, which {path} is not. export() writes other files.")
                raise InputError(message.format(path=path, ending=saving.ENDING))
            saving.save(self._saved, self._target(path))

    def _target(self, path: str | os.PathLike[str]) -> Path:
        check_targets([target := Path(path).expanduser()], self._origin.files)
        return target

    @property
    def _page(self) -> Page:
        from neuronscope.engine.teaching.pages import page_of

        pins = dict(enumerate(map(timeline_of, self._origin.pins)))
        return page_of(self._origin.timeline, pins, step=self.step)

    @property
    def _saved(self) -> saving.Saved:
        return saving.Saved(self._moment.experiment, self.step, self._origin.pins, self._origin.scene)

    def show(self) -> None:
        """Open the window at this step. It runs by itself, so Python goes on at once."""
        show(self._saved)

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and copy. The experiment stands for its timeline, which holds compiled code."""
        own = {name: value for name, value in vars(self).items() if name not in ("_moment", "_problem")}
        return own | {"_origin": (self._moment.experiment, self.step, self._origin[1:])}

    def __setstate__(self, state: dict[str, Any]) -> None:
        experiment, step, rest = state["_origin"]
        vars(self).update(state)
        Step.__init__(self, Origin(timeline := timeline_of(experiment), *rest), timeline.at(step))

    def __repr__(self) -> str:
        moment = self._moment
        lines = [messages.position(moment.model.learner, moment.step)]
        if not moment.last:
            return "\n".join([*lines, _brief(moment)])
        if moment.departs:
            lines.append(_("This is the right step. The program went elsewhere."))
        explanation = moment.last.explain()
        for section in explanation.sections:
            lines.append(section.title)
            for row in section.rows:
                gap = " " if row.result.startswith("=") else "   "
                formula = plain(f"{row.left} {row.body}{gap}{row.result}").strip()
                lines.append(("  " if row.left else "    ") + "   ".join(filter(None, (formula, row.remark))))
        return "\n".join([*lines, explanation.summary])


class Run(Step):
    """A finished training. Its weights, scores and predictions are those of its last step.

    >>> import neuronscope as ns
    >>> ns.train("and", rate=1)
    Perceptron: rate=1
    Converged after 11 updates: epoch 6 had no mistake.
    w1          2  x1
    w2          1  x2
    b          -3  bias
    threshold   0  1 from here up
    Training set: 4 of 4 correct (100%), loss 0
    """

    def __init__(
        self, origin: Origin, moment: Moment, notes: Sequence[str], suggested: Mapping[str, Any] = {}
    ) -> None:
        super().__init__(origin, moment)
        self._suggested = dict(suggested)
        self.notes = tuple(notes)
        """How the data was understood, and all that was done to it."""

    @property
    def status(self) -> str:
        """Why it ends: "finished" at the set length, "converged" or "diverged"."""
        return self._moment.status or "finished"

    @property
    def settings(self) -> dict[str, Any]:
        """Those in use, as keywords of `ns.train`."""
        return used_settings(self._moment.experiment)

    @cached_property
    def history(self) -> Any:
        """A DataFrame of the scores over all the rows: at the start, and after each epoch, split or tree.

        >>> import neuronscope as ns
        >>> ns.train("and", rate=1, epochs=2).history
           step  epoch  loss  accuracy
        0     0      0  0.75      0.25
        1     4      1  0.75      0.25
        2     8      2  0.50      0.50
        """
        import pandas as pd

        with progress_bar(_("Training")):
            return pd.DataFrame(epoch_table(self._origin.timeline, self.step))

    @cached_property
    def advice(self) -> str:
        """What the window would notice about this run, and what to try. Empty if all is well."""
        recorded = self._moment.experiment.recorded
        with keeping_notes() as notes:
            if not recorded or recorded.verdict == "right":
                advice.print_notice(self._origin.timeline, self._moment, self._suggested)
        return as_keywords(" ".join(notes))

    def at(self, step: int) -> Step:
        """The model after this many steps: 0 is the start, and -1 the end. It is replayed, bit for bit."""
        timeline, asked = self._origin.timeline, operator.index(step)
        step = asked + self.step + 1 if asked < 0 else asked
        moment = timeline.at(max(step, 0))
        # Once it has converged, the steps that were still asked for would change nothing.
        if moment.step != step and not (moment.status == "converged" and step <= timeline.learner.length):
            message = _("There is no step {step:,}: this run has the steps 0 to {end:,}.")
            raise InputError(message.format(step=asked, end=timeline.end))
        return Step(self._origin, moment)

    def __repr__(self) -> str:
        moment, experiment = self._moment, self._moment.experiment
        unusual = {name: value for name, value in unusual_settings(experiment).items() if name != "model"}
        title = ": ".join(filter(None, (_(experiment.kind.title), as_keywords(as_options(unusual)))))
        ending = messages.ending(moment) or messages.position(moment.model.learner, moment.step)
        lines = textwrap.shorten(title, 200, placeholder=" …"), ending, _brief(moment)
        return "\n".join([*lines, *textwrap.wrap(self.advice, 100)])

    def _repr_html_(self) -> str:
        """In a notebook: the replay, under the summary, which stays where scripts are not run."""
        from neuronscope.engine.export.page.writing import as_frame

        return f"<pre>{html.escape(repr(self))}</pre>{as_frame(self._page)}"


def _brief(moment: Moment) -> str:
    text = summary(moment, fold_fits(moment), most_weights=MOST_LINES)
    return text.replace("--export", "export()").rstrip()
