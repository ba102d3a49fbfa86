"""What to notice: the one thing about a run that most needs saying, and its remedy if it has one."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from engine.analysis import symptoms
from engine.analysis.separation import is_separable
from engine.analysis.trials import Progress, trial
from engine.arrays import Floats
from engine.data.feature_maps import mapped, terms_of
from engine.history import Curves
from engine.i18n import _, ngettext
from engine.notation import feature_title, number
from engine.run import Moment
from engine.settings import RANGES

UNEVEN_SCALES = 20
MOST_SQUARED_FEATURES = 4  # with many more, products would separate almost anything


class Remedy(NamedTuple):
    title: str
    changes: Mapping[str, Any]  # of settings


class Notice(NamedTuple):
    kind: str
    text: str
    remedy: Remedy | None = None
    since: int = 0  # it cannot be said before this step


class Observer:
    """Watches one run. What is slow to find is found once, so give it a thread of its own."""

    def __init__(self, moment: Moment) -> None:
        self._experiment, self._learner = moment.experiment, moment.model.learner
        self._settings, self._problem = moment.experiment.applied, moment.model.learner.problem
        self._applies = moment.experiment.kind.settings
        self._counts_mistakes = self._learner.counts_updates and not self._learner.margin
        self._has_penalty = bool(self._settings.l1 or self._settings.l2)
        self._trials: dict[float, Floats | None] = {}
        self._progress: Progress = lambda share: None

    def notice(
        self, moment: Moment, curves: Curves, progress: Progress = lambda share: None
    ) -> Notice | None:
        is_done = moment.status == "converged" and self._learner.has_epochs
        if is_done or len(set(self._problem.train.sample.y.tolist())) < 2:
            return None
        self._progress = progress
        if moment.status == "diverged":
            return self._diverged(moment)
        return (
            self._about_layers()
            or self._uneven_scales()
            or self._rate_too_large(moment, curves)
            or self._test_loss_rises(moment, curves)
            or self._about_separation(moment)
            or self._weights_grow(moment)
        )

    def _diverged(self, moment: Moment) -> Notice | None:
        if self._stable_rate is None:
            return None
        text = _("Diverged after step {step:,}: the rate {rate} is too large, and {stable} would be stable.")
        return self._about_rate(text, moment.step, since=moment.step)

    def _rate_too_large(self, moment: Moment, curves: Curves) -> Notice | None:
        # A rule that counts mistakes has no slope to overshoot.
        if self._counts_mistakes or "rate" not in self._applies:
            return None
        losses = symptoms.epoch_losses(curves, moment.step)
        if len(losses) < 2 or not self._is_too_large(self._settings.rate, losses) or not self._stable_rate:
            return None
        text = _("The rate {rate} is too large: its steps overshoot, and {stable} would be stable.")
        return self._about_rate(text, moment.step, since=self._learner.steps_per_epoch)

    def _about_rate(self, text: str, step: int, *, since: int) -> Notice:
        stable = number(self._stable_rate)
        remedy = Remedy(_("Use rate {rate}").format(rate=stable), {"rate": self._stable_rate})
        said = text.format(step=step, rate=number(self._settings.rate), stable=stable)
        return Notice("rate", said, remedy, since)

    @cached_property
    def _stable_rate(self) -> float | None:
        """The largest power of ten below the rate that, when tried, is not too large itself."""
        highest = math.ceil(math.log10(self._settings.rate) - 1e-9) - 1
        for power in range(highest, round(math.log10(RANGES["rate"][0])) - 1, -1):
            rate = float(f"1e{power}")
            if (losses := self._tried(rate)) is not None and not self._is_too_large(rate, losses):
                return rate
        return None

    def _is_too_large(self, rate: float, losses: Floats) -> bool:
        if symptoms.overshoots(losses):
            return True
        gentler = self._tried(max(float(f"{rate / 10:.12g}"), RANGES["rate"][0]))
        return gentler is not None and symptoms.lags_behind(losses, gentler)

    def _tried(self, rate: float) -> Floats | None:
        """The losses by epoch at another rate; None if that diverges."""
        if rate not in self._trials:
            self._progress(0.0)
            run, end = trial(self._experiment.with_settings(rate=rate), self._progress)
            diverged = end.status == "diverged"
            self._trials[rate] = None if diverged else symptoms.epoch_losses(run.history.curves(), end.step)
        return self._trials[rate]

    def _uneven_scales(self) -> Notice | None:
        if self._problem.scaling or "rate" not in self._applies:
            return None
        if self._spread is None or self._spread.factor < UNEVEN_SCALES:
            return None
        text = _("Features differ in scale by a factor of {factor} (“{widest}” against “{narrowest}”).")
        factor = float(f"{self._spread.factor:.2g}")
        said = text.format(
            factor=f"{factor:,.0f}" if factor < 1e7 else number(factor),
            widest=feature_title(self._spread.widest),
            narrowest=feature_title(self._spread.narrowest),
        )
        return Notice("scale", said, Remedy(_("Scale them"), {"scale": "standard"}))

    @cached_property
    def _spread(self) -> symptoms.Spread | None:
        return symptoms.spread(self._problem)

    def _test_loss_rises(self, moment: Moment, curves: Curves) -> Notice | None:
        if self._counts_mistakes or not self._learner.can_overtrain:
            return None
        if (best := symptoms.overfits_after(curves, moment.step)) is None:
            return None
        if not self._learner.has_epochs:
            text = _(
                "Test loss is rising since step {step:,} while training loss falls: this is overfitting."
            )
            remedy = Remedy(_("Stop at step {step:,}").format(step=best), {"steps": best})
            return Notice("overfitting", text.format(step=best), remedy, best + 1)
        epoch = best // self._learner.steps_per_epoch
        text = _("Test loss is rising since epoch {epoch:,} while training loss falls: this is overfitting.")
        remedy = Remedy(_("Stop at epoch {epoch:,}").format(epoch=epoch), {"epochs": epoch, "steps": None})
        return Notice("overfitting", text.format(epoch=epoch), remedy, best + 1)

    def _about_layers(self) -> Notice | None:
        if "hidden" not in self._applies or not self._settings.hidden:
            return None
        if self._settings.init in ("zeros", "ones") and max(self._settings.hidden) > 1:
            text = _("The neurons of each hidden layer start alike, so they learn alike and act as one.")
            return Notice("symmetry", text, Remedy(_("Start at random"), {"init": "random"}))
        if self._settings.activation == "linear":
            text = _("With linear activations, all the layers together can do no more than one.")
            return Notice("linear", text, Remedy(_("Use tanh"), {"activation": "tanh"}))
        return None

    def _weights_grow(self, moment: Moment) -> Notice | None:
        """Once every point is right, larger weights always lower the cross-entropy."""
        if self._learner.loss_name != "cross-entropy" or self._has_penalty or moment.epochs < 1:
            return None
        if not moment.train or moment.train.accuracy < 1:
            return None
        text = _("Every training point is right, so the weights grow without end, to be ever more certain.")
        strength = min(0.01 if moment.model.line else 0.001, 0.1 / self._settings.rate)
        return Notice(
            "growing", text, Remedy(_("Add a penalty"), {"l2": strength}), self._learner.steps_per_epoch
        )

    def _about_separation(self, moment: Moment) -> Notice | None:
        if self._learner.line(moment.model.state) is None or moment.epochs < 1 or self._separable is None:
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
            return Notice("no-bias", text, Remedy(_("Use a bias"), {"bias": True}), per_epoch)
        if self._cycle and moment.step >= self._cycle.again * per_epoch and not is_curved:
            first, again = self._cycle
            text = ngettext(
                "No line separates these points, so the weights are cycling, the same in every epoch.",
                "No line separates these points, so the weights are cycling, every {count:,} epochs.",
                again - first,
            )
            return Notice("cycling", text.format(count=again - first), self._way_out, again * per_epoch)
        text = (
            _("No boundary made of these inputs separates the points, so some stay wrong.")
            if is_curved
            else _("No line separates these points, so some stay wrong.")
        )
        return Notice("inseparable", text, self._way_out, per_epoch)

    @cached_property
    def _way_out(self) -> Remedy | None:
        """Squares and products, if they would separate the points; or else the pocket."""
        features, train = len(self._problem.features), self._problem.train
        if self._settings.degree == 1 and features <= MOST_SQUARED_FEATURES:
            inputs = mapped(self._problem.points(train.rows), terms_of(features, 2, self._settings.terms))
            if is_separable(inputs, train.y, bias=self._settings.bias):
                return Remedy(_("Let it curve"), {"degree": 2})
        if "pocket" in self._applies and not self._settings.pocket:
            return Remedy(_("Keep the best"), {"pocket": True})
        return None

    @cached_property
    def _separable_with_bias(self) -> bool:
        return not self._settings.bias and bool(is_separable(self._problem.train.X, self._problem.train.y))

    @cached_property
    def _separable(self) -> bool | None:
        return is_separable(self._problem.train.X, self._problem.train.y, bias=self._settings.bias)

    @cached_property
    def _cycle(self) -> symptoms.Cycle | None:
        repeats = self._counts_mistakes and self._settings.order == "fixed"
        return symptoms.find_cycle(self._learner, self._progress) if repeats else None
