"""The programs that might have written a log: right ones that round differently, and those with a slip."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import SETTINGS, WHOLE_SET, Settings
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking.replays import LoopReplay, MethodReplay, PocketReplay, Replay
from neuronscope.engine.teaching.methods import further_options, has_method, method_of
from neuronscope.engine.teaching.neuron_method import NeuronMethod
from neuronscope.engine.teaching.slips import WEIGHT_STILL, Cause, slipped

_TYPES = ((np.float64, np.float64), (np.float32, np.float32), (np.float32, np.float64))
_ADDING = ("bias-last", "dot", "bias-first", "dot-bias-first", "dot-bias-last")


class Candidate(NamedTuple):
    replay: Replay
    cause: Cause | None = None  # None for a right program
    note: str = ""


class Candidates:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self.loop = Candidate(LoopReplay(experiment))
        self.method = method_of(self.loop.replay.learner)
        self._by_hand = MethodReplay(experiment) if has_method(experiment) else None

    def innocent(self, decimals: int) -> Iterator[Candidate]:
        """Other right programs: they log a pocket, use plain floats, or go on from rounded weights."""
        if self._experiment.applied.pocket:
            yield Candidate(PocketReplay(self._experiment), note=_("The log holds the pocket's weights."))
        yield from map(Candidate, self.roundings(self.loop.replay, decimals))

    def roundings(self, replay: Replay, decimals: int) -> Iterator[Replay]:
        """The same program in plain floats, or going on from rounded weights."""
        if not has_method(replay.experiment):
            return
        if not isinstance(replay, MethodReplay):
            replay = MethodReplay(replay.experiment).by(method_of(replay.learner))
        for weights, inputs in _TYPES:
            floats = replay.method.but(weight_type=weights, input_type=inputs)
            if isinstance(floats, NeuronMethod):
                for adding in _ADDING if floats.has_ties else ["dot"]:
                    yield replay.by(floats.but(tolerance=0.0, adding=adding))
        if 2 <= decimals <= 8:
            yield replay.by(replay.method.but(decimals=decimals))

    def slips(self, still: tuple[int, ...]) -> Iterator[Candidate]:
        """`still` holds the places of the weights that the log never moves."""
        ways = list(slipped(self.method, in_run=True))
        if still:
            ways.append((Cause(WEIGHT_STILL.name, _(WEIGHT_STILL.text)), {"still": still}))
        for cause, way in ways:
            if self._leaves_weights_alone(way):
                continue
            if self._by_hand:
                yield Candidate(self._by_hand.by(self.method.but(**way)), cause)
            elif all(name in SETTINGS and self._experiment.uses(name) for name in way):
                yield from self._with(cause, way)

    def _leaves_weights_alone(self, way: Mapping[str, Any]) -> bool:
        """Such a slip explains nothing in a log, and would be followed to the end of the longest."""
        method = self.method
        unseen: list[Mapping[str, Any]] = [
            {"refreshes": "afterwards"},
            {"error": "reversed", "factor": -1.0},
            {"bias_rate": method.rate},
            {"penalty_rate": method.rate},
            {"keeps_gradients": "epoch" if self.loop.replay.learner.steps_per_epoch == 1 else ""},
        ]
        return way in unseen or ("reduce" in way and self.loop.replay.learner.batch == 1)

    def settings(self, rates: list[float]) -> Iterator[Candidate]:
        """Right programs for an experiment that differs from this one in a single setting."""
        settings, learner = self._experiment.settings, self.loop.replay.learner
        for name, value, text in (
            ("order", "fixed", _("The samples are taken in their fixed order, but here they are shuffled.")),
            (
                "order",
                "shuffled",
                _("The samples are shuffled, but here they are taken in their fixed order."),
            ),
            ("scale", "none", _("The features are not scaled, but here they are.")),
            ("scale", "standard", _("The features are scaled, but here they are not.")),
            ("batch", 1, _("The weights move after every sample, but here they move once for a batch.")),
            (
                "batch",
                WHOLE_SET,
                _("This is batch gradient descent. To check it as such, set the batch to all."),
            ),
            ("test_size", 0.0, _("Every row is trained on, but here some are held out.")),
            ("init", "zeros", _("The weights start at 0, which is not the start that is set here.")),
            ("init", "ones", _("The weights start at 1, which is not the start that is set here.")),
        ):
            yield from self._with(Cause(name.replace("_", "-"), text), {name: value})
        for name in sorted(further_options(self._experiment) - {"degree", "terms", "pocket"}):
            text = _("The setting “{name}” is left out.").format(name=name.replace("_", "-"))
            yield from self._with(Cause("option-left-out", text), {name: getattr(Settings, name)})
        for rate in rates:
            text = _("The learning rate is {used}, but here it is {rate}.")
            yield from self._with(
                Cause("rate", text.format(used=number(rate), rate=number(settings.rate))), {"rate": rate}
            )
        if self._by_hand and learner.problem.scaling:
            text = _("Scaling divides by the sample deviation (n − 1). Here it is the population's (n).")
            method = self.method.but(input_scale=math.sqrt(1 - 1 / len(learner.problem.train)))
            yield Candidate(self._by_hand.by(method), Cause("sample-deviation", text))

    def _with(self, cause: Cause, changes: Mapping[str, Any]) -> Iterator[Candidate]:
        with suppress(InputError):  # such as a rate beyond the limits
            if (changed := self._experiment.with_settings(**changes)) != self._experiment:
                yield Candidate(LoopReplay(changed), cause)
