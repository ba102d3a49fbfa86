import json

import numpy as np
import pytest

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page import frames
from neuronscope.engine.export.page.subject import Page, compared_page
from neuronscope.engine.export.page.writing import as_html, what_it_shows
from neuronscope.engine.i18n import set_language
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from tests.helpers import CLASSIFIERS, builtin, experiment_of, overlapping, regression_of
from tests.pages import unpacked, values

RANDOM = np.random.default_rng(0)


def film_of(experiment, **options):
    return unpacked(as_html(Page(Run(experiment), **options)))


def shaded_classes(film, picture):
    """Under each point."""
    shading, places = picture["shading"], np.reshape(picture["places"], (-1, 2)) / film["side"]
    classes = np.frombuffer(shading["classes"].encode(), np.uint8) - film["firstLetter"]
    if side := shading.get("side"):
        column, row = np.rint(places * (side - 1)).astype(int).T
        return classes[row * side + column]
    start, end = np.reshape(shading["along"], (2, 2)) / film["side"]
    along = (places - start) @ (end - start) / np.sum((end - start) ** 2) * film["side"]
    return np.rint(np.interp(along, shading["stops"], classes))


def test_a_perceptron_is_drawn_as_worked_by_hand():
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]]), [0, 0, 0, 1]
    film = film_of(experiment_of(X, y, rate=0.5, init=(0.73, -0.41, -0.13), steps=12))
    w, b, drawn = np.array([0.73, -0.41]), -0.13, 0
    for step, picture in enumerate(film["planes"][0]["frames"][1:]):
        x = X[step % 4]
        error = y[step % 4] - (w @ x + b >= 0)
        w, b, axes = w + 0.5 * error * x, b + 0.5 * error, picture["axes"]
        ends, wrong = values(picture["strokes"][-1]["curve"], axes), y != (X @ w + b >= 0)
        assert np.abs(ends @ w + b).max(initial=0) < 0.003
        assert values(picture["wrong"], axes) == pytest.approx(X[wrong], abs=0.002)
        assert values(picture["rings"][-1]["places"], axes)[0] == pytest.approx(x, abs=0.002)
        assert film["frames"][step + 1]["score"].startswith(f"{4 - wrong.sum()} of 4 correct")
        drawn += len(ends) == 2
    assert drawn > 6


@pytest.mark.parametrize("features", [1, 2, 5])
@pytest.mark.parametrize("model", CLASSIFIERS)
def test_every_classifier_shades_and_marks_what_it_predicts(model, features):
    y = np.arange(60) % (4 if model in ("softmax", "network", "tree", "forest") else 2)
    X = np.random.default_rng(1).normal(size=(60, features)) * 0.4 + y[:, None] - 1
    run = Run(experiment_of(X, y, model=model, steps=8, order="shuffled"))
    film = unpacked(as_html(Page(run)))
    assert [frame["step"] for frame in film["frames"]] == list(range(run.end + 1))
    for step, picture in enumerate(film["planes"][0]["frames"]):
        moment, places = run.at(step), np.reshape(picture["places"], (-1, 2))
        predicted = moment.model.respond(X).predicted
        assert picture["wrong"] == places[predicted != y].ravel().tolist()
        assert f"loss {number(moment.train.loss)}" in film["frames"][step]["score"]
        if picture["shading"]:
            assert np.mean(shaded_classes(film, picture) == predicted) >= 0.9
        else:
            assert features > 2 and "No shading" in picture["caption"]
    if features <= 2:
        assert values(picture["places"], picture["axes"])[:, :features] == pytest.approx(X, abs=0.01)


def test_a_curved_border_lies_where_the_output_is_a_half():
    run = Run(builtin("circles", model="logistic", degree=2, steps=1000, order="shuffled"))
    picture = unpacked(as_html(Page(run)))["planes"][0]["frames"][-1]
    pieces = np.reshape(picture["strokes"][-1]["pieces"], (-1, 4))
    ends = values(np.vstack([pieces[:, :2], pieces[:, :2] + pieces[:, 2:]]), picture["axes"])
    assert len(ends) > 200
    assert run.finish().model.respond(ends).output == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("model", ["linear", "network", "tree", "forest"])
def test_regression_with_one_two_and_more_features(model):
    X = np.random.default_rng(2).uniform(-2, 2, size=(30, 3))
    y = X[:, 0] + 0.5 * X[:, 0] ** 2
    for count in (1, 2, 3):
        run = Run(regression_of(X[:, :count], y, model=model, steps=20, rate=0.05))
        film, fitted = unpacked(as_html(Page(run))), run.finish().model
        picture, predicted = film["planes"][0]["frames"][-1], fitted.respond(X[:, :count]).predicted[:, 0]
        places = values(picture["places"], picture["axes"])
        expected = [(X[:, 0], y), X[:, :2].T, (y, predicted)][count - 1]
        assert places == pytest.approx(np.column_stack(expected), abs=0.02)
        if count == 2:
            clear = np.abs(predicted) > 0.5
            assert np.mean((shaded_classes(film, picture) == (predicted > 0))[clear]) > 0.9
        else:
            ends = np.column_stack([picture["places"][::2], picture["residuals"]["ends"]])
            assert values(ends, picture["axes"])[:, 1] == pytest.approx(
                predicted if count == 1 else y, abs=0.02
            )


def test_each_of_several_targets_has_a_plane():
    X = RANDOM.normal(size=(10, 1))
    film = film_of(regression_of(X, X * [1, -3], model="network", steps=2))
    for plane, name, slope in zip(film["planes"], ("y1", "y2"), (1, -3), strict=True):
        picture = plane["frames"][0]
        assert plane["tab"] == name
        assert values(picture["places"], picture["axes"]) == pytest.approx(X * [1, slope], abs=0.02)


@pytest.mark.parametrize("limit", [frames.MOST_BYTES, 40_000])
def test_a_long_run_keeps_its_first_steps_and_says_so(monkeypatch, limit):
    monkeypatch.setattr(frames, "MOST_BYTES", limit)
    run = Run(overlapping(20, 2, model="logistic", epochs=300))
    html = as_html(Page(run, step=777))
    film = unpacked(html)
    steps = [frame["step"] for frame in film["frames"]]
    whole = next(place for place, step in enumerate(steps) if place != step) - 1
    assert whole >= 20 and steps[-1] == 6000 and steps[film["opensAt"]] == 777
    assert f"up to {whole}, and {len(steps) - whole - 1} of the {6000 - whole:,} later" in film["notes"][0]
    assert len(html) < limit * 4 / 3 + 60_000
    dots = values(film["charts"][0]["dots"][0], film["charts"][0]["axes"])
    assert dots[:, 0] == pytest.approx(np.divide(steps, 20), abs=0.3)
    assert dots[::20, 1] == pytest.approx([run.at(step).train.loss for step in steps[::20]], abs=0.002)


def test_large_data_is_sampled_and_says_so():
    experiment = overlapping(30_000, 2, model="logistic", steps=5)
    film = film_of(experiment)
    assert len(film["planes"][0]["kinds"]) == 2000
    assert "2,000 of 30,000 rows" in film["notes"][0]
    assert film["frames"][-2]["score"].endswith("(a sample)")
    assert film["frames"][-1]["score"].startswith(f"{Run(experiment).finish().train.correct:,} of 30,000")


def test_columns_that_are_not_used_leave_no_trace():
    X, y = RANDOM.normal(size=(20, 4)), np.arange(20) % 2

    def page(name, shift):
        data = Dataset("marks", ("hours", name, "sleep", "age"), ("0", "1"), X + shift * np.eye(4)[1], y)
        return Page(Run(Experiment(data, Settings(features=(0, 2, 3), steps=5, scale="standard"))))

    assert as_html(page("income", 0)) == as_html(page("telephone", 1234))
    assert ": hours, sleep, age, " in what_it_shows(page("income", 0))


def test_a_covered_test_score_stays_out():
    experiment = overlapping(40, 2, model="logistic", steps=3, test_size=0.25, validation_size=0.25)
    for covers in (False, True):
        page = compared_page(Run(experiment), {0: Run(experiment.with_settings(rate=1))}, covers_test=covers)
        film = unpacked(as_html(page))
        said = [film["frames"][-1]["score"], json.dumps(film["charts"]), json.dumps(film["comparison"])]
        assert ["test" in text.lower() for text in said] == [not covers] * 3


def test_pins_follow_epoch_for_epoch():
    live = overlapping(10, 2, model="logistic", epochs=2)
    pinned = Run(live.with_settings(batch=5, rate=1))
    film = unpacked(as_html(compared_page(Run(live), {1: pinned})))
    picture, line = film["planes"][0]["frames"][10], pinned.at(2).model.line
    ends = values(picture["strokes"][0]["curve"], picture["axes"])
    assert ends @ line.weights + line.bias == pytest.approx([0, 0], abs=0.005)
    assert [["Rate", "0.1", "1"], "", False] in film["comparison"]
    assert picture["legend"][-1]["text"].startswith("B ")


@pytest.mark.parametrize(
    "experiment",
    [
        experiment_of([[1, 1]], [0], steps=2),
        experiment_of([[1, 1], [1, 1]], [0, 1], model="tree"),
        experiment_of([[0, 1e-9], [1e9, 0]], [0, 1], model="adaline"),
        builtin("and", steps=0),
        regression_of([1, 2, 3], [5, 5, 5], steps=4),
        regression_of([[100, 2], [200, 1], [300, 7]], [1, 2, 3], rate=1),
        regression_of([[100, 2, 1], [200, 1, 0], [300, 7, 3]], [1, 2, 3], rate=1),
    ],
)
def test_odd_runs_end_where_the_engine_does(experiment):
    film, end = film_of(experiment), Run(experiment).finish()
    assert (film["frames"][-1]["step"], film["frames"][-1]["isAlarm"]) == (end.step, end.status == "diverged")


def test_no_points_is_refused():
    with pytest.raises(InputError, match="no points"):
        film_of(builtin("and").cleared())


def test_it_speaks_the_language_that_is_set():
    set_language("ko")
    html = as_html(Page(Run(builtin("and", steps=1))))
    assert '<html lang="ko">' in html and "재생" in html
    assert "에포크" in unpacked(html)["frames"][1]["position"]
