"""Every printed line and sentence of a step is true, for every model and option."""

import random

import numpy as np
import pytest

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.settings import HOLDING_OUT, SETTINGS
from neuronscope.engine.notation import Row, Section
from neuronscope.engine.runs.experiment import Experiment
from tests.helpers import experiment_of, regression_of
from tests.product.shown.paper import on_paper
from tests.product.shown.product import steps_of
from tests.product.shown.proofreader import Proofreader
from tests.product.shown.sentences import check_sentence

OPTIONS = {name: tuple(each.choices) for name, each in SETTINGS.items() if each.choices} | {
    "rate": (1.0, 0.5, 0.013),
    "seed": (1, 2),
    "batch": (3, 6, 0),
    "bias": (False,),
    "threshold": (0.75, -0.4),
    "test_size": (0.3,),
    "validation_size": (0.2,),
    "folds": (3,),
    "fold": (2,),
    "stratify": (False,),
    "train_rows": (5,),
    "l1": (0.05, 1.0),
    "l2": (0.3,),
    "momentum": (0.5,),
    "pocket": (True,),
    "freeze_bias": (True,),
    "half": (False,),
    "degree": (2,),
    "terms": (("x1^2", "sin(x2)"), ("x1*x2", "sin(x1)", "x2^2")),
    "hidden": ((), (1,), (2,), (5, 4), (2, 3, 2)),
    "depth": (1, 2),
}
NO_ARITHMETIC = {"model", "epochs", "steps", "features", "classes"}
STEPS = 4


def proofread(experiment, steps=STEPS):
    """Returns the sentences that it met."""
    paper, met = None, set()
    for told in steps_of(experiment, steps):
        paper = on_paper(told, paper)
        try:
            for page in told.pages:
                Proofreader(paper).read(page)
            met |= {check_sentence(paper, sentence) for sentence in told.sentences}
        except AssertionError as error:
            error.add_note(f"Step {told.number} of {told.settings}, on {told.X[told.rows]}")
            raise
    return met


def experiments(model):
    """Each value of each option, among random others. Whole numbers make ties and rows of zeros."""
    kind, chance = MODELS[model], random.Random(model)
    names = sorted((kind.settings | {"scale", "seed", *HOLDING_OUT}) - NO_ARITHMETIC)
    for name, value in [(each, value) for each in names for value in OPTIONS[each]]:
        settings = {other: chance.choice(OPTIONS[other]) for other in names if chance.random() < 0.3}
        features, classes = chance.choice((1, 2, 2, 5)), min(chance.choice((2, 2, 3, 5)), kind.most_classes)
        values = chance.choice(([-1, 0, 0, 1], np.arange(-200, 200) / 128))
        X = [chance.choices(values, k=features) for _row in range(15)]
        if classes:
            y = chance.sample([row % classes for row in range(15)], 15)
            yield experiment_of(X, y, model=model, **settings | {name: value})
        else:
            yield regression_of(X, 3.0 * np.array(chance.choices(values, k=15)), **settings | {name: value})


def test_every_option_is_tried():
    assert SETTINGS.keys() == OPTIONS.keys() | NO_ARITHMETIC


@pytest.mark.parametrize("model", MODELS)
def test_each_line_follows_from_its_printed_numbers_and_agrees_with_the_run(model):
    for experiment in experiments(model):
        assert proofread(experiment)


def test_a_network_that_predicts_numbers():
    chance = np.random.default_rng(0)
    for number, experiment in enumerate(experiments("network")):
        X, targets = experiment.data.X, ("y1", "y2", "y3", "y4")[: (1, 2, 4)[number % 3]]
        y = chance.integers(-8, 9, (len(X), len(targets))) / 8
        data = Dataset.of_numbers("test", experiment.data.features, targets, X, y)
        assert proofread(Experiment(data, experiment.settings), 2)


XOR = [(0, 0), (0, 1), (1, 0), (1, 1)], [0, 1, 1, 0]
ONE, ORIGIN = ([(1, 2)], [1]), ([(0, 0)], [0])
CORNERS = [
    (ORIGIN, {}, "Every input is 0"),
    (ORIGIN, {"model": "logistic", "init": (1, 1, -1)}, "Every input is 0"),
    (ORIGIN, {"bias": False}, "no bias to move"),
    (([(0, 0)] * 2, [0, 0]), {"bias": False, "batch": 2}, "no bias to move"),
    (ORIGIN, {"init": "ones", "l2": 0.1}, "outweighs"),
    (ORIGIN, {"model": "network", "hidden": (2,), "init": "random", "bias": False}, "every gradient"),
    (ONE, {"init": (1, 1, 0)}, "prediction is right"),
    (ONE, {"init": (1, 1, 0), "threshold": 5}, "output equals"),
    (ONE, {"init": (1, 1, 0), "l2": 0.1, "optimiser": "momentum", "model": "svm"}, "only the penalty"),
    (ONE, {"init": (0.3, 0.3, 0), "optimiser": "momentum", "model": "svm"}, "memory still"),
    (ONE, {"init": (1, 1, 0), "model": "svm"}, "beyond the margin"),
    (ONE, {"init": (0.1, 0.1, 0), "model": "svm"}, "inside the margin"),
    (ONE, {"convention": "margin"}, "exactly 0"),
    (ONE, {"convention": "margin", "init": (-1, 0, 0), "threshold": -2}, "not yet the target"),
    (ONE, {"init": (-1, 0, 0)}, "towards x"),
    (([(1, 2)], [0]), {}, "away from x"),
    (ONE, {"model": "logistic", "init": (-10, -15, 0)}, "towards x"),
    (([(1, 2)], [0]), {"model": "logistic", "init": (10, 15, 0)}, "away from x"),
    (ONE, {"model": "logistic", "init": (-3, -1, 0), "loss": "squared", "optimiser": "adam"}, "Badly"),
    (ONE, {"model": "adaline", "init": (1, 1, 1), "rate": 1e-20}, "too small"),
    (([[1]], [1]), {"model": "adaline", "init": (0.5, 0), "l2": 1}, "Only b moves"),
    (([[1]], [1]), {"model": "adaline", "init": (0.5, 0), "l2": 1, "bias": False}, "cancels the gradient"),
    (XOR, {"model": "logistic", "batch": 0}, "batch cancel"),
    (XOR, {"model": "logistic", "batch": 3}, "(mean|sum) over"),
    (XOR, {"model": "network", "init": "zeros", "hidden": (2,)}, "No gradient reaches"),
    (XOR, {"model": "network", "hidden": (2,), "init": "random"}, "flows back"),
    (([(1, 2)], [0]), {"model": "network", "hidden": (), "init": (10, 15, 0)}, "up for a 1"),
    (ONE, {"model": "softmax", "init": (20, 15, 0, 20, 14, 0)}, "up for a 1"),
    (ONE, {"model": "softmax", "init": (1, 1, 0, 1, 1, 0), "l2": 5}, "δ times its input"),
    (([(1, 1), (1, -1)], [1, 0]), {"pocket": True, "l1": 1, "bias": False}, "only the penalty"),
    (ONE, {"model": "svm", "init": (0.3, 2, 0), "l1": 1}, "only the penalty"),  # 0.3 − 3·0.1 is not quite 0
    (XOR, {"model": "tree"}, "No question"),
    (([[0], [1]], [0, 1]), {"model": "tree"}, "Of all the questions"),
    (([[1_700_000_100], [1_700_000_160]], [0, 1]), {"model": "tree"}, "Of all the questions"),
]


@pytest.mark.parametrize(("data", "settings", "words"), CORNERS)
def test_a_corner_gets_its_own_sentence(data, settings, words):
    assert any(words in pattern for pattern in proofread(experiment_of(*data, **settings)))


@pytest.mark.parametrize(("y", "words"), [(3, "equals the target"), (3.5, "too low"), (-1e9, "too high")])
def test_linear_regression_says_which_way_it_missed(y, words):
    experiment = regression_of([(1, 2)], [y], init=(1, 1, 0))
    assert any(words in pattern for pattern in proofread(experiment))
    told = str(next(steps_of(experiment, 1)).pages).lower()
    assert not [word for word in ("class", "threshold", "right", "wrong") if word in told]


@pytest.mark.parametrize(
    "row",
    [
        Row("[z]", "= 0.3·2 − 0.9", "= 1.5"),
        Row("[z]", "= 0.3·2 + 0.9", "= 1.5002"),
        Row("[z]", "= 0.2·3 + 0.9001 + 0.001", "= 1.5"),
        Row("[z]", "= [w_1]·[x_1] − [b]", "= 1.5"),
        Row("[z]", "= [-0.3·2] + 0.9", "= 1.5"),
        Row("[z]", "= 0.3 ⊗ 2 + 0.9", "= 1.5"),
        Row("[q]", "= 1.5"),
        Row("", "some new words"),
        Row("[z]", "= 1.5", remark="some new words"),
    ],
)
def test_a_false_or_unreadable_line_fails(row):
    paper = on_paper(next(steps_of(experiment_of([[2]], [1], init=(0.3, 0.9)), 1)), None)
    Proofreader(paper).read([Section("sum", "", [Row("[z]", "= [w_1]·[x_1] + [b] = 0.3·2 + 0.9", "= 1.5")])])
    with pytest.raises(AssertionError):
        Proofreader(paper).read([Section("sum", "", [row])])
