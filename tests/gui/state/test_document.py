import pytest

from neuronscope.gui.state.document import Document
from tests.conftest import ROOT
from tests.helpers import builtin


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


def test_only_the_document_fires_its_signal():
    firing = [
        path.name
        for path in (ROOT / "gui").rglob("*.py")
        if any(text in path.read_text("utf-8") for text in ("document.changed.emit", "document.changed)"))
    ]
    assert not firing
