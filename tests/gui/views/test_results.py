import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn import metrics

from neuronscope.engine.notation import percent
from tests.helpers import builtin, overlapping


@pytest.fixture
def panel(user):
    user.open(builtin("overlap", model="logistic", test_size=0.3, init=(1, 1, 0)))
    panel = user.workspace.stage.show_tab("results")
    user.wait()
    return panel


def rows_where(part, label, threshold):
    return set(part.rows[(part.y == label) & (part.X.sum(axis=1) >= threshold)].tolist())


def test_dragging_the_threshold_moves_the_line_and_the_matrix_and_undoes_as_one(user, panel):
    user.drag((0, 0), (0.5, 0), (1.5, 0), plot=panel.sums)
    threshold, train = user.document.moment.model.line.threshold, user.document.run.learner.problem.train
    assert threshold == pytest.approx(1.5, abs=0.1)
    assert [row[1] for row in panel.matrix.counts] == [len(rows_where(train, y, threshold)) for y in (0, 1)]
    user.document.undo()
    assert user.document.experiment.settings.threshold is None


def test_the_roc_point_can_be_dragged_and_the_threshold_typed(user, panel):
    user.drag((0.2, 0.8), (1, 1), plot=panel.roc)
    assert panel.roc.results.roc_point.tolist() == [1, 1]
    user.type(panel.entry, "99")
    assert panel.table.rows[2] == ["Precision", "–", "–"]
    user.type(panel.entry, "many")
    assert panel.entry.text() == "99"
    user.click(panel.reset)
    assert panel.entry.text() == "0"


def test_a_cell_lights_its_points_and_keeps_up_with_them(user, panel, qtbot):
    test = user.document.run.learner.problem.test
    user.click(panel.sets.by_key["test"])
    qtbot.mouseClick(
        panel.matrix, Qt.MouseButton.LeftButton, pos=panel.matrix.cell_box(1, 1).center().toPoint()
    )
    assert user.document.selection == rows_where(test, 1, 0)
    user.type(panel.entry, "-1")
    panel.matrix.setFocus()
    user.press(Qt.Key.Key_Up)
    assert user.document.selection == rows_where(test, 0, -1) != set()
    user.press(Qt.Key.Key_Return)
    assert not user.document.selection


def test_a_large_set_is_sampled_and_then_counted_in_full(user, panel, qtbot):
    user.open(overlapping(5000, 2))
    user.document.move_by(1)
    assert "sample" in panel.note.text
    qtbot.waitUntil(lambda: np.sum(panel.matrix.counts) == 5000)
    assert np.trace(panel.matrix.counts) == user.document.moment.train.correct


def test_a_threshold_can_be_typed_as_a_probability(user):
    user.open(builtin("overlap", model="logistic"))
    panel = user.tab("results")
    user.type(panel.chance, "20%")
    assert user.document.experiment.settings.threshold == pytest.approx(-1.386294)
    user.type(panel.chance, "1")
    assert "between 0 and 1" in user.workspace.status.sentence.text


def test_all_of_it_follows_the_positive_class_and_training_does_not(user, panel):
    user.open(builtin("breast-cancer", model="logistic"))
    user.document.go_to(30)
    user.wait()
    assert panel.positive.currentText() == "positive: malignant"
    for positive, other in ((0, 1), (1, 0)):
        user.type(panel.chance, "0.2")
        moment = user.document.moment
        train = moment.model.learner.problem.train
        benign = 1 / (1 + np.exp(-moment.model.respond_to(train).z))
        called = (benign if positive else 1 - benign) >= 0.2
        predicted = np.where(called, positive, other)
        scores = metrics.precision_recall_fscore_support(
            train.y, predicted, pos_label=positive, average="binary"
        )
        assert [row[1] for row in panel.table.rows[2:5]] == list(map(percent, scores[:3]))
        cells = [(0, 0), (0, 1), (1, 0), (1, 1)]
        named = {panel.matrix.cell_name(*cell): panel.matrix.counts[cell[0]][cell[1]] for cell in cells}
        tn, fp, fn, tp = metrics.confusion_matrix(train.y == positive, called).ravel()
        assert named == {"true neg.": tn, "false pos.": fp, "false neg.": fn, "true pos.": tp}
        assert panel.roc.results.roc_point == pytest.approx([fp / (fp + tn), tp / (tp + fn)])
        assert (panel.chance.text(), panel.sums.positive) == ("0.2", positive)
        panel.positive.activated.emit(other)
        assert user.document.moment is moment
    user.open(builtin("overlap"))
    assert panel.positive.value == 1
