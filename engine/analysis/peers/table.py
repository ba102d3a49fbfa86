"""Which estimators stand beside each model. The first is its nearest equivalent."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from neuronscope.engine.analysis.peers import layered, linear, trees
from neuronscope.engine.analysis.peers.call import Call
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.settings import LONGEST_RUN
from neuronscope.engine.runs.experiment import Experiment

KEPT_BY_DEFAULT = ("loss", "hidden_layer_sizes")  # options that say what is fitted, rather than how


class Peer(NamedTuple):
    name: str
    rule: str  # the model that it is; empty for one that stands beside any as it is
    build: Callable[[Experiment, int], Call]
    convert: Callable[[Any, Experiment], Model] | None = None  # into one of our models; a tree already is one
    has_seed: bool = True
    most_steps: int = LONGEST_RUN  # that it takes in a second or two

    def experiment_like(self, experiment: Experiment) -> Experiment:
        """Under this peer's own rule, on the very same inputs."""
        if self.rule in ("", experiment.settings.model):
            return experiment
        suggested = experiment.with_model(self.rule).settings
        return replace(experiment, settings=experiment.applied).with_settings(
            model=self.rule, rate=suggested.rate, steps=suggested.steps, threshold=None
        )

    def as_model(self, estimator: Any, experiment: Experiment) -> Model:
        assert self.convert
        return self.convert(estimator, self.experiment_like(experiment))

    def call(self, experiment: Experiment, steps: int, *, matched: bool = True) -> Call:
        """With settings that match the experiment's first `steps`, or else with its own defaults."""
        own = self.experiment_like(experiment)
        call = self.build(own, steps)
        if not matched:
            options = {name: value for name, value in call.options.items() if name in KEPT_BY_DEFAULT}
            options |= {"random_state": experiment.settings.seed} if self.has_seed else {}
            why = _("It runs on its own defaults, not on the settings of this run.")
            differences = (why,) if self.has_seed else call.differences
            call = Call(call.module, call.name, options, plus_minus=call.plus_minus, differences=differences)
        if own is not experiment:
            why = _("It follows another rule: {rule}.").format(rule=_(own.kind.title))
            call = replace(call, differences=(why,), bridge={})
        return call


def _sgd(rule: str) -> Peer:
    return Peer("SGDClassifier", rule, linear.sgd_classifier, linear.as_model)


def _mlp(rule: str) -> Peer:
    return Peer("MLPClassifier", rule, layered.mlp, layered.as_model, most_steps=10_000)


PERCEPTRON = Peer("Perceptron", "perceptron", linear.perceptron, linear.as_model)
REGRESSOR = Peer("SGDRegressor", "adaline", linear.sgd_regressor, linear.as_model)
LOGISTIC = Peer("LogisticRegression", "logistic", linear.logistic_regression, linear.as_model, False)
MULTINOMIAL = LOGISTIC._replace(rule="softmax", convert=layered.as_model)
TREE = Peer("DecisionTreeClassifier", "tree", trees.tree)
FOREST = Peer("RandomForestClassifier", "forest", trees.forest)

PEERS: dict[str, tuple[Peer, ...]] = {
    "perceptron": (PERCEPTRON, _sgd("perceptron"), REGRESSOR, LOGISTIC),
    "adaline": (REGRESSOR, _sgd("adaline"), PERCEPTRON, LOGISTIC),
    "logistic": (_sgd("logistic"), LOGISTIC, PERCEPTRON, REGRESSOR),
    "svm": (_sgd("svm"), LOGISTIC, PERCEPTRON, REGRESSOR),
    "softmax": (_mlp("softmax"), MULTINOMIAL),
    "network": (_mlp("network"), MULTINOMIAL),
    "tree": (TREE, FOREST, MULTINOMIAL),
    "forest": (FOREST, TREE, MULTINOMIAL),
}

EXACT = Peer("LinearRegression", "", linear.linear_regression, linear.as_solved, False)
RIDGE = EXACT._replace(name="Ridge", build=linear.ridge)
TREE_FIT, FOREST_FIT = (
    TREE._replace(name="DecisionTreeRegressor"),
    FOREST._replace(name="RandomForestRegressor"),
)

PEERS_FOR_NUMBERS: dict[str, tuple[Peer, ...]] = {
    "linear": (REGRESSOR._replace(rule="linear"), EXACT),
    "network": (_mlp("network")._replace(name="MLPRegressor"), EXACT),
    "tree": (TREE_FIT, FOREST_FIT, EXACT),
    "forest": (FOREST_FIT, TREE_FIT, EXACT),
}


def peers_of(experiment: Experiment) -> tuple[Peer, ...]:
    settings = experiment.applied
    if experiment.data.targets:
        is_ridge = settings.model == "linear" and settings.l2 > 0 and not settings.l1
        return PEERS_FOR_NUMBERS.get(settings.model, (EXACT,)) + (RIDGE,) * is_ridge
    return PEERS.get(experiment.settings.model, (MULTINOMIAL,))
