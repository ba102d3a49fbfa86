"""Plain sentences about a moment, shared by the window and the command line."""

import numpy as np

from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.task import Score
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.learner import Learner, Model
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import as_shown, feature_title, number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment


def position(learner: Learner, step: int) -> str:
    if step == 0:
        return _("Before the first step")
    if own := learner.position(step):
        return own
    epoch, within = divmod(step - 1, learner.steps_per_epoch)
    text = (
        _("Epoch {epoch:,} · sample {within:,} of {count:,} · step {step:,}")
        if learner.batch == 1
        else _("Epoch {epoch:,} · batch {within:,} of {count:,} · step {step:,}")
    )
    return text.format(epoch=epoch + 1, within=within + 1, count=learner.steps_per_epoch, step=step)


def score_line(score: Score) -> str:
    return _("{correct} ({share}), loss {loss}").format(
        correct=score.in_words(), share=score.merit_text(), loss=number(score.loss)
    )


def scores_line(scores: dict[str, Score], *, is_exact: bool) -> str:
    """Every part's score on one line."""
    if not (train := scores.get("train")):
        return ""
    text = _("{correct} · loss {loss}").format(correct=train.headline(), loss=number(train.loss))
    if validation := scores.get("validation"):
        text += "   " + _("Validation: {score}").format(score=validation.in_words(brief=True))
    if test := scores.get("test"):
        text += "   " + _("Test: {score}").format(score=test.in_words(brief=True))
    return text if is_exact else _("{score} (a sample)").format(score=text)


def ending(moment: Moment) -> str:
    """Why the run stops here; empty if it does not."""
    if moment.status and moment.experiment.recorded:
        if moment.status == "diverged":
            text = _("After step {step:,}, the program's weights are huge, or are no longer numbers.")
        else:
            text = _("The recording ends here, at step {step:,}.")
        return text.format(step=moment.step)
    if moment.status and moment.step and (own := moment.model.learner.ending(moment.step)):
        return own
    if moment.status == "converged":
        return ngettext(
            "Converged after {updates:,} update: epoch {epoch:,} had no mistake.",
            "Converged after {updates:,} updates: epoch {epoch:,} had no mistake.",
            moment.updates,
        ).format(updates=moment.updates, epoch=round(moment.epochs))
    if moment.status == "diverged":
        reason = _("Diverged after step {step:,}: each update overshoots by more than the last.")
        return reason.format(step=moment.step)
    if moment.status == "finished" and moment.step:
        if moment.epochs.is_integer():
            epochs = int(moment.epochs)
            text = ngettext(
                "Reached the set length, {count:,} epoch.",
                "Reached the set length, {count:,} epochs.",
                epochs,
            )
            return text.format(count=epochs)
        text = ngettext(
            "Reached the set length, {count:,} step.", "Reached the set length, {count:,} steps.", moment.step
        )
        return text.format(count=moment.step)
    return ""


def about_numbered_classes(experiment: Experiment) -> str:
    """Says so where labels that are numbers are trained as other numbers."""
    names = [experiment.data.classes[label] for label in experiment.classes if label >= 0]
    try:
        written = [float(name) for name in names]
    except ValueError:
        return ""
    if not written or "rate" not in experiment.kind.settings:
        return ""
    if len(experiment.classes) > 2:
        return _("The labels are not used as numbers: each class has its own output, aimed at 0 or 1.")
    targets = experiment.learner().targets.tolist()
    if written == targets:
        return ""
    text = _("The labels are not used as numbers: “{}” is trained as {}, and “{}” as {}.")
    first, second = map(as_shown, experiment.problem.classes)
    return text.format(first, number(targets[0]), second, number(targets[1]))


def about_line(moment: Moment) -> str:
    """What makes the boundary a special case, or a fitted line's equation; or nothing."""
    line, problem = moment.model.line, moment.model.learner.problem
    if line is None or not len(problem.train):
        return ""
    if not problem.task.able(Classification):
        if len(line.weights) > 1 or moment.status != "finished":
            return ""
        slope, name, sign = number(line.weights[0]), feature_title(problem.features[0]), "+−"[line.bias < 0]
        equation = f"ŷ = {slope}·{name} {sign} {number(abs(line.bias))}"
        return _("The line is {equation}.").format(equation=equation)
    if not line.weights.any():
        predicted = moment.model.respond(np.zeros((1, len(line.weights)))).predicted[0]
        return _("Every weight is 0, so there is no line: everything is predicted “{name}”.").format(
            name=as_shown(problem.classes[predicted])
        )
    if moment.status == "converged" and _has_tie(moment.model):
        return _("A point lies exactly on the line, and the rule for ties puts it in its own class.")
    if len(line.weights) == 2 and line.weights[1] == 0:
        return _("w₂ is 0, so the line is vertical: only the first feature counts.")
    return ""


def _has_tie(model: Model) -> bool:
    neuron, z = model.learner.able(Neuron), model.respond_to(model.learner.problem.train.sample).z
    return bool(neuron and np.abs(z - neuron.threshold).min() <= neuron.rule.tolerance)
