import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QToolButton

from neuronscope.engine.analysis import comparison
from neuronscope.engine.errors import InputError
from neuronscope.engine.runs import saving
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import home
from neuronscope.gui.window.failures import catch_failures
from neuronscope.gui.window.settings_panel import DATA_FIELDS
from tests.conftest import ROOT
from tests.helpers import regression_of

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
EDIT_AND_WAIT = """
from neuronscope.gui.window.app import start
app, window = start(None)
window.document.set("rate", rate=0.75)
window.document.jobs.changed.connect(lambda: window.document.jobs.is_writing or print(flush=True))
app.exec()
"""
DIE_WHILE_SAVING = """
import os, sys, numpy as np
from pathlib import Path
from neuronscope.gui.state.snapshot import stamp_of
from neuronscope.gui.window.app import start
app, window = start(None)
window.document.set("rate", rate=0.75)
def save():
    if not window.document.jobs.is_writing and not window.work.path:
        np.lib.format.write_array = np.save = lambda *args, **options: os.kill(os.getpid(), 9)
        window.document.state.source.path = Path(sys.argv[1])
        window.document.state.source.stamp = stamp_of(window.work.path)
        window.commands["save"].trigger()
window.document.jobs.changed.connect(save)
app.exec()
"""
QUIT_AT_ONCE = """
import neuronscope.__main__, neuronscope.gui.window.app
from PySide6.QtCore import QTimer
def start(*files, start=neuronscope.gui.window.app.start):
    app, window = start(*files)
    QTimer.singleShot(400, window.commands["quit"].trigger)
    return app, window
neuronscope.gui.window.app.start = start
raise SystemExit(neuronscope.__main__.main())
"""


def test_moving_the_cursor_and_browsing_built_ins_is_not_work(user):
    user.press(Qt.Key.Key_End)
    user.click(user.find(QToolButton, "XOR"))
    assert user.window.close()


def test_quitting_asks_and_can_be_cancelled(user):
    user.click_at((2, 3))
    waiting = user.answer(Button.Cancel)
    user.press(Qt.Key.Key_Q, CTRL)
    assert not waiting
    assert user.window.isVisible()


def test_points_replaced_by_a_built_in_can_still_be_saved_on_quitting(user, tmp_path):
    user.click_at((2, 3))
    user.click(user.find(QToolButton, "XOR"))
    user.answer(Button.Save, tmp_path / "mine.nscope")
    user.press(Qt.Key.Key_Q, CTRL)
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert len(saving.load(tmp_path / "mine.nscope").experiment.data) == 21
    assert list((home() / "unsaved").iterdir()) == []


def test_changed_settings_of_a_saved_file_outlast_a_look_at_a_built_in(user, tmp_path):
    user.answer(tmp_path / "lab")
    user.press(Qt.Key.Key_S, CTRL)
    user.document.set("rate", rate=0.75)
    user.click(user.find(QToolButton, "XOR"))
    user.click(user.find(QToolButton, "AND"))
    assert user.unsaved[0].settings.rate == 0.75


@pytest.mark.parametrize("field", DATA_FIELDS[:3], ids=lambda field: field.title)
def test_typing_the_same_recipe_again_keeps_the_points_added_to_a_built_in(user, field):
    user.click(user.find(QToolButton, "Spiral"))
    same = field.read(user.document.experiment)
    user.document.edit("set", lambda experiment: field.write(experiment, same))
    user.click_at(user.document.experiment.data.X.max(axis=0))
    user.document.edit("set", lambda experiment: field.write(experiment, same))
    assert len(user.document.experiment.data) == 201


def test_work_saved_before_its_settings_were_refused_opens_with_its_data(user, tmp_path):
    good = regression_of([1, 2, 3], [(1, 0), (2, 5), (3, 1)], model="network", rate=0.75)
    path = tmp_path / "early.nscope"
    saving.save(saving.Saved(good.with_model("tree"), 0, (good,)), path)
    with pytest.raises(InputError, match="cannot predict all"):
        saving.load(path)
    user.window.take(path)
    user.wait()
    live, pin = user.document.state.experiments
    assert live.data.y.tolist() == [[1, 0], [2, 5], [3, 1]]
    assert (live.settings.model, pin.settings) == ("network", good.settings)
    assert "settings were reset" in user.window.findChild(QMessageBox).text()


def test_a_pin_that_the_same_race_displaces_again_stays_unsaved_work(user):
    pins, live = user.document.shared(Pins), user.document.experiment
    pins.compare(comparison.race(live))
    user.document.set("rate", rate=0.75)
    pins.pin_live()
    user.document.set("rate", rate=live.settings.rate)
    pins.compare(comparison.race(live))
    assert 0.75 not in [run.settings.rate for run in user.document.state.experiments]
    assert 0.75 in [run.settings.rate for each in user.window.work.unsaved for run in each.state.experiments]


def test_pinned_runs_are_saved_with_their_own_data(user, tmp_path):
    pins = user.document.shared(Pins)
    pins.pin_live()
    user.click_at((2, 3))
    pins.pin_live()
    user.document.set("rate", rate=0.75)
    user.answer(tmp_path / "lab")
    user.press(Qt.Key.Key_S, CTRL)
    pins.remove(*pins.pins)
    user.answer(Button.Discard)
    user.window.take(tmp_path / "lab.nscope")
    user.wait()
    assert [(len(pin.experiment.data), pin.experiment.settings.rate) for pin in pins.pins] == [
        (20, 0.1),
        (21, 0.1),
    ]
    assert pins.pins[1].experiment.data is user.document.experiment.data


def test_saving_and_opening_again(user, tmp_path):
    user.click_at((2, 3))
    user.document.go_to(33)
    state = user.document.moment.model.state.tolist()
    user.answer(tmp_path / "lecture")
    user.press(Qt.Key.Key_S, CTRL)
    assert user.window.windowTitle() == "lecture.nscope – Neuronscope"
    user.click(user.find(QToolButton, "XOR"))
    assert user.window.work.path is None
    user.window.take(tmp_path / "lecture.nscope")
    user.wait()
    assert (user.document.moment.step, user.document.moment.model.state.tolist()) == (33, state)
    assert (user.window.work.path, user.window.work.unsaved) == (tmp_path / "lecture.nscope", [])


@pytest.mark.parametrize("home_is_usable", [True, False])
def test_a_killed_windows_work_is_offered_back_but_not_a_live_ones(user, monkeypatch, home_is_usable):
    if not home_is_usable:
        (home() / "file").touch()
        monkeypatch.setenv("NEURONSCOPE_HOME", str(home() / "file"))
    recovery = user.window.work.recovery
    with subprocess.Popen([sys.executable, "-c", EDIT_AND_WAIT], stdout=subprocess.PIPE, cwd=ROOT) as other:
        other.stdout.readline()
        recovery.look_for_offers()
        offered_while_alive = list(recovery.offers)
        other.kill()
    assert offered_while_alive == []
    recovery.look_for_offers()
    user.wait()
    user.click(user.workspace.banner.restore)
    assert user.document.experiment.settings.rate == 0.75
    assert user.window.work.unsaved
    assert not user.workspace.banner.isVisible()
    recovery.close()


def test_a_kill_during_a_save_leaves_the_old_file_and_the_new_work(user, tmp_path):
    path = tmp_path / "lecture.nscope"
    saving.save(saving.Saved(user.document.experiment, 7), path)
    killed = subprocess.run([sys.executable, "-c", DIE_WHILE_SAVING, path], cwd=ROOT, timeout=60)
    assert abs(killed.returncode) == 9
    assert saving.load(path).step == 7
    user.window.work.recovery.look_for_offers()
    user.wait()
    user.click(user.workspace.banner.restore)
    assert user.document.experiment.settings.rate == 0.75


def test_a_save_with_no_room_says_so_and_loses_nothing(user, tmp_path):
    resource, path = pytest.importorskip("resource"), tmp_path / "lecture.nscope"
    user.answer(path)
    user.press(Qt.Key.Key_S, CTRL)
    user.click_at((2, 3))
    waiting, limits = user.answer(Button.Ok), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        user.press(Qt.Key.Key_S, CTRL)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (waiting, list(tmp_path.iterdir())) == ([], [path])
    assert (len(saving.load(path).experiment.data), len(user.unsaved[0].data)) == (20, 21)


@pytest.mark.parametrize("remembered", ["{", "[1]", '{"split-right": 3, "tab": [], "geometry": 5}'])
def test_it_starts_with_corrupt_settings_and_quits_cleanly_while_compiling(remembered, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (home() / "window.json").write_text(remembered)
    done = subprocess.run([sys.executable, "-c", QUIT_AT_ONCE], capture_output=True, cwd=ROOT, timeout=60)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False)
    assert '"geometry"' in (home() / "window.json").read_text()


def test_an_unexpected_exception_is_logged_and_told_once(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_failures(user.window.context)
    user.click_at((2, 3))
    for _time in range(2):
        try:
            raise RuntimeError("out of the blue")
        except RuntimeError:
            sys.excepthook(*sys.exc_info())
    box = user.shown(QMessageBox)
    assert str(home() / "neuronscope.log") in box.text()
    assert user.window.findChildren(QMessageBox) == [box]
    assert "out of the blue" in (home() / "neuronscope.log").read_text()
    assert len(saving.load(next((home() / "unsaved").glob("*.nscope"))).experiment.data) == 21
    box.close()


def test_a_view_that_fails_as_it_opens_is_reported(user, monkeypatch):
    failures = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, _error, _traceback: failures.append(kind))
    monkeypatch.setattr("neuronscope.gui.views.results.view.ResultsView.refresh", lambda view: [][0])
    user.workspace.stage.show_tab("results")
    monkeypatch.undo()
    assert set(failures) == {IndexError}


def test_a_pin_on_other_data_is_not_saved_over_the_open_file(user, tmp_path):
    pins = user.document.shared(Pins)
    pins.pin_live()
    user.click(user.find(QToolButton, "XOR"))
    user.answer(tmp_path / "xor")
    user.press(Qt.Key.Key_S, CTRL)
    pins.swap(pins.pins[0])
    user.wait()
    assert (user.document.experiment.data.name, user.window.work.path) == ("blobs", None)
