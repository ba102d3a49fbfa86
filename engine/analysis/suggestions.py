"""Settings for a file: its labels' convention, what suits pictures, and what trials show a need for."""

import math
from itertools import accumulate
from typing import Any, NamedTuple

from neuronscope.engine.analysis.symptoms import is_sorted
from neuronscope.engine.analysis.trials import Outcome, Trials
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.pixels import are_pixels
from neuronscope.engine.data.regression import WORST_R2
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.notation import number, percent
from neuronscope.engine.runs.experiment import Experiment

Changes = dict[str, Any]  # of settings

MOST_RATE_CUTS = 6  # each to a tenth
PICTURES_SEEN = 600_000  # in a run of 10 to 50 epochs


class Suggestion(NamedTuple):
    changes: Changes
    reason: str


def suggest(experiment: Experiment) -> Suggestion | None:
    if are_many_pictures(experiment.data) and issubclass(experiment.kind.learner, Network):
        return _for_pictures(experiment)
    convention = _convention(experiment)
    suggestion = _against_failure(experiment, convention)
    if not convention:
        return suggestion
    reason = _("The labels are written as −1 and +1, so those are the targets.")
    if suggestion:
        return Suggestion(suggestion.changes, f"{reason} {suggestion.reason}")
    return Suggestion(convention, reason)


def are_many_pictures(data: Dataset) -> bool:
    """Pictures of more classes than a single neuron can tell apart. They suggest a network."""
    return len(data.classes) > 2 and are_pixels(data)


def _for_pictures(experiment: Experiment) -> Suggestion:
    """The usual start. Trials on so many pixels would keep the user waiting."""
    epochs = min(max(PICTURES_SEEN // max(len(experiment.problem.train), 1), 10), 50)
    layer = {"hidden": (128,), "activation": "relu"} if experiment.uses("hidden") else {}
    changes = {"scale": "unit", **layer, "order": "shuffled", "batch": 32, "rate": 0.05, "epochs": epochs}
    return Suggestion(changes, _("The features look like pixels, and this is a usual start for pictures."))


def _convention(experiment: Experiment) -> Changes:
    if not experiment.uses("convention") or experiment.settings.convention != "zero-one":
        return {}
    return {"convention": "plus-minus"} if experiment.problem.classes == ("-1", "1") else {}


def _against_failure(experiment: Experiment, anyway: Changes) -> Suggestion | None:
    """None unless the plain run fails, and other settings do clearly better."""
    if "rate" not in experiment.kind.settings:
        return None
    experiment = experiment.with_settings(threshold=None)  # which must never steer training
    trials = Trials(experiment)
    if not trials.wrong_by_guessing or not _fails(trials, fewest_wrong=0):
        return None
    changes = better_settings(trials)
    if experiment.data.targets and experiment.uses("activation"):
        changes = _unbounded_if_better(trials, changes)
    if not changes or not _fails(trials, trials(**changes).wrong):
        return None
    changes = anyway | changes
    plain, better = (trials.merit_of(outcome) for outcome in (trials(), trials(**changes)))
    if experiment.data.targets:
        diverged = _("In a trial, the plain defaults diverged, and these reached R² = {better}.")
        poor = _("In a trial, the plain defaults reached R² = {plain}, and these {better}.")
        before, after = number(max(plain, WORST_R2)), number(max(better, WORST_R2))
    else:
        diverged = _("In a trial, the plain defaults diverged, and these got {better} right.")
        poor = _("In a trial, the plain defaults got {plain} right, and these {better}.")
        before, after = percent(plain), percent(better)
    return Suggestion(changes, (diverged if trials().diverged else poor).format(plain=before, better=after))


def _unbounded_if_better(trials: Trials, changes: Changes) -> Changes:
    """Large targets drive tanh neurons flat at any rate. ReLU has no ceiling, but dies at a high rate."""
    if trials(**changes).wrong <= 3:
        return changes
    unbounded = {"scale": "standard", "order": "shuffled", "activation": "relu", "hidden": (8,)}
    rates = accumulate(range(MOST_RATE_CUTS), lambda rate, _cut: tenth(rate), initial=0.01)
    best = min((unbounded | {"rate": rate} for rate in rates), key=lambda each: trials(**each).wrong)
    return best if trials(**best).wrong < trials(**changes).wrong - 10 else changes


def _fails(trials: Trials, fewest_wrong: float) -> bool:
    """Whether the loss ends above its start, or the gain over guessing is at most half of the best.

    A fit to numbers is held to nine tenths: a rate that is too high costs it more than it does a boundary.
    """
    plain, guessing = trials(), trials.wrong_by_guessing
    enough = (0.9 if trials.experiment.data.targets else 0.5) * max(guessing - fewest_wrong, 0)
    return plain.loss > plain.losses[0] or guessing - plain.wrong <= enough


def better_settings(trials: Trials, *, keeping: str = "") -> Changes:
    """Scaled, shuffled and at a gentler rate, less whatever is not needed. Empty unless clearly better."""
    settings, plain = trials.experiment.settings, trials()
    wanted = {"scale": "unit" if are_pixels(trials.experiment.data) else "standard", "order": "shuffled"}
    changes = {name: value for name, value in wanted.items() if getattr(settings, name) != value}
    changes = _with_best_rate(trials, changes)
    fewest = trials(**changes).wrong
    # A tiny rate can hide that the rows are sorted, but shuffling is what mends it.
    kept = {keeping, "order"} if is_sorted(trials.experiment.problem.train.y) else {keeping}
    for name in [name for name in reversed(changes) if name not in kept]:
        fewer = {other: value for other, value in changes.items() if other != name}
        if _is_as_good(trials(**fewer), trials(**changes), fewest) and trials(**fewer).clearly_beats(plain):
            changes, fewest = fewer, min(fewest, trials(**fewer).wrong)
    return changes if trials(**changes).clearly_beats(plain) else {}


def _is_as_good(outcome: Outcome, other: Outcome, fewest_wrong: float) -> bool:
    luck = math.sqrt(fewest_wrong)
    return outcome.wrong <= fewest_wrong + luck and outcome.loss <= 1.2 * other.loss


def _with_best_rate(trials: Trials, changes: Changes) -> Changes:
    """The rate is cut for as long as that lowers the loss, or the run is still unstable."""
    rate = trials.experiment.settings.rate
    for _cut in range(MOST_RATE_CUTS):
        rate = tenth(rate)
        now, gentler = trials(**changes), {**changes, "rate": rate}
        if not now.diverged and trials(**gentler).loss >= 0.99 * now.loss:
            break
        changes = gentler
    return changes


def tenth(rate: float) -> float:
    """
    >>> tenth(0.7)
    0.07
    """
    return max(float(f"{rate / 10:.12g}"), SETTINGS["rate"].limits[0])


def in_words(changes: Changes) -> str:
    """
    >>> in_words({"scale": "standard", "rate": 0.01})
    'scale the features, use rate 0.01'
    """
    words = {
        "convention": _("use targets −1 and +1"),
        "activation": _("use ReLU"),
        "hidden": _("use one hidden layer of {count}").format(count=changes.get("hidden", (0,))[0]),
        "scale": _("scale to 0–1") if changes.get("scale") == "unit" else _("scale the features"),
        "batch": _("batches of {count}").format(count=changes.get("batch")),
        "epochs": _("{count} epochs").format(count=changes.get("epochs")),
        "order": _("shuffle the rows"),
        "rate": _("use rate {rate}").format(rate=number(changes.get("rate", 0))),
    }
    return ", ".join(words[name] for name in changes)
