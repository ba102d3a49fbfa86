import zipfile
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.runs.messages import ending, position
from neuronscope.engine.runs.recorded import Recorded
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.saving import Saved, load, save
from tests.helpers import builtin

X, Y = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1.0]]), [0, 0, 0, 1]


def adaline(count, *, slips_from=np.inf, rate=0.1):
    """Its slip leaves the bias where it is."""
    path = [np.array([0.5, -0.5, 0.25])]
    for step in range(count):
        x, w = X[step % 4], path[-1]
        path.append(w + rate * (Y[step % 4] - w @ x) * x * [1, 1, step + 1 < slips_from])
    return np.array(path)


def recorded(path, verdict="right", right_until=None, kept=slice(None), **settings):
    steps = np.arange(len(path))
    options = {"rate": 0.1, "convention": "zero-one", "order": "fixed", "batch": 1, "init": (0.5, -0.5, 0.25)}
    experiment = builtin("and", model="adaline", **options | settings)
    until = len(path) - 1 if right_until is None else right_until
    rows = (steps[:, None] - 1) % 4
    return experiment.with_recorded(
        Recorded("a.py", steps[kept], path[kept], rows[kept], verdict, until, b"!")
    )


def test_a_right_program_plays_as_the_run_does():
    experiment = recorded(adaline(12))
    recording, run = timeline_of(experiment), Run(experiment)
    for step in range(1, 13):
        ours, theirs = run.at(step), recording.at(step)
        assert theirs.model.parameters == pytest.approx(ours.model.parameters)
        assert theirs.last.explain() == ours.last.explain()
        assert not theirs.departs
    assert recording.curves().train_loss == pytest.approx(run.curves().train_loss)
    assert recording.right is None
    assert run.experiment.recorded is None
    assert ending(recording.at(99)) == "The recording ends here, at step 12."


def test_a_wrong_step_keeps_their_weights_and_the_rules_apart():
    theirs, right = adaline(12, slips_from=3), adaline(12)
    recording = timeline_of(recorded(theirs, "wrong", 2))
    assert [recording.at(step).departs for step in range(5)] == [False, False, False, True, True]
    moment = recording.at(3)
    assert moment.model.parameters.tolist() == theirs[3].tolist()
    assert moment.last.after.parameters == pytest.approx(right[3])
    assert recording.agreeing(moment.last).tolist() == [True, True, False]
    assert recording.right.path(12)[1] == pytest.approx(right)
    assert recording.path(12)[1].tolist() == theirs.tolist()


def test_a_thinned_run_shows_only_steps_that_were_kept():
    kept = [0, 1, 2, 3, 4, 21, 22, 50]
    recording = timeline_of(recorded(adaline(50, slips_from=3), "wrong", 2, kept))
    assert [recording.nearest(5, 1), recording.nearest(20, -1), recording.nearest(99, 1)] == [21, 4, 50]
    assert (recording.at(20).step, recording.at(21).shown, recording.at(22).last.number) == (4, None, 22)
    assert recording.right.path(50)[1] == pytest.approx(adaline(50)[kept])
    assert recording.curves().steps.tolist() == kept
    assert recording.curves().epoch_ends.tolist() == [4]
    assert recording.next_update(4) == 21


def test_a_program_that_leaves_a_row_out_has_no_epochs_and_the_right_run_takes_every_row():
    path, rows = [np.array([0.5, -0.5, 0.25])], np.arange(-1, 6)[:, None] % 3
    for (row,) in rows[1:]:
        path.append(path[-1] + 0.1 * (Y[row] - path[-1] @ X[row]) * X[row])
    experiment = recorded(np.array(path), "wrong", 3)
    recording = timeline_of(experiment.with_recorded(replace(experiment.recorded, rows=rows)))
    assert position(recording.learner, 5) == "Step 5"
    assert recording.right.path(6)[1] == pytest.approx(adaline(6))


def test_arithmetic_that_a_right_program_did_not_follow_is_not_shown():
    assert timeline_of(recorded(adaline(4, rate=0.2))).at(1).shown is None


def test_it_ends_before_the_weights_stop_being_numbers():
    path = adaline(8)
    path[6:] = np.nan
    moment = timeline_of(recorded(path, "wrong", 5)).at(8)
    assert (moment.step, moment.status) == (5, "diverged")


def test_no_edit_keeps_the_recording():
    experiment = recorded(adaline(4))
    edits = experiment.with_settings(rate=1), experiment.with_data(experiment.data), experiment.longer()
    assert [each.recorded for each in edits] == [None] * 3


def test_it_is_saved_whole_also_as_a_pin(tmp_path):
    live, pin = recorded(adaline(8, slips_from=3), "wrong", 2), recorded(adaline(4))
    save(Saved(live, 3, (builtin("xor"), pin)), tmp_path / "a.nscope")
    opened = load(tmp_path / "a.nscope")
    assert opened.pins[0].recorded is None
    for old, new in ((live, opened.experiment), (pin, opened.pins[1])):
        np.testing.assert_equal(vars(new.recorded), vars(old.recorded))


@pytest.mark.parametrize(
    ("name", "array"),
    [("rows", np.full((5, 1), 4)), ("rows", np.zeros((5, 2), int)), ("parameters", np.zeros((5, 2))),
     ("steps", np.array([0, 2, 1, 3, 4])), ("steps", np.arange(0)),
     ("steps", np.array([0, 1, 2, 3, 10**9])), ("parameters", np.full((5, 3), 1e300))],
)  # fmt: skip
def test_a_recording_that_does_not_fit_its_data_is_refused(tmp_path, name, array):
    save(Saved(recorded(adaline(4)), 0), tmp_path / "a.nscope")
    with zipfile.ZipFile(tmp_path / "a.nscope") as old, zipfile.ZipFile(tmp_path / "b.nscope", "w") as new:
        for each in old.namelist():
            with new.open(each, "w") as member:
                np.save(member, array) if each == f"recorded0/{name}.npy" else member.write(old.read(each))
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "b.nscope")


def test_the_swing_holds_the_loss_of_every_step_between_the_curves_points():
    path = adaline(900, slips_from=3)
    recording = timeline_of(recorded(path, "wrong", 2))
    points, losses = recording.curves().steps.astype(int), np.square(path @ X.T - Y).mean(axis=1)
    swing, stretches = recording.swing(points), [losses[a : b + 1] for a, b in pairwise(points)]
    assert swing.is_exact and max(map(len, stretches)) > 2
    assert swing.low[:, 0] == pytest.approx([each.min() for each in stretches])
    assert swing.high[:, 0] == pytest.approx([each.max() for each in stretches])
    assert not timeline_of(recorded(path, kept=slice(None, None, 3))).swing(points).is_exact
