"""The plane's pixels are where the model says. Each model is worked out here from its weights alone."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from neuronscope.gui.widgets import theme
from tests.gui.plots.looking import PlotShot, gaps, opened, rgb, writing
from tests.helpers import builtin, experiment_of, overlapping
from tests.product.shown.product import weights_at

X = np.array([(0.5, 1), (3, 2.5), (1, 3.5), (4, 0.5), (2, 0), (4.5, 4), (2.2, 2)])
Y = np.array([0, 1, 1, 0, 1, 1, 0])
THREE = np.array([0, 1, 2, 0, 0, 1, 2])
TALL = X * (1, 1000) + (0, 2000)
MARK = 20  # pixels that a point takes with its ring and its cross


def straight(weights, places):
    return places @ weights[:2] + weights[2] >= 0


def scaled(weights, places):
    return straight(weights, (places - TALL.mean(axis=0)) / TALL.std(axis=0))


def quadratic(weights, places):
    a, b = places.T
    return weights @ [a, b, a * a, a * b, b * b, a**0] >= 0


def softmax(weights, places):
    return (places @ weights.reshape(3, 3)[:, :2].T + weights[2::3]).argmax(axis=1)


def network(weights, places):
    first = weights[:6].reshape(2, 3)
    return straight(weights[6:], np.tanh(places @ first[:, :2].T + first[:, 2]))


def tree(_weights, places):
    return DecisionTreeClassifier(max_leaf_nodes=3, random_state=0).fit(X, THREE).predict(places)


def moved_threshold(weights, places):
    return straight(weights - (0, 0, 1.5), places)


MODELS = {
    "perceptron": (X, Y, {"init": (-1, 2, -0.5)}, straight),
    "upright": (X, Y, {"init": (1, 0, -2.6)}, straight),
    "threshold": (X, Y, {"model": "logistic", "init": (1, 0.6, -2), "threshold": 1.5}, moved_threshold),
    "scaled": (TALL, Y, {"model": "logistic", "init": (1, -2, 0.3), "scale": "standard"}, scaled),
    "ellipse": (X, Y, {"degree": 2, "init": (-4, -4.5, 1, 0, 1.5, 5.5), "rate": 0.01}, quadratic),
    "softmax": (X, THREE, {"model": "softmax", "init": (0, -1, 2, 1, 0.5, -4, -1, 1, 0)}, softmax),
    "network": (
        X,
        Y,
        {"model": "network", "hidden": (2,), "init": (1, 0, -1.5, 0, 1, -1, 2, 2, -1)},
        network,
    ),
    "tree": (X, THREE, {"model": "tree"}, tree),
}


def look(user, experiment, step):
    user.open(experiment)
    user.document.run.learner.compile()  # until then, a curved boundary is drawn from a coarse grid
    opened(user, experiment, step)
    return PlotShot(user.plane), weights_at(experiment, step)


@pytest.mark.parametrize("name", MODELS)
def test_the_boundary_the_shading_and_the_points_are_where_the_model_says(user, name):
    points, labels, settings, classify = MODELS[name]
    shot, weights = look(user, experiment_of(points, labels, **settings), 2)
    marks, border = shot.pixels(points), shot.border(lambda places: classify(weights, places))
    colours = [theme.colours.of_class(place) for place in range(labels.max() + 1)]

    ink = shot.find(theme.colours.ink)
    ink = ink[gaps(ink, marks) > MARK]
    assert len(border) > 200
    assert np.mean(gaps(border[gaps(border, marks) > MARK], ink) < 3) > 0.97
    assert gaps(ink, border).max() < 3.5

    ground = shot.every(9).reshape(-1, 2)
    ground = ground[(gaps(ground, marks) > MARK) & (gaps(ground, border) > 5)]
    shades, strengths = shot.tints(ground, colours)
    expected = classify(weights, shot.places(ground))
    for place in range(len(colours)):
        assert np.mean(((shades == place) & (strengths > 0.04))[expected == place]) > 0.9

    for place, colour in enumerate(colours):
        assert (gaps(marks, shot.find(colour)) < 5).tolist() == (labels == place).tolist()
    crossed = gaps(marks, shot.find(theme.colours.error)) < MARK
    assert crossed.tolist() == (classify(weights, points) != labels).tolist()


def test_the_shading_deepens_with_the_probability(user):
    shot, weights = look(user, experiment_of(X, Y, model="logistic", init=(1, -1, 0.5)), 0)
    ground = shot.every(7).reshape(-1, 2)
    sureness = np.abs(2 / (1 + np.exp(-shot.places(ground) @ weights[:2] - weights[2])) - 1)
    strengths = shot.tints(ground, [theme.colours.negative, theme.colours.positive])[1]
    bands = [np.median(strengths[(sureness * 5).astype(int) == band]) for band in range(5)]
    assert (np.diff(bands) > 0.02).all()


@pytest.mark.parametrize("init", [(-1, 2, -0.5), (1, 0.5, -4), (0, -1, 3), (-0.02, -0.03, 0.13)])
def test_the_arrow_leaves_the_boundary_the_way_that_w_points(user, init):
    shot, weights = look(user, experiment_of(X, Y, init=init), 0)
    arrow, way = shot.find(theme.colours.weight), weights[:2] * shot.unit
    way /= np.hypot(*way)
    border = shot.border(lambda places: straight(weights, places))
    ahead, beside = ((arrow - border.mean(axis=0)) @ each for each in (way, (-way[1], way[0])))
    assert -3 < ahead.min() < 3
    assert ahead.max() > 30
    assert np.ptp(beside) < 16
    assert np.ptp(beside[ahead < 15]) < 4  # the head is at the other end


def test_the_margins_and_the_line_before_are_where_the_weights_say(user):
    experiment = experiment_of(X, Y, model="svm", init=(-0.4, 1.5, -1), rate=0.3)
    shot, weights = look(user, experiment, 1)
    dots = shot.find(theme.colours.weight, within=70)
    for z in (-1, 1):
        margin = shot.border(lambda places, z=z: straight(weights - (0, 0, z), places))
        assert np.mean(gaps(margin, dots) < 4) > 0.85
    before = shot.border(lambda places: straight(weights_at(experiment, 0), places))
    assert np.mean(gaps(before, shot.find(theme.colours.muted)) < 4) > 0.75


@pytest.mark.parametrize(
    ("batch", "step", "current", "upcoming"),
    [(1, 0, [0], []), (1, 3, [2], [3]), (1, 7, [6], [0]), (3, 2, [3, 4, 5], [6])],
)
def test_the_sample_has_a_solid_ring_and_the_next_a_dotted_one(user, batch, step, current, upcoming):
    shot, _weights = look(user, experiment_of(X, Y, model="logistic", batch=batch), step)
    angles = np.linspace(0, 2 * np.pi, 90)
    circles = np.arange(11, MARK)[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    ring = shot.find(theme.colours.sample, within=50)
    covered = np.array([(gaps(mark + circles, ring) < 0.8).mean(axis=1).max() for mark in shot.pixels(X)])
    assert np.flatnonzero(covered > 0.9).tolist() == current
    assert np.flatnonzero(covered > 0.1).tolist() == sorted(current + upcoming)


def test_one_feature_shows_the_sigmoid_itself(user):
    shot, weights = look(user, experiment_of(X[:, 0], Y, model="logistic", init=(2, -5)), 0)
    x = np.linspace(0.5, 4.5, 200)
    curve = shot.pixels(np.column_stack([x, 1 / (1 + np.exp(-weights[0] * x - weights[1]))]))
    assert np.mean(gaps(curve, shot.find(theme.colours.weight)) < 2) > 0.85


def test_crosses_that_would_bury_the_points_wait_for_a_closer_look(user, monkeypatch):
    shot, _weights = look(user, overlapping(3000, 2, init=(1, -1, 0)), 0)
    assert len(user.plane.wrong) > 1000
    assert not len(shot.find(theme.colours.error))
    assert any("Too many wrong" in text for text, _at in writing(user.plane, monkeypatch))
    user.plane.zoom(0.08)
    shot = PlotShot(user.plane)
    wrong = shot.pixels(user.plane.wrong)
    wrong = wrong[((wrong > shot.low + MARK) & (wrong < shot.high - MARK)).all(axis=1)]
    assert len(wrong) > 5
    assert gaps(wrong, shot.find(theme.colours.error, within=70)).max() < 8


@pytest.mark.parametrize(("model", "step", "shaded"), [("softmax", 3000, False), ("logistic", 300, True)])
def test_shading_that_would_contradict_the_points_is_left_out(user, model, step, shaded):
    opened(user, builtin("breast-cancer" if shaded else "digits", model=model), step)
    user.tab("plane")  # Digits opens on its pictures
    shot = PlotShot(user.plane)
    ground = shot.every(7).reshape(-1, 2)
    ground = ground[gaps(ground, shot.pixels(user.plane.scatter.places)) > MARK]
    plain = np.mean((shot.at(ground) == rgb(theme.colours.card)).all(axis=1))
    assert plain < 0.05 if shaded else plain > 0.8
    assert ("→" in user.plane.pointer.readout(np.array([50.0, 50.0]))) == shaded


@pytest.mark.parametrize(("model", "has_z"), [("logistic", True), ("tree", False), ("forest", False)])
def test_the_pointer_reads_out_a_z_only_where_there_is_one(user, model, has_z):
    opened(user, experiment_of(X, Y, model=model), 1)
    assert ("z =" in user.plane.pointer.readout(np.array([50.0, 50.0]))) == has_z


def test_rings_that_would_bury_the_points_give_way_to_a_note_in_an_empty_corner(user, monkeypatch):
    along = np.linspace(0, 1, 55)
    foot_and_right = np.vstack(
        [np.column_stack([along, 0 * along]), np.column_stack([0 * along + 1, along / 9])]
    )
    opened(user, experiment_of(foot_and_right, np.arange(110) % 2, model="svm"), 1)
    user.plane.show_range(-0.01, 1.01, -0.002, 0.113)
    spot = dict(writing(user.plane, monkeypatch))["Too many points in the margin to mark: zoom in."]
    assert spot.y() < user.plane.frame.height / 2 and spot.x() < user.plane.frame.width / 2
