"""Changes of settings that would mend a run. Each is offered only if a trial shows that it helps."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from neuronscope.engine.analysis import suggestions, symptoms
from neuronscope.engine.analysis.suggestions import Changes, tenth
from neuronscope.engine.analysis.trials import Trials
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.builtins import BUILTINS
from neuronscope.engine.data.holding_out import Plan
from neuronscope.engine.data.problem import prepare_afresh
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import SETTINGS, USUAL_VALIDATION
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment

MOST_SQUARED_FEATURES = 4  # with many more, products would separate almost anything
LITTLE_GAIN = 0.15  # of what could be gained over guessing
OTHER_STARTS = 6
MOST_TYPED_WEIGHTS = 100


class Remedy(NamedTuple):
    title: str
    changes: Mapping[str, Any]  # of settings


class Remedies:
    def __init__(self, experiment: Experiment, trials: Trials) -> None:
        self._experiment, self._settings, self._trials = experiment, experiment.applied, trials
        # One outlying row can make a rate unstable, so rates are tried on them all.
        is_whole = trials.rows == len(experiment.problem.train)
        self._on_all_rows = trials if is_whole else Trials(experiment, sampled=False)

    def if_it_helps(self, title: str, **changes: Any) -> Remedy | None:
        return Remedy(title, changes) if self._trials(**changes).beats(self._trials()) else None

    @cached_property
    def better_settings(self) -> Remedy | None:
        if "rate" not in self._experiment.kind.settings:
            return None
        return _worded(suggestions.better_settings(self._trials))

    @cached_property
    def scaling(self) -> Remedy | None:
        return self._alone_or_with_more(_("Scale them"), "scale", "standard")

    @cached_property
    def shuffling(self) -> Remedy | None:
        remedy = self._alone_or_with_more(_("Shuffle them"), "order", "shuffled")
        return remedy if remedy and self._trials(**remedy.changes).clearly_beats(self._trials()) else None

    def _alone_or_with_more(self, title: str, name: str, value: str) -> Remedy | None:
        """One change; or more with it, where they do clearly better still."""
        alone, more = {name: value}, suggestions.better_settings(self._trials, keeping=name)
        if more and self._trials(**more).clearly_beats(self._trials(**alone)):
            without = {other: value for other, value in more.items() if other != name}
            return _worded(more) if self._trials(**more).beats(self._trials(**without)) else None
        return self.if_it_helps(title, **alone)

    @cached_property
    def stable_rate(self) -> Remedy | None:
        """The largest power of ten below the rate that is not too large itself."""
        highest = math.ceil(math.log10(self._settings.rate) - 1e-9) - 1
        for power in range(highest, round(math.log10(SETTINGS["rate"].limits[0])) - 1, -1):
            rate = float(f"1e{power}")
            outcome = self._on_all_rows(rate=rate)
            if not outcome.diverged and not self.is_too_large(rate, outcome.losses):
                remedy = Remedy(_("Use rate {rate}").format(rate=number(rate)), {"rate": rate})
                return remedy if outcome.loss < self._on_all_rows().loss else None
        return None

    def is_too_large(self, rate: float, losses: Floats) -> bool:
        if symptoms.overshoots(losses):
            return True
        gentler = self._on_all_rows(rate=tenth(rate))
        return not gentler.diverged and symptoms.lags_behind(losses, gentler.losses)

    @cached_property
    def weaker_penalty(self) -> Remedy | None:
        """The strongest that keeps most of what no penalty at all would gain over guessing."""
        strengths = {name: value for name in ("l1", "l2") if (value := getattr(self._settings, name))}
        none = dict.fromkeys(strengths, 0.0)
        free = self._trials(**none)
        gain = self._trials.wrong_by_guessing - free.wrong
        stops_learning = self._trials.wrong_by_guessing - self._trials().wrong <= LITTLE_GAIN * gain
        if gain <= 0 or not stops_learning or not free.clearly_beats(self._trials()):
            return None
        for _cut in range(suggestions.MOST_RATE_CUTS):
            strengths = {name: tenth(value) for name, value in strengths.items()}
            if self._trials(**strengths).wrong <= free.wrong + LITTLE_GAIN * gain:
                return Remedy(_("Weaken the penalty"), strengths)
        return Remedy(_("Remove the penalty"), none)

    def penalty(self, strength: float) -> Remedy | None:
        """One that holds the weights down, and costs no point."""
        strength = min(strength, 0.1 / self._settings.rate)
        for l2 in (strength, tenth(strength)):
            held, free = self._trials(l2=l2), self._trials()
            if held.size < free.size and held.wrong <= free.wrong:
                return Remedy(_("Add a penalty"), {"l2": l2})
        return None

    @cached_property
    def validation_rows(self) -> Remedy | None:
        """The first step to stopping early, where there are rows enough."""
        changes = {"validation_size": USUAL_VALIDATION}
        with suppress(InputError):
            if prepare_afresh(
                self._experiment.data, self._experiment.with_settings(**changes).preparation
            ).validates:
                return Remedy(_("Hold out validation rows"), changes)
        return None

    @cached_property
    def another_start(self) -> Remedy | None:
        stuck = self._trials()
        for changes in self._other_starts():
            outcome = self._trials(**changes)
            if outcome.loss < 0.5 * stuck.loss and outcome.clearly_beats(stuck):
                return Remedy(_("Try another start"), changes)
        return None

    def _other_starts(self) -> Iterator[Changes]:
        """By another seed; or as numbers, where the seed also draws the points or the test set."""
        origin = self._experiment.origin
        draws_rows = self._experiment.plan != Plan() or (origin and BUILTINS[origin.name].size)
        for seed in [seed for seed in range(OTHER_STARTS + 1) if seed != self._settings.seed]:
            changes = {"seed": seed} if self._settings.init == "random" else {"seed": seed, "init": "random"}
            if not draws_rows:
                yield changes
                continue
            learner = self._trials.experiment.with_settings(**changes).learner()
            if len(weights := learner.parameters(learner.start())) <= MOST_TYPED_WEIGHTS:
                yield {"init": tuple(round(weight, 2) for weight in weights.tolist())}

    @cached_property
    def way_out(self) -> Remedy | None:
        """Squares and products, if they halve the mistakes; or else the pocket."""
        if self._settings.degree == 1 and len(self._experiment.features) <= MOST_SQUARED_FEATURES:
            with suppress(InputError):  # the products are too large
                curved, straight = self._trials(degree=2), self._trials()
                if curved.clearly_beats(straight) and 2 * curved.wrong <= self._fewest_wrong_by_a_line():
                    return Remedy(_("Let it curve"), {"degree": 2})
        return self.if_it_helps(_("Keep the best"), pocket=True) if self._could_use_pocket else None

    def curve(self, degree: int) -> Remedy | None:
        """Powers differ in size, so they may need scaling or a gentler rate."""
        rates: tuple[Changes, ...] = ({}, {"rate": tenth(self._settings.rate)})
        ways = [
            {"degree": degree, **scale, **rate} for scale in ({}, {"scale": "standard"}) for rate in rates
        ]
        best = min(ways, key=lambda changes: self._trials(**changes).loss)
        return Remedy(_("Let it curve"), best) if self._trials(**best).clearly_beats(self._trials()) else None

    def nearer_to(self, lowest: float) -> Remedy | None:
        """The best of a few changes, if it goes more than half of the way to this loss."""
        rate = self._settings.rate
        rates = [
            each for each in (tenth(rate), float(f"{10 * rate:.12g}")) if each <= SETTINGS["rate"].limits[1]
        ]
        ways: list[Changes] = [{"rate": each} for each in rates]
        if self._settings.scale == "none":
            ways += [{"scale": "standard"}, *({"scale": "standard", **way} for way in ways)]
        best = min(ways, key=lambda changes: self._trials(**changes).loss)
        return _worded(best) if 2 * self._trials(**best).loss < self._trials().loss + lowest else None

    def _fewest_wrong_by_a_line(self) -> float:
        return (self._trials(pocket=True) if self._could_use_pocket else self._trials()).wrong

    @property
    def _could_use_pocket(self) -> bool:
        return "pocket" in self._experiment.kind.settings and not self._settings.pocket


def _worded(changes: Changes) -> Remedy | None:
    words = suggestions.in_words(changes)
    return Remedy(words[0].upper() + words[1:], changes) if changes else None
