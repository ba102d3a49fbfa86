import pytest

from neuronscope.gui.state.document import Document
from neuronscope.gui.state.player import Player
from tests.helpers import builtin


@pytest.mark.parametrize(("epochs", "speed"), [(1, 5), (500, 5), (1_000, 50), (25_000, 1_000)])
def test_the_speed_suits_the_length_of_the_run_until_one_is_chosen(qtbot, epochs, speed):
    document = Document(builtin("xor", model="perceptron", epochs=epochs))
    player = Player(document)
    assert player.speed == speed
    player.choose_speed(2.0)
    document.set("epochs", epochs=5_000)
    assert player.speed_text == "2 per second"
    qtbot.waitUntil(lambda: document.is_ready and not document.jobs.running, timeout=60_000)
