import pytest

from tests.gui.plots.looking import opened
from tests.helpers import builtin


def test_an_svm_is_drawn_beside_the_widest_line(user):
    opened(user, builtin("blobs", model="svm"), 0, "scikit-learn")
    user.qtbot.waitUntil(lambda: bool(user.document.overlays), timeout=60_000)
    widest = next(each.model for each in user.document.overlays if each.name == "Maximum margin")
    data = user.document.experiment.data
    margins = (2 * data.y - 1) * widest.respond(data.X).z
    assert [margins[data.y == label].min() for label in (0, 1)] == pytest.approx([1, 1])
