from PySide6.QtWidgets import QToolButton

from neuronscope.engine.models.network.layout import Weight
from tests.gui.plots.looking import opened
from tests.gui.views.diagrams import click_on
from tests.helpers import builtin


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
    panel = opened(user, builtin("xor", model="network", hidden=(2,)), 2, "network")
    user.workspace.stage.toggle_fill(user.workspace.stage.keys.index("network"))
    titles = []
    for _phase in range(7):
        user.click(panel.on)
        titles.append(panel.sheet.placed[0].fold.title)
    assert titles == ["Sample", "Forward 1", "Forward 2", "Loss", "Back 2", "Back 1", "Update 1"]
    user.click(panel.back)
    assert panel.phase == "backward-1"
    assert user.document.moment.step == 2


def test_a_clicked_weight_shows_its_chain_rule_and_takes_a_typed_value(user):
    panel = opened(user, builtin("xor", model="network", hidden=(2,)), 2, "network")
    weight, before = Weight(2, 0, 1), user.document.moment.model.parameters.tolist()
    click_on(user, panel.diagram, panel.diagram.places(panel.network).line(weight).center())
    assert panel.weight == weight
    assert panel.text.toPlainText().startswith("Chain rule")
    user.type(panel.choice.value, "abc")
    assert user.document.moment.step == 2
    user.type(panel.choice.value, "0.25")
    assert user.document.moment.step == 0
    assert user.document.moment.model.parameters.tolist() == [*before[:7], 0.25, before[8]]
