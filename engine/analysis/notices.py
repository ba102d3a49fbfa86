"""What to notice: the one thing about a run that most needs saying, and a remedy that a trial bears out."""

from functools import cached_property
from typing import NamedTuple

from neuronscope.engine.analysis import symptoms
from neuronscope.engine.analysis.fit_notices import FitWatcher
from neuronscope.engine.analysis.remedies import Remedies, Remedy
from neuronscope.engine.analysis.separation import is_separable
from neuronscope.engine.analysis.trials import Trials, epoch_losses
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.trees.learner import Forest
from neuronscope.engine.notation import feature_title, number
from neuronscope.engine.runs.history import Curves
from neuronscope.engine.runs.timeline import Moment

UNEVEN_SCALES = 20
LARGE_FEATURE = 30
LARGE_OFFSET = 10  # deviations


class Notice(NamedTuple):
    kind: str
    text: str
    remedy: Remedy | None = None
    since: int = 0  # it cannot be said before this step


class Observer:
    """Watches one run. What is slow to find is found once, so give it a thread of its own."""

    def __init__(self, moment: Moment) -> None:
        self._learner = moment.model.learner
        self._settings, self._problem = moment.experiment.applied, moment.model.learner.problem
        self._applies = moment.experiment.kind.settings
        self._counts_mistakes = bool((neuron := self._learner.able(Neuron)) and neuron.rule.jumps)
        self._has_classes = bool(self._problem.task.able(Classification))
        self._has_penalty = bool(self._settings.l1 or self._settings.l2)
        self._has_layers = "hidden" in self._applies and bool(self._settings.hidden)
        self._trials = Trials(moment.experiment)
        self._remedies = Remedies(moment.experiment, self._trials)
        self._fit_watcher = FitWatcher(moment.experiment, self._remedies)

    def notice(self, moment: Moment, curves: Curves) -> Notice | None:
        is_done = moment.status == "converged" and "epochs" in self._applies
        if is_done or not len(self._problem.train) or not self._trials.wrong_by_guessing:
            return None
        if moment.status == "diverged":
            return self._diverged(moment)
        if not self._problem.task.has_merit(self._problem.train.y):  # nothing is to be found
            return self._rate_too_large(moment, curves)
        cause = (
            self._about_layers()
            or self._penalty_too_strong(moment)
            or self._about_scales()
            or self._sorted_rows(moment)
            or self._rate_too_large(moment, curves)
            or self._plateau(moment, curves)
            or self._overfits(moment, curves)
            or self._about_separation(moment)
            or self._weights_grow(moment)
            or self._about_fit(moment)
        )
        if moment.status and self._only_guesses(moment):
            return self._no_better_than_guessing(moment, cause)
        return cause

    def _about_fit(self, moment: Moment) -> Notice | None:
        if self._has_classes or self._has_penalty or not (self._learner.able(Neuron) and moment.status):
            return None
        finding = self._fit_watcher.finding(moment)
        return Notice(*finding, since=moment.step) if finding else None

    def _only_guesses(self, moment: Moment) -> bool:
        """Whether an epoch or more has left the model no better than always giving the same answer."""
        return bool(moment.epochs >= 1 and moment.train and moment.train.merit <= self._baseline[0])

    @cached_property
    def _baseline(self) -> tuple[float, str]:
        return self._problem.task.baseline(self._problem.train.y)

    def _no_better_than_guessing(self, moment: Moment, cause: Notice | None) -> Notice:
        text = self._baseline[1]
        # That no line is perfect does not explain a line that is useless, if other settings find a good one.
        if cause is None or (cause.kind in ("inseparable", "cycling") and self._remedies.better_settings):
            return Notice("majority", text, self._remedies.better_settings, moment.step)
        remedy = cause.remedy or self._remedies.better_settings
        return Notice(cause.kind, f"{text} {cause.text}", remedy, moment.step)

    def _diverged(self, moment: Moment) -> Notice | None:
        if cause := self._about_scales():
            text = _("Diverged after step {step:,}.").format(step=moment.step)
            return cause._replace(text=f"{text} {cause.text}", since=moment.step)
        text = _("Diverged after step {step:,}: the rate {rate} is too large, and {stable} would be stable.")
        return self._about_rate(text, moment.step, since=moment.step)

    def _rate_too_large(self, moment: Moment, curves: Curves) -> Notice | None:
        # A rule that counts mistakes has no slope to overshoot.
        if self._counts_mistakes or "rate" not in self._applies:
            return None
        losses = epoch_losses(curves, moment.step)
        if len(losses) < 2 or not self._remedies.is_too_large(self._settings.rate, losses):
            return None
        text = _("The rate {rate} is too large: its steps overshoot, and {stable} would be stable.")
        return self._about_rate(text, moment.step, since=self._learner.steps_per_epoch)

    def _about_rate(self, text: str, step: int, *, since: int) -> Notice | None:
        if not (remedy := self._remedies.stable_rate):
            return None
        said = text.format(step=step, rate=number(self._settings.rate), stable=number(remedy.changes["rate"]))
        return Notice("rate", said, remedy, since)

    def _about_scales(self) -> Notice | None:
        if self._problem.scaling or "rate" not in self._applies:
            return None
        found = self._uneven_scales or self._large_offset or self._large_feature
        return found._replace(remedy=self._remedies.scaling) if found and self._remedies.scaling else None

    @cached_property
    def _uneven_scales(self) -> Notice | None:
        spread = symptoms.spread(self._problem)
        if spread is None or spread.factor < UNEVEN_SCALES:
            return None
        text = _("Features differ in scale by a factor of {factor} (“{widest}” against “{narrowest}”).")
        factor = float(f"{spread.factor:.2g}")
        said = text.format(
            factor=f"{factor:,.0f}" if factor < 1e7 else number(factor),
            widest=feature_title(spread.widest),
            narrowest=feature_title(spread.narrowest),
        )
        return Notice("scale", said)

    @cached_property
    def _large_offset(self) -> Notice | None:
        offset = symptoms.largest_offset(self._problem)
        if offset is None or abs(offset.mean) < LARGE_OFFSET * offset.deviation:
            return None
        text = _("“{name}” lies far from 0: its mean is {mean}, and its deviation only {deviation}.")
        said = text.format(
            name=feature_title(offset.feature), mean=number(offset.mean), deviation=number(offset.deviation)
        )
        return Notice("offset", said)

    @cached_property
    def _large_feature(self) -> Notice | None:
        """Even a lone feature is out of scale with the bias, whose input is 1."""
        sizes = self._problem.largest_inputs[: len(self._problem.features)]
        if self._has_classes or sizes.max() < LARGE_FEATURE:
            return None
        text = _("“{name}” reaches {size}, so no one rate suits both its weight and the bias.")
        name = feature_title(self._problem.features[sizes.argmax()])
        return Notice("scale", text.format(name=name, size=number(sizes.max())))

    def _sorted_rows(self, moment: Moment) -> Notice | None:
        if moment.epochs < 1 or not self._meets_sorted_rows or not self._remedies.shuffling:
            return None
        text = (
            _("The rows are sorted by class, so each epoch ends leaning towards the last class.")
            if self._has_classes
            else _("Neighbouring rows have like targets, so each epoch ends leaning towards the last rows.")
        )
        return Notice("sorted", text, self._remedies.shuffling, self._learner.steps_per_epoch)

    @cached_property
    def _meets_sorted_rows(self) -> bool:
        in_order = self._settings.order == "fixed" and self._learner.steps_per_epoch > 1
        return "order" in self._applies and in_order and symptoms.is_sorted(self._problem.train.y)

    def _penalty_too_strong(self, moment: Moment) -> Notice | None:
        if not self._has_penalty or moment.epochs < 1 or not self._remedies.weaker_penalty:
            return None
        text = _("The penalty is so strong that it undoes whatever is learned.")
        return Notice("penalty", text, self._remedies.weaker_penalty, self._learner.steps_per_epoch)

    def _plateau(self, moment: Moment, curves: Curves) -> Notice | None:
        if not self._has_layers or not symptoms.is_level(epoch_losses(curves, moment.step)):
            return None
        if not moment.train or moment.train.merit == 1 or not self._remedies.another_start:
            return None
        text = _("The network is stuck on a plateau: from another start, the same layers do better.")
        return Notice("plateau", text, self._remedies.another_start, moment.step)

    def _overfits(self, moment: Moment, curves: Curves) -> Notice | None:
        if self._learner.able(Forest) or self._counts_mistakes:  # more trees only steady the vote
            return None
        part = "validation" if self._problem.validates else "test"
        if (best := symptoms.overfits_after(curves, part, moment.step)) is None:
            return None
        has_epochs, epoch = "epochs" in self._applies, best // self._learner.steps_per_epoch
        if part == "test":  # to stop where its loss is lowest would choose a model by its test set
            text = (
                _("Test loss is rising since epoch {epoch:,} while training loss falls: this is overfitting.")
                if has_epochs
                else _(
                    "Test loss is rising since step {step:,} while training loss falls: this is overfitting."
                )
            )
            remedy = self._remedies.validation_rows
        elif has_epochs:
            text = _(
                "Validation loss is rising since epoch {epoch:,} while training loss falls: overfitting."
            )
            remedy = Remedy(
                _("Stop at epoch {epoch:,}").format(epoch=epoch), {"epochs": epoch, "steps": None}
            )
        else:
            text = _("Validation loss is rising since step {step:,} while training loss falls: overfitting.")
            remedy = Remedy(_("Stop at step {step:,}").format(step=best), {"steps": best})
        return Notice("overfitting", text.format(step=best, epoch=epoch), remedy, since=best + 1)

    def _about_layers(self) -> Notice | None:
        if not self._has_layers:
            return None
        if self._settings.init in ("zeros", "ones") and max(self._settings.hidden) > 1:
            text = _("The neurons of each hidden layer start alike, so they learn alike and act as one.")
            return Notice("symmetry", text, self._remedies.if_it_helps(_("Start at random"), init="random"))
        if self._settings.activation == "linear":
            text = _("With linear activations, all the layers together can do no more than one.")
            return Notice("linear", text, self._remedies.if_it_helps(_("Use tanh"), activation="tanh"))
        return None

    def _weights_grow(self, moment: Moment) -> Notice | None:
        """Once every point is right, larger weights always lower the cross-entropy."""
        if self._learner.loss_name != "cross-entropy" or self._has_penalty or moment.epochs < 1:
            return None
        if not moment.train or moment.train.merit < 1:
            return None
        text = _("Every training point is right, so the weights grow without end, to be ever more certain.")
        remedy = self._remedies.penalty(0.01 if moment.model.line else 0.001)
        return Notice("growing", text, remedy, self._learner.steps_per_epoch)

    def _about_separation(self, moment: Moment) -> Notice | None:
        if not self._has_classes or moment.model.trained_line is None or moment.epochs < 1:
            return None
        if not self._counts_mistakes and moment.train and moment.train.merit == 1:
            return None
        if self._separable is None:
            return None
        if not self._separable:
            return self._inseparable(moment)
        if self._counts_mistakes and moment.status == "finished" and not self._has_penalty:
            text = _("The training points can be separated, so more epochs would converge.")
            return Notice("unfinished", text, since=moment.step)
        return None

    def _inseparable(self, moment: Moment) -> Notice:
        per_epoch, is_curved = self._learner.steps_per_epoch, bool(self._problem.terms)
        if self._separable_with_bias:
            text = _("These points cannot be separated without a bias, but they can with one.")
            return Notice("no-bias", text, self._remedies.if_it_helps(_("Use a bias"), bias=True), per_epoch)
        way_out = self._remedies.way_out
        if self._cycle and moment.step >= self._cycle.again * per_epoch and not is_curved:
            first, again = self._cycle
            text = ngettext(
                "No line separates these points, so the weights are cycling, the same in every epoch.",
                "No line separates these points, so the weights are cycling, every {count:,} epochs.",
                again - first,
            )
            return Notice("cycling", text.format(count=again - first), way_out, again * per_epoch)
        text = (
            _("No boundary made of these inputs separates the points, so some stay wrong.")
            if is_curved
            else _("No line separates these points, so some stay wrong.")
        )
        return Notice("inseparable", text, way_out, per_epoch)

    @cached_property
    def _separable_with_bias(self) -> bool:
        return not self._settings.bias and bool(is_separable(self._problem.train.X, self._problem.train.y))

    @cached_property
    def _separable(self) -> bool | None:
        return is_separable(self._problem.train.X, self._problem.train.y, bias=self._settings.bias)

    @cached_property
    def _cycle(self) -> symptoms.Cycle | None:
        repeats = self._counts_mistakes and self._settings.order == "fixed"
        return symptoms.find_cycle(self._learner) if repeats else None
