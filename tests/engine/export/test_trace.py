import shutil

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export import trace
from tests.helpers import builtin


@pytest.mark.parametrize("model", ["perceptron", "logistic", "svm", "network"])
def test_a_traces_size_is_foreseen(tmp_path, model):
    experiment = builtin("overlap", model=model, steps=3000)
    trace.export_trace(experiment, 3000, tmp_path / "t.csv")
    size = (tmp_path / "t.csv").stat().st_size
    assert trace.trace_size(experiment, 3000) == (3000, pytest.approx(size, rel=0.15))


def test_only_a_large_trace_is_announced_and_one_too_large_refused(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=5e9)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    path, endless = tmp_path / "t.csv", builtin("overlap", model="logistic", epochs=10**9)
    assert trace.forecast_trace(endless, 1000, path) == ""
    assert trace.forecast_trace(builtin("and", epochs=10**9), 4 * 10**9, path) == ""  # it converges
    assert "10,000,000 steps takes about 1.5 GB" in trace.forecast_trace(endless, 10**7, path)
    with pytest.raises(InputError, match=r"1\d TB.*only 5 GB free"):
        trace.forecast_trace(endless, 10**11, path)
