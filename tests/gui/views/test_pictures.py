import numpy as np
import pytest

from neuronscope.gui.window.view_table import TABS
from tests.gui.views.diagrams import opened
from tests.helpers import builtin, overlapping


def test_digits_show_the_sample_and_each_class_as_pictures(user):
    gallery = opened(user, "pictures", builtin("digits", model="softmax"), 500).gallery
    user.document.select([3])
    weights = user.document.moment.model.parameters.reshape(10, 65)[:, :64]
    pixels = np.array([picture.pixels for picture in gallery.pictures])
    np.testing.assert_allclose(pixels, weights.reshape(10, 8, 8) / np.abs(weights).max())
    row = user.document.experiment.data.X[3]
    np.testing.assert_allclose(gallery.sample, row.reshape(8, 8) / row.max())
    assert sum(picture.output for picture in gallery.pictures) == pytest.approx(1)


def test_pictures_are_offered_for_any_square_and_without_some_pixels(user):
    for experiment in (builtin("digits", features=tuple(range(1, 64))), overlapping(20, 784)):
        user.open(experiment)
        assert TABS["pictures"].suits(experiment)
        assert user.tab("pictures").body.isVisible()
