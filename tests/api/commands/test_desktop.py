import configparser
import os
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the command is for Linux")


def test_the_entry_starts_this_program_and_can_be_removed(tmp_path):
    share, program = tmp_path / "share", tmp_path / "내 100% $HOME" / "main.py"
    program.parent.symlink_to(ROOT)
    there = os.environ | {"XDG_DATA_HOME": str(share)}
    subprocess.run([sys.executable, program, "desktop"], env=there, check=True)

    entries = configparser.RawConfigParser()
    entries.read(share / "applications/neuronscope.desktop", "utf-8")
    entry = entries["Desktop Entry"]
    assert entry["Comment[ko]"] != entry["Comment"]
    command = entry["Exec"].replace("\\\\", "\\").replace("%%", "%")
    assert shlex.split(command)[-1] == "%f"
    started = subprocess.check_output(command.replace("%f", "--version"), shell=True, cwd="/", text=True)
    assert started.startswith("Neuronscope ")
    kind = ElementTree.parse(share / "mime/packages/neuronscope.xml").find("{*}mime-type")
    assert (kind.get("type") + ";", kind.find("{*}glob").get("pattern")) == (entry["MimeType"], "*.nscope")
    assert list(share.rglob(entry["Icon"] + ".svg"))

    subprocess.run([sys.executable, program, "desktop", "--remove"], env=there, check=True)
    assert not list(share.rglob("*neuronscope*"))
