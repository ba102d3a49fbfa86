import numpy as np
from PySide6.QtCore import Qt

from tests.helpers import builtin


def test_the_box_plot_shows_the_spread_and_features_are_chosen_with_undo(user):
    user.open(builtin("breast-cancer", seed=42))
    panel = user.tab("features")
    names = user.document.experiment.data.features
    assert {names[j] for j in np.argsort(panel.as_given.quartiles[-1])[-3:]} == {
        "mean area",
        "area error",
        "worst area",
    }
    assert np.abs(panel.scaled.quartiles[2]).max() < 0.5
    assert "malignant: 170 train, 42 test" in panel.counts.toPlainText()
    panel.features.setFocus()
    panel.features.setCurrentRow(0)
    user.press(Qt.Key.Key_Space)
    assert user.document.run.learner.problem.features == names[1:]
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert panel.features.item(0).checkState() == Qt.CheckState.Checked
