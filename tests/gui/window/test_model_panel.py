from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QToolButton

from neuronscope.engine.models.catalogue import MODELS
from neuronscope.gui.widgets.controls import Entry, Picker
from neuronscope.gui.window.dialogs.preview import Preview
from neuronscope.gui.window.model_panel import ModelPanel
from neuronscope.gui.window.settings_panel import SettingsPanel
from tests.helpers import CLASSIFIERS, builtin

SHARED = {
    "Scaling",
    "Epochs",
    "Start",
    "Order",
    "Batch",
    "Bias",
    "Seed",
    "Degree",
    "L1 penalty",
    "L2 penalty",
}
OFFERED = {
    "perceptron": SHARED | {"Convention", "A tie is", "Predict with"},
    "adaline": SHARED | {"Convention", "A tie is", "Optimiser", "Squared error"},
    "logistic": SHARED | {"A tie is", "Optimiser", "Loss"},
    "svm": SHARED | {"A tie is", "Optimiser"},
    "softmax": SHARED | {"Optimiser"},
    "network": SHARED | {"Optimiser", "Loss", "Hidden layers", "Activation", "Biases"},
    "tree": {"Scaling", "Steps", "Depth limit", "Seed", "Criterion"},
    "forest": {"Scaling", "Steps", "Depth limit", "Seed", "Criterion"},
}


def choose(user, model):
    panel = user.window.findChild(ModelPanel)
    if model in panel.models.by_key:
        user.click(panel.models.by_key[model])
    else:
        next(each for each in panel.more.menu().actions() if each.text() == MODELS[model].title).trigger()
        user.wait()


def pick(user, name, title):
    picker = user.find(Picker, name)
    picker.activated.emit(picker.findText(title))
    user.wait()


def unfold(user):
    user.click(user.find(QToolButton, "Training settings"))
    user.qtbot.wait(20)  # the layout settles


def offered(user):
    panels = user.window.findChildren(SettingsPanel)
    controls = [each for panel in panels for kind in (Entry, Picker) for each in panel.findChildren(kind)]
    return {each.accessibleName() for each in controls if each.isVisible()}


def test_every_model_can_be_chosen_and_shows_only_its_own_settings(user):
    assert offered(user) == set()
    user.open(builtin("xor"))
    unfold(user)
    for model in reversed(CLASSIFIERS):
        choose(user, model)
        assert user.document.run.experiment.settings.model == model
        assert offered(user) == OFFERED[model]


def test_a_toggled_term_lets_the_perceptron_solve_xor(user):
    user.open(builtin("xor"))
    unfold(user)
    user.click(user.find(QToolButton, "x₁·x₂"))
    user.press(Qt.Key.Key_End)
    assert user.document.moment.status == "converged"
    user.type(user.find(QLineEdit, "Degree"), "2")
    implied = user.find(QToolButton, "x₁²")
    assert (implied.isChecked(), implied.isEnabled()) == (True, False)


def test_options_reach_the_run_and_bad_ones_are_refused(user):
    choose(user, "network")
    unfold(user)
    pick(user, "Optimiser", "momentum")
    user.type(user.find(QLineEdit, "Momentum μ"), "0.5")
    layers = user.find(QLineEdit, "Hidden layers")
    user.type(layers, "3 3 2")
    user.type(layers, "513")
    assert layers.text() == "3, 3, 2"
    learner = user.document.run.learner
    assert (learner.sizes, learner.net.descent.momentum) == ((2, 3, 3, 2, 1), 0.5)


def test_new_classes_are_painted_up_to_ten(user):
    panel = user.workspace.plane_view
    width = panel.width()
    for label in range(2, 10):
        user.click(panel.new_class)
        user.click_at((0.2 * label, 3.5))
        assert user.document.experiment.data.y[-1] == label
    assert user.document.run.learner.sizes == (2, 10)
    assert not panel.new_class.isVisible()
    assert panel.width() == width


def test_all_classes_of_a_dataset_and_back_to_two(user):
    user.open(builtin("iris"))
    box = user.find(QCheckBox, "Use all classes")
    box.click()
    user.wait()
    assert (user.document.experiment.settings.model, user.document.experiment.classes) == (
        "softmax",
        (0, 1, 2),
    )
    assert user.find(QToolButton, "Main directions").isChecked()
    choose(user, "logistic")
    assert not box.isChecked()
    assert user.document.run.learner.problem.classes == ("setosa", "versicolor")


def test_a_file_opens_with_all_its_classes(user, tmp_path):
    (tmp_path / "pets.csv").write_text("size,pet\n" + "1.5,cat\n4.5,dog\n0.2,fish\n" * 3)
    user.answer(tmp_path / "pets.csv")
    user.press(Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    preview = user.shown(Preview)
    preview.classes.use_all.click()
    user.wait()
    assert not preview.classes.pickers[0].isVisible()
    user.click(preview.open_button)
    assert user.document.run.learner.problem.classes == ("cat", "dog", "fish")
