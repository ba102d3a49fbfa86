"""The experiment's program with the learning rule taken out, for a student to write."""

import re
import textwrap
from dataclasses import replace
from pathlib import Path

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.code.program import FORMATS, Cell, cells
from neuronscope.engine.files import write_bytes, writer_for
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run

MODELS = ("perceptron", "adaline", "logistic", "linear", "softmax", "network")
EXTRAS = ("l1", "optimiser", "pocket", "freeze_bias")  # beyond the textbook rules, by which it is judged
BLANK = "pass  # TODO"
STEP = re.compile(r"(?<=    def step\(self, x, y\):\n)( {8}.*\n)+")
BIAS = re.compile(r'\n *self\.b = .*| \+ self\.b\b|\nprint\("b =".*')


def has_starter(experiment: Experiment) -> bool:
    return experiment.settings.model in MODELS and len(experiment.data.X) > 0


def write_starter(experiment: Experiment, path: Path) -> None:
    write_bytes(path, writer_for(path, FORMATS)(starter(experiment)).encode())


def starter(experiment: Experiment) -> list[Cell]:
    if experiment.settings.model not in MODELS:
        raise InputError(_("This model has no starter. Choose a perceptron, a regression or a network."))
    if not len(experiment.problem.train):
        raise InputError(_("A starter needs data to train on. Add some points first."))
    changes = _simplifications(experiment)
    run = Run(experiment.with_settings(**changes))
    model, data, training, *_equivalent = cells(
        replace(run.at(0), step=run.length or run.learner.steps_per_epoch)
    )
    about = [
        _("Write the learning rule in step(), and save this file. Neuronscope then runs it and checks it.")
    ]
    if changes:
        titles = ", ".join(_(SETTINGS[name].title) for name in changes)
        about.append(
            _("Changed from the window, to keep to the textbook: {settings}.").format(settings=titles)
        )
    blank = _comment(_task(run.experiment, run.learner), " " * 8) + f"        {BLANK}\n"
    source = _comment(about) + STEP.sub(lambda body: blank, model.source)
    if not run.learner.settings.bias:  # one that is there and never moves would be taken for a slip
        source, training = BIAS.sub("", source), training._replace(source=BIAS.sub("", training.source))
    return [model._replace(source=source), data, training]


def blank_line(text: str) -> int | None:
    """Where a starter's rule is still to be written."""
    return next((at for at, line in enumerate(text.split("\n"), 1) if line.strip() == BLANK), None)


def _simplifications(experiment: Experiment) -> dict[str, object]:
    settings = experiment.applied
    simple = {name: SETTINGS[name].default for name in EXTRAS}
    if experiment.uses("hidden"):
        simple["hidden"], simple["bias"] = settings.hidden[:1], True
        simple["activation"] = "sigmoid" if settings.activation == "step" else settings.activation
    return {name: value for name, value in simple.items() if getattr(settings, name) != value}


def _task(experiment: Experiment, learner: Learner) -> list[str]:
    settings, is_layered = learner.settings, experiment.uses("hidden")
    is_squared = experiment.uses("half")
    by_row = _("x is one row of X, and y is its target.")
    by_batch = {
        "mean": _("x is a batch of rows, and y holds their targets. Average the rows' changes."),
        "sum": _("x is a batch of rows, and y holds their targets. Add up the rows' changes."),
    }
    loss = ("½(y − a)²" if settings.half else "(y − a)²") if is_squared else _("cross-entropy")
    descend = _("Take one step of size self.rate down the gradient of the loss: {loss}.").format(loss=loss)
    lines = [
        by_row if learner.batch == 1 else by_batch[settings.reduce],
        descend
        if experiment.uses("optimiser")
        else _(experiment.kind.summary) + " " + _("The rate is self.rate."),
        _("Change self.w and self.b.") if settings.bias else _("Change self.w. There is no bias."),
    ]
    if settings.convention == "margin":
        lines.append(_("A point is on the wrong side when y·z ≤ 0."))
    if is_layered:
        lines.append(_("Each is a list, with an entry for each layer."))
    if settings.l2:
        lines.append(_("For L2, add {l2} × w to the gradient of the weights.").format(l2=settings.l2))
    return lines


def _comment(sentences: list[str], margin: str = "") -> str:
    return "".join(f"{margin}# {line}\n" for each in sentences for line in textwrap.wrap(each, 80))
