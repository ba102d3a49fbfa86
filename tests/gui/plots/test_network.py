"""What the network's diagram and its matrices paint."""

import itertools

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt

from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.models.network.sheet import Quantity
from neuronscope.gui.plots import rendering
from neuronscope.gui.widgets import theme
from tests.gui.plots.looking import Shot, along, gaps, opened, writing
from tests.gui.views.diagrams import click_on
from tests.helpers import experiment_of, overlapping
from tests.product.test_network_regression import MAZUR_START, SIGMOIDS, network_on

DELTA = Quantity("δ", 1, 0)


def mazur(**settings):
    settings = {"rate": 0.5, "freeze_bias": True, "init": MAZUR_START} | SIGMOIDS | settings
    return network_on([[0.05, 0.1]], [[0.01, 0.99]], **settings)


@pytest.fixture
def views(user):
    user.window.resize(1366, 768)
    return opened(user, mazur(), 0, "network"), user.workspace.stage.view("step").sheet


def walked_to(user, view, phase):
    view.show_phase(phase)
    user.wait()
    view.diagram.finish_drawing()


def texts(widget, monkeypatch):
    return [text for text, _at in writing(widget, monkeypatch)]


def blue_share(view, weight):
    """Of the middle of an edge."""
    line = view.diagram.places(view.network).line(weight)
    pixels = along(np.array([line.pointAt(0.1).toTuple(), line.pointAt(0.9).toTuple()]))
    shot = Shot(view.diagram)
    every = shot.every().reshape(-1, 2)
    blue = every[shot.at(every)[:, 2] - shot.at(every)[:, 0] > 25]
    return np.mean(gaps(pixels, blue) < 1.5)


def test_biases_are_drawn_as_edges_with_their_numbers(user, views, monkeypatch):
    view, _sheet = views
    assert blue_share(view, Weight(2, 1, 2)) > 0.6
    assert [texts(view.diagram, monkeypatch).count(each) for each in ("0.35", "0.60", "1")] == [2, 2, 2]
    user.open(mazur(bias=False))
    assert "1" not in texts(view.diagram, monkeypatch)


def test_each_a_goes_forward_each_delta_comes_back_and_their_fold_is_lit(user, views, monkeypatch):
    view, sheet = views
    numbers = "x1 = 0.05", "a1(1) = 0.5933", "a2(2) = 0.7729", "δ2(2) = −0.0381", "δ1(1) = 0.00877"
    for count, phase in enumerate(("sample", "forward-1", "forward-2", "backward-2", "backward-1"), 1):
        walked_to(user, view, phase)
        written = texts(view.diagram, monkeypatch)
        assert tuple(each for each in numbers if each in written) == numbers[:count]
        edge = [(sheet.viewport().width() - 2, each.top + 5) for each in sheet.placed]
        strengths = Shot(sheet.viewport()).tints(np.array(edge), [theme.colours.weight])[1]
        assert (strengths > 0.05).tolist() == [each.fold.phase == phase for each in sheet.placed]


@pytest.mark.parametrize("frozen", [True, False])
def test_mazurs_step_fits_one_screen_unfolded(user, views, monkeypatch, frozen):
    _view, sheet = views
    user.open(mazur(freeze_bias=frozen))
    assert all(each.is_open for each in sheet.placed)
    assert sheet.verticalScrollBar().maximum() == sheet.horizontalScrollBar().maximum() == 0
    written = " ".join(texts(sheet.viewport(), monkeypatch))
    for number in ("0.3775", "0.7514", "0.2984", "0.1385", "0.0822", "0.3589", "0.1498"):
        assert number in written
        assert number in sheet.accessibleDescription()


def test_pointing_in_either_view_lights_the_sources_in_both(user, views):
    view, sheet = views
    walked_to(user, view, "update")
    before, boxes = Shot(sheet.viewport()), sheet.stops()
    user.qtbot.mouseMove(view.diagram, view.diagram.signals.tags[DELTA][0].center().toPoint())
    after = Shot(sheet.viewport())
    corners = {stop[1]: (box.left() + 1, box.top() + 2) for stop, box in boxes.items() if stop[0] == "Back 1"}
    tinted = {each for each, at in corners.items() if np.abs(after.at(at) - before.at(at)).max() > 20}
    weights = {Quantity("w", 2, k, 0) for k in (0, 1)}
    assert tinted - {DELTA} == {*weights, Quantity("δ", 2, 0), Quantity("δ", 2, 1), Quantity("slope", 1, 0)}

    walked_to(user, view, "")
    user.qtbot.mouseMove(sheet.viewport(), boxes["Forward 2", Quantity("z", 2, 1), 0].center().toPoint())
    assert blue_share(view, Weight(2, 1, 0)) > 0.7
    assert blue_share(view, Weight(2, 0, 0)) < 0.1


def test_an_entry_unfolds_by_mouse_and_by_keyboard(user, views, monkeypatch):
    _view, sheet = views

    def is_written(words):
        return words in "".join(texts(sheet.viewport(), monkeypatch)).replace("\u202f", "")

    assert not is_written("0.4·0.1385")
    click_on(user, sheet.viewport(), sheet.stops()["Back 1", DELTA, 0].center())
    assert is_written("0.4·0.1385")
    sheet.setFocus()
    user.press(Qt.Key.Key_Down)
    for _press in range(9):
        user.press(Qt.Key.Key_Right)
        if sheet.spotlight.quantity == Quantity("z", 1, 0):
            break
    user.press(Qt.Key.Key_Return)
    assert is_written("0.15·0.05")
    assert not is_written("0.4·0.1385")
    assert "0.15·0.05 + 0.2·0.1 + 0.35 = 0.3775" in sheet.accessibleDescription()
    assert user.document.moment.step == 0
    click_on(user, sheet.viewport(), sheet.stops()["Forward 1", None, 0].center() - sheet._scrolled)
    assert not is_written("0.3925")


def test_a_sum_unfolds_in_sight_however_tall_its_fold(user, views, monkeypatch):
    view, sheet = views
    user.open(overlapping(8, 4, model="network", hidden=(4,), batch=4))
    walked_to(user, view, "backward-1")
    click_on(user, sheet.viewport(), sheet.stops()["Back 1", DELTA, 0].center() - sheet._scrolled)
    assert sheet.verticalScrollBar().maximum()
    seen = [at.y() for text, at in writing(sheet.viewport(), monkeypatch) if text.startswith("δ1(1) =")]
    top = next(each.top for each in sheet.placed if each.unfolded) - sheet._scrolled.y()
    assert 0 < top + seen[0] < sheet.viewport().height() - 10


def test_the_matrices_export_as_a_drawing(user, views):
    figure = rendering.Figure(user.workspace.stage.view("step"), QSize(1280, 720))
    drawing = rendering.drawn(figure, ".svg")().decode()
    assert all(f">{number}<" in drawing for number in ("0.3775", "0.00877", "0.3589"))


def test_a_nudge_measures_the_chosen_weights_gradient(user, views):
    view, _sheet = views
    click_on(user, view.diagram, view.diagram.places(view.network).line(Weight(2, 0, 0)).center())
    user.click(view.check)
    nudged = view.text.toPlainText().partition("Chain rule")[0]
    assert nudged.count("0.0822") == 2
    assert "agree" in view.caption.text


@pytest.mark.parametrize("size", [(1366, 768), (1024, 600)])
def test_a_wide_layer_shows_its_busiest_neurons_with_no_number_over_another(user, size):
    user.window.resize(*size)
    X = np.random.default_rng(0).normal(size=(100, 783))
    wide = experiment_of(X, list(range(100)), model="network", hidden=(512, 16), activation="relu", batch=10)
    view = opened(user, wide, 1, "network")
    walked_to(user, view, "backward-1")
    places, a = view.diagram.places(view.network), view.network.signals(user.document.moment.last).a
    assert places.drawn[1] == sorted(np.argsort(-a[1])[: len(places.drawn[1])])
    boxes = [box for box, _text in view.diagram.signals.tags.values()] + list(places.strips.values())
    assert not any(first.intersects(second) for first, second in itertools.combinations(boxes, 2))
    strip, shot = places.strips[1], Shot(view.diagram)
    pixels = along(
        np.array([(strip.left() + 1, strip.center().y()), (strip.right() - 1, strip.center().y())])
    )
    strongest = pixels[shot.tints(pixels, [theme.colours.positive])[1].argmax()]
    assert strongest[0] == pytest.approx(strip.left() + a[1].argmax() / 512 * strip.width(), abs=2.5)
