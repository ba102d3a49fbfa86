from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from neuronscope.engine.analysis.chain import PHASES
from tests.helpers import builtin


def test_slow_motion_lights_each_line_in_turn_and_stops(user, qtbot):
    user.open(builtin("overlap", model="logistic"))
    panel = user.workspace.stage.show_tab("neuron")
    seen = []
    panel.timer.timeout.connect(lambda: seen.append((panel.diagram.phase, user.document.phase, panel.grab())))
    panel.timer.setInterval(1)
    user.click(panel.slow)
    qtbot.waitUntil(lambda: not panel.slow.isChecked())
    assert [each[:2] for each in seen] == [(phase.key, phase.section) for phase in PHASES[1:]]
    user.workspace.stage.show_tab("step")
    assert user.document.phase == ""


def test_phases_by_hand_follow_the_cursor(user):
    panel = user.workspace.stage.show_tab("neuron")
    assert "after the threshold" in panel.caption.text
    user.click(panel.stages.by_key["backward"])
    user.click(user.find(QToolButton, "Previous phase"))
    assert "the chain stops here" in panel.caption.text
    user.press(Qt.Key.Key_Right)
    user.press(Qt.Key.Key_Right)
    assert (panel.diagram.chain.z_text, user.document.phase) == ("1.2882", "gradient")
