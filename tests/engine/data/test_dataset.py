"""Large data that is held in bytes behaves as the same numbers do in floats."""

import numpy as np
import pytest

from neuronscope.engine.analysis import pictures
from neuronscope.engine.analysis.point_table import export_points
from neuronscope.engine.data import dataset, tables
from neuronscope.engine.data.tables.held_out import with_test_rows
from neuronscope.engine.export.code.data import data_source
from neuronscope.engine.runs.run import Run
from tests.helpers import experiment_of

PIXELS = np.random.default_rng(0).integers(256, size=(8192, 64)).astype(float)
LABELS = np.arange(len(PIXELS)) % 2


def test_much_data_that_bytes_hold_takes_an_eighth_of_the_memory():
    data = experiment_of(PIXELS, LABELS).data
    assert data.X.nbytes == PIXELS.nbytes / 8
    assert np.array_equal(data.values(slice(None)), PIXELS)
    np.testing.assert_allclose(data.means(slice(None)), PIXELS.mean(axis=0))


@pytest.mark.parametrize("value", [0.5, -1.0, 256.0, np.nan])
def test_an_edit_that_no_byte_holds_is_kept(value):
    data = experiment_of(PIXELS, LABELS).data
    for edited in (data.with_values(len(data) - 1, [3], [value]), data.with_points([3], [value], 0)):
        np.testing.assert_equal(edited.X[-1, 3], value)
        assert np.array_equal(edited.X[:8000], PIXELS[:8000])


@pytest.mark.parametrize("scale", ["none", "unit", "standard"])
def test_it_trains_and_exports_as_floats_do(scale, monkeypatch, tmp_path):
    def results():
        experiment = experiment_of(PIXELS, LABELS, model="logistic", epochs=1, scale=scale, test_size=0.2)
        model, problem = Run(experiment).finish().model, experiment.problem
        export_points(model, tmp_path / "points.csv", with_figures=True)
        return (
            model.parameters.tolist(),
            (tmp_path / "points.csv").read_bytes(),
            data_source(problem, brief=False),
            pictures.of_row(problem, 5).tolist(),
            (-problem.values(problem.test.rows, 2)).tolist(),
            (-problem.points(problem.test.rows)).tolist(),
        )

    in_bytes = results()
    monkeypatch.setattr(dataset, "COMPACT_FROM", PIXELS.size + 1)
    assert [ours == theirs for ours, theirs in zip(in_bytes, results(), strict=True)] == [True] * 6


def test_test_rows_that_repeat_its_rows_are_noticed():
    data = experiment_of(PIXELS, LABELS).data
    lines = [[*data.features, "class"], *([*PIXELS[row], LABELS[row]] for row in range(4))]
    table = tables.read_text("\n".join(",".join(map(str, line)) for line in lines))
    assert "Of 4 test rows, 4 are also in the training data." in with_test_rows(data, table, ())[1]
