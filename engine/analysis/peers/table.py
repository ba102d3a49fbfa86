"""Which estimators stand beside each model. The first is its nearest equivalent."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.analysis.peers import linear
from engine.analysis.peers.call import Call
from engine.experiment import Experiment
from engine.i18n import _

KEPT_BY_DEFAULT = ("loss",)  # options that say what is fitted, rather than how


class Peer(NamedTuple):
    name: str
    rule: str  # the model that it is
    build: Callable[[Experiment, int], Call]
    has_seed: bool = True

    def experiment_like(self, experiment: Experiment) -> Experiment:
        """Under this peer's own rule, on the very same inputs."""
        if self.rule == experiment.settings.model:
            return experiment
        rate = experiment.with_model(self.rule).settings.rate
        return experiment.with_settings(model=self.rule, rate=rate, threshold=None)

    def call(self, experiment: Experiment, steps: int, *, matched: bool = True) -> Call:
        """With settings that match the experiment's first `steps`, or else with its own defaults."""
        own = self.experiment_like(experiment)
        call = self.build(own, steps)
        if not matched:
            options = {name: value for name, value in call.options.items() if name in KEPT_BY_DEFAULT}
            options |= {"random_state": experiment.settings.seed} if self.has_seed else {}
            why = _("It runs on its own defaults for the rate, order, penalty and when to stop.")
            differences = (why,) if self.has_seed else call.differences
            call = Call(call.module, call.name, options, plus_minus=call.plus_minus, differences=differences)
        if own is not experiment:
            why = _("It follows another rule: {rule}.").format(rule=_(own.kind.title))
            call = replace(call, differences=(why,), bridge={})
        return call


PERCEPTRON = Peer("Perceptron", "perceptron", linear.perceptron)
REGRESSOR = Peer("SGDRegressor", "adaline", linear.sgd_regressor)
LOGISTIC = Peer("LogisticRegression", "logistic", linear.logistic_regression, has_seed=False)


def _sgd(rule: str) -> Peer:
    return Peer("SGDClassifier", rule, linear.sgd_classifier)


PEERS: dict[str, tuple[Peer, ...]] = {
    "perceptron": (PERCEPTRON, _sgd("perceptron"), REGRESSOR, LOGISTIC),
    "adaline": (REGRESSOR, _sgd("adaline"), PERCEPTRON, LOGISTIC),
    "logistic": (_sgd("logistic"), LOGISTIC, PERCEPTRON, REGRESSOR),
}
