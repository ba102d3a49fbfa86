"""The random user is killed at a random moment. For the long version, set ABUSE_KILLS=50."""

import os
import pickle
import subprocess
import sys

import pytest

from neuronscope.gui.window.dialogs.experiments import restore
from tests.conftest import ROOT
from tests.product.ledger import contents


@pytest.mark.parametrize("seed", range(int(os.environ.get("ABUSE_KILLS", 1))))
def test_the_next_window_has_the_points_pins_drafts_and_answers(user, tmp_path, monkeypatch, seed):
    will, restored = tmp_path / "will", set()
    command = [
        sys.executable,
        "-m",
        "pytest",
        "tests/product/doomed_user.py",
        f"--basetemp={tmp_path / 'its'}",
    ]
    told = os.environ | {"ABUSE_SEED": str(seed), "ABUSE_WILL": str(will)}
    killed = subprocess.run(command, cwd=ROOT, env=told, capture_output=True, timeout=300)
    assert abs(killed.returncode) == 9, killed.stdout.decode(errors="replace")
    home, states, files = pickle.loads(will.read_bytes())
    monkeypatch.setenv("NEURONSCOPE_HOME", str(home))
    recovery = user.window.work.recovery
    recovery.look_for_offers()
    for _offer in list(recovery.offers):
        restore(user.window.context)
        user.wait()
        restored |= contents(*user.document.state.experiments)
    assert not recovery.offers
    assert any(owed <= restored for owed in states)
    for path, versions in files.items():
        assert (path.read_bytes() if path.exists() else b"") in versions, path.name
