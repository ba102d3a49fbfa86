import threading

import pytest

from neuronscope.engine.models.trees.nodes import Tree
from neuronscope.engine.runs.run import Run
from neuronscope.gui.state.document import Document
from tests.conftest import ROOT
from tests.helpers import builtin, overlapping


def add_point(document, x):
    document.edit_points("add", lambda data: data.with_points((0, 1), [[x, 0.5]], 0))


@pytest.mark.parametrize("edits", ["S", "SP", "SPP", "PS", "PSP"])
def test_a_refused_setting_takes_no_points_with_it(qtbot, edits):
    first = builtin("xor", model="forest", steps=3)
    document, said, added = Document(first), [], []
    document.noticed.connect(lambda text, _is_failure: said.append(text))
    for place, edit in enumerate(edits):
        if edit == "S":
            document.set("trees", steps=5000)
        else:
            add_point(document, place + 2.0)
            added.append([place + 2.0, 0.5])
    qtbot.waitUntil(lambda: document.is_ready and not document.jobs.running, timeout=60_000)
    assert said == ["A forest has at most 1,000 trees."]
    assert document.run.experiment == document.experiment
    assert document.experiment.settings == first.settings
    assert [entry.title for entry in document.undo_stack.past] == ["add"] * len(added)
    while added:
        assert document.experiment.data.X[4:].tolist() == added
        assert document.experiment.settings == first.settings
        document.undo()
        added.pop()
    assert document.experiment == first
    qtbot.waitUntil(lambda: not document.jobs.running, timeout=60_000)


def test_an_edit_that_is_refused_at_once_lets_the_one_before_it_arrive(qtbot):
    document = Document(builtin("xor", model="forest", steps=3))
    add_point(document, 2.0)
    document.edit("weights", lambda old: old.with_model("perceptron").with_settings(init=(1.0,) * 9))
    qtbot.waitUntil(lambda: document.is_ready and not document.jobs.running, timeout=60_000)
    assert document.run.experiment.settings.model == "forest"
    assert len(document.run.experiment.data) == 5


def test_a_jump_to_the_end_reaches_that_of_the_run_that_is_still_being_prepared(qtbot):
    document = Document(builtin("xor", model="perceptron", epochs=1))
    document.edit("forest", lambda old: old.with_model("forest").with_settings(steps=9))
    assert document.waiting_for
    document.go_to_end()
    qtbot.waitUntil(lambda: document.is_ready and not document.jobs.running, timeout=60_000)
    assert (document.moment.step, document.moment.status) == (9, "finished")


def test_only_the_document_fires_its_signal():
    firing = [
        path.name
        for path in (ROOT / "gui").rglob("*.py")
        if any(text in path.read_text("utf-8") for text in ("document.changed.emit", "document.changed)"))
    ]
    assert not firing


@pytest.mark.parametrize("then", ["step", "edit", "undo"])
def test_stopping_a_fit_lets_go_at_once_and_loses_no_edit(qtbot, then):
    first = builtin("xor", model="tree")
    document, may_end = Document(first), threading.Event()
    document.timeline_of = lambda experiment, **options: may_end.wait(60) and Run(experiment, **options)
    add_point(document, 2.0)
    add_point(document, 3.0)
    document.jobs.cancel_shown()
    assert (document.is_ready, document.is_held, document.jobs.shown) == (True, True, None)
    may_end.set()
    qtbot.waitUntil(lambda: not document.jobs.running, timeout=60_000)
    assert (len(document.run.experiment.data), len(document.experiment.data)) == (4, 6)

    {"step": lambda: document.move_by(1), "edit": lambda: add_point(document, 4.0), "undo": document.undo}[
        then
    ]()
    qtbot.waitUntil(lambda: document.is_ready and not document.jobs.running, timeout=60_000)
    assert not document.is_held
    assert len(document.run.experiment.data) == {"step": 6, "edit": 7, "undo": 5}[then]


def test_the_windows_thread_judges_only_a_sample_of_a_large_set(user, monkeypatch):
    user.open(overlapping(5000, 3, model="forest", steps=3, test_size=0.1))
    judged, leaves = [], Tree.leaves

    def noted(tree, X):
        judged.append((threading.current_thread() is threading.main_thread(), len(X)))
        return leaves(tree, X)

    monkeypatch.setattr(Tree, "leaves", noted)
    user.document.go_to(2)
    user.wait()
    assert (False, 4500) in judged
    assert (True, 4500) not in judged
    assert user.document.part_scores["train"].rows == 4500
