"""Right rows of weights, and then a line of final weights."""

import numpy as np
import pytest

from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.reading import read_pasted
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from tests.helpers import experiment_of

X, Y = np.array([[2, 1], [-1, 2], [1, -3], [-2, -1], [3, 2.0]]), [1, 0, 1, 0, 0]


def epoch_ends(epochs, X=X):
    p, ends = np.zeros(3), []
    for _epoch in range(epochs):
        for x, y in zip(np.column_stack([X, np.ones(5)]), Y, strict=True):
            p = p + 0.05 * (y - 1 / (1 + np.exp(-p @ x))) * x
        ends.append(p)
    return ends


def said(label, p):
    return f"{label} [{p[0]:.5f} {p[1]:.5f}] bias: {p[2]:.5f}\n"


def verdict_on(ends, ending, every=1, whole_run=True, **settings):
    rows = [said(f"Epoch {k} weights:", p) for k, p in enumerate(ends, 1) if k % every == 0]
    experiment = experiment_of(X, Y, model="logistic", rate=0.05, epochs=14, **settings)
    return check(read_pasted("".join(rows) + ending), experiment, whole_run=whole_run)


@pytest.mark.parametrize("label", ["Final weights:", "최종 가중치:", "Done.\nweights:"])
@pytest.mark.parametrize(("every", "whole_run"), [(1, True), (1, False), (3, True)])
def test_only_the_runs_own_end_is_right(label, every, whole_run):
    ends = epoch_ends(14)
    assert verdict_on(ends, said(label, ends[-1]), every, whole_run).matches
    for wrong in (ends[-1] + [0, 0, 0.01], ends[-2], np.array([9, 9, 9])):
        verdict = verdict_on(ends, said(label, wrong), every, whole_run)
        difference = verdict.difference
        assert (verdict.matches, verdict.compared, difference.step) == (False, "final-weights", 70)
        assert difference.line == 14 // every + 1 + label.count("\n")
        assert difference.right == pytest.approx(ends[-1])


def test_a_run_of_unknown_length_may_end_in_any_later_epoch():
    ends = epoch_ends(30)
    assert verdict_on(ends[:4], said("Final weights:", ends[8]), whole_run=False).matches
    with pytest.raises(UndecidedError, match="line 5"):
        verdict_on(ends[:4], said("Final weights:", ends[29]), whole_run=False)


def test_final_weights_may_be_in_the_features_own_units():
    ends = epoch_ends(14, (X - X.mean(axis=0)) / X.std(axis=0))
    w = ends[-1][:2] / X.std(axis=0)
    ending = said("Final weights:", [*w, ends[-1][2] - w @ X.mean(axis=0)])
    assert verdict_on(ends, ending, scale="standard").matches


def test_weights_that_are_printed_for_comparison_are_not_the_programs():
    ends, theirs = epoch_ends(14), said("sklearn final weights:", [1, 2, 3])
    assert verdict_on(ends, said("Final weights:", ends[-1]) + theirs).matches
    assert not verdict_on(ends, said("Final weights:", ends[0]) + theirs).matches


def test_rows_may_be_printed_before_each_epoch_of_a_longer_run():
    ends = epoch_ends(20)
    rows = "".join(said(f"Epoch {k} weights:", p) for k, p in enumerate([np.zeros(3), *ends[:-1]]))
    assert verdict_on([], rows + said("Final weights:", ends[-1]), whole_run=False).matches
