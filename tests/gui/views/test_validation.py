import pytest
from PySide6.QtCore import Qt

from neuronscope.engine.analysis.sweep import error_text
from neuronscope.gui.window.status import Status
from tests.helpers import builtin


def filled(user, view):
    user.qtbot.waitUntil(lambda: len(view.points) == len(view.sweep.values), timeout=90_000)
    user.wait()


@pytest.mark.parametrize(("name", "model"), [("moons", "logistic"), ("curve", "linear")])
def test_a_click_opens_the_run_whose_error_was_plotted(user, name, model):
    user.open(start := builtin(name, model=model, degree=1, epochs=20))
    view = user.tab("validation")
    assert not view.plot.isVisible()
    user.click(view.hold_out)
    filled(user, view)
    points, chart, frame = dict(view.points), view.plot.chart, view.plot.frame
    user.click_at((3, (frame.top + frame.bottom) / 2), plot=view.plot)
    moment = user.document.moment
    assert moment.experiment.settings.degree == 3 and moment.status == "finished"
    assert points[3].fits[0][:2] == (moment.train, moment.validation)
    assert all(view.points[value] is point for value, point in points.items())  # nothing is trained again
    lowest = min(point.error("validation", chart.quantity) for point in points.values() if not point.failed)
    assert error_text(lowest, chart.quantity) in view.caption.text
    for _edit in range(2):
        user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.document.experiment == start and user.document.moment.step == 0


def test_a_fold_is_picked_and_the_chart_stays(user):
    user.open(builtin("moons", model="logistic", epochs=3))
    view = user.tab("validation")
    user.click(view.use_folds)
    filled(user, view)
    sweep = view.sweep
    view.fold.picked.emit(2)
    user.wait()
    problem = user.document.run.learner.problem
    assert problem.validation.rows.tolist() == problem.folds[1].tolist() and view.sweep is sweep


def test_the_test_score_is_covered_until_asked_for_and_again_after_a_change(user):
    status = user.window.findChild(Status)
    user.open(builtin("moons", model="logistic", test_size=0.2))
    assert "Test" in status.score.text and not status.uncover.isVisible()
    user.document.set("validate", validation_size=0.2)
    user.wait()
    assert "Validation" in status.score.text and "Test" not in status.score.text
    user.click(status.uncover)
    user.document.go_to(50)
    assert f"Test: {user.document.moment.test.in_words(brief=True)}" in status.score.text
    user.document.set("choose on", degree=2)
    user.wait()
    assert "Test" not in status.score.text and status.uncover.isVisible()


def test_no_view_judges_the_test_rows_while_they_are_covered(user):
    user.open(builtin("moons", model="logistic", epochs=2, test_size=0.2, validation_size=0.2))
    user.document.go_to(200)
    moment, problem = user.document.moment, user.document.run.learner.problem

    def shown():
        user.tab("plane")
        crosses = len(user.plane.wrong)
        tabs = [key for key, button in user.tab("results").sets.by_key.items() if button.isEnabled()]
        table = user.tab("points").table
        losses = [table.cell(part.rows[0], table.columnCount() - 2)[0] for part in problem.parts.values()]
        peers = user.tab("scikit-learn")
        user.qtbot.waitUntil(lambda: peers.result is not None, timeout=60_000)
        return crosses, tabs, len(list(filter(None, losses))), peers.table.columnCount() - 2

    wrong = [score.rows - score.correct for score in moment.scores.values()]
    assert all(wrong) and shown() == (sum(wrong[:2]), ["train", "validation"], 2, 2)
    user.document.uncover_test()
    assert shown() == (sum(wrong), ["train", "validation", "test"], 3, 3)


def test_a_test_file_is_opened_protected_and_removed(user, tmp_path):
    user.open(start := builtin("moons", test_size=0.2))
    (path := tmp_path / "test.csv").write_text(
        ",".join((*start.data.features, "class")) + "\n0.5,1,0\n1,-1,1\n"
    )
    user.answer(path)
    user.window.context.actions["open-test"].trigger()
    user.wait()
    problem = user.document.run.learner.problem
    assert problem.test.X.tolist() == [[0.5, 1], [1, -1]] and len(problem.train) == len(start.data)
    assert path in user.window.context.work.tables
    user.window.context.actions["drop-test"].trigger()
    user.wait()
    assert list(user.document.run.learner.problem.parts) == ["train"]


def test_esc_stops_the_sweep_until_it_is_told_to_go_on(user):
    user.open(builtin("moons", model="logistic", epochs=3))
    view = user.tab("validation")
    user.document.set("folds", folds=3)
    user.qtbot.waitUntil(lambda: view.sweep is not None and bool(user.document.jobs.shown))
    user.window.stop()
    user.qtbot.waitUntil(lambda: not user.document.jobs.running)
    assert len(view.points) < len(view.sweep.values) and "stopped" in view.caption.text
    user.click(view.go_on)
    filled(user, view)
    assert not view.go_on.isVisible() and "lowest" in view.caption.text
