"""The program as users start it, in a process of its own."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from neuronscope.engine import VERSION
from tests.conftest import ROOT

MARKS = "hours,sleep,result\n1,5,fail\n2,8,fail\n7,6,pass\n9,7,pass\n"
LONG_RUN = ("train", "overlap", "--model=logistic", "--epochs=1e9")


def test_version_and_help(neuronscope):
    assert neuronscope("--version").stdout == f"Neuronscope {VERSION}\n"
    assert "neuronscope train and" in neuronscope("train", "--help").stdout


def test_training_on_a_file_prints_only_the_weights_file(neuronscope, tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    done = neuronscope(
        "train", "marks.csv", "--model", "logistic", "--steps", 1, "--json", "--export", "w.json"
    )
    content = json.loads(done.stdout)
    assert (content["features"], content["classes"]) == (["hours", "sleep"], ["fail", "pass"])
    assert [*content["weights"], content["bias"]] == pytest.approx([-0.05, -0.25, -0.05])
    assert content == json.loads((tmp_path / "w.json").read_text())


def test_values_may_begin_with_a_minus(neuronscope):
    done = neuronscope("train", "and", "--init", "-1,-.5,2", "--steps", 0, "--json")
    assert json.loads(done.stdout)["weights"] == [-1, -0.5]


def test_the_trace_has_a_row_for_each_step(neuronscope, tmp_path):
    neuronscope("train", "study-hours", "--steps", 4, "--trace", "trace.csv")
    rows = list(csv.DictReader((tmp_path / "trace.csv").read_text().splitlines()))
    assert [row["sample"] for row in rows] == ["1", "2", "3", "4"]
    assert [float(rows[0][name]) for name in ("z", "output", "error", "w1", "b")] == [
        0,
        0.5,
        -0.5,
        -0.05,
        -0.025,
    ]
    assert float(rows[3]["w1"]) == pytest.approx(0.1201, abs=5e-5)


def test_divergence_exits_with_one_and_still_prints(neuronscope):
    done = neuronscope("train", "blobs", "--model", "adaline", "--rate", 1, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "diverged")
    assert done.stderr.count("Diverged") == 1
    assert "Try: --rate 0." in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nothing", "neither a file nor"),
        ("and --rate nan", "not a number"),
        ("and --rate 0", "Rate must be"),
        ("and --init 1,2", "needs 3 numbers"),
        ("and --classes 0,7", "no class"),
        ("and --batch 0", "batch"),
        ("and --export w.xyz", "format"),
        ("marks.csv --export marks.csv", "the data itself"),
        ("and --export no/w.json", "folder"),
    ],
)
def test_bad_input_gets_one_message(neuronscope, tmp_path, arguments, cause):
    (tmp_path / "marks.csv").write_text(MARKS)
    done = neuronscope("train", *arguments.split())
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert (tmp_path / "marks.csv").read_text() == MARKS


@pytest.mark.skipif(sys.platform == "win32", reason="there Ctrl+C cannot be sent to one process")
def test_a_long_run_shows_progress_and_stops_quietly_on_ctrl_c():
    with subprocess.Popen(
        [sys.executable, ROOT / "main.py", *LONG_RUN],
        stderr=subprocess.PIPE,
        # A test run in the background inherits a deaf ear for Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            seen = b""
            while b"Training:" not in seen and process.poll() is None:
                seen += process.stderr.read1()
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130


@pytest.mark.parametrize("arguments", ["and", "xor", "and --model logistic"])
def test_a_small_run_imports_neither_qt_nor_numba(neuronscope, arguments):
    imported = neuronscope(
        "train", *arguments.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    assert "neuronscope.engine.runs.run" in imported
    assert not any(name in imported for name in ("PySide6", "numba", "sklearn"))


def test_a_second_launch_compiles_nothing(neuronscope, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    first, second = (
        neuronscope(*LONG_RUN[:3], "--epochs=5000", env=environment).stdout for _launch in range(2)
    )
    assert "data saved" in first
    assert "data loaded" in second
    assert "data saved" not in second


def test_it_runs_with_nowhere_to_keep_compiled_code(tmp_path):
    for package in ("api", "engine", "resources"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "main.py", tmp_path)
    blocked = tmp_path / "engine/models/training/__pycache__"
    blocked.touch()  # a file where the folder would go stops even root
    environment = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    command = [sys.executable, tmp_path / "main.py", *LONG_RUN[:3], "--epochs=5000", "--json"]
    assert json.loads(subprocess.check_output(command, env=environment))["steps"] == 500_000
