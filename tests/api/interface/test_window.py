import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest

import neuronscope as ns
from neuronscope.commands.parser import parse
from neuronscope.engine.runs import saving
from neuronscope.interface import window


def test_without_a_display_it_says_so_and_goes_on(monkeypatch, capsys):
    if window.sys.platform != "linux":
        pytest.skip("other systems always have a display")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    ns.train("and").show()
    assert "There is no display" in capsys.readouterr().err


def test_the_window_is_handed_the_step_and_not_waited_for(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", launch := Mock())
    monkeypatch.setattr(window, "_see_out", lambda *_given: None)
    ns.train("and", rate=2).at(5).show()
    handed = Path(parse(launch.call_args.args[0][4:]).handed)
    saved = saving.load(handed)
    handed.unlink()
    assert (saved.step, saved.experiment.settings.rate) == (5, 2)
    launch.return_value.wait.assert_not_called()
