import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.exercises import exercise, obstacle
from neuronscope.engine.teaching.methods import method_of
from neuronscope.engine.teaching.practice import Question
from tests.helpers import builtin, experiment_of, overlapping

RULES = [
    Settings(model=model, convention=convention, tie=tie)
    for model, convention, tie in product(
        ("perceptron", "adaline", "logistic"), ("zero-one", "plus-minus", "margin"), ("positive", "negative")
    )
]


def marked(answers, x=(2, -1), y=1, init=(0.1, 0.6, 0.2), **settings):
    question = Question(Run(experiment_of([x], [y], init=init, **settings)).at(0).upcoming)
    return question.mark([text.strip("_") for text in answers.split()])


@pytest.mark.parametrize("like", RULES)
def test_the_method_without_a_slip_is_the_loop(like):
    experiment = overlapping(7, 2, model=like.model, convention=like.convention, tie=like.tie, batch=3)
    run = Run(experiment)
    method, train = method_of(run.learner), experiment.problem.train
    for step in run.steps(9):
        working = method.work(step.before.parameters, train.X[step.rows], train.y[step.rows])
        assert working.weights == pytest.approx(step.after.parameters)


@pytest.mark.parametrize(
    ("answers", "settings", "cause"),
    [
        ("-0.2 0 1 0.3 0.5 0.3", {}, None),
        ("−0,2 0.0 +1 3/10 .5 0.30", {}, None),
        ("-0.2 0 -1 -0.1 0.7 0.1", {}, "error-sign"),
        ("-0.2 0 1 -0.1 0.7 0.1", {}, "update-sign"),
        ("-0.4 0 1 0.3 0.5 0.3", {}, "bias-not-in-sum"),
        ("-0.2 0 1 0.3 0.5 0.2", {}, "bias-not-updated"),
        ("-0.2 0 1 2.1 -0.4 1.2", {}, "rate-forgotten"),
        ("-0.2 0 1 0.3 0.5 1.2", {}, "bias-rate-forgotten"),
        ("-0.2 0 1 0.2 0.7 0.3", {}, "input-forgotten"),
        ("-0.2 -1 2 0.5 0.4 0.4", {}, "convention"),
        ("-0.2 -1 2 0.5 0.4 0.4", {"convention": "margin"}, "convention"),
        ("0 0 1 0.3 0.4 0.4", {"init": (0.1, 0.5, 0.3)}, "tie-rule"),
        ("0.4 _ _ _ _ _", {}, "weights-already-updated"),
        ("-0.2 -0.2 1.2 0.34 0.48 0.32", {"model": "adaline"}, None),
        ("-0.2 0 1 0.3 0.5 0.3", {"model": "adaline"}, "thresholded-output"),
        ("-0.2 -0.2 1 0.3 0.5 0.3", {"model": "adaline"}, "thresholded-output"),
        ("-0.2 -0.2 1.2 0.34 0.48 0.26", {"model": "adaline"}, "weights-already-updated"),
        ("-0.2 0.45 0.55 0.21 0.545 0.255", {"model": "logistic"}, None),
        ("-0.2 0.4502 0.5498 0.2099 0.5450 0.2550", {"model": "logistic"}, None),
        ("-0.2 0.55 0.45 0.19 0.555 0.245", {"model": "logistic"}, "sigmoid-sign"),
    ],
)
def test_diagnosis(answers, settings, cause):
    marking = marked(answers, **settings)
    assert marking.is_right == (cause is None)
    assert (marking.cause and marking.cause.name) == cause


def test_marks():
    assert marked("-0.2 0 -1 -0.1 0.7 0.1").marks == ["right", "right", "wrong", *["follows"] * 3]
    assert marked("-0.2 x _ 1/0 1e999 _").marks[:5] == ["right", "unreadable", "empty", *["unreadable"] * 2]
    assert marked("-0.2 0.5 _ _ _ _", model="logistic").marks[1] == "rough"
    assert "None of the usual slips" in marked("7.77 _ _ _ _ _").message
    # Rounding must not pass off the old weights as the new.
    assert not marked("-0.2 0.45 0.55 0.10 0.60 0.20", model="logistic", rate=0.001).is_right


@pytest.mark.parametrize("decimals", [3, 4])
def test_a_student_who_rounds_every_line_is_right(decimals):
    for number in range(6):
        experiment = exercise(number, Settings(model="logistic"))
        train, rate = experiment.problem.train, experiment.settings.rate
        for step in Run(experiment).steps(8):
            w, x = step.before.parameters.round(4), np.append(train.X[step.rows[0]], 1)
            z = round(float(w @ x), decimals)
            a = round(1 / (1 + math.exp(-z)), decimals)
            e = train.y[step.rows[0]] - a
            typed = [f"{value:.{decimals}f}" for value in (z, a, e, *(w + rate * e * x))]
            assert Question(step).mark(typed).is_right, typed


@pytest.mark.parametrize("like", [*RULES[::2], Settings(bias=False, tie="negative")])
def test_exercises_suit_a_pencil(like):
    made = [exercise(number, like) for number in range(6)]
    assert len({each.data.X.tobytes() for each in made}) == 6
    assert exercise(3, like).settings == made[3].settings
    for experiment in made:
        assert not obstacle(experiment, 2, 48)
        assert experiment.settings.convention == like.convention
        for step in Run(experiment).steps(4):
            question = Question(step)
            assert question.mark(question.written_answers).is_right
            if like.model != "logistic":
                assert all(1000 % Fraction(f"{value:.9f}").denominator == 0 for value in question.answers)


def test_obstacles():
    assert "batch" in obstacle(builtin("blobs", batch=20), 4, 48)
    assert "not this model" in obstacle(builtin("and", model="svm"), 4, 48)
    assert "plain rule" in obstacle(builtin("and", degree=2), 4, 48)
    assert "5 features" in obstacle(overlapping(6, 5), 4, 48)
    assert "no points" in obstacle(builtin("and").cleared(), 4, 48)
