from neuronscope.engine.runs import saving
from neuronscope.gui.state.preferences import recent_files
from neuronscope.gui.window.dialogs.experiments import open_handed
from tests.helpers import overlapping


def test_a_run_from_python_opens_at_its_step_and_is_never_saved_to_its_temporary_file(user, tmp_path):
    saving.save(saving.Saved(overlapping(9, 2, rate=0.7), 5), handed := tmp_path / "handed.nscope")
    open_handed(user.window.context, handed)
    user.wait()
    assert (user.document.moment.step, user.document.experiment.settings.rate) == (5, 0.7)
    assert not (handed.exists() or user.window.work.path or user.window.work.unsaved or recent_files())
