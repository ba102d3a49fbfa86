import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from tests.gui.plots.looking import opened, writing
from tests.helpers import experiment_of


def test_many_classes_take_two_rows_and_a_hover_unfolds_them(user, monkeypatch):
    points = np.random.default_rng(0).normal(size=(300, 2))
    opened(user, experiment_of(points, np.arange(300) % 100, model="softmax"), 0)
    plane, legend = user.plane, user.plane.legend
    legend.update()
    texts = [text for text, _at in writing(plane, monkeypatch)]
    named = sum(text in texts for _glyph, text in legend.keys)
    assert legend.size().height() < 40
    assert f"{len(legend.keys) - named} more…" in texts
    assert user.window.width() == 1280

    at = plane.mapFromScene(legend.sceneBoundingRect().center())
    QApplication.sendEvent(plane.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, plane.mapToGlobal(at)))
    assert QToolTip.text().startswith("<img")
    QToolTip.hideText()
