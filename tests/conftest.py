import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from main import import_from_here

import_from_here()

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
FILES = ROOT / "tests" / "files"


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test sees or changes the settings of whoever runs it."""
    monkeypatch.setenv("NEURONSCOPE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def in_english():
    """Whichever language the test before has set."""
    from neuronscope.engine.i18n import set_language

    set_language("en")


@pytest.fixture
def neuronscope(tmp_path):
    """Runs the command in a process of its own, in `tmp_path`."""

    def run(*arguments, **options):
        command = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=120, **options
        )

    return run
