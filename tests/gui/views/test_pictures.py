import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from neuronscope.gui.window.view_table import TABS
from tests.gui.plots.looking import opened
from tests.helpers import builtin, overlapping


def draw(user, pad, *places):
    points = [QPoint(round(x * pad.width()), round(y * pad.height())) for x, y in places]
    user.qtbot.mousePress(pad, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        user.qtbot.mouseMove(pad, point)
    user.qtbot.mouseRelease(pad, Qt.MouseButton.LeftButton, pos=points[-1])


def test_digits_show_the_sample_its_probabilities_and_each_class_as_pictures(user):
    view = opened(user, builtin("digits", model="softmax", scale="none"), 500, "pictures")
    user.document.select([3])
    layer = user.document.moment.model.parameters.reshape(10, 65)
    weights, row = layer[:, :64], user.document.experiment.data.X[3]
    pixels = np.array([picture.pixels for picture in view.wall.pictures]).reshape(10, 64)
    np.testing.assert_allclose(pixels, (weights / np.sort(np.abs(weights).ravel())[-4]).clip(-1, 1))
    np.testing.assert_allclose(view.sample.pixels, row.reshape(8, 8) / row.max())
    powers = np.exp(weights @ row + layer[:, 64])
    assert view.bars.shares.values == pytest.approx(powers / powers.sum())


def test_a_drawing_is_read_until_it_is_cleared(user):
    view = opened(user, builtin("digits", model="softmax", scale="none"), 3000, "pictures")
    sample = view.source.text
    draw(user, view.pad, (0.1, 0.1), (0.3, 0.1), (0.15, 0.45))
    draw(user, view.pad, (0.15, 0.28), (0.32, 0.28))
    assert (view.answer.text, view.bars.predicted) == ("Predicted: class 7", 7)
    user.qtbot.mouseClick(view.clear, Qt.MouseButton.LeftButton)
    assert view.source.text == sample


def test_every_neuron_of_a_wide_layer_has_its_picture_and_has_learned_nothing_at_first(user):
    view = opened(user, builtin("digits", model="network", hidden=(128,)), 0, "pictures")
    assert len(view.wall.pictures) == 128
    assert view.wall.rect().contains(view.wall.grid.box(127).toRect())
    view.pages.by_key["learned"].click()
    assert not any(picture.pixels.any() for picture in view.wall.pictures)


def test_pictures_are_offered_for_any_square_and_without_some_pixels(user):
    for experiment in (builtin("digits", features=tuple(range(1, 64))), overlapping(20, 784)):
        user.open(experiment)
        assert TABS["pictures"].suits(experiment)
        view = user.tab("pictures")
        draw(user, view.pad, (0.5, 0.1), (0.5, 0.9))
        assert view.body.isVisible() and view.sample.pixels.any()
