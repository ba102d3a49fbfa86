import os
import re

import pytest


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_it_needs_no_display(neuronscope, tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    assert neuronscope("worksheet", "--versions", 3, "--model", "adaline", env=bare).returncode == 0
    assert pages(tmp_path / "worksheet.pdf") == pages(tmp_path / "worksheet-key.pdf") == 3


def test_a_long_table_runs_on(neuronscope, tmp_path):
    assert neuronscope("worksheet", "xor", "--epochs", 6, "-o", "a.pdf", "--key", "b.pdf").returncode == 0
    assert pages(tmp_path / "a.pdf") == pages(tmp_path / "b.pdf") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["moons"], "Leave out DATA"),
        (["--rate", "1"], "--rate needs DATA"),
        (["--model", "tree"], "network"),
        (["--model", "network", "--batch", "all"], "--batch is 1 or 2"),
        (["-o", "sheet.txt"], ".pdf"),
        (["--key", "worksheet.pdf"], "two outputs"),
        (["--key", "absent/key.pdf"], "Cannot write"),
    ],
)
def test_bad_input_writes_nothing(neuronscope, tmp_path, arguments, message):
    done = neuronscope("worksheet", *arguments)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr
