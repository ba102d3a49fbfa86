import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from neuronscope.engine.models.network.layout import Weight
from neuronscope.gui.window.view_tabs import TABS
from tests.helpers import builtin, overlapping


def opened(user, tab, experiment, step=0):
    user.open(experiment)
    user.document.go_to(step)
    view = user.tab(tab)
    user.qtbot.wait(20)  # the layout settles
    user.wait()
    return view


def click_on(user, canvas, point):
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())
    user.wait()


def test_layers_and_neurons_are_added_and_removed_on_the_diagram(user):
    user.document.restart("open", builtin("xor", model="network", hidden=(2, 1)))
    user.wait()
    user.tab("network")
    for name, hidden in [
        ("Add a neuron to layer 1", (3, 1)),
        ("Add a hidden layer", (3, 1, 1)),
        ("Remove a neuron from layer 2", (3, 1)),
        ("Remove the last hidden layer", (3,)),
        ("Remove the last hidden layer", ()),
        ("Add a hidden layer", (4,)),
    ]:
        user.click(user.find(QToolButton, name))
        assert user.document.run.learner.hidden == hidden


def test_a_sample_goes_forward_and_back_layer_by_layer(user):
    panel = opened(user, "network", builtin("xor", model="network", hidden=(2,)), 2)
    titles = []
    for _phase in range(7):
        user.click(panel.on)
        titles.append(panel.text.toPlainText().split("\t")[0].strip())
    assert titles == ["Sample", "Layer 1", "Layer 2", "Predict", "Back 2", "Back 1", "Update"]
    user.click(panel.back)
    assert panel.phase == "backward-1"
    assert user.document.moment.step == 2


def test_a_clicked_weight_shows_its_chain_rule_and_takes_a_typed_value(user):
    panel = opened(user, "network", builtin("xor", model="network", hidden=(2,)), 2)
    weight, before = Weight(2, 0, 1), user.document.moment.model.parameters.tolist()
    click_on(user, panel.diagram, panel.diagram.places(panel.network).line(weight).center())
    assert panel.weight == weight
    assert panel.text.toPlainText().startswith("Chain rule")
    user.type(panel.choice.value, "abc")
    assert user.document.moment.step == 2
    user.type(panel.choice.value, "0.25")
    assert user.document.moment.step == 0
    assert user.document.moment.model.parameters.tolist() == [*before[:7], 0.25, before[8]]


def test_the_tree_grows_by_a_split_a_step_and_a_click_shows_a_node(user):
    panel = opened(user, "tree", builtin("moons", model="tree"), 1)
    for nodes in (3, 5, 7):
        assert len(panel.diagram.boxes) == nodes
        user.press(Qt.Key.Key_Right)
    click_on(user, panel.diagram, panel.diagram.boxes[0].center())
    assert "100 + 100" in panel.text.toPlainText().replace("\xa0", " ")
    user.click(panel.moves["left"])
    assert panel.diagram.scene.node == 1


def test_a_forest_shows_its_sample_and_each_vote(user):
    panel = opened(user, "tree", builtin("moons", model="forest"), 5)
    assert (len(panel.sample.colours), len(panel.votes.colours)) == (200, 5)
    user.document.select([41])
    assert "row 42" in panel.votes.title
    click_on(user, panel.votes, panel.votes.boxes()[1].center())
    assert user.document.moment.step == 2


def test_digits_show_the_sample_and_each_class_as_pictures(user):
    gallery = opened(user, "pictures", builtin("digits", model="softmax"), 500).gallery
    user.document.select([3])
    weights = user.document.moment.model.parameters.reshape(10, 65)[:, :64]
    pixels = np.array([picture.pixels for picture in gallery.pictures])
    np.testing.assert_allclose(pixels, weights.reshape(10, 8, 8) / np.abs(weights).max())
    row = user.document.experiment.data.X[3]
    np.testing.assert_allclose(gallery.sample, row.reshape(8, 8) / row.max())
    assert sum(picture.output for picture in gallery.pictures) == pytest.approx(1)


def test_an_svm_is_drawn_beside_the_widest_line(user):
    opened(user, "scikit-learn", builtin("blobs", model="svm"))
    user.qtbot.waitUntil(lambda: bool(user.document.overlays), timeout=60_000)
    widest = next(each.model for each in user.document.overlays if each.name == "Maximum margin")
    data = user.document.experiment.data
    margins = (2 * data.y - 1) * widest.respond(data.X).z
    assert [margins[data.y == label].min() for label in (0, 1)] == pytest.approx([1, 1])


def test_pictures_are_offered_for_any_square_and_without_some_pixels(user):
    for experiment in (builtin("digits", features=tuple(range(1, 64))), overlapping(20, 784)):
        user.open(experiment)
        assert TABS["pictures"].suits(experiment)
        assert user.tab("pictures").body.isVisible()
