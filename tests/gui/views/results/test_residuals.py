import numpy as np
import pytest
from sklearn.metrics import mean_squared_error, r2_score

from neuronscope.gui.widgets import theme
from tests.gui.plots.looking import PlotShot, gaps, opened
from tests.helpers import builtin, regression_of


def test_each_part_has_scikit_learns_scores(user):
    page = opened(user, builtin("line", init=(0.5, 2), test_size=0.3), 0, "results").residuals
    problem = user.document.run.learner.problem
    assert [row[0] for row in page.table.rows] == ["", "Training set", "Test set"]
    for row, part in zip(page.table.rows[1:], (problem.train, problem.test), strict=True):
        error, r2 = (score(part.y, 0.5 * part.X + 2) for score in (mean_squared_error, r2_score))
        shown = [float(cell.replace("−", "-")) for cell in row[1:]]
        assert shown == pytest.approx([error, error**0.5, r2], abs=1e-4)
    user.click(page.sets.by_key["test"])
    assert page.plot.rows.tolist() == problem.test.rows.tolist()


def test_a_residual_is_drawn_at_its_prediction_and_selects_its_point(user):
    page = opened(user, regression_of([0, 1, 2], [3, 1, 6], init=(2, 1)), 0, "results").residuals
    shot = PlotShot(page.plot)
    assert gaps(shot.pixels([(1, 2), (3, -2), (5, 1)]), shot.find(theme.colours.chosen)).max() < 1
    user.click_at((3, -2), plot=page.plot)
    assert user.document.selection == {1}
    user.click_at((3, 2), plot=page.plot)
    assert not user.document.selection


def test_constant_targets_have_no_r2(user):
    page = opened(user, regression_of(np.arange(3), [5, 5, 5]), 0, "results").residuals
    assert page.table.rows[1][1:] == ["25", "5", "–"]
