from PySide6.QtCore import Qt

from tests.gui.plots.looking import opened
from tests.gui.views.diagrams import click_on
from tests.helpers import builtin


def test_the_tree_grows_by_a_split_a_step_and_a_click_shows_a_node(user):
    panel = opened(user, builtin("moons", model="tree"), 1, "tree")
    for nodes in (3, 5, 7):
        assert len(panel.diagram.boxes) == nodes
        user.press(Qt.Key.Key_Right)
    click_on(user, panel.diagram, panel.diagram.boxes[0].center())
    assert "100 + 100" in panel.text.toPlainText().replace("\xa0", " ")
    user.click(panel.moves["yes"])
    assert panel.diagram.scene.node == 1


def test_a_forest_shows_its_sample_and_each_vote(user):
    panel = opened(user, builtin("moons", model="forest"), 5, "tree")
    assert (len(panel.sample.colours), len(panel.votes.colours)) == (200, 5)
    user.document.select([41])
    assert "row 42" in panel.votes.title
    click_on(user, panel.votes, panel.votes.boxes()[1].center())
    assert user.document.moment.step == 2
